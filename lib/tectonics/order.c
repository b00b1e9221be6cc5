#include "tectonics/order.h"

#include "cl/tectonics/layout.h"

#include <math.h>
#include <stdlib.h>

/* Larger chunks have fewer nodes in common; smaller ones keep more cores at work. */
enum {
    LEAST_CHUNK = 1024,
    SMALL_CHUNK = 4096,
    LARGE_CHUNK = 8192,
    ENOUGH_CHUNKS = 64
};

typedef struct item {
    float centre[3];
    uint32_t element;
} item;

uint32_t ss_chunk_count(uint32_t element_count)
{
    uint32_t chunks = element_count > 2 * LEAST_CHUNK ? 2 : 1;
    while (element_count / chunks > (chunks < ENOUGH_CHUNKS ? SMALL_CHUNK : LARGE_CHUNK))
        chunks *= 2;
    return chunks;
}

static uint32_t lower_half(uint32_t count)
{
    return (count + CPU_PACK - 1) / CPU_PACK / 2 * CPU_PACK;
}

uint32_t ss_chunk_start(uint32_t element_count, uint32_t chunk)
{
    const uint32_t chunks = ss_chunk_count(element_count);
    uint32_t first = 0, count = (element_count + CPU_PACK - 1) / CPU_PACK * CPU_PACK;
    if (chunk == chunks)
        return count;
    for (uint32_t bit = chunks / 2; bit > 0; bit /= 2) {
        const uint32_t lower = lower_half(count);
        first += chunk & bit ? lower : 0;
        count = chunk & bit ? count - lower : lower;
    }
    return first;
}

static bool precedes(const item *a, const item *b, int axis)
{
    return a->centre[axis] != b->centre[axis] ? a->centre[axis] < b->centre[axis]
                                              : a->element < b->element;
}

/* Hoare's selection: the `wanted` first items along the axis come first. */
static void select_first(item *items, int64_t count, int64_t wanted, int axis)
{
    uint64_t random = 1;
    for (int64_t low = 0, high = count - 1; low < high;) {
        random = random * 6364136223846793005U + 1;
        const item pivot =
            items[low + (int64_t)((random >> 32) * (uint64_t)(high - low + 1) >> 32)];
        int64_t left = low, right = high;
        while (left <= right) {
            while (precedes(&items[left], &pivot, axis))
                left++;
            while (precedes(&pivot, &items[right], axis))
                right--;
            if (left <= right) {
                const item kept = items[left];
                items[left++] = items[right];
                items[right--] = kept;
            }
        }
        low = wanted >= left ? left : wanted > right ? high : low;
        high = wanted <= right ? right : high;
    }
}

static int longest_axis(const item *items, uint32_t count)
{
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (uint32_t at = 0; at < count; at++) {
        for (int i = 0; i < 3; i++) {
            low[i] = SS_MIN(low[i], items[at].centre[i]);
            high[i] = SS_MAX(high[i], items[at].centre[i]);
        }
    }
    /* Rocks, heat and strength change most with depth, so the pieces of a chunk are flat. */
    if (count <= LEAST_CHUNK)
        high[2] += 2 * (high[2] - low[2]);
    int best = 2;
    for (int i = 1; i >= 0; i--)
        best = high[i] - low[i] > high[best] - low[best] ? i : best;
    return best;
}

static surfsim_status halve(surfsim_context *ctx, item *items, uint32_t count)
{
    while (count > CPU_PACK) {
        if (count > LARGE_CHUNK)
            SS_TRY(ss_progress(ctx, 0));
        const uint32_t lower = lower_half(count);
        select_first(items, count, lower, longest_axis(items, count));
        SS_TRY(halve(ctx, items, lower));
        items += lower;
        count -= lower;
    }
    return SURFSIM_OK;
}

surfsim_status ss_order_by_position(surfsim_context *ctx, const ss_snapshot *mesh,
                                    uint32_t *element_at)
{
    item *items;
    SS_TRY(SS_ALLOC(ctx, items, mesh->element_count));
    for (uint32_t element = 0; element < mesh->element_count; element++) {
        double centre_m[3];
        ss_element_centre(mesh, element, centre_m);
        items[element].element = element;
        for (int i = 0; i < 3; i++)
            items[element].centre[i] = (float)(centre_m[i] - mesh->position_m[0][i]);
    }
    const surfsim_status status = halve(ctx, items, mesh->element_count);
    for (uint32_t at = 0; at < mesh->element_count; at++)
        element_at[at] = items[at].element;
    free(items);
    return status;
}
