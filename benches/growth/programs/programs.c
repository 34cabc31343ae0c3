/* Algorithms of known cost: `programs NAME N` runs one, and prints its result and its time. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef uint64_t word;

static word next_random(void) {
    static word state = 88172645463325252u;
    state ^= state << 13;
    state ^= state >> 7;
    return state ^= state << 17;
}

static word *random_words(word count) {
    word *words = malloc(count * sizeof *words);
    for (word i = 0; i < count; i++) words[i] = next_random();
    return words;
}

static word formula(word n) { return n * (n + 1) / 2; }

static word powers(word n) {
    word total = 0;
    for (word base = 2; base < 2000; base++) {
        word square = base;
        for (word rest = n; rest; rest /= 2) total += square = square * square % 1000003;
    }
    return total;
}

static word divisors(word n) {
    word count = 0;
    for (word d = 1; d * d <= n; d++) count += n % d == 0;
    return count;
}

static word sum(word n) {
    word total = 0;
    while (n--) total += next_random();
    return total;
}

/* Each step waits for memory, so its cost leaps at the edge of each cache. */
static word chase(word n) {
    word *next = malloc(n * sizeof *next), at = 0;
    for (word i = 0; i < n; i++) next[i] = i;
    for (word i = n - 1; i > 0; i--) {
        word j = next_random() % i, held = next[i];
        next[i] = next[j], next[j] = held;
    }
    for (word i = 0; i < 4 * n - 1; i++) at = next[at];
    return at;
}

static word descend(word n) {
    volatile word kept = n;
    return n ? descend(n - 1) ^ kept : 0;
}

static int by_value(const void *a, const void *b) {
    return (*(const word *)a > *(const word *)b) - (*(const word *)a < *(const word *)b);
}

static word sort(word n) {
    word *items = random_words(n);
    qsort(items, n, sizeof *items, by_value);
    return items[0];
}

static word insertion(word n) {
    word *items = random_words(n);
    for (word i = 1; i < n; i++) {
        word item = items[i], j = i;
        for (; j && items[j - 1] > item; j--) items[j] = items[j - 1];
        items[j] = item;
    }
    return items[0];
}

static word subsequence(word n) {
    word *a = random_words(n), *b = random_words(n), side = n + 1;
    int *table = calloc(side * side, sizeof *table);
    for (word i = 1; i <= n; i++)
        for (word j = 1; j <= n; j++) {
            int *here = table + i * side + j, up = here[-side], left = here[-1];
            *here = a[i - 1] % 4 == b[j - 1] % 4 ? here[-side - 1] + 1 : up > left ? up : left;
        }
    return table[side * side - 1];
}

static word rows(word n) {
    word *items = random_words(n * n);
    for (word row = 0; row < n; row++) qsort(items + row * n, n, sizeof *items, by_value);
    return items[0];
}

static word product(word n) {
    word *a = random_words(n * n), *b = random_words(n * n), total = 0;
    for (word i = 0; i < n; i++)
        for (word j = 0; j < n; j++)
            for (word k = 0; k < n; k++) total += a[i * n + k] * b[k * n + j];
    return total;
}

static word fibonacci(word n) {
    volatile word kept = n;
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2) + kept % 2;
}

static const struct {
    const char *name;
    word (*run)(word);
} PROGRAMS[] = {
    {"formula", formula}, {"powers", powers},       {"divisors", divisors},
    {"sum", sum},         {"chase", chase},         {"descend", descend},
    {"sort", sort},       {"insertion", insertion}, {"subsequence", subsequence},
    {"rows", rows},       {"product", product},     {"fibonacci", fibonacci},
};

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

int main(int count, char **words) {
    for (size_t i = 0; count == 3 && i < sizeof PROGRAMS / sizeof *PROGRAMS; i++)
        if (!strcmp(words[1], PROGRAMS[i].name)) {
            double start = now();
            word result = PROGRAMS[i].run(strtoull(words[2], NULL, 10));
            printf("%d in %.9f s\n", (int)(result % 10), now() - start);
            return 0;
        }
    return fputs("usage: programs NAME N\n", stderr), 2;
}
