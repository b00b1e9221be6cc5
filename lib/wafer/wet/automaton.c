#include "wafer/wet/automaton.h"

#include "wafer/distance_builder.h"
#include "wafer/shaping.h"
#include "wafer/slices.h"
#include "wafer/wet/pools.h"

#include <stdio.h>
#include <stdlib.h>

extern const ss_program ss_program_automaton;

#define WORD sizeof(uint32_t)

enum {
    MAX_BATCH_PASSES = 128,
    /* These are for ss_slice_items(). */
    SEEDED_PLACES = 2048,
    FILLED_BRICKS = 256,
    VISITED_BRICKS = 2048
};

#define STORE(a)                                                                                   \
    SS_BUFFER((a)->lattice), SS_BUFFER((a)->device_control), SS_BUFFER((a)->tree),                 \
        SS_BUFFER((a)->bricks), SS_BUFFER((a)->planes), SS_BUFFER((a)->alarms),                    \
        SS_BUFFER((a)->free_slots), SS_BUFFER((a)->pages), SS_BUFFER((a)->free_pages),             \
        SS_BUFFER((a)->mail[0]), SS_BUFFER((a)->mail[1]), SS_BUFFER((a)->waiting),                 \
        SS_BUFFER((a)->active)
#define START(a)                                                                                   \
    SS_DISTANCE(*(a)->params.silicon), SS_DISTANCE(*(a)->params.solid), SS_REACH(*(a)->params.reach)

static surfsim_status send_control(ss_automaton *automaton)
{
    return ss_buffer_write(automaton->ctx, &automaton->device_control, 0, sizeof automaton->control,
                           &automaton->control);
}

static surfsim_status fetch_control(ss_automaton *automaton)
{
    return ss_buffer_read(automaton->ctx, &automaton->device_control, 0, sizeof automaton->control,
                          &automaton->control);
}

static surfsim_status get_kernels(ss_automaton *automaton)
{
    const ss_storage_shape *shape = &automaton->params.shape;
    char options[128];
    snprintf(options, sizeof options,
             "-DCORE_I=%d -DCORE_J=%d -DCORE_K=%d -DTREE_LEVELS=%d -DTREE_BITS=%d", shape->core[0],
             shape->core[1], shape->core[2], shape->tree_levels, shape->tree_bits);
    surfsim_context *ctx = automaton->ctx;
    SS_TRY(ss_kernel_get(ctx, &ss_program_automaton, options, "seed", &automaton->seed));
    SS_TRY(ss_kernel_get(ctx, &ss_program_automaton, options, "plan", &automaton->plan));
    SS_TRY(ss_kernel_get(ctx, &ss_program_automaton, options, "update", &automaton->update));
    if (ss_device_of(ctx)->lanes > 1)
        SS_TRY(ss_kernel_get(ctx, &ss_program_automaton, options, "list_active",
                             &automaton->list_active));
    return ss_kernel_get(ctx, &ss_program_automaton, options, "carve", &automaton->carve);
}

static surfsim_status create_lives(ss_automaton *automaton)
{
    float(*lives)[2];
    SS_TRY(SS_ALLOC(automaton->ctx, lives, (size_t)TYPE_COUNT));
    for (size_t type = 0; type < (size_t)TYPE_COUNT; type++) {
        lives[type][0] = (float)automaton->params.life_ticks[type];
        lives[type][1] = 1 / lives[type][0];
    }
    const surfsim_status status = ss_buffer_create_from(
        automaton->ctx, lives, (size_t)TYPE_COUNT * sizeof *lives, &automaton->lives);
    free(lives);
    return status;
}

/* The beats, or a `scratch` of cl/wafer/wet/visit.h for each group. */
static surfsim_status create_workshop(ss_automaton *automaton)
{
    const ss_device *device = ss_device_of(automaton->ctx);
    const ss_storage_shape *shape = &automaton->params.shape;
    const size_t words = 2 * ss_padded_sites(shape) + 3 * ss_core_sites(shape) + (size_t)4 * 32;
    automaton->control.beat_count = device->lanes == 1 ? ss_core_count(automaton->ctx) : 0;
    return ss_buffer_create_zeroed(automaton->ctx,
                                   device->lanes == 1
                                       ? automaton->control.beat_count * sizeof(ss_beat)
                                       : device->max_groups * words * WORD,
                                   &automaton->workshop);
}

