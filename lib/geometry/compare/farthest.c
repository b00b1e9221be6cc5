/* The farthest point of a surface, by branch and bound. Pieces that could still hold it wait on a
 * stack and are taken a batch at a time from its top, which bounds the memory. */
#include "cl/geometry/compare/layout.h"
#include "geometry/compare/gauge.h"
#include "parallel/parallel.h"

enum {
    PIECE_BYTES = 9 * sizeof(float)
};

/* After this many pieces the tolerance is widened fourfold, so that the search always ends. */
static const double PIECES_ALLOWED = 8e6, PIECES_ALLOWED_PER_TRIANGLE = 32;

typedef struct search {
    ss_gauge *gauge;
    ss_buffer batch, parts, counts, stack;
    uint32_t waiting; /* on the stack */
    double tolerance, noise;
    double widening;
} search;

static double bound_of(const search *state)
{
    const double max = state->gauge->max;
    return max + state->widening * fmax(state->tolerance * max, 4 * state->noise);
}

static surfsim_status settle_batch(search *state, uint32_t count)
{
    ss_gauge *gauge = state->gauge;
    SS_TRY(SS_RUN(gauge->ctx, &ss_program_compare, "place_middles", count, SS_BUFFER(state->batch),
                  SS_BUFFER(gauge->places)));
    SS_TRY(ss_gauge_measure(gauge, count));
    SS_TRY(ss_buffer_reserve(gauge->ctx, &state->parts,
                             (size_t)count * COMPARE_MOST_PARTS * PIECE_BYTES));
    SS_TRY(ss_gauge_raise_max(gauge, count));
    SS_TRY(SS_RUN(
        gauge->ctx, &ss_program_compare, "split_pieces", count, SS_BUFFER(state->batch),
        SS_BUFFER(gauge->nearest), SS_BUFFER(gauge->distances), SS_BUFFER(gauge->to.points),
        SS_BUFFER(gauge->to.corners), SS_UINT(gauge->to.kind), SS_FLOAT((float)bound_of(state)),
        SS_FLOAT((float)state->noise), SS_BUFFER(state->counts), SS_BUFFER(state->parts)));
    uint32_t parts;
    SS_TRY(ss_scan(gauge->ctx, &state->counts, count, &parts));
    if (parts == 0)
        return SURFSIM_OK;
    const size_t bytes = ((size_t)state->waiting + parts) * PIECE_BYTES;
    if (bytes > state->stack.bytes)
        SS_TRY(ss_buffer_grow(gauge->ctx, &state->stack, 2 * bytes));
    SS_TRY(SS_RUN(gauge->ctx, &ss_program_compare, "push_parts", count, SS_BUFFER(state->parts),
                  SS_BUFFER(state->counts), SS_UINT(parts), SS_UINT(state->waiting),
                  SS_BUFFER(state->stack)));
    state->waiting += parts;
    return SURFSIM_OK;
}

static surfsim_status settle_all(search *state, uint32_t triangle_count)
{
    ss_gauge *gauge = state->gauge;
    surfsim_context *ctx = gauge->ctx;
    SS_TRY(ss_buffer_create(ctx, (size_t)SS_GAUGE_BATCH * PIECE_BYTES, &state->batch));
    SS_TRY(ss_buffer_create(ctx, SS_GAUGE_BATCH * sizeof(uint32_t), &state->counts));
    const double allowance =
        PIECES_ALLOWED + PIECES_ALLOWED_PER_TRIANGLE * ((double)triangle_count + gauge->to.count);
    double settled = 0, limit = allowance;
    for (uint32_t started = 0; started < triangle_count || state->waiting > 0;) {
        /* How many pieces there will be is not known; this rises towards 1. */
        SS_TRY(ss_gauge_report(gauge, (3 + settled / (settled + 2.0 * triangle_count + 1e5)) / 4));
        uint32_t count = SS_MIN(state->waiting, SS_GAUGE_BATCH);
        if (count < SS_GAUGE_BATCH && started < triangle_count) {
            count = SS_MIN(triangle_count - started, SS_GAUGE_BATCH);
            SS_TRY(SS_RUN(ctx, &ss_program_compare, "start_pieces", count, SS_UINT(started),
                          SS_BUFFER(gauge->from_points), SS_BUFFER(gauge->from_corners),
                          SS_BUFFER(state->batch)));
            started += count;
        } else {
            state->waiting -= count;
            SS_TRY(ss_buffer_copy(ctx, &state->stack, (size_t)state->waiting * PIECE_BYTES,
                                  (size_t)count * PIECE_BYTES, &state->batch, 0));
        }
        SS_TRY(settle_batch(state, count));
        settled += count;
        if (settled > limit) {
            state->widening *= 4;
            limit += allowance / 2;
        }
    }
    return SURFSIM_OK;
}

surfsim_status ss_gauge_farthest(ss_gauge *gauge, uint32_t triangle_count, double tolerance,
                                 double *bound)
{
    search state = {.gauge = gauge,
                    .tolerance = tolerance,
                    .noise = COMPARE_RESOLUTION * gauge->reach,
                    .widening = 1};
    const surfsim_status status = settle_all(&state, triangle_count);
    *bound = bound_of(&state);
    if (status == SURFSIM_OK && state.widening > 1)
        ss_warn(gauge->ctx,
                "the search for the greatest distance was cut short; it is between %.6g and %.6g",
                gauge->max * gauge->frame.unit, *bound * gauge->frame.unit);
    ss_buffer_release(gauge->ctx, &state.batch);
    ss_buffer_release(gauge->ctx, &state.parts);
    ss_buffer_release(gauge->ctx, &state.counts);
    ss_buffer_release(gauge->ctx, &state.stack);
    return status;
}
