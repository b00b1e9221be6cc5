/* Passing the wafer to an automaton and back. */
#include "wafer/shaping.h"
#include "wafer/wet/skin.h"

#include <math.h>

void ss_bodies_release(surfsim_context *ctx, ss_distance bodies[SS_MAX_BODIES])
{
    for (size_t b = 0; b < SS_MAX_BODIES; b++)
        ss_distance_release(ctx, &bodies[b]);
}

static void set_gaps(const surfsim_wafer *wafer, ss_lattice *lattice)
{
    lattice->gap_count = (int)wafer->body_count - 1;
    for (int gap = 0; gap < lattice->gap_count; gap++) {
        const ss_layer *buried = &wafer->layers[wafer->body_count + (size_t)gap];
        lattice->gap_high[gap] = (float)(buried->top_um / wafer->grid.cell_um);
        lattice->gap_low[gap] =
            (float)((buried->top_um - buried->thickness_um) / wafer->grid.cell_um);
    }
}

static surfsim_status start_automaton(const surfsim_wafer *wafer, ss_wet_step *step)
{
    surfsim_context *ctx = wafer->ctx;
    ss_wet_leg *leg = &step->leg;
    const ss_distance *fields[SS_MAX_LAYERS];
    ss_wafer_fields_or(wafer, step->bodies, wafer->body_count, fields);
    SS_TRY(ss_distance_union(ctx, fields, wafer->body_count, &leg->silicon));
    SS_TRY(ss_distance_union(ctx, fields, wafer->layer_count, &leg->solid));
    SS_TRY(ss_reach_find(ctx, &leg->silicon, &leg->solid, (surfsim_side)step->plan.side,
                         &(ss_inlets){step->inlets.voxels, leg->inlet_count}, &leg->reach));
    if (!leg->skins_chosen)
        SS_TRY(ss_skins_choose(wafer, step, leg));

    ss_automaton_params params = {.shape = step->shape,
                                  .silicon = &leg->silicon,
                                  .solid = &leg->solid,
                                  .reach = &leg->reach,
                                  .life_ticks = step->plan.life_ticks,
                                  .exact_steps = step->plan.exact_steps};
    SS_TRY(ss_lattice_create(ctx, &wafer->crystal, &wafer->grid, &leg->reach.limits, leg->skins,
                             step->shape.core, &params.lattice));
    set_gaps(wafer, &params.lattice);
    SS_TRY(ss_automaton_create(ctx, &params, &leg->automaton));
    return leg->snapshot.horizon > 0 ? ss_wet_snapshot_restore(&leg->snapshot, &leg->automaton)
                                     : ss_automaton_seed(&leg->automaton);
}

static void stop_automaton(surfsim_context *ctx, ss_wet_leg *leg)
{
    ss_automaton_release(&leg->automaton);
    ss_reach_release(ctx, &leg->reach);
    ss_distance_release(ctx, &leg->silicon);
    ss_distance_release(ctx, &leg->solid);
}

surfsim_status ss_wet_leg_begin(const surfsim_wafer *wafer, ss_wet_step *step)
{
    const surfsim_status status = start_automaton(wafer, step);
    step->leg.running = status == SURFSIM_OK;
    if (step->leg.running)
        ss_wet_snapshot_release(&step->leg.snapshot);
    else
        stop_automaton(wafer->ctx, &step->leg);
    return status;
}

surfsim_status ss_wet_leg_carve(const surfsim_wafer *wafer, ss_wet_step *step,
                                ss_distance out[SS_MAX_BODIES])
{
    ss_wet_leg *leg = &step->leg;
    const ss_lattice *lattice = &leg->automaton.params.lattice;
    surfsim_status status = SURFSIM_OK;
    for (size_t b = 0; b < SS_MAX_BODIES; b++) {
        out[b] = (ss_distance){0};
        if (b < wafer->body_count && status == SURFSIM_OK)
            status =
                ss_automaton_carve(&leg->automaton, &step->bodies[b],
                                   b + 1 < wafer->body_count ? lattice->gap_high[b] : -INFINITY,
                                   b > 0 ? lattice->gap_low[b - 1] : INFINITY, &out[b]);
    }
    if (status != SURFSIM_OK)
        ss_bodies_release(wafer->ctx, out);
    return status;
}

void ss_wet_leg_release(surfsim_context *ctx, ss_wet_leg *leg)
{
    stop_automaton(ctx, leg);
    ss_wet_snapshot_release(&leg->snapshot);
}
