package ludometer.driver;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One copy of the user's classes, with static fields of its own. */
final class UserCode extends ClassLoader {
    /** The JDK, and the JAR files that follow the user's classes on the class path. */
    private static final ClassLoader LIBRARIES = libraries();

    private final File folder;
    private final List<Class<?>> loaded = new ArrayList<>();
    private final Map<Object, Method> methods = new HashMap<>();

    UserCode(File folder) {
        super(LIBRARIES);
        this.folder = folder;
    }

    private static ClassLoader libraries() {
        String[] entries = System.getProperty("java.class.path").split(File.pathSeparator);
        if (entries.length == 1) {
            return getPlatformClassLoader();
        }
        URL[] jars = new URL[entries.length - 1];
        for (int index = 0; index < jars.length; index++) {
            try {
                jars[index] = new File(entries[index + 1]).toURI().toURL();
            } catch (MalformedURLException error) {
                throw new IllegalStateException(error);
            }
        }
        return new URLClassLoader(jars, getPlatformClassLoader());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        File file = new File(folder, name.replace('.', '/') + ".class");
        try (InputStream in = new FileInputStream(file)) {
            byte[] bytes = in.readAllBytes();
            Class<?> type = defineClass(name, bytes, 0, bytes.length);
            loaded.add(type);
            return type;
        } catch (IOException error) {
            throw new ClassNotFoundException(name);
        }
    }

    /** The method with this handle, which is its class and its signature with a # between them. */
    Method method(Object handle) throws ReflectiveOperationException {
        if (!methods.containsKey(handle)) {
            String className = ((String) handle).split("#")[0];
            for (Method method : Class.forName(className, true, this).getDeclaredMethods()) {
                if (handle(method).equals(handle)) {
                    method.setAccessible(true);
                    methods.put(handle, method);
                }
            }
        }
        return methods.get(handle);
    }

    static String handle(Method method) {
        String parameters = Arrays.toString(method.getParameterTypes());
        return method.getDeclaringClass().getName() + "#" + method.getName() + parameters;
    }

    /** A hash of the static fields, which changes if a call leaves anything in them. */
    int stateHash() throws IllegalAccessException {
        List<Object> values = new ArrayList<>();
        for (Class<?> type : new ArrayList<>(loaded)) {
            for (Field field : type.getDeclaredFields()) {
                if (Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
                    field.setAccessible(true);
                    Object value = field.get(null);
                    // The hash of the user's own object may not show a change inside it.
                    boolean isOpaque = value != null && !(value instanceof Enum)
                            && value.getClass().getClassLoader() == this;
                    values.add(isOpaque ? new Object() : value);
                }
            }
        }
        return Arrays.deepHashCode(values.toArray());
    }
}
