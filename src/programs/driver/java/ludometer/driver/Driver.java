package ludometer.driver;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/** Serves {@code ludometer growth}: lists the user's methods, and measures one call at a time. */
public final class Driver implements Runnable {
    /** A call is made this often and the cheapest is kept, since the first pays for linking. */
    private static final int REPEATS = 2;
    private static final int MAX_TRACE_FRAMES = 12;

    private final File classes;
    private final DataInputStream requests = new DataInputStream(new BufferedInputStream(System.in));
    private final PrintStream replies = System.out;
    private UserCode code;

    private Driver(File classes) {
        this.classes = classes;
        code = new UserCode(classes);
    }

    public static void main(String[] args) {
        new Thread(null, new Driver(new File(args[0])), "call", StackSearch.STACK_BYTES).start();
    }

    @Override
    public void run() {
        System.setIn(InputStream.nullInputStream());
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(System.out);
        try {
            while (true) {
                replies.println("\n#reply " + Wire.json(answer((Map<?, ?>) Wire.read(requests))));
                replies.flush();
            }
        } catch (IOException closed) {
            Runtime.getRuntime().halt(0);
        }
    }

    private Map<String, Object> answer(Map<?, ?> request) {
        try {
            if (request.containsKey("list")) {
                return list((List<?>) request.get("classes"));
            }
            return request.containsKey("keeps_state") ? mark(request) : measure(request);
        } catch (Throwable thrown) {
            code = new UserCode(classes);
            return failure(thrown);
        }
    }

    private Map<String, Object> list(List<?> classNames) throws ReflectiveOperationException {
        List<Object> functions = new ArrayList<>();
        for (Object className : classNames) {
            Class<?> type = Class.forName((String) className, false, code);
            Method[] methods = type.getDeclaredMethods();
            // Of several overloads, the one to measure is the public one with the fewest parameters.
            Arrays.sort(methods, Comparator
                    .comparing((Method method) -> !Modifier.isPublic(method.getModifiers()))
                    .thenComparing(Method::getParameterCount)
                    .thenComparing(UserCode::handle));
            for (Method method : methods) {
                if (!method.isSynthetic()) {
                    functions.add(describe(method));
                }
            }
        }
        String executable = new File(System.getProperty("java.home"), "bin/java").getPath();
        return Map.of("functions", functions, "executable", executable);
    }

    private static Map<String, Object> describe(Method method) {
        List<Object> parameters = new ArrayList<>();
        for (Parameter parameter : method.getParameters()) {
            String type = parameter.getParameterizedType().getTypeName();
            parameters.add(Map.of("name", parameter.getName(), "type", type));
        }
        String name = method.getDeclaringClass().getSimpleName() + "." + method.getName();
        return Map.of("name", name, "handle", UserCode.handle(method), "parameters", parameters,
                "has_state", hasState(method));
    }

    /** Whether this is an instance method of a class that has instance fields. */
    private static boolean hasState(Method method) {
        if (Modifier.isStatic(method.getModifiers())) {
            return false;
        }
        for (Class<?> type = method.getDeclaringClass(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Times the call, and finds the memory that it allocates and the stack that it needs. */
    private Map<String, Object> measure(Map<?, ?> request) throws ReflectiveOperationException {
        com.sun.management.ThreadMXBean threads =
                (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long thread = Thread.currentThread().getId();
        code = new UserCode(classes);
        Call first = new Call(code, request);
        int stateBefore = code.stateHash();
        first.run();
        boolean keepsState = code.stateHash() != stateBefore;

        double seconds = Double.MAX_VALUE;
        long allocated = Long.MAX_VALUE;
        for (int repeat = 0; repeat < REPEATS; repeat++) {
            Call call = newCall(request, keepsState);
            long before = threads.getThreadAllocatedBytes(thread);
            long start = System.nanoTime();
            call.run();
            seconds = Math.min(seconds, (System.nanoTime() - start) / 1e9);
            allocated = Math.min(allocated, threads.getThreadAllocatedBytes(thread) - before);
        }
        if (seconds > ((Number) request.get("max_seconds")).doubleValue()) {
            return Map.of("failure", "work");
        }
        Deque<Call> calls = new ArrayDeque<>();
        while (calls.size() < StackSearch.MAX_ATTEMPTS) {
            calls.add(newCall(request, keepsState));
        }
        long bytes = allocated + StackSearch.bytesNeeded(calls);
        return Map.of("seconds", seconds, "bytes", bytes, "keeps_state", keepsState);
    }

    /** Makes each call between two marks, at which Callgrind writes out its count. */
    private Map<String, Object> mark(Map<?, ?> request) throws ReflectiveOperationException {
        Runtime runtime = Runtime.getRuntime();
        for (int repeat = 0; repeat < REPEATS; repeat++) {
            Call call = newCall(request, (Boolean) request.get("keeps_state"));
            runtime.maxMemory();
            call.run();
            runtime.maxMemory();
        }
        return Map.of("calls", REPEATS, "pid", ProcessHandle.current().pid());
    }

    private Call newCall(Map<?, ?> request, boolean keepsState) throws ReflectiveOperationException {
        if (keepsState) {
            code = new UserCode(classes);
        }
        return new Call(code, request);
    }

    private static Map<String, Object> failure(Throwable thrown) {
        Throwable error = thrown;
        while ((error instanceof ReflectiveOperationException || error instanceof LinkageError)
                && error.getCause() != null) {
            error = error.getCause();
        }
        StringBuilder trace = new StringBuilder(error.toString());
        StackTraceElement[] frames = error.getStackTrace();
        for (int index = 0; index < Math.min(frames.length, MAX_TRACE_FRAMES); index++) {
            String className = frames[index].getClassName();
            if (className.contains(".reflect.") || className.startsWith("ludometer.driver.")) {
                break;
            }
            trace.append("\n    at ").append(frames[index]);
        }
        String kind = "error";
        if (error instanceof VirtualMachineError) {
            kind = error instanceof StackOverflowError ? "depth" : "memory";
        }
        return Map.of("failure", kind, "traceback", trace.toString());
    }
}
