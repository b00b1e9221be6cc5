/* From the caller's wet-etch parameters to ticks. */
#include "core/params.h"
#include "wafer/wet/site_rates.h"
#include "wafer/wet/skin.h"

#include <math.h>

/* `until: through` gives up after the time in which an open floor would cross this many wafers. */
static const double most_thicknesses = 1.5;

void surfsim_wet_etch_params_init(surfsim_wet_etch_params *params, size_t size)
{
    const surfsim_wet_etch_params defaults = {.side = SURFSIM_SIDE_TOP};
    ss_struct_write(params, size, &defaults, sizeof defaults);
}

static surfsim_status check(surfsim_context *ctx, const surfsim_wet_etch_params *params)
{
    if (!params->etchant)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "etchant is NULL; make one with surfsim_etchant_create");
    SS_TRY(ss_check_side(ctx, params->side));
    if (params->stepping != SURFSIM_STEPPING_CONSTANT && params->stepping != SURFSIM_STEPPING_EXACT)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "stepping is %d; it must be constant (0) or exact (1)", params->stepping);
    if (params->reserved != 0)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "reserved is %d; it must be 0", params->reserved);
    if (params->pause_every_s != 0)
        SS_TRY(ss_require_positive(ctx, "the time between pauses", params->pause_every_s));
    switch (params->until) {
    case SURFSIM_UNTIL_TIME:
        return ss_require_positive(ctx, "the etch's time", params->time_s);
    case SURFSIM_UNTIL_DEPTH:
        return ss_require_positive(ctx, "the etch's depth", params->depth_um);
    case SURFSIM_UNTIL_THROUGH:
        return SURFSIM_OK;
    default:
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "until is %d; it must be time (0), depth (1) or through (2)", params->until);
    }
}

/* Types whose counts cannot occur get the longest life. */
static void fill_lives(const surfsim_etchant *etchant, double fastest_um_per_min,
                       uint32_t *life_ticks)
{
    for (uint32_t type = 0; type < TYPE_COUNT; type++) {
        const int n1 = (int)(type / TYPE_FIRST),
                  n1_bulk = (int)(type % TYPE_FIRST / TYPE_FIRST_BULK);
        const int n2 = (int)(type % TYPE_FIRST_BULK / TYPE_SECOND),
                  n2_bulk = (int)(type % TYPE_SECOND);
        double ticks = LONGEST_LIFE_TICKS;
        if (n1_bulk <= n1 && n2 <= 12 && n2_bulk <= n2)
            ticks = SHORTEST_LIFE_TICKS * fastest_um_per_min /
                    ss_etchant_site_rate(etchant, n1, n1_bulk, n2, n2_bulk);
        life_ticks[type] = (uint32_t)lround(fmin(ticks, LONGEST_LIFE_TICKS));
    }
}

surfsim_status ss_wet_plan_create(const surfsim_wafer *wafer, const surfsim_wet_etch_params *params,
                                  ss_wet_plan *out)
{
    surfsim_context *ctx = wafer->ctx;
    surfsim_wet_etch_params chosen;
    surfsim_wet_etch_params_init(&chosen, sizeof chosen);
    SS_TRY(ss_params_read(ctx, &chosen, sizeof chosen, params));
    SS_TRY(check(ctx, &chosen));

    const double cell_um = wafer->grid.cell_um;
    const int32_t *face = wafer->crystal.orientation;
    const double fastest_um_per_min = ss_etchant_site_rate(chosen.etchant, 0, 0, 0, 0);
    const double floor_um_per_min =
        surfsim_etchant_plane_rate(chosen.etchant, (double[]){face[0], face[1], face[2]});
    surfsim_etchant_info etchant = {.size = sizeof etchant};
    surfsim_etchant_describe(chosen.etchant, &etchant);
    fill_lives(chosen.etchant, fastest_um_per_min, out->life_ticks);
    out->tick_s = 60 * cell_um / fastest_um_per_min / SHORTEST_LIFE_TICKS;
    out->cell_ticks = 60 * cell_um / floor_um_per_min / out->tick_s;
    out->oxide_um_per_s = etchant.oxide_rate_um_per_min / 60;
    out->side = chosen.side;
    out->continued_skins = ss_skins_continued(wafer, out);
    out->exact_steps = chosen.stepping == SURFSIM_STEPPING_EXACT;
    out->until_through = chosen.until == SURFSIM_UNTIL_THROUGH;

    double end = chosen.time_s / out->tick_s;
    if (chosen.until == SURFSIM_UNTIL_DEPTH)
        end = chosen.depth_um / cell_um * out->cell_ticks;
    if (out->until_through)
        end = fmin(most_thicknesses * wafer->thickness_um / cell_um * out->cell_ticks, LAST_TICK);
    if (end > LAST_TICK)
        return ss_fail(ctx, SURFSIM_ERR_TOO_LARGE,
                       "the etch would take %.4g h, and at a resolution of %g µm one step can "
                       "cover %.4g h; use a coarser one",
                       end * out->tick_s / 3600, cell_um, LAST_TICK * out->tick_s / 3600);
    out->end = (uint32_t)fmax(round(end), 1);
    /* So that the report gives the very time that was asked for. */
    out->tick_s *= end / out->end;
    /* Rounded up, so that the last of an even division does not fall just short of the end. */
    out->pause_every =
        chosen.pause_every_s > 0
            ? (uint32_t)fmin(fmax(ceil(chosen.pause_every_s / out->tick_s), STEP_TICKS), LAST_TICK)
            : 0;
    return SURFSIM_OK;
}
