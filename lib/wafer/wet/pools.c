#include "wafer/wet/pools.h"

#include <stdlib.h>

#define WORD sizeof(uint32_t)

size_t ss_core_sites(const ss_storage_shape *shape)
{
    return 2 * (size_t)shape->core[0] * (size_t)shape->core[1] * (size_t)shape->core[2];
}

size_t ss_padded_sites(const ss_storage_shape *shape)
{
    return (size_t)2 * ROW * (size_t)(shape->core[1] + 2 * HALO) *
           (size_t)(shape->core[2] + 2 * HALO);
}

size_t ss_padded_row(const ss_storage_shape *shape, int sublattice, int k, int j)
{
    const int layer = sublattice * (shape->core[2] + 2 * HALO) + k + HALO;
    return (size_t)layer * (size_t)(shape->core[1] + 2 * HALO) + (size_t)(j + HALO);
}

static size_t max_pages(const ss_storage_shape *shape)
{
    return (ss_core_sites(shape) + PAGE_ATOMS - 1) / PAGE_ATOMS;
}

static size_t brick_words(const ss_storage_shape *shape)
{
    return sizeof(ss_brick) / WORD + max_pages(shape);
}

static size_t roots_along(const ss_automaton_params *params, int axis)
{
    const int bits = params->shape.tree_levels * params->shape.tree_bits;
    return (size_t)((params->lattice.bricks[axis] - 1) >> bits) + 1;
}

size_t ss_alarm_spacing(const ss_automaton *automaton)
{
    return automaton->control.beat_count ? CPU_ALARM_SPACING : 1;
}

size_t ss_root_words(const ss_automaton_params *params)
{
    return roots_along(params, 0) * roots_along(params, 1) * roots_along(params, 2);
}

uint32_t ss_node_words(const ss_storage_shape *shape)
{
    return 1U << 3 * shape->tree_bits;
}

