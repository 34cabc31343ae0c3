package ludometer.driver;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** One call of the user's method, with newly built arguments. */
final class Call {
    private final Method method;
    private Object instance;
    private Object[] arguments;

    Call(UserCode code, Map<?, ?> request) throws ReflectiveOperationException {
        method = code.method(((Map<?, ?>) request.get("function")).get("handle"));
        List<?> values = Arguments.items(request.get("arguments"));
        Map<?, ?> setup = (Map<?, ?>) request.get("setup");
        if (setup == null) {
            arguments = convert(values, method);
        } else {
            Method builder = code.method(setup.get("handle"));
            takeSetup(builder.invoke(newInstance(builder), convert(values, builder)));
        }
        if (instance == null) {
            instance = newInstance(method);
        }
    }

    void run() throws ReflectiveOperationException {
        method.invoke(instance, arguments);
    }

    /** Takes the arguments from what a set-up returned, and the instance if that comes first. */
    private void takeSetup(Object built) {
        boolean isSeveral = built != null && built.getClass() == Object[].class;
        arguments = isSeveral ? (Object[]) built : new Object[] {built};
        if (arguments.length > method.getParameterCount()
                && method.getDeclaringClass().isInstance(arguments[0])) {
            instance = arguments[0];
            arguments = Arrays.copyOfRange(arguments, 1, arguments.length);
        }
    }

    private static Object[] convert(List<?> values, Method method)
            throws ReflectiveOperationException {
        Type[] types = method.getGenericParameterTypes();
        Object[] converted = new Object[types.length];
        for (int index = 0; index < types.length; index++) {
            converted[index] = Arguments.convert(values.get(index), types[index]);
        }
        return converted;
    }

    private static Object newInstance(Method method) throws ReflectiveOperationException {
        if (Modifier.isStatic(method.getModifiers())) {
            return null;
        }
        try {
            Constructor<?> constructor = method.getDeclaringClass().getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor.newInstance();
        } catch (NoSuchMethodException missing) {
            throw new IllegalArgumentException(method.getDeclaringClass().getSimpleName()
                    + " has no constructor without parameters, so --setup must return an instance");
        }
    }
}
