#include "wafer/wet/automaton.h"

#include "wafer/distance_builder.h"
#include "wafer/shaping.h"

#include <stdio.h>
#include <stdlib.h>

extern const ss_program ss_program_automaton;

#define WORD sizeof(uint32_t)

enum {
    MAX_BATCH_PASSES = 128,
    /* Brick visits to a batch: some tens of milliseconds on a CPU, so that cancelling is prompt. */
    BATCH_VISITS = 32768
};

#define STORE(a)                                                                                   \
    SS_BUFFER((a)->lattice), SS_BUFFER((a)->device_control), SS_BUFFER((a)->tree),                 \
        SS_BUFFER((a)->bricks), SS_BUFFER((a)->planes), SS_BUFFER((a)->alarms),                    \
        SS_BUFFER((a)->free_slots), SS_BUFFER((a)->pages), SS_BUFFER((a)->free_pages),             \
        SS_BUFFER((a)->mail[0]), SS_BUFFER((a)->mail[1]), SS_BUFFER((a)->waiting),                 \
        SS_BUFFER((a)->active)
#define START(a)                                                                                   \
    SS_DISTANCE(*(a)->params.silicon), SS_DISTANCE(*(a)->params.solid), SS_REACH(*(a)->params.reach)

/* These three mirror cl/wafer/wet/bricks.h. */
static size_t core_sites(const ss_storage_shape *shape)
{
    return 2 * (size_t)shape->core[0] * (size_t)shape->core[1] * (size_t)shape->core[2];
}

static size_t padded_sites(const ss_storage_shape *shape)
{
    return (size_t)2 * ROW * (size_t)(shape->core[1] + 2 * HALO) *
           (size_t)(shape->core[2] + 2 * HALO);
}

static size_t max_pages(const ss_storage_shape *shape)
{
    return (core_sites(shape) + PAGE_ATOMS - 1) / PAGE_ATOMS;
}

/* Raises a pool's limit by at least a quarter, and to at least `wanted`. */
static surfsim_status enlarge(surfsim_context *ctx, ss_pool *pool, size_t wanted, size_t margin)
{
    const size_t limit = SS_MAX(wanted, (size_t)pool->limit + pool->limit / 4);
    if (limit + margin > INT32_MAX)
        return ss_fail(ctx, SURFSIM_ERR_TOO_LARGE,
                       "the surface has too many atoms to number; use a coarser resolution");
    pool->limit = (uint32_t)limit;
    pool->capacity = (uint32_t)(limit + margin);
    return SURFSIM_OK;
}

/* Lengthens a free list with the numbers that are new to it. */
static surfsim_status extend_free_list(surfsim_context *ctx, ss_buffer *list, uint32_t capacity)
{
    const size_t had = list->bytes / WORD;
    uint32_t *numbers;
    SS_TRY(ss_buffer_grow(ctx, list, capacity * WORD));
    SS_TRY(SS_ALLOC(ctx, numbers, capacity - had));
    for (size_t n = had; n < capacity; n++)
        numbers[n - had] = (uint32_t)n;
    const surfsim_status status =
        ss_buffer_write(ctx, list, had * WORD, (capacity - had) * WORD, numbers);
    free(numbers);
    return status;
}

static surfsim_status grow_bricks(ss_automaton *automaton, size_t wanted)
{
    surfsim_context *ctx = automaton->ctx;
    const ss_storage_shape *shape = &automaton->params.shape;
    ss_pool *pool = &automaton->control.bricks;
    pool->taken = SS_MIN(pool->taken, pool->limit);
    SS_TRY(enlarge(ctx, pool, wanted, 0));
    const size_t slots = pool->capacity;
    SS_TRY(ss_buffer_grow(ctx, &automaton->planes, slots * BIT_PLANES * padded_sites(shape) / 8));
    SS_TRY(
        ss_buffer_grow(ctx, &automaton->bricks, slots * (HEADER_WORDS + max_pages(shape)) * WORD));
    SS_TRY(ss_buffer_grow(ctx, &automaton->alarms, slots * ALARM_WORDS * WORD));
    SS_TRY(ss_buffer_grow(ctx, &automaton->active, (slots + 1) * WORD));
    return extend_free_list(ctx, &automaton->free_slots, pool->capacity);
}

