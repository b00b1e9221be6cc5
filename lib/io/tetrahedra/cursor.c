#include "io/tetrahedra/cursor.h"

#include "io/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void ssio_cursor_fail(ssio_cursor *cursor, const char *format, ...)
{
    if (cursor->status != SURFSIM_OK)
        return;
    char cause[SSIO_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    ssio_vformat(cause, sizeof cause, format, arguments);
    va_end(arguments);
    size_t line = 1;
    for (const char *at = cursor->start; at < cursor->at && at + 1 < cursor->end; at++)
        line += *at == '\n';
    if (cursor->has_lines)
        ssio_set_message(cursor->ctx, "%s:%zu: %s", cursor->path, line, cause);
    else
        ssio_set_message(cursor->ctx, "%s, byte %td: %s", cursor->path, cursor->at - cursor->start,
                         cause);
    cursor->status = SURFSIM_ERR_ARGUMENT;
}

bool ssio_cursor_keep(ssio_cursor *cursor, surfsim_status status)
{
    if (cursor->status == SURFSIM_OK)
        cursor->status = status;
    return cursor->status == SURFSIM_OK;
}

static bool goes_on(ssio_cursor *cursor)
{
    return cursor->status == SURFSIM_OK &&
           ssio_cursor_keep(cursor,
                            ssio_pace_reach(cursor->pace, (size_t)(cursor->at - cursor->start)));
}

static void fail_at_end(ssio_cursor *cursor, const char *what)
{
    ssio_cursor_fail(cursor, "the file ends where it needs %s", what);
}

/* Leaves `value` as it is after a failure. */
static void read_binary(ssio_cursor *cursor, void *value, size_t bytes, const char *what)
{
    if ((size_t)(cursor->end - cursor->at) < bytes)
        fail_at_end(cursor, what);
    if (!goes_on(cursor))
        return;
    for (size_t i = 0; i < bytes; i++)
        ((char *)value)[i] = cursor->at[cursor->swaps_bytes ? bytes - 1 - i : i];
    cursor->at += bytes;
}

static double read_word(ssio_cursor *cursor, bool is_whole, const char *what)
{
    if (!goes_on(cursor))
        return 0;
    const char *word = cursor->at += strspn(cursor->at, cursor->separators), *end = word;
    double value = 0;
    for (; *end >= '0' && *end <= '9' && end - word < 15; end++)
        value = 10 * value + (*end - '0');
    const bool is_plain = end > word && (*end == ' ' || *end == '\n');
    const bool is_number = is_plain || (ssio_parse_number(word, &end, &value) &&
                                        (*end == '\n' || strchr(cursor->separators, *end)));
    if (is_number && (!is_whole || (value == floor(value) && fabs(value) < 0x1p53))) {
        cursor->at = end;
        return value;
    }
    const size_t length = strcspn(word, " \t\r\n");
    if (word == cursor->end)
        fail_at_end(cursor, what);
    else if (length == 0)
        ssio_cursor_fail(cursor, "the line ends where it needs %s", what);
    else
        ssio_cursor_fail(cursor, "\"%.*s\" stands where the file needs %s",
                         (int)(length < 40 ? length : 40), word, what);
    return 0;
}

int64_t ssio_cursor_integer(ssio_cursor *cursor, size_t bytes, const char *what)
{
    if (!cursor->is_binary)
        return (int64_t)read_word(cursor, true, what);
    int32_t narrow = 0;
    int64_t wide = 0;
    read_binary(cursor, bytes == sizeof narrow ? (void *)&narrow : (void *)&wide, bytes, what);
    return bytes == sizeof narrow ? narrow : wide;
}

double ssio_cursor_real(ssio_cursor *cursor, const char *what)
{
    if (!cursor->is_binary)
        return read_word(cursor, false, what);
    double value = 0;
    read_binary(cursor, &value, sizeof value, what);
    return value;
}

size_t ssio_cursor_count(ssio_cursor *cursor, size_t bytes, const char *what)
{
    const int64_t count = ssio_cursor_integer(cursor, bytes, what);
    if (count >= 0 && count <= (cursor->end - cursor->at) / 2 && count <= INT32_MAX)
        return (size_t)count;
    ssio_cursor_fail(cursor, "%s is %lld, which the rest of the file cannot hold", what,
                     (long long)count);
    return 0;
}

static int compare_labels(const void *a, const void *b)
{
    const int64_t first = ((const struct ssio_numbered *)a)->label;
    const int64_t second = ((const struct ssio_numbered *)b)->label;
    return SS_ORDER(first, second);
}

void ssio_numbering_make(ssio_cursor *cursor, const int64_t *labels, size_t count,
                         const char *things, ssio_numbering *out)
{
    if (cursor->status != SURFSIM_OK ||
        !ssio_cursor_keep(cursor, SSIO_ALLOC(cursor->ctx, out->sorted, count)))
        return;
    out->count = count;
    for (size_t i = 0; i < count; i++)
        out->sorted[i] = (struct ssio_numbered){labels[i], i};
    ssio_cursor_keep(cursor, ssio_pace_sort(cursor->pace, out->sorted, count, sizeof *out->sorted,
                                            compare_labels));
    for (size_t i = 1; i < count && cursor->status == SURFSIM_OK; i++)
        if (out->sorted[i].label == out->sorted[i - 1].label)
            cursor->status =
                ssio_fail(cursor->ctx, SURFSIM_ERR_ARGUMENT, "%s: two %s have the number %lld",
                          cursor->path, things, (long long)out->sorted[i].label);
}

size_t ssio_numbering_find(const ssio_numbering *numbering, int64_t label)
{
    if (numbering->count == 0)
        return SIZE_MAX;
    /* Most files leave no gaps. */
    const uint64_t guess = (uint64_t)label - (uint64_t)numbering->sorted[0].label;
    if (guess < numbering->count && numbering->sorted[guess].label == label)
        return numbering->sorted[guess].index;
    const struct ssio_numbered key = {.label = label};
    const struct ssio_numbered *found =
        bsearch(&key, numbering->sorted, numbering->count, sizeof key, compare_labels);
    return found ? found->index : SIZE_MAX;
}

uint32_t ssio_cursor_node(ssio_cursor *cursor, size_t bytes, const ssio_numbering *nodes)
{
    const int64_t label = ssio_cursor_integer(cursor, bytes, "the number of a node");
    const size_t index = ssio_numbering_find(nodes, label);
    if (index == SIZE_MAX)
        ssio_cursor_fail(cursor, "there is no node %lld", (long long)label);
    return index == SIZE_MAX ? 0 : (uint32_t)index;
}
