/* Watching for the first hole: a body of silicon is through once some column of it is empty. */
#include "wafer/columns.h"
#include "wafer/wet/step.h"

#include <math.h>

/* Each look lets a floor use up this share of the thinnest silicon, and at least so many cells. */
static const double safe_share = 0.75, shortest_look_cells = 0.25;
/* Less than a skin's depth, so that a front is seen before it has crossed one. */
static const double longest_delay_cells = 2;

static surfsim_status thinnest_column(surfsim_context *ctx, const ss_distance *body, int32_t *cells)
{
    ss_columns columns;
    const surfsim_status status = ss_columns_find(ctx, body, &columns);
    *cells = INT32_MAX;
    for (uint32_t column = 0; column < columns.count && status == SURFSIM_OK; column++) {
        int32_t sum = 0;
        for (uint32_t edge = columns.start[column]; edge < columns.start[column + 1]; edge += 2)
            sum += columns.edges[edge + 1] - columns.edges[edge];
        *cells = SS_MIN(*cells, sum);
    }
    ss_columns_release(ctx, &columns);
    return status;
}

surfsim_status ss_through_look(const surfsim_wafer *wafer, const ss_wet_plan *plan,
                               const ss_distance *bodies, uint32_t now, ss_through_watch *watch)
{
    int32_t thinnest = INT32_MAX;
    for (size_t b = 0; b < wafer->body_count; b++) {
        int32_t cells;
        SS_TRY(thinnest_column(wafer->ctx, &bodies[b], &cells));
        if (now == 0)
            watch->watched[b] = cells > 0;
        if (watch->watched[b])
            thinnest = SS_MIN(thinnest, cells);
    }
    thinnest = thinnest == INT32_MAX ? 0 : thinnest;

    const double faces = plan->side == SURFSIM_SIDE_BOTH ? 2 : 1;
    double interval =
        fmax(safe_share * (thinnest - 1), shortest_look_cells) * plan->cell_ticks / faces;
    /* Pits that have closed to a point get no deeper, and need not be watched closely. */
    if (now > 0 && thinnest == watch->thinnest_cells)
        interval = fmin(fmax(interval, 1.25 * watch->interval),
                        interval + longest_delay_cells * plan->cell_ticks);
    watch->found = thinnest == 0;
    watch->thinnest_cells = thinnest;
    watch->interval = (uint32_t)fmin(fmax(interval, STEP_TICKS), LAST_TICK);
    watch->next_look =
        watch->found ? UINT32_MAX : (uint32_t)fmin((double)now + watch->interval, UINT32_MAX);
    return SURFSIM_OK;
}