static surfsim_status grow_pages(ss_automaton *automaton, size_t wanted)
{
    surfsim_context *ctx = automaton->ctx;
    ss_pool *pool = &automaton->control.pages;
    SS_TRY(enlarge(ctx, pool, wanted,
                   ss_device_of(ctx)->max_groups * max_pages(&automaton->params.shape)));
    SS_TRY(ss_buffer_grow(ctx, &automaton->pages, (size_t)pool->capacity * PAGE_WORDS * WORD));
    return extend_free_list(ctx, &automaton->free_pages, pool->capacity);
}

static surfsim_status grow_mail(ss_automaton *automaton, size_t wanted)
{
    surfsim_context *ctx = automaton->ctx;
    ss_pool *pool = &automaton->control.mail;
    const size_t most_in_a_visit = core_sites(&automaton->params.shape) + (size_t)27 * LETTER_WORDS;
    SS_TRY(enlarge(ctx, pool, wanted, ss_device_of(ctx)->max_groups * most_in_a_visit));
    SS_TRY(ss_buffer_grow(ctx, &automaton->mail[0], pool->capacity * WORD));
    SS_TRY(ss_buffer_grow(ctx, &automaton->mail[1], pool->capacity * WORD));
    return ss_buffer_grow(ctx, &automaton->waiting, pool->capacity / LETTER_WORDS * WORD);
}

static surfsim_status grow_tree(ss_automaton *automaton, size_t wanted)
{
    ss_pool *pool = &automaton->control.nodes;
    const size_t had = automaton->tree.bytes;
    /* Nodes that were asked for in vain leave a gap, unless the count goes back to the last one. */
    const uint32_t node_words = 1U << 3 * automaton->params.shape.tree_bits;
    if (pool->taken > pool->limit && had > 0)
        pool->taken -= (pool->taken - pool->limit + node_words - 1) / node_words * node_words;
    SS_TRY(enlarge(automaton->ctx, pool, wanted, 0));
    SS_TRY(ss_buffer_grow(automaton->ctx, &automaton->tree, pool->capacity * WORD));
    return ss_buffer_fill(automaton->ctx, &automaton->tree, had, automaton->tree.bytes - had, 0);
}

static surfsim_status mend_shortage(ss_automaton *automaton)
{
    ss_control *control = &automaton->control;
    const uint32_t shortage = control->shortage;
    control->shortage = 0;
    if (shortage & SHORT_OF_NODES)
        SS_TRY(grow_tree(automaton, 2 * (size_t)control->nodes.taken));
    if (shortage & SHORT_OF_MAIL)
        SS_TRY(grow_mail(automaton, (size_t)control->mail.taken * 3 / 2));
    if (shortage & SHORT_OF_PAGES)
        SS_TRY(grow_pages(automaton, (size_t)control->pages.taken + 1));
    if (!(shortage & SHORT_OF_BRICKS))
        return SURFSIM_OK;
    if (control->pass > 0)
        return grow_bricks(automaton, control->bricks.taken);
    /* The first surface sets the scale. A floor holds two layers of bricks as it passes from one to
     * the next, and each brick lists about two atoms for each cell of a layer. */
    const size_t slots = (size_t)control->bricks.taken * 9 / 4;
    const int *core = automaton->params.shape.core;
    SS_TRY(grow_bricks(automaton, slots));
    return grow_pages(automaton, slots * ((size_t)(core[0] * core[1]) / PAGE_ATOMS + 1));
}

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

/* The size of `scratch` in cl/wafer/wet/visit.h, for each group. */
static surfsim_status create_scratch(ss_automaton *automaton)
{
    const ss_device *device = ss_device_of(automaton->ctx);
    const ss_storage_shape *shape = &automaton->params.shape;
    const size_t words = 2 * (padded_sites(shape) + core_sites(shape)) + (size_t)3 * 32;
    if (device->lanes == 1)
        return SURFSIM_OK;
    return ss_buffer_create_zeroed(automaton->ctx, device->max_groups * words * WORD,
                                   &automaton->scratch);
}