size_t ss_tree_place(const ss_automaton_params *params, const uint32_t *tree, const int at[3],
                     int depth)
{
    const int levels = params->shape.tree_levels, bits = params->shape.tree_bits;
    size_t place = 0;
    for (int axis = 2; axis >= 0; axis--)
        place = place * roots_along(params, axis) + (size_t)(at[axis] >> levels * bits);
    for (int level = 1; level <= depth && tree[place] >= TREE_FIRST; level++) {
        size_t child = 0;
        for (int axis = 2; axis >= 0; axis--)
            child =
                child << bits | (size_t)(at[axis] >> (levels - level) * bits & ((1 << bits) - 1));
        place = tree[place] - TREE_FIRST + child;
    }
    return place;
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
static surfsim_status extend_free_list(surfsim_context *ctx, ss_buffer *list, uint32_t had,
                                       uint32_t capacity)
{
    uint32_t *numbers;
    SS_TRY(ss_buffer_grow(ctx, list, capacity * WORD));
    SS_TRY(SS_ALLOC(ctx, numbers, capacity - had));
    for (uint32_t n = had; n < capacity; n++)
        numbers[n - had] = n;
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
    const uint32_t had = pool->capacity;
    pool->taken = SS_MIN(pool->taken, pool->limit);
    SS_TRY(enlarge(ctx, pool, wanted, 0));
    const size_t slots = pool->capacity;
    SS_TRY(
        ss_buffer_grow(ctx, &automaton->planes, slots * BIT_PLANES * ss_padded_sites(shape) / 8));
    SS_TRY(ss_buffer_grow(ctx, &automaton->bricks, slots * brick_words(shape) * WORD));
    SS_TRY(ss_buffer_grow(ctx, &automaton->alarms,
                          slots * ss_alarm_spacing(automaton) * sizeof(ss_alarm)));
    /* The CPU form lists the active bricks in the second half, and sorts them into the first. */
    SS_TRY(ss_buffer_grow(ctx, &automaton->active, (2 * slots + 1) * WORD));
    return extend_free_list(ctx, &automaton->free_slots, had, pool->capacity);
}

static surfsim_status grow_pages(ss_automaton *automaton, size_t wanted)
{
    surfsim_context *ctx = automaton->ctx;
    ss_pool *pool = &automaton->control.pages;
    const uint32_t had = pool->capacity;
    SS_TRY(enlarge(ctx, pool, wanted,
                   ss_device_of(ctx)->max_groups * max_pages(&automaton->params.shape)));
    SS_TRY(ss_buffer_grow(ctx, &automaton->pages, pool->capacity * sizeof(ss_page)));
    return extend_free_list(ctx, &automaton->free_pages, had, pool->capacity);
}

static surfsim_status grow_mail(ss_automaton *automaton, size_t wanted)
{
    surfsim_context *ctx = automaton->ctx;
    ss_pool *pool = &automaton->control.mail;
    const size_t most_in_a_visit =
        SS_MAX(ss_core_sites(&automaton->params.shape) + (size_t)27 * LETTER_WORDS, SATCHEL_WORDS);
    /* A follower lies in at most 8 bricks, and each lane may be writing to one. */
    const ss_device *device = ss_device_of(ctx);
    const size_t most_to_followers = (size_t)device->lanes * (1 + 8 * LETTER_WORDS);
    SS_TRY(enlarge(ctx, pool, wanted,
                   device->max_groups * SS_MAX(most_in_a_visit, most_to_followers)));
    SS_TRY(ss_buffer_grow(ctx, &automaton->mail[0], pool->capacity * WORD));
    SS_TRY(ss_buffer_grow(ctx, &automaton->mail[1], pool->capacity * WORD));
    return ss_buffer_grow(ctx, &automaton->waiting, pool->capacity / LETTER_WORDS * WORD);
}

static surfsim_status grow_tree(ss_automaton *automaton, size_t wanted)
{
    ss_pool *pool = &automaton->control.nodes;
    const size_t had = pool->capacity * WORD;
    /* Nodes that were asked for in vain leave a gap, unless the count goes back to the last one. */
    const uint32_t node_words = ss_node_words(&automaton->params.shape);
    if (pool->taken > pool->limit)
        pool->taken -= (pool->taken - pool->limit + node_words - 1) / node_words * node_words;
    SS_TRY(enlarge(automaton->ctx, pool, wanted, 0));
    SS_TRY(ss_buffer_grow(automaton->ctx, &automaton->tree, pool->capacity * WORD));
    return ss_buffer_fill(automaton->ctx, &automaton->tree, had, automaton->tree.bytes - had, 0);
}

surfsim_status ss_pools_create(ss_automaton *automaton)
{
    const ss_extent *window = &automaton->params.silicon->extent;
    SS_TRY(grow_tree(automaton, ss_root_words(&automaton->params)));
    automaton->control.nodes.taken = automaton->control.nodes.limit;
    SS_TRY(grow_bricks(automaton, 1));
    SS_TRY(grow_pages(automaton, 1));
    /* A (100) floor sheds two atoms a cell at once, and their letters take half as much. */
    return grow_mail(automaton, (size_t)window->nx * (size_t)window->ny * 3 +
                                    (size_t)automaton->control.beat_count * BEAT_MAIL_WORDS);
}

static surfsim_status mend(ss_automaton *automaton)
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

surfsim_status ss_pools_mend(ss_automaton *automaton)
{
    const ss_control before = automaton->control;
    const surfsim_status status = mend(automaton);
    if (status != SURFSIM_OK)
        automaton->control = before;
    /* The kernels halt for a shortage, and have not arrived anywhere. */
    else if (before.shortage)
        automaton->control.halted = false;
    return status;
}

surfsim_status ss_pools_plant(ss_automaton *automaton, const uint32_t *tree, size_t tree_words,
                              const ss_letter *letters, size_t letter_count)
{
    surfsim_context *ctx = automaton->ctx;
    ss_control *control = &automaton->control;
    SS_TRY(grow_tree(automaton, tree_words));
    SS_TRY(ss_buffer_write(ctx, &automaton->tree, 0, tree_words * WORD, tree));
    control->nodes.taken = (uint32_t)tree_words;
    if (letter_count * LETTER_WORDS > control->mail.limit)
        SS_TRY(grow_mail(automaton, letter_count * LETTER_WORDS));
    SS_TRY(ss_buffer_write(ctx, &automaton->mail[0], 0, letter_count * sizeof *letters, letters));
    control->mail.taken = (uint32_t)letter_count * LETTER_WORDS;
    control->waiting_count = (uint32_t)letter_count;

    uint32_t *places;
    SS_TRY(SS_ALLOC(ctx, places, letter_count));
    for (uint32_t n = 0; n < letter_count; n++)
        places[n] = n * LETTER_WORDS;
    const surfsim_status status =
        ss_buffer_write(ctx, &automaton->waiting, 0, letter_count * WORD, places);
    free(places);
    return status;
}

ss_brick *ss_brick_in(const ss_storage_shape *shape, void *bricks, uint32_t slot)
{
    return (ss_brick *)((uint32_t *)bricks + slot * brick_words(shape));
}

uint16_t *ss_plane_in(const ss_storage_shape *shape, void *planes, uint32_t slot, int plane)
{
    return (uint16_t *)planes +
           ((size_t)slot * BIT_PLANES + (size_t)plane) * ss_padded_sites(shape) / ROW;
}
