#include "wafer/wet/skin.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const surfsim_side faces[2] = {SURFSIM_SIDE_TOP, SURFSIM_SIDE_BOTTOM};

/* A number that tells etchants apart by their anisotropy, whatever their speed. Above 0. */
static double anisotropy_of(const ss_wet_plan *plan)
{
    double sum = 0;
    for (size_t type = 0; type < TYPE_COUNT; type++)
        sum += (double)SHORTEST_LIFE_TICKS / plan->life_ticks[type];
    return sum;
}

int32_t ss_skins_continued(const surfsim_wafer *wafer, const ss_wet_plan *plan)
{
    int32_t continued = 0;
    for (int f = 0; f < 2; f++)
        if (fabs(wafer->skin_anisotropy[f] / anisotropy_of(plan) - 1) < 1e-3)
            continued |= (int32_t)faces[f];
    return continued;
}

void ss_skins_remember(surfsim_wafer *wafer, const ss_wet_step *step)
{
    /* An etch that has broken through has reshaped the other face's walls too. */
    const bool broke_through = step->leg.start > 0 || step->faces_met;
    for (int f = 0; f < 2; f++)
        if (broke_through || step->plan.side & faces[f])
            wafer->skin_anisotropy[f] =
                !broke_through && step->leg.skins & faces[f] ? anisotropy_of(&step->plan) : 0;
}

/* Whether some column is open right through, or has bare silicon below the face. */
static surfsim_status find_bare_pit(surfsim_context *ctx, const ss_buffer *silicon_heights,
                                    const ss_buffer *solid_heights, float face, bool *found)
{
    const float unevenness = 0.3F;
    void *silicon = NULL, *solid = NULL;
    surfsim_status status = ss_buffer_map(ctx, silicon_heights, SS_READ, &silicon);
    if (status == SURFSIM_OK)
        status = ss_buffer_map(ctx, solid_heights, SS_READ, &solid);
    *found = false;
    for (size_t cell = 0; status == SURFSIM_OK && cell < solid_heights->bytes / sizeof(float);
         cell++) {
        const float of_silicon = ((const float *)silicon)[cell],
                    of_solid = ((const float *)solid)[cell];
        *found |= isnan(of_solid) || (fabsf(of_solid - of_silicon) < unevenness &&
                                      fabsf(of_silicon - face) > unevenness);
    }
    ss_buffer_unmap(ctx, silicon_heights, silicon);
    ss_buffer_unmap(ctx, solid_heights, solid);
    return status;
}

/* `heights` gets the silicon's top and bottom, then the solid's. */
static surfsim_status keep_flat_faces(surfsim_context *ctx, const ss_wet_leg *leg,
                                      ss_buffer heights[4], int32_t *sides)
{
    SS_TRY(ss_add_heights(ctx, &leg->silicon, 1, &heights[0], &heights[1]));
    SS_TRY(ss_add_heights(ctx, &leg->solid, 1, &heights[2], &heights[3]));
    const float levels[2] = {leg->reach.limits.top, leg->reach.limits.bottom};
    for (int f = 0; f < 2; f++) {
        bool pitted;
        SS_TRY(find_bare_pit(ctx, &heights[f], &heights[2 + f], levels[f], &pitted));
        *sides &= pitted ? ~(int32_t)faces[f] : ~0;
    }
    return SURFSIM_OK;
}

/* Where silicon is bare to the gas over one face, which heights do not show of a wall that stands
 * on a film, or of a cavity under one. */
typedef struct bare_search {
    ss_columns silicon, solid;
    uint32_t *gas_labels;
    uint32_t outside[2];  /* the label of the gas over each face */
    ss_run_span below[2]; /* the voxels more than a cell from each */
} bare_search;

static bool is_untouched(const ss_columns *silicon)
{
    const uint32_t each = silicon->start[1];
    return (uint64_t)each * silicon->count == silicon->edge_count &&
           (each == 0 || memcmp(silicon->edges, silicon->edges + each,
                                (silicon->edge_count - each) * sizeof *silicon->edges) == 0);
}

static bool holds_silicon(const ss_columns *silicon, uint32_t column, ss_run_span span)
{
    const uint32_t end = ss_first_run(silicon, SS_SOLID, column + 1);
    for (uint32_t run = ss_first_run(silicon, SS_SOLID, column); run < end; run++) {
        const ss_run_span solid = ss_run_of(silicon, SS_SOLID, column, run);
        if (SS_MAX(solid.low, span.low) < SS_MIN(solid.high, span.high))
            return true;
    }
    return false;
}

