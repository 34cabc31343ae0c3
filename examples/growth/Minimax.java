/**
 * Minimax for a race in which each player adds 1, 2 or 3 to a total.
 *
 * <p>A search to the depth n claims Theta(3^n) time, and O(n) space for its recursion:
 *
 * <pre>
 * ludometer growth examples/growth/Minimax.java:search --time "Theta(3^n)" --space "O(n)"
 * </pre>
 */
public class Minimax {
    public static int search(int depth) {
        return minimax(0, depth, true);
    }

    private static int minimax(int total, int depth, boolean isMaximising) {
        if (depth == 0) {
            return total % 7;
        }
        int best = isMaximising ? Integer.MIN_VALUE : Integer.MAX_VALUE;
        for (int move = 1; move <= 3; move++) {
            int value = minimax(total + move, depth - 1, !isMaximising);
            best = isMaximising ? Math.max(best, value) : Math.min(best, value);
        }
        return best;
    }
}
