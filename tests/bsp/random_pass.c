/* Seeded passes that are valid, free of races, and use every way to end a superstep. Arithmetic is
 * unsigned, so that none of it is undefined. */
#include "bsp/harness.h"

#include <stdio.h>

typedef struct author {
    char *end;
    uint64_t seed;
    int declared; /* v0 and on are in scope */
    int settled;  /* so many were declared before the last barrier */
    int cuts_left;
} author;

#define SAY(...) (self->end += sprintf(self->end, __VA_ARGS__))

static int below(author *self, int bound)
{
    return random_below(&self->seed, bound);
}

static void write_value(author *self, int depth)
{
    const int choice = below(self, depth > 0 ? 9 : 5), number = below(self, 7);
    if (choice < 2) {
        SAY("v%d", below(self, self->declared));
    } else if (choice == 2) {
        SAY("%s",
            (const char *[]){"pair[0]", "pair[1]", "(uint)thread.rank", "wide.y"}[number % 4]);
    } else if (choice == 3 && self->settled > 0) {
        SAY("thread.get(thread.rank + %d, v%d, 5)", number - 3, below(self, self->settled));
    } else if (choice < 5 && number < 2) {
        SAY("(thread.rank < len(data) - 2 ? (uint)data[thread.rank + %d] : 9)", 2 * number);
    } else if (choice < 5) {
        SAY("(uint)data[(thread.rank + %d) %% len(data)]", number);
    } else {
        SAY("(");
        write_value(self, depth - 1);
        SAY(" %c ", "+^*-"[choice - 5]);
        write_value(self, depth - 1);
        SAY(")");
    }
}

static void finish_with_value(author *self, const char *after)
{
    write_value(self, 2);
    SAY("%s\n", after);
}

static void write_plain(author *self)
{
    const int target = below(self, self->declared), choice = below(self, 7);
    if (choice < 2)
        SAY("uint v%d = ", self->declared);
    else if (choice == 2)
        SAY("v%d = ", target);
    else if (choice == 3)
        SAY("if (v%d & 2) v%d = ", below(self, self->declared), target);
    else if (choice == 4)
        SAY("pair[v%d & 1] += ", target);
    else if (choice == 5)
        SAY("wide.y = ");
    else
        SAY("thread.put(v%d %% 40, v%d, ", below(self, self->declared), target);
    finish_with_value(self, choice == 6 ? ");" : ";");
    self->declared += choice < 2;
}

static void write_body(author *self, int depth);

static void write_nested(author *self, int depth)
{
    const int declared = self->declared;
    self->settled = declared;
    SAY("{\n");
    write_body(self, depth + 1);
    SAY("barrier;\n}\n");
    self->declared = self->settled = declared;
}

static void write_cut(author *self, int depth)
{
    const int choice = below(self, depth == 0 ? 9 : 7), fresh = self->declared;
    if (choice == 0) {
        SAY("barrier;\n");
    } else if (choice == 1) {
        SAY("thread.sortby(");
        finish_with_value(self, " % 11);");
    } else if (choice == 2) {
        SAY("thread.kill(");
        finish_with_value(self, " % 5 == 1);");
    } else if (choice == 3) {
        SAY("uint v%d = thread.fork(", fresh);
        finish_with_value(self, " % 3);");
    } else if (choice < 6) {
        SAY("uint v%d = %s(+, ", fresh, choice == 4 ? "scan" : "reduce");
        finish_with_value(self, ");");
    } else if (choice == 6) {
        SAY("uint v%d = reduce(+, v0 & 7);\nv0 = reduce(+, v%d ^ pair[1]);\n", fresh,
            below(self, fresh + 1));
    } else if (choice == 7) {
        SAY("for (int round = 0; round < %d; round++) ", 1 + below(self, 3));
        write_nested(self, depth);
    } else {
        SAY("if (thread.size %% 2) ");
        write_nested(self, depth);
    }
    self->settled = fresh;
    self->declared += choice >= 3 && choice <= 6;
}

static void write_body(author *self, int depth)
{
    do {
        for (int plain = 1 + below(self, 4); plain > 0; plain--)
            write_plain(self);
        if (self->cuts_left-- > 0)
            write_cut(self, depth);
    } while (self->cuts_left >= 0 && (depth == 0 || below(self, 2)));
}

char *write_random_pass(char *text, uint64_t seed)
{
    author state = {.seed = seed, .declared = 1, .cuts_left = 4}, *self = &state;
    self->end = text;
    SAY("pass random%llu(in int data[], out int result[], out int total) {\nspawn (len(data)) {\n"
        "uint v0 = data[thread.rank], pair[2] = {v0, 1};\nuint2 wide = 3;\n",
        (unsigned long long)seed);
    write_body(self, 0);
    SAY("require { total = thread.size; resize(result, total); }\nresult[thread.rank] = v%d + ",
        self->declared - 1);
    write_value(self, 3);
    SAY(";\n}\n}\n");
    return self->end;
}