surfsim_status ss_automaton_create(surfsim_context *ctx, const ss_automaton_params *params,
                                   ss_automaton *out)
{
    *out = (ss_automaton){
        .ctx = ctx, .params = *params, .control = {.exact_steps = params->exact_steps}};
    SS_TRY(get_kernels(out));
    SS_TRY(ss_buffer_create_from(ctx, &params->lattice, sizeof params->lattice, &out->lattice));
    SS_TRY(ss_buffer_create(ctx, sizeof out->control, &out->device_control));
    SS_TRY(create_lives(out));
    SS_TRY(create_workshop(out));
    return ss_pools_create(out);
}

surfsim_status ss_automaton_seed(ss_automaton *automaton)
{
    const uint32_t places = (uint32_t)ss_extent_places(&automaton->params.silicon->extent);
    ss_control *control = &automaton->control;
    do {
        SS_TRY(ss_pools_mend(automaton));
        control->mail.taken = control->waiting_count = 0;
        SS_TRY(send_control(automaton));
        SS_TRY(ss_launch_in_slices(automaton->ctx, automaton->seed, places, SEEDED_PLACES,
                                   SS_ARGUMENTS(STORE(automaton), START(automaton))));
        SS_TRY(fetch_control(automaton));
    } while (control->shortage);
    return SURFSIM_OK;
}

static surfsim_status finish_plan(ss_automaton *automaton)
{
    if (automaton->is_unlisted)
        SS_TRY(
            ss_launch(automaton->ctx, automaton->list_active,
                      automaton->control.bricks.capacity / ss_device_of(automaton->ctx)->lanes + 1,
                      SS_ARGUMENTS(STORE(automaton))));
    automaton->is_unlisted = false;
    return SURFSIM_OK;
}

static surfsim_status launch_plan(ss_automaton *automaton)
{
    SS_TRY(ss_launch(automaton->ctx, automaton->plan, 1, SS_ARGUMENTS(STORE(automaton))));
    automaton->is_unlisted = automaton->list_active != NULL;
    return finish_plan(automaton);
}

surfsim_status ss_automaton_allocate(ss_automaton *automaton)
{
    do {
        SS_TRY(ss_pools_mend(automaton));
        automaton->control.halted = false;
        automaton->control.end = LAST_TICK;
        SS_TRY(send_control(automaton));
        SS_TRY(launch_plan(automaton));
        SS_TRY(fetch_control(automaton));
    } while (automaton->control.shortage);
    return SURFSIM_OK;
}

void ss_automaton_release(ss_automaton *automaton)
{
    ss_buffer *buffers[] = {
        &automaton->lattice,    &automaton->device_control, &automaton->tree,
        &automaton->bricks,     &automaton->planes,         &automaton->alarms,
        &automaton->free_slots, &automaton->pages,          &automaton->free_pages,
        &automaton->mail[0],    &automaton->mail[1],        &automaton->waiting,
        &automaton->active,     &automaton->lives,          &automaton->workshop};
    for (size_t b = 0; b < SS_COUNT(buffers); b++)
        ss_buffer_release(automaton->ctx, buffers[b]);
    *automaton = (ss_automaton){0};
}

static surfsim_status launch_update(ss_automaton *automaton, uint32_t first, uint32_t most)
{
    return ss_launch(automaton->ctx, automaton->update, ss_device_of(automaton->ctx)->max_groups,
                     SS_ARGUMENTS(SS_UINT(first), SS_UINT(most), SS_UINT(++automaton->launches),
                                  STORE(automaton), START(automaton), SS_BUFFER(automaton->lives),
                                  SS_BUFFER(automaton->workshop)));
}

