/* Finds the stress about which an elastic twin of a state swings, while walls, creep, heat and time
 * stand still. Two twins' answers are subtracted, so each must be linear in its imbalance: hence a
 * mean over time, and no local damping, whose noise grows with the model's own imbalance. */
#include "tectonics/remesh/remesh.h"
#include "tectonics/state.h"

#include <stdlib.h>

enum {
    RELAXING_HEIGHTS = 60, /* that a wave crosses: enough for what varies over a few elements */
    MOST_STEPS = 1000
};

static ss_tectonic_setting at_rest(const ss_tectonic_setting *setting)
{
    ss_tectonic_setting still = *setting;
    surfsim_tectonics_model *model = &still.model;
    model->speed_m_per_s = ss_typical_speed(model);
    for (int side = 0; side < SS_SIDES; side++)
        for (int axis = 0; axis < 3; axis++)
            model->walls[side].velocity_m_per_s[axis] = 0;
    model->rheology = SURFSIM_RHEOLOGY_ELASTIC;
    model->damping = SURFSIM_DAMPING_NONE;
    model->min_viscosity_pa_s = model->max_viscosity_pa_s = 1e100; /* or it limits the step */
    model->time_step_s = model->surface_diffusivity_m2_per_s = 0;
    model->conducts_heat = 0;
    model->keeps_means = 1;
    return still;
}

/* What the forces depend on, without velocity. */
static surfsim_status copy_at_rest(surfsim_context *ctx, const ss_snapshot *from, ss_snapshot *out)
{
    const size_t nodes = from->node_count, elements = from->element_count;
    SS_TRY(ss_progress(ctx, 0));
    SS_TRY(ss_snapshot_create(ctx, nodes, elements, out));
    SS_TRY(SS_ALLOC(ctx, out->markers, from->marker_count));
    out->marker_count = from->marker_count;
    SS_TRY(SS_COPY(ctx, out->markers, from->markers, from->marker_count));
    SS_TRY(SS_COPY(ctx, out->position_m, from->position_m, nodes));
    SS_TRY(SS_COPY(ctx, out->temperature_k, from->temperature_k, nodes));
    SS_TRY(SS_COPY(ctx, out->boundary, from->boundary, nodes));
    SS_TRY(SS_COPY(ctx, out->corners, from->corners, elements));
    return SS_COPY(ctx, out->stress_pa, from->stress_pa, elements);
}

static surfsim_status run_twin(surfsim_tectonics *twin, const ss_snapshot *state, double height_m,
                               ss_snapshot *copy)
{
    const surfsim_tectonics_model *model = &twin->setting.model;
    const double end_s =
        RELAXING_HEIGHTS * height_m / (model->inertial_scaling * model->speed_m_per_s);
    SS_TRY(copy_at_rest(twin->ctx, state, copy));
    SS_TRY(ss_tectonics_put(twin, copy));
    while (twin->host.clock.steps < MOST_STEPS && twin->host.clock.time_s < end_s) {
        SS_TRY(ss_progress(twin->ctx, 0));
        SS_TRY(ss_run_batch(twin, MOST_STEPS, end_s));
    }
    return ss_tectonics_take_in_run(twin, copy);
}

surfsim_status ss_add_relaxation(surfsim_context *ctx, const ss_tectonic_setting *setting,
                                 const ss_snapshot *state, double height_m, double sign,
                                 double (*sums_pa)[6])
{
    /* Viscous stress is made anew in each step, and with true masses an imbalance is inertia. */
    if (setting->model.rheology == SURFSIM_RHEOLOGY_VISCOUS || !setting->model.quasi_static)
        return SURFSIM_OK;
    surfsim_tectonics *twin;
    ss_snapshot copy = {0};
    SS_TRY(SS_ALLOC(ctx, twin, 1));
    twin->ctx = ctx;
    twin->setting = at_rest(setting);
    surfsim_status status = run_twin(twin, state, height_m, &copy);
    for (uint32_t element = 0; status == SURFSIM_OK && element < state->element_count; element++) {
        for (int i = 0; i < 6; i++)
            sums_pa[element][i] += sign * (copy.integrals[element][i] / copy.clock.time_s -
                                           state->stress_pa[element][i]);
        status = ss_poll(ctx, element);
    }
    ss_snapshot_release(&copy);
    surfsim_tectonics_destroy(twin);
    /* The run itself may be about to fail, and will then say where and when. */
    return status == SURFSIM_ERR_DIVERGED ? SURFSIM_OK : status;
}
