/* A pit in KOH, and the Bosch process on an open wafer and under a hole. */
#include "cases.h"

#include <math.h>

typedef struct relief {
    double centre_depth_um, volume_um3;
} relief;

/* A square wafer in cells of 1 µm. */
static surfsim_status create_wafer(surfsim_context *ctx, double side_um, surfsim_wafer **wafer)
{
    surfsim_wafer_params params;
    surfsim_wafer_params_init(&params, sizeof params);
    params.window_um[2] = params.window_um[3] = side_um;
    params.thickness_um = 40;
    params.resolution_um = 1;
    return surfsim_wafer_create(ctx, &params, wafer);
}

static surfsim_status open_mask(surfsim_wafer *wafer, const double *xy_um, size_t vertex_count,
                                double thickness_um)
{
    surfsim_mask_params mask;
    surfsim_mask_params_init(&mask, sizeof mask);
    mask.shapes = (surfsim_polygons){xy_um, &vertex_count, 1};
    mask.thickness_um = thickness_um;
    return surfsim_wafer_mask(wafer, &mask);
}

static surfsim_status read_relief(surfsim_wafer *wafer, findings *found, relief *out)
{
    surfsim_view view = {.size = sizeof view};
    SS_TRY(surfsim_wafer_map(wafer, "height", &view));
    const float *z_um = view.data;
    *out =
        (relief){.centre_depth_um = -z_um[view.shape[1] / 2 * view.shape[0] + view.shape[0] / 2]};
    for (int64_t cell = 0; cell < view.shape[0] * view.shape[1]; cell++)
        out->volume_um3 -= z_um[cell];
    add_view(found, &view);
    surfsim_wafer_unmap(wafer, &view);
    return SURFSIM_OK;
}

/* The floor sinks at the (100) rate, between {111} walls that rise by the root of 2. */
static surfsim_status etch_pit(surfsim_wafer *wafer, const surfsim_etchant *koh, findings *found)
{
    const double side_um = 48, depth_um = 12;
    SS_TRY(open_mask(wafer, (const double[]){8, 8, 56, 8, 56, 56, 8, 56}, 4, 0.2));
    surfsim_wet_etch_params etch;
    surfsim_wet_etch_params_init(&etch, sizeof etch);
    etch.etchant = koh;
    etch.time_s = 60 * depth_um / surfsim_etchant_plane_rate(koh, (const double[]){1, 0, 0});
    SS_TRY(surfsim_wafer_wet_etch(wafer, &etch));

    relief pit;
    SS_TRY(read_relief(wafer, found, &pit));
    const double floor_um = side_um - sqrt(2) * depth_um;
    const double frustum_um3 = (pow(side_um, 3) - pow(floor_um, 3)) / (3 * sqrt(2));
    add_check(found, "depth of a pit (um)", pit.centre_depth_um, depth_um, 0.5);
    /* Walls that are half a cell out would make 5 %. */
    add_check(found, "volume of its frustum (um3)", pit.volume_um3, frustum_um3,
              0.05 * frustum_um3);
    return SURFSIM_OK;
}

surfsim_status test_wet_etch(surfsim_context *ctx, findings *found)
{
    surfsim_etchant *koh = NULL;
    surfsim_wafer *wafer = NULL;
    surfsim_status status = surfsim_etchant_create(ctx, NULL, &koh);
    if (status == SURFSIM_OK)
        status = create_wafer(ctx, 64, &wafer);
    if (status == SURFSIM_OK)
        status = etch_pit(wafer, koh, found);
    surfsim_wafer_destroy(wafer);
    surfsim_etchant_destroy(koh);
    return status;
}

/* Each default cycle lays a film, clears it and takes 0.3 µm. */
static surfsim_status etch_open_field(surfsim_wafer *wafer, findings *found)
{
    surfsim_bosch_params bosch;
    surfsim_bosch_params_init(&bosch, sizeof bosch);
    bosch.cycles = 3;
    SS_TRY(surfsim_wafer_bosch(wafer, &bosch));
    relief field;
    SS_TRY(read_relief(wafer, found, &field));
    add_check(found, "depth after 3 open cycles (um)", field.volume_um3 / (32 * 32), 0.9, 0.005);
    return SURFSIM_OK;
}

/* Neutrals bounce down a hole in a mask that takes none of them, onto silicon that takes all. The
 * share that arrives is Clausing's: 0.5142 for a tube as long as it is wide. */
static surfsim_status etch_under_hole(surfsim_wafer *wafer, findings *found)
{
    enum {
        CORNERS = 64
    };
    const double radius_um = 12, open_depth_um = 0.25;
    double xy_um[2 * CORNERS];
    for (int corner = 0; corner < CORNERS; corner++) {
        /* Rounded, so that the digest does not depend on the host's libm. */
        const double angle = 2 * SS_PI * corner / CORNERS;
        xy_um[2 * corner] = 16 + round(1024 * radius_um * cos(angle)) / 1024;
        xy_um[2 * corner + 1] = 16 + round(1024 * radius_um * sin(angle)) / 1024;
    }
    SS_TRY(open_mask(wafer, xy_um, CORNERS, 2 * radius_um));

    const surfsim_plasma_rate rates[] = {{"silicon", open_depth_um, 0, 1}, {"nitride", 0, 0, 0}};
    surfsim_bosch_phase phase;
    surfsim_bosch_phase_init(&phase, sizeof phase);
    phase.time_s = 1;
    phase.rates = rates;
    phase.rate_count = 2;
    surfsim_bosch_cycle cycle;
    surfsim_bosch_cycle_init(&cycle, sizeof cycle);
    cycle.phases = &phase;
    cycle.phase_count = 1;
    surfsim_bosch_params bosch;
    surfsim_bosch_params_init(&bosch, sizeof bosch);
    bosch.cycle = &cycle;
    bosch.cycles = 1;
    SS_TRY(surfsim_wafer_bosch(wafer, &bosch));

    relief dent;
    SS_TRY(read_relief(wafer, found, &dent));
    const double open_um3 = SS_PI * radius_um * radius_um * open_depth_um;
    add_check(found, "flux down a hole (Clausing's)", dent.volume_um3 / open_um3, 0.5142, 0.04);
    return SURFSIM_OK;
}

surfsim_status test_bosch(surfsim_context *ctx, findings *found)
{
    surfsim_status status = SURFSIM_OK;
    for (int is_open = 1; is_open >= 0 && status == SURFSIM_OK; is_open--) {
        surfsim_wafer *wafer = NULL;
        status = create_wafer(ctx, 32, &wafer);
        if (status == SURFSIM_OK)
            status = is_open ? etch_open_field(wafer, found) : etch_under_hole(wafer, found);
        surfsim_wafer_destroy(wafer);
    }
    return status;
}