static uint32_t batch_passes(const ss_automaton *automaton)
{
    const ss_control *control = &automaton->control;
    /* A pass in which a whole floor goes costs ten times the usual, and must come alone. */
    const uint32_t most = ss_slice_items(automaton->ctx, VISITED_BRICKS),
                   bricks = control->bricks.taken;
    uint32_t passes = bricks > most ? 1 : 8 * most / (bricks + 1);
    /* Launches after a halt are wasted, and the first passes mostly run into shortages. */
    passes = SS_MIN(passes, control->pass + 1);
    if (!control->exact_steps)
        passes = SS_MIN(
            passes, (SS_MAX(control->stop, control->horizon) - control->horizon) / STEP_TICKS + 4);
    return SS_MAX(SS_MIN(passes, MAX_BATCH_PASSES), 1);
}

/* A batch starts with the update that the last one planned, or left unfinished. */
static surfsim_status launch_batch(ss_automaton *automaton)
{
    uint32_t first = automaton->visited;
    for (uint32_t passes = batch_passes(automaton); passes > 0; passes--, first = 0) {
        SS_TRY(launch_update(automaton, first, UINT32_MAX));
        SS_TRY(launch_plan(automaton));
    }
    return SURFSIM_OK;
}

/* Visiting a brick twice in a pass does no harm, so the device's own account is all it takes. */
static surfsim_status recover(ss_automaton *automaton)
{
    if (!automaton->in_doubt)
        return SURFSIM_OK;
    automaton->visited = 0;
    SS_TRY(finish_plan(automaton));
    SS_TRY(fetch_control(automaton));
    automaton->in_doubt = false;
    return SURFSIM_OK;
}

surfsim_status ss_automaton_run(ss_automaton *automaton, uint32_t stop, uint32_t end, bool *arrived)
{
    ss_control *control = &automaton->control;
    SS_TRY(recover(automaton));
    SS_TRY(ss_pools_mend(automaton));
    control->halted = false;
    control->stop = stop;
    control->end = end;
    SS_TRY(send_control(automaton));

    const uint32_t first = automaton->visited;
    const uint32_t most =
        ss_slice_items(automaton->ctx, control->pass == 1 ? FILLED_BRICKS : VISITED_BRICKS);
    const bool in_slices = control->active_count - first > most;
    automaton->in_doubt = true;
    SS_TRY(in_slices ? launch_update(automaton, first, most) : launch_batch(automaton));
    SS_TRY(recover(automaton));
    if (in_slices)
        automaton->visited = control->shortage ? first : first + most;
    *arrived = control->halted && !control->shortage;
    return SURFSIM_OK;
}

surfsim_status ss_automaton_settle(ss_automaton *automaton, bool may_cancel)
{
    const ss_control *control = &automaton->control;
    SS_TRY(recover(automaton));
    const uint32_t horizon = control->horizon, end = control->end;
    for (bool arrived = control->halted && !control->shortage; !arrived;) {
        SS_TRY(ss_automaton_run(automaton, horizon, end, &arrived));
        if (may_cancel && automaton->visited > 0)
            SS_TRY(ss_allow_cancel(automaton->ctx));
    }
    return SURFSIM_OK;
}

surfsim_status ss_automaton_carve(ss_automaton *automaton, const ss_distance *before, double z_low,
                                  double z_high, ss_distance *out)
{
    *out = (ss_distance){0};
    ss_distance rough;
    SS_TRY(ss_distance_build(automaton->ctx, automaton->carve, before->extent,
                             SS_ARGUMENTS(SS_DISTANCE(*before), SS_BUFFER(automaton->lattice),
                                          SS_BUFFER(automaton->tree), SS_BUFFER(automaton->planes),
                                          SS_FLOAT((float)z_low), SS_FLOAT((float)z_high)),
                             &rough));
    const surfsim_status status = ss_distance_grow(automaton->ctx, &rough, 0, out);
    ss_distance_release(automaton->ctx, &rough);
    return status;
}
