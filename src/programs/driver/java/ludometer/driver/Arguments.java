package ludometer.driver;

import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;

/** Builds a new argument of a parameter's declared type from a value in a request. */
final class Arguments {
    private Arguments() {}

    static Object convert(Object value, Type type) throws ReflectiveOperationException {
        Class<?> raw = rawClass(type);
        if (value instanceof int[] && raw == int[].class) {
            return ((int[]) value).clone();
        }
        if (value instanceof String && raw == char[].class) {
            return ((String) value).toCharArray();
        }
        if (value instanceof int[] || value instanceof List) {
            return collection(items(value), type, raw);
        }
        if (value instanceof Number) {
            return number((Number) value, raw);
        }
        if (value instanceof String && (raw == char.class || raw == Character.class)) {
            return ((String) value).charAt(0);
        }
        // A new string has not had its hash code computed by an earlier call.
        return value instanceof String ? new String(((String) value).toCharArray()) : value;
    }

    static List<?> items(Object value) {
        if (value instanceof List) {
            return (List<?>) value;
        }
        List<Integer> items = new ArrayList<>();
        for (int number : (int[]) value) {
            items.add(number);
        }
        return items;
    }

    @SuppressWarnings("unchecked")
    private static Object collection(List<?> items, Type type, Class<?> raw)
            throws ReflectiveOperationException {
        Type itemType = itemType(type);
        if (raw.isArray()) {
            Object array = Array.newInstance(raw.getComponentType(), items.size());
            for (int index = 0; index < items.size(); index++) {
                Array.set(array, index, convert(items.get(index), itemType));
            }
            return array;
        }
        Object built = emptyCollection(raw);
        for (int index = 0; index < items.size(); index++) {
            Object item = convert(items.get(index), itemType);
            if (built instanceof Map) {
                ((Map<Object, Object>) built).put(index, item);
            } else {
                ((Collection<Object>) built).add(item);
            }
        }
        return built;
    }

    private static Object emptyCollection(Class<?> raw) throws ReflectiveOperationException {
        Object[] usual = {new ArrayList<>(), new HashSet<>(), new LinkedList<>(), new HashMap<>()};
        for (Object collection : usual) {
            if (raw.isInstance(collection)) {
                return collection;
            }
        }
        if (!Collection.class.isAssignableFrom(raw) && !Map.class.isAssignableFrom(raw)) {
            throw new IllegalArgumentException("a list cannot be passed as " + raw.getSimpleName());
        }
        return raw.getConstructor().newInstance();
    }

    private static Object number(Number number, Class<?> raw) {
        if (raw == long.class || raw == Long.class) {
            return number.longValue();
        }
        if (raw == float.class || raw == Float.class) {
            return number.floatValue();
        }
        if (raw == double.class || raw == Double.class || number instanceof Double) {
            return number.doubleValue();
        }
        if (number.longValue() != number.intValue()) {
            return number;
        }
        return number.intValue();
    }

    /** The type of an array's or a collection's items, or of a map's values. */
    private static Type itemType(Type type) {
        if (type instanceof GenericArrayType) {
            return ((GenericArrayType) type).getGenericComponentType();
        }
        if (type instanceof ParameterizedType) {
            Type[] arguments = ((ParameterizedType) type).getActualTypeArguments();
            return arguments[arguments.length - 1];
        }
        Class<?> raw = rawClass(type);
        return raw.isArray() ? raw.getComponentType() : Object.class;
    }

    private static Class<?> rawClass(Type type) {
        if (type instanceof ParameterizedType) {
            return rawClass(((ParameterizedType) type).getRawType());
        }
        if (type instanceof GenericArrayType) {
            return Array.newInstance(rawClass(itemType(type)), 0).getClass();
        }
        if (type instanceof TypeVariable) {
            return rawClass(((TypeVariable<?>) type).getBounds()[0]);
        }
        return type instanceof Class ? (Class<?>) type : Object.class;
    }
}
