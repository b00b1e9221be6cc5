/* Finds which segment follows which, and moves loose ends to where their lines cross. */
#include "core/error.h"
#include "wafer/pattern/outline.h"

#include <math.h>
#include <stdlib.h>

#define SAME_POINT 1e-6
/* A loose end is at most one scanline from its place, along an edge at 45°. */
#define LOOSENESS 0.18
#define IN_LINE 0.011

/* The segments, hashed by the cell in which they start. */
typedef struct starts {
    ss_outline *outline;
    uint32_t *heads, *chain;
    size_t mask;
    bool *taken;
} starts;

static size_t bucket_of(const starts *s, int64_t i, int64_t j)
{
    return (size_t)((uint64_t)i + (uint64_t)j * 0x9E3779B1u) & s->mask;
}

/* The nearest start within `radius` of a segment's end. Counts all that are that near. */
static uint32_t nearest_start(const starts *s, uint32_t segment, double radius, bool free_only,
                              int *found)
{
    const double *end = s->outline->segments[segment].to;
    uint32_t nearest = SS_NO_SEGMENT;
    double least = INFINITY;
    *found = 0;
    for (int64_t j = (int64_t)(end[1] - radius); j <= (int64_t)(end[1] + radius); j++)
        for (int64_t i = (int64_t)(end[0] - radius); i <= (int64_t)(end[0] + radius); i++)
            for (uint32_t n = s->heads[bucket_of(s, i, j)]; n != SS_NO_SEGMENT; n = s->chain[n]) {
                const double *start = s->outline->segments[n].from;
                const double dx = start[0] - end[0], dy = start[1] - end[1];
                const double away2 = dx * dx + dy * dy;
                if (n == segment || away2 > radius * radius || (free_only && s->taken[n]))
                    continue;
                ++*found;
                nearest = away2 < least ? n : nearest;
                least = fmin(least, away2);
            }
    return nearest;
}

/* Slides a's end and b's start along their own lines until they meet, if that is near. */
static bool meet(ss_segment *a, ss_segment *b)
{
    double u[2], v[2];
    const double a_length = ss_segment_direction(a, u), b_length = ss_segment_direction(b, v);
    const double dx = b->from[0] - a->to[0], dy = b->from[1] - a->to[1];
    const double sine = u[0] * v[1] - u[1] * v[0], aside = dx * u[1] - dy * u[0];
    double a_move = dx * u[0] + dy * u[1], b_move = 0;
    if (fabs(sine) > 1e-6) {
        a_move = (dx * v[1] - dy * v[0]) / sine;
        b_move = aside / sine;
    } else if (fabs(aside) > IN_LINE || u[0] * v[0] + u[1] * v[1] < 0) {
        return false;
    }
    if (fmax(fabs(a_move), fabs(b_move)) > LOOSENESS || a_move <= -a_length || b_move >= b_length)
        return false;
    for (int axis = 0; axis < 2; axis++) {
        a->to[axis] += a_move * u[axis];
        b->from[axis] += b_move * v[axis];
    }
    return true;
}

static surfsim_status link_segments(surfsim_context *ctx, starts *s, uint32_t *next)
{
    ss_segment *segments = s->outline->segments;
    const uint32_t count = (uint32_t)s->outline->count, loose = SS_NO_SEGMENT - 1;
    for (size_t bucket = 0; bucket <= s->mask; bucket++)
        s->heads[bucket] = SS_NO_SEGMENT;
    for (uint32_t n = 0; n < count; n++) {
        const size_t bucket =
            bucket_of(s, (int64_t)segments[n].from[0], (int64_t)segments[n].from[1]);
        s->chain[n] = s->heads[bucket];
        s->heads[bucket] = n;
    }
    int found;
    for (uint32_t n = 0; n < count; n++) {
        SS_ALLOW_CANCEL_EVERY(ctx, n, SS_QUICK_TURNS);
        const uint32_t follower = nearest_start(s, n, SAME_POINT, false, &found);
        next[n] = found == 0 ? loose : found == 1 ? follower : SS_NO_SEGMENT;
        if (found > 0)
            s->taken[follower] = true;
    }
    for (uint32_t n = 0; n < count; n++) {
        SS_ALLOW_CANCEL_EVERY(ctx, n, SS_QUICK_TURNS);
        if (next[n] != loose)
            continue;
        const uint32_t follower = nearest_start(s, n, 2 * LOOSENESS, true, &found);
        const bool met = found > 0 && meet(&segments[n], &segments[follower]);
        next[n] = met ? follower : SS_NO_SEGMENT;
        if (met)
            s->taken[follower] = true;
    }
    return SURFSIM_OK;
}

surfsim_status ss_outline_join(surfsim_context *ctx, ss_outline *outline, uint32_t *next)
{
    starts s = {.outline = outline, .mask = 63};
    while (s.mask < outline->count)
        s.mask = 2 * s.mask + 1;
    const bool allocated = SS_ALLOC(ctx, s.heads, s.mask + 1) == SURFSIM_OK &&
                           SS_ALLOC(ctx, s.chain, outline->count) == SURFSIM_OK &&
                           SS_ALLOC(ctx, s.taken, outline->count) == SURFSIM_OK;
    const surfsim_status status = allocated ? link_segments(ctx, &s, next) : SURFSIM_ERR_MEMORY;
    free(s.heads);
    free(s.chain);
    free(s.taken);
    return status;
}
