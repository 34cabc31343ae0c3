import java.util.*;

/** Algorithms of known cost: `Programs NAME N` runs one, and prints its result and its time. */
public class Programs {
    static int[] numbers(int count) {
        return new Random(1).ints(count).toArray();
    }

    static int fill(Set<Integer> set, int n) {
        for (int number : numbers(n)) set.add(number);
        return set.size();
    }

    static int selection(int[] items) {
        for (int i = 0; i < items.length; i++) {
            int least = i;
            for (int j = i; j < items.length; j++) if (items[j] < items[least]) least = j;
            int held = items[i];
            items[i] = items[least];
            items[least] = held;
        }
        return items[0];
    }

    static int product(int n) {
        int[] a = numbers(n * n), result = new int[n * n];
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                for (int k = 0; k < n; k++) result[i * n + j] += a[i * n + k] * a[k * n + j];
        return result[0];
    }

    public static void main(String[] words) {
        int n = Integer.parseInt(words[1]);
        long start = System.nanoTime();
        int result = switch (words[0]) {
            case "hash" -> fill(new HashSet<>(), n);
            case "tree" -> fill(new TreeSet<>(), n);
            case "sort" -> Arrays.stream(numbers(n)).sorted().toArray()[0];
            case "selection" -> selection(numbers(n));
            case "product" -> product(n);
            default -> throw new IllegalArgumentException(words[0]);
        };
        double seconds = (System.nanoTime() - start) / 1e9;
        System.out.println(result % 10 + " in " + seconds + " s");
    }
}
