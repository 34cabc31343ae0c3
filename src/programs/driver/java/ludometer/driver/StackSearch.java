package ludometer.driver;

import java.util.Deque;

/** Finds how much stack a call needs, by trying it with less and less of the stack left. */
final class StackSearch {
    static final int STACK_BYTES = 4 << 20;
    /** A bisection of the stack's frames takes no more attempts than this. */
    static final int MAX_ATTEMPTS = 18;
    /** Most calls need fewer frames than this, so the first attempt leaves just so many. */
    private static final int USUAL_FRAMES = 256;

    /** The number of frames of {@link #descend} that fill the stack. */
    private static int capacity;

    private final Deque<Call> calls;
    private int deepestFit;
    private int shallowestOverflow = Integer.MAX_VALUE;
    private int next = Integer.MAX_VALUE;
    private int deepest;

    private StackSearch(Deque<Call> calls) {
        this.calls = calls;
    }

    /** The bytes of stack that a call needs. Each attempt uses up one of the equal {@code calls}. */
    static long bytesNeeded(Deque<Call> calls) {
        if (capacity == 0) {
            StackSearch endless = new StackSearch(calls);
            try {
                endless.descend(0);
            } catch (StackOverflowError full) {
                capacity = endless.deepest;
            }
        }
        StackSearch search = new StackSearch(calls);
        search.shallowestOverflow = capacity;
        search.next = capacity - USUAL_FRAMES;
        search.descend(0);
        return (long) (capacity - search.deepestFit) * (STACK_BYTES / capacity);
    }

    /** Moves up and down the stack to each depth that the bisection asks for, and tries a call there. */
    private void descend(int depth) {
        deepest = depth;
        while (shallowestOverflow - deepestFit > 1 && depth <= next) {
            if (depth < next) {
                descend(depth + 1);
                continue;
            }
            try {
                calls.pop().run();
                deepestFit = depth;
            } catch (Throwable overflow) {
                shallowestOverflow = depth;
            }
            next = (deepestFit + shallowestOverflow) / 2;
        }
    }
}
