#include "io/pace.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_SORTED_AT_ONCE = 1 << 15
};

void ssio_pace_stage(ssio_pace *pace, double to, uint64_t total)
{
    pace->from = pace->to;
    pace->to = to;
    pace->done = 0;
    pace->total = total;
}

surfsim_status ssio_pace_report(ssio_pace *pace)
{
    const double share = pace->total == 0 ? 0 : (double)pace->done / (double)pace->total;
    pace->unreported = 0;
    return surfsim_context_progress(
        pace->ctx, share < 1 ? pace->from + share * (pace->to - pace->from) : pace->to);
}

typedef struct sorter {
    ssio_pace *pace;
    size_t item_bytes;
    int (*compare)(const void *, const void *);
    char *spare; /* room for half of the items */
} sorter;

static surfsim_status merge(const sorter *s, char *out, const char *right, const char *end)
{
    const size_t bytes = s->item_bytes;
    const char *left = s->spare, *left_end = left + (right - out);
    memcpy(s->spare, out, (size_t)(right - out));
    surfsim_status status = SURFSIM_OK;
    for (; left < left_end && right < end && status == SURFSIM_OK; out += bytes) {
        const char **next = s->compare(left, right) <= 0 ? &left : &right;
        memcpy(out, *next, bytes);
        *next += bytes;
        status = ssio_pace_spend(s->pace, 1);
    }
    memcpy(out, left, (size_t)(left_end - left));
    return status;
}

static surfsim_status sort(const sorter *s, char *items, size_t count)
{
    if (count <= MOST_SORTED_AT_ONCE) {
        qsort(items, count, s->item_bytes, s->compare);
        return ssio_pace_spend(s->pace, SSIO_ITEM_STEPS * count);
    }
    char *right = items + count / 2 * s->item_bytes;
    SS_TRY(sort(s, items, count / 2));
    SS_TRY(sort(s, right, count - count / 2));
    return merge(s, items, right, items + count * s->item_bytes);
}

surfsim_status ssio_pace_sort(ssio_pace *pace, void *items, size_t count, size_t item_bytes,
                              int (*compare)(const void *, const void *))
{
    if (count < 2)
        return SURFSIM_OK;
    sorter s = {pace, item_bytes, compare, NULL};
    if (count > MOST_SORTED_AT_ONCE)
        SS_TRY(SSIO_ALLOC(pace->ctx, s.spare, count / 2 * item_bytes));
    const surfsim_status status = sort(&s, items, count);
    free(s.spare);
    return status;
}
