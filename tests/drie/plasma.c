#include "drie/plasma.h"

#include <stdlib.h>

static void open_mask(surfsim_wafer *wafer, const sample *spec)
{
    enum {
        SIDES = 256
    };
    const double half = spec->width / 2, along = spec->feature == SQUARE ? half : 1e3;
    double xy[2 * SIDES] = {-half, -along, half, -along, half, along, -half, along};
    const size_t corners = spec->feature == HOLE ? SIDES : 4;
    for (size_t n = 0; n < SIDES && spec->feature == HOLE; n++) {
        xy[2 * n] = half * cos(360 * DEGREE * (double)n / SIDES);
        xy[2 * n + 1] = half * sin(360 * DEGREE * (double)n / SIDES);
    }
    surfsim_mask_params params = mask_params(xy, &corners);
    params.material = "resist";
    params.thickness_um = spec->mask;
    params.rotate_deg = spec->turn_deg;
    params.side = spec->side ? spec->side : SURFSIM_SIDE_TOP;
    assert_ok(surfsim_wafer_mask(wafer, &params));
}

surfsim_wafer *make_sample(sample spec)
{
    const double length = spec.length > 0          ? spec.length
                          : spec.feature == TRENCH ? 2 * spec.cell
                                                   : spec.pitch;
    surfsim_wafer_params params =
        wafer_params(spec.pitch, length, spec.thickness > 0 ? spec.thickness : 60);
    if (!spec.whole && !spec.periodic) {
        params.window_um[0] = 0;
        params.window_um[1] = spec.feature == TRENCH ? params.window_um[1] : 0;
    }
    const surfsim_buried_layer oxide = {"oxide", spec.oxide_depth, spec.oxide};
    params.layers = &oxide;
    params.layer_count = spec.oxide > 0;
    params.resolution_um = spec.cell;
    params.sides = spec.periodic ? SURFSIM_BOUNDARY_PERIODIC : SURFSIM_BOUNDARY_MIRROR;
    surfsim_wafer *wafer = make_wafer(params);
    if (spec.mask > 0)
        open_mask(wafer, &spec);
    return wafer;
}

void default_recipe(recipe *made, uint32_t cycles)
{
    made->rates[SILICON] = (surfsim_plasma_rate){"silicon", 0.054, 0.006, 0.2};
    made->rates[RESIST] = (surfsim_plasma_rate){"resist", 0.0002, 0.0006, 0.02};
    made->rates[OXIDE] = (surfsim_plasma_rate){"oxide", 0, 0, 0.02};
    for (int p = 0; p < 2; p++)
        surfsim_bosch_phase_init(&made->phases[p], sizeof made->phases[p]);
    made->phases[0].kind = SURFSIM_PHASE_PASSIVATE;
    made->phases[0].time_s = 4;
    made->phases[0].film = (surfsim_plasma_rate){NULL, 0.0025, 0, 0.01};
    made->phases[1].time_s = 7;
    made->phases[1].film = (surfsim_plasma_rate){NULL, 0.001, 0.004, 0.02};
    made->phases[1].rates = made->rates;
    made->phases[1].rate_count = 3;
    surfsim_bosch_cycle_init(&made->cycle, sizeof made->cycle);
    made->cycle.phases = made->phases;
    made->cycle.phase_count = 2;
    surfsim_bosch_params_init(&made->params, sizeof made->params);
    made->params.cycle = &made->cycle;
    made->params.cycles = cycles;
    made->params.strip_film = true;
}

void set_all_sticking(recipe *made, double sticking)
{
    for (int row = 0; row < 3; row++)
        made->rates[row].sticking = sticking;
    made->phases[0].film.sticking = made->phases[1].film.sticking = sticking;
}

void bosch(surfsim_wafer *wafer, const recipe *made)
{
    assert_ok(surfsim_wafer_bosch(wafer, &made->params));
}

void etch_isotropically(surfsim_wafer *wafer, const char *material, double depth, surfsim_side side)
{
    surfsim_isotropic_etch_params params;
    surfsim_isotropic_etch_params_init(&params, sizeof params);
    params.rates = &(surfsim_etch_rate){material, depth / 10};
    params.rate_count = 1;
    params.time_s = 10;
    params.side = side;
    assert_ok(surfsim_wafer_isotropic_etch(wafer, &params));
}

void etch_directionally(surfsim_wafer *wafer, const char *material, double depth)
{
    surfsim_directional_etch_params params;
    surfsim_directional_etch_params_init(&params, sizeof params);
    params.rates = &(surfsim_etch_rate){material, depth / 10};
    params.rate_count = 1;
    params.time_s = 10;
    assert_ok(surfsim_wafer_directional_etch(wafer, &params));
}

surfsim_dry_etch_report dry_report(const surfsim_wafer *wafer)
{
    surfsim_dry_etch_report report = {.size = sizeof report};
    surfsim_wafer_dry_etch_report(wafer, &report);
    return report;
}

surfsim_profile profile_of(surfsim_wafer *wafer, double direction_deg, surfsim_side side)
{
    surfsim_profile_params cut;
    surfsim_profile_params_init(&cut, sizeof cut);
    cut.at_um[0] = cut.at_um[1] = 0;
    cut.direction_deg = direction_deg;
    cut.side = side;
    surfsim_profile profile = {.size = sizeof profile};
    assert_ok(surfsim_wafer_profile(wafer, &cut, &profile));
    return profile;
}

surfsim_profile etched_profile(sample spec, const recipe *made)
{
    surfsim_wafer *wafer = make_sample(spec);
    bosch(wafer, made);
    const surfsim_profile profile =
        profile_of(wafer, spec.turn_deg, (surfsim_side)made->params.side);
    surfsim_wafer_destroy(wafer);
    return profile;
}

void begin_bench(bench *made, const surfsim_wafer *wafer, const recipe *given)
{
    const ss_distance *fields[SS_MAX_LAYERS];
    for (size_t l = 0; l < wafer->layer_count; l++)
        fields[l] = &wafer->layers[l].field;
    assert_ok(ss_bosch_plan(wafer, &given->params, &made->plan));
    assert_ok(ss_etcher_create(wafer, fields, &made->plan, &(ss_dry_state){0}, &made->etcher));
}

void end_bench(bench *made)
{
    ss_etcher_release(&made->etcher);
    free(made->plan.phases);
}

void relist(ss_etcher *etcher)
{
    assert_ok(ss_solid_deepen(ctx, &etcher->solid, etcher->plan->side));
    assert_ok(ss_shape_list(ctx, &etcher->solid, &etcher->layers, etcher->plan->side,
                            &(ss_shape){0}, &etcher->shape));
}

void *read_all(const ss_buffer *buffer, size_t bytes)
{
    void *data = test_malloc(bytes + 1);
    assert_ok(ss_buffer_read(ctx, buffer, 0, bytes, data));
    return data;
}