/* Whether a run of gas touches silicon within `limits`, at its ends or in the columns beside it. */
static bool touches_silicon(const ss_columns *silicon, uint32_t column, ss_run_span gas,
                            ss_run_span limits)
{
    const ss_run_span beside = {SS_MAX(gas.low, limits.low), SS_MIN(gas.high, limits.high)};
    const ss_run_span ends = {SS_MAX(gas.low, limits.low + 1) - 1,
                              SS_MIN(gas.high, limits.high - 1) + 1};
    const int32_t nx = silicon->extent.nx, ny = silicon->extent.ny;
    bool touches = holds_silicon(silicon, column, ends);
    for (int way = 0; way < 4 && beside.low < beside.high; way++) {
        const int32_t i = (int32_t)column % nx + (way == 0) - (way == 1);
        const int32_t j = (int32_t)column / nx + (way == 2) - (way == 3);
        if (silicon->extent.periodic || (i >= 0 && i < nx && j >= 0 && j < ny))
            touches |=
                holds_silicon(silicon, (uint32_t)((j + ny) % ny * nx + (i + nx) % nx), beside);
    }
    return touches;
}

static surfsim_status find_bare_wall(surfsim_context *ctx, const bare_search *search, int f,
                                     bool *found)
{
    const ss_columns *solid = &search->solid;
    *found = false;
    for (uint32_t column = 0, run = 0; column < solid->count && !*found; column++) {
        SS_ALLOW_CANCEL_EVERY(ctx, column, SS_QUICK_TURNS);
        for (const uint32_t end = ss_first_run(solid, SS_GAS, column + 1); run < end; run++)
            *found |= search->gas_labels[run] == search->outside[f] &&
                      touches_silicon(&search->silicon, column,
                                      ss_run_of(solid, SS_GAS, column, run), search->below[f]);
    }
    return SURFSIM_OK;
}

static surfsim_status keep_faces_without_walls(surfsim_context *ctx, const ss_wet_leg *leg,
                                               bare_search *search, int32_t *sides)
{
    SS_TRY(ss_columns_find(ctx, &leg->silicon, &search->silicon));
    if (is_untouched(&search->silicon))
        return SURFSIM_OK;
    SS_TRY(ss_columns_find(ctx, &leg->solid, &search->solid));
    SS_TRY(ss_columns_label(ctx, &search->solid, SS_GAS, (ss_run_span){INT32_MIN, INT32_MAX},
                            &search->gas_labels));
    search->outside[0] = search->gas_labels[ss_first_run(&search->solid, SS_GAS, 1) - 1];
    search->outside[1] = search->gas_labels[0];
    /* The outermost voxel of an uneven face may be up to 1.3 cells inside it. */
    search->below[0] = (ss_run_span){INT32_MIN, (int32_t)floorf(leg->reach.limits.top - 1)};
    search->below[1] = (ss_run_span){(int32_t)ceilf(leg->reach.limits.bottom + 1), INT32_MAX};
    for (int f = 0; f < 2; f++) {
        bool bare = false;
        if (*sides & faces[f])
            SS_TRY(find_bare_wall(ctx, search, f, &bare));
        *sides &= bare ? ~(int32_t)faces[f] : ~0;
    }
    return SURFSIM_OK;
}

static surfsim_status find_flat_faces(surfsim_context *ctx, const ss_wet_leg *leg, int32_t *sides)
{
    ss_buffer heights[4] = {0};
    bare_search search = {0};
    surfsim_status status = keep_flat_faces(ctx, leg, heights, sides);
    if (status == SURFSIM_OK && *sides)
        status = keep_faces_without_walls(ctx, leg, &search, sides);
    for (int h = 0; h < 4; h++)
        ss_buffer_release(ctx, &heights[h]);
    ss_columns_release(ctx, &search.silicon);
    ss_columns_release(ctx, &search.solid);
    free(search.gas_labels);
    return status;
}

int32_t ss_skins_possible(const surfsim_wafer *wafer, const ss_wet_plan *plan)
{
    /* Only on {100} and {110} wafers has each leaning wall an upright twin that etches as fast. */
    const ss_frame frame = ss_crystal_frame(&wafer->crystal);
    return frame.face[0] == 1 && frame.face[2] == 0 ? plan->side : 0;
}

surfsim_status ss_skins_choose(const surfsim_wafer *wafer, const ss_wet_step *step, ss_wet_leg *leg)
{
    const int32_t possible = step->faces_met ? 0 : ss_skins_possible(wafer, &step->plan);
    int32_t flat = possible;
    if (possible)
        SS_TRY(find_flat_faces(wafer->ctx, leg, &flat));
    leg->skins = possible & (flat | (leg->start == 0 ? step->plan.continued_skins : 0));
    leg->skins_chosen = true;
    return SURFSIM_OK;
}
