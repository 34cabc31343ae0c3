/* A user's program, in C since Wine has no Python: `count N SEED`, `list N`, `sum`, `agent` or `hang`. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef _WIN32
#include <process.h>
#endif

static char line[1 << 16];

int main(int count, char **words) {
    if (!strcmp(words[1], "count")) {
        volatile long long steps = 0;
        long long size = atoll(words[2]), seed = atoll(words[3]);
        for (long long step = 0; step < size * size; step++) steps++;
        printf("{\"steps\": %lld, \"is_odd\": %s}\n", steps, seed % 2 ? "true" : "false");
    } else if (!strcmp(words[1], "list")) {
        for (int number = atoi(words[2]); number > 0; number--) printf("%d\n", number);
    } else if (!strcmp(words[1], "sum")) {
        long long sum = 0;
        while (fgets(line, sizeof line, stdin)) sum += atoll(line);
        printf("{\"sum\": %lld}\n", sum);
    } else if (!strcmp(words[1], "agent")) {
        while (fgets(line, sizeof line, stdin)) {
            char *legal = strstr(line, "\"legal\":["), move[32];
            if (legal && sscanf(legal, "\"legal\":[\"%31[^\"]", move)) printf("{\"move\": \"%s\"}\n", move);
            fflush(stdout);
        }
    } else {
#ifdef _WIN32
        if (count == 2) _spawnl(_P_NOWAIT, words[0], "child.exe", "hang", "too", NULL);
#endif
        sleep(100);
    }
}