static size_t root_words(const ss_automaton_params *params)
{
    size_t words = 1;
    for (int axis = 0; axis < 3; axis++)
        words *= (size_t)((params->lattice.bricks[axis] - 1) >>
                          params->shape.tree_levels * params->shape.tree_bits) +
                 1;
    return words;
}

static surfsim_status seed(ss_automaton *automaton)
{
    const uint32_t places = (uint32_t)ss_extent_places(&automaton->params.silicon->extent);
    ss_control *control = &automaton->control;
    do {
        SS_TRY(mend_shortage(automaton));
        control->mail.taken = control->waiting_count = 0;
        SS_TRY(send_control(automaton));
        SS_TRY(ss_launch(automaton->ctx, automaton->seed, places,
                         SS_ARGUMENTS(STORE(automaton), START(automaton))));
        SS_TRY(fetch_control(automaton));
    } while (control->shortage);
    return SURFSIM_OK;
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
    SS_TRY(create_scratch(out));
    SS_TRY(grow_tree(out, root_words(params)));
    out->control.nodes.taken = out->control.nodes.limit;
    SS_TRY(grow_bricks(out, 1));
    SS_TRY(grow_pages(out, 1));
    /* A (100) floor sheds two atoms a cell at once, and the letters about them take half as much.
     */
    SS_TRY(grow_mail(out,
                     (size_t)params->silicon->extent.nx * (size_t)params->silicon->extent.ny * 3));
    return seed(out);
}

void ss_automaton_release(ss_automaton *automaton)
{
    ss_buffer *buffers[] = {
        &automaton->lattice,    &automaton->device_control, &automaton->tree,
        &automaton->bricks,     &automaton->planes,         &automaton->alarms,
        &automaton->free_slots, &automaton->pages,          &automaton->free_pages,
        &automaton->mail[0],    &automaton->mail[1],        &automaton->waiting,
        &automaton->active,     &automaton->lives,          &automaton->scratch};
    for (size_t b = 0; b < SS_COUNT(buffers); b++)
        ss_buffer_release(automaton->ctx, buffers[b]);
    *automaton = (ss_automaton){0};
}

static surfsim_status launch_update(ss_automaton *automaton)
{
    return ss_launch(automaton->ctx, automaton->update, ss_device_of(automaton->ctx)->max_groups,
                     SS_ARGUMENTS(STORE(automaton), START(automaton), SS_BUFFER(automaton->lives),
                                  SS_BUFFER(automaton->scratch)));
}

static uint32_t batch_passes(const ss_automaton *automaton, uint32_t stop)
{
    const ss_control *control = &automaton->control;
    const uint32_t groups = ss_device_of(automaton->ctx)->max_groups;
    uint32_t passes = BATCH_VISITS * SS_MAX(groups / 16, 1) / (control->bricks.taken / 4 + 1);
    /* Launches after a halt are wasted, and the first passes mostly run into shortages. */
    passes = SS_MIN(passes, control->pass + 1);
    if (!control->exact_steps)
        passes =
            SS_MIN(passes, (SS_MAX(stop, control->horizon) - control->horizon) / STEP_TICKS + 4);
    return SS_MAX(SS_MIN(passes, MAX_BATCH_PASSES), 1);
}

surfsim_status ss_automaton_run(ss_automaton *automaton, uint32_t stop, uint32_t end, bool *arrived)
{
    ss_control *control = &automaton->control;
    SS_TRY(mend_shortage(automaton));
    control->halted = false;
    control->stop = stop;
    control->end = end;
    SS_TRY(send_control(automaton));
    /* A batch starts with the update that the last one planned, or left unfinished. */
    for (uint32_t passes = batch_passes(automaton, stop); passes > 0; passes--) {
        SS_TRY(launch_update(automaton));
        SS_TRY(ss_launch(automaton->ctx, automaton->plan, 1, SS_ARGUMENTS(STORE(automaton))));
    }
    SS_TRY(fetch_control(automaton));
    *arrived = control->halted && !control->shortage;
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
