#include "wafer/wet/skin.h"

#include <math.h>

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

surfsim_status ss_skins_choose(const surfsim_wafer *wafer, const ss_wet_step *step, ss_wet_leg *leg)
{
    /* Only on {100} and {110} wafers has each leaning wall an upright twin that etches as fast. */
    const ss_frame frame = ss_crystal_frame(&wafer->crystal);
    leg->skins = 0;
    if (frame.face[0] != 1 || frame.face[2] != 0 || step->faces_met)
        return SURFSIM_OK;
    ss_buffer heights[4] = {0};
    int32_t flat = SURFSIM_SIDE_BOTH;
    const surfsim_status status = keep_flat_faces(wafer->ctx, leg, heights, &flat);
    for (int h = 0; h < 4; h++)
        ss_buffer_release(wafer->ctx, &heights[h]);
    leg->skins = step->plan.side & (flat | (leg->start == 0 ? step->plan.continued_skins : 0));
    return status;
}
