/* Changes that keep words, lines and binary numbers whole, and so pass a parser's first checks. */
#include "mutate.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

typedef struct stretch {
    size_t first, length;
} stretch;

static size_t below(size_t bound, uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (size_t)(*state >> 33) % bound;
}

static bool is_in_word(uint8_t c)
{
    return ((c | ' ') >= 'a' && (c | ' ') <= 'z') || (c >= '0' && c <= '9') || c == '_' || c == '.';
}

static stretch word_at(const uint8_t *text, size_t size, size_t at)
{
    size_t end = at;
    while (at > 0 && is_in_word(text[at - 1]))
        at--;
    while (end < size && is_in_word(text[end]))
        end++;
    return (stretch){at, end - at};
}

static stretch lines_at(const uint8_t *text, size_t size, size_t at, size_t count)
{
    size_t end = at;
    while (at > 0 && text[at - 1] != '\n')
        at--;
    while (end < size && count > 0)
        count -= text[end++] == '\n';
    return (stretch){at, end - at};
}

size_t fuzz_mutate_words(uint8_t *text, size_t size, size_t most_bytes, uint64_t seed)
{
    static const char *const extremes[] = {
        "0",   "-1",    "1",          "2",          "0.5",         "255",   "65536",
        "1e9", "1e-12", "2147483647", "4294967296", "10000000000", "1e308", "1e-320"};
    const size_t from = below(size, &seed), to = below(size, &seed), kind = below(8, &seed);
    const size_t lines = 1 + below(2, &seed);
    stretch added = word_at(text, size, from), removed = word_at(text, size, to);
    const uint8_t *source = text;
    if (kind < 2) {
        source = (const uint8_t *)extremes[below(sizeof extremes / sizeof *extremes, &seed)];
        added = (stretch){0, strlen((const char *)source)};
    } else if (kind >= 5) {
        /* Lines are copied in, or taken out. */
        added = lines_at(text, size, from, kind < 7 ? lines : 0);
        removed = lines_at(text, size, to, lines);
        *(kind < 7 ? &removed.length : &added.length) = 0;
    }
    uint8_t piece[256];
    if (added.length > sizeof piece || size + added.length - removed.length > most_bytes)
        return size;
    memcpy(piece, source + added.first, added.length);
    const size_t rest = removed.first + removed.length;
    memmove(text + removed.first + added.length, text + rest, size - rest);
    memcpy(text + removed.first, piece, added.length);
    return size + added.length - removed.length;
}

size_t fuzz_mutate_number(uint8_t *data, size_t size, uint64_t seed)
{
    static const double reals[] = {0, -1, 1, 1e-300, 1e-30, 1e-6, 1e6, 1e30, 1e300, INFINITY, NAN};
    static const int64_t wholes[] = {0,     1,       2,         3,         -1,        64,       255,
                                     65535, 1 << 20, INT32_MAX, INT32_MIN, INT64_MAX, INT64_MIN};
    /* Headers are short and come first, and say the most. */
    const size_t reach = (size_t)512 << 2 * below(5, &seed);
    const size_t at = below(reach < size ? reach : size, &seed), kind = below(5, &seed);
    const double real = reals[below(sizeof reals / sizeof *reals, &seed)];
    const int64_t whole = wholes[below(sizeof wholes / sizeof *wholes, &seed)];
    const size_t bytes = below(2, &seed) ? 4 : 8;
    if (kind == 0 || at + bytes > size)
        data[at] ^= (uint8_t)(1 << below(8, &seed));
    else if (kind == 1)
        data[at] = (uint8_t)(data[at] + below(9, &seed) - 4);
    else if (kind == 2)
        memcpy(data + at, &whole, bytes);
    else if (kind == 3)
        memmove(data + at, data + at % bytes + bytes * below((size - at % bytes) / bytes, &seed),
                bytes);
    else if (bytes == sizeof real)
        memcpy(data + at, &real, bytes);
    else
        memcpy(data + at, &(float){real == 1e300 ? 3e38F : (float)real}, bytes);
    return size;
}
