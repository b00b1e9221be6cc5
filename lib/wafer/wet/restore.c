/* From a snapshot's tiles to bricks, which need not be of the same size. The kernels fill the
 * bricks as they always do, less the silicon that has gone, and list their atoms; those then get
 * their dues. */
#include "core/memory.h"
#include "wafer/wet/pools.h"
#include "wafer/wet/snapshot.h"

#include <stdlib.h>
#include <string.h>

enum {
    BRICKS_BETWEEN_ASKING = 2048,
    SPENT_BETWEEN_ASKING = 65536
};

typedef struct list {
    void *items;
    size_t count, capacity;
} list;

typedef struct record {
    ss_tile_record tiles;
    size_t first_row;
} record;

typedef struct restorer {
    surfsim_context *ctx;
    const ss_wet_snapshot *snapshot;
    ss_automaton *automaton;
    const ss_storage_shape *shape;
    list records, rows, tree, letters;
    void *bricks; /* mapped */
    ss_page *pages;
    ss_alarm *alarms;
    uint32_t due_at[SS_MAX_PADDED_SITES]; /* one more than the due; all 0 between bricks */
    uint32_t dues[SS_MAX_TILE_SITES];
} restorer;

/* Blocks of one size, tiles or bricks, as a range along each axis with both ends in it. */
typedef struct box {
    int low[3], high[3];
} box;

#define FOR_BOX(at, box)                                                                           \
    for (int(at)[3] = {(box).low[0], (box).low[1], (box).low[2]};                                  \
         (at)[0] <= (box).high[0] && (at)[1] <= (box).high[1] && (at)[2] <= (box).high[2];         \
         step_in(&(box), at))

static void step_in(const box *blocks, int at[3])
{
    int axis = 0;
    for (; axis < 2 && at[axis] == blocks->high[axis]; axis++)
        at[axis] = blocks->low[axis];
    at[axis]++;
}

/* Appends zeroed items, and gives the first; NULL on failure. */
static void *append(surfsim_context *ctx, list *to, size_t count, size_t item_bytes)
{
    if (ss_reserve(ctx, &to->items, &to->capacity, to->count + count, item_bytes) != SURFSIM_OK)
        return NULL;
    to->count += count;
    return memset((char *)to->items + (to->count - count) * item_bytes, 0, count * item_bytes);
}

static surfsim_status refuse(const restorer *job)
{
    return ss_fail(job->ctx, SURFSIM_ERR_ARGUMENT,
                   "the saved etch is damaged: its atoms do not fit its wafer");
}

static int floor_ratio(int above, int below)
{
    return above / below - (above % below < 0);
}

/* Where a tile's first cell lies from a brick's. */
static int offset_along(const restorer *job, int axis, int tile, int brick)
{
    return job->snapshot->first_site[axis] + tile * job->snapshot->tile[axis] -
           job->automaton->params.lattice.first_site[axis] - brick * job->shape->core[axis];
}

/* The tiles that meet a brick's core and `margin` cells round it. Some may not exist. */
static box tiles_at(const restorer *job, const int brick[3], int margin)
{
    box tiles;
    for (int axis = 0; axis < 3; axis++) {
        const int first = -offset_along(job, axis, 0, brick[axis]),
                  edge = job->snapshot->tile[axis];
        tiles.low[axis] = floor_ratio(first - margin, edge);
        tiles.high[axis] = floor_ratio(first + job->shape->core[axis] - 1 + margin, edge);
    }
    return tiles;
}

static box bricks_at(const restorer *job, uint64_t tile)
{
    box bricks;
    for (int axis = 0; axis < 3; tile /= (uint64_t)job->snapshot->tiles[axis++]) {
        const int first =
            offset_along(job, axis, (int)(tile % (uint64_t)job->snapshot->tiles[axis]), 0);
        const int edge = job->shape->core[axis];
        bricks.low[axis] = SS_MAX(floor_ratio(first, edge), 0);
        bricks.high[axis] = SS_MIN(floor_ratio(first + job->snapshot->tile[axis] - 1, edge),
                                   job->automaton->params.lattice.bricks[axis] - 1);
    }
    return bricks;
}

/* NULL for a tile that is untouched. */
static const record *record_of(const restorer *job, const int tile[3])
{
    uint64_t number = 0;
    for (int axis = 2; axis >= 0; axis--) {
        if (tile[axis] < 0 || tile[axis] >= job->snapshot->tiles[axis])
            return NULL;
        number = number * (uint64_t)job->snapshot->tiles[axis] + (uint64_t)tile[axis];
    }
    const record *found = job->records.items;
    for (size_t count = job->records.count; count > 1; count -= count / 2)
        found += found[count / 2].tiles.first <= number ? count / 2 : 0;
    return number - found->tiles.first < found->tiles.count ? found : NULL;
}

static surfsim_status unpack(restorer *job)
{
    const ss_wet_snapshot *snapshot = job->snapshot;
    const ss_lattice *lattice = &job->automaton->params.lattice;
    for (int axis = 0; axis < 3; axis++)
        if (snapshot->tiles[axis] * snapshot->tile[axis] >
            2 * lattice->bricks[axis] * job->shape->core[axis])
            return refuse(job);
    ss_record_reader reader = {snapshot->records, snapshot->records + snapshot->bytes, false};
    for (ss_tile_record tiles = {0}; reader.at < reader.end;) {
        SS_ALLOW_CANCEL_EVERY(job->ctx, job->records.count, 4 * BRICKS_BETWEEN_ASKING);
        const size_t first_row = job->rows.count;
        uint32_t *rows = append(job->ctx, &job->rows, ss_tile_rows(snapshot), sizeof *rows);
        record *next = rows ? append(job->ctx, &job->records, 1, sizeof *next) : NULL;
        if (!next)
            return SURFSIM_ERR_MEMORY;
        ss_read_record(snapshot, &reader, &tiles, rows);
        *next = (record){tiles, first_row};
        job->rows.count = tiles.spent ? first_row : job->rows.count;
    }
    return SURFSIM_OK;
}

static bool is_spent(const restorer *job, const int brick[3])
{
    const box tiles = tiles_at(job, brick, 0);
    FOR_BOX (tile, tiles) {
        const record *found = record_of(job, tile);
        if (!found || !found->tiles.spent)
            return false;
    }
    return true;
}

/* Enters a brick in the tree as spent, or claims it and writes it a letter. */
static surfsim_status plant_brick(restorer *job, const int at[3])
{
    const ss_automaton_params *params = &job->automaton->params;
    for (int depth = 0; depth < job->shape->tree_levels; depth++) {
        const size_t place = ss_tree_place(params, job->tree.items, at, depth),
                     node = job->tree.count;
        if (((uint32_t *)job->tree.items)[place] != TREE_UNTOUCHED)
            continue;
        if (node > INT32_MAX)
            return refuse(job);
        if (!append(job->ctx, &job->tree, ss_node_words(job->shape), sizeof(uint32_t)))
            return SURFSIM_ERR_MEMORY;
        ((uint32_t *)job->tree.items)[place] = TREE_FIRST + (uint32_t)node;
    }
    uint32_t *tree = job->tree.items;
    uint32_t *entry = tree + ss_tree_place(params, tree, at, job->shape->tree_levels);
    if (*entry != TREE_UNTOUCHED)
        return SURFSIM_OK;
    *entry = is_spent(job, at) ? TREE_SPENT : TREE_CLAIMED;
    if (*entry == TREE_SPENT)
        return SURFSIM_OK;
    ss_letter *letter = append(job->ctx, &job->letters, 1, sizeof *letter);
    if (letter)
        *letter = (ss_letter){.x = at[0], .y = at[1], .z = at[2]};
    return letter ? SURFSIM_OK : SURFSIM_ERR_MEMORY;
}

static surfsim_status plant(restorer *job)
{
    if (!append(job->ctx, &job->tree, ss_root_words(&job->automaton->params), sizeof(uint32_t)))
        return SURFSIM_ERR_MEMORY;
    uint64_t turn = 0;
    for (size_t r = 0; r < job->records.count; r++) {
        const ss_tile_record *tiles = &((const record *)job->records.items)[r].tiles;
        for (uint64_t tile = tiles->first; tile < tiles->first + tiles->count; tile++, turn++) {
            SS_ALLOW_CANCEL_EVERY(job->ctx, turn, SPENT_BETWEEN_ASKING);
            const box bricks = bricks_at(job, tile);
            FOR_BOX (brick, bricks)
                SS_TRY(plant_brick(job, brick));
        }
    }
    uint32_t *tree = job->tree.items;
    for (size_t place = 0; place < job->tree.count; place++)
        tree[place] = tree[place] == TREE_CLAIMED ? TREE_UNTOUCHED : tree[place];
    SS_TRY(ss_pools_plant(job->automaton, tree, job->tree.count, job->letters.items,
                          job->letters.count));
    return ss_automaton_allocate(job->automaton);
}

/* Sets the bits of a brick's plane at which a tile has no silicon. */
static void mark_gone(const restorer *job, const record *found, const int offset[3],
                      uint16_t *plane)
{
    const int32_t *edge = job->snapshot->tile;
    const int *core = job->shape->core;
    const uint32_t *rows = (const uint32_t *)job->rows.items + found->first_row;
    const uint64_t in_tile = (1U << edge[0]) - 1;
    for (int sublattice = 0; sublattice < 2; sublattice++)
        for (int k = SS_MAX(offset[2], -HALO); k < SS_MIN(offset[2] + edge[2], core[2] + HALO);
             k++) {
            uint16_t *layer = plane + ss_padded_row(job->shape, sublattice, k, 0);
            const int first = (sublattice * edge[2] + k - offset[2]) * edge[1] - offset[1];
            for (int j = SS_MAX(offset[1], -HALO); j < SS_MIN(offset[1] + edge[1], core[1] + HALO);
                 j++) {
                const uint64_t gone = found->tiles.spent ? in_tile : ~rows[first + j] & in_tile;
                layer[j] |=
                    (uint16_t)(gone << (SS_MAX_TILE_EDGE + HALO + offset[0]) >> SS_MAX_TILE_EDGE);
            }
        }
}

static void find_offsets(const restorer *job, const int tile[3], const ss_brick *brick,
                         int offset[3])
{
    const int at[3] = {brick->x, brick->y, brick->z};
    for (int axis = 0; axis < 3; axis++)
        offset[axis] = offset_along(job, axis, tile[axis], at[axis]);
}

static surfsim_status mark_bricks(const restorer *job, void *planes)
{
    for (uint32_t slot = 0; slot < job->letters.count; slot++) {
        SS_ALLOW_CANCEL_EVERY(job->ctx, slot, BRICKS_BETWEEN_ASKING);
        const ss_brick *brick = ss_brick_in(job->shape, job->bricks, slot);
        uint16_t *plane = ss_plane_in(job->shape, planes, slot, BULK_PLANE);
        memset(plane, 0, ss_padded_sites(job->shape) / 8);
        const box tiles = tiles_at(job, (const int[]){brick->x, brick->y, brick->z}, HALO);
        FOR_BOX (tile, tiles) {
            const record *found = record_of(job, tile);
            int offset[3];
            find_offsets(job, tile, brick, offset);
            if (found)
                mark_gone(job, found, offset, plane);
        }
    }
    return SURFSIM_OK;
}

static surfsim_status fill_bricks(restorer *job)
{
    ss_automaton *automaton = job->automaton;
    void *planes = NULL;
    SS_TRY(ss_buffer_map(job->ctx, &automaton->bricks, SS_READ, &job->bricks));
    surfsim_status status = ss_buffer_map(job->ctx, &automaton->planes, SS_OVERWRITE, &planes);
    if (status == SURFSIM_OK)
        status = mark_bricks(job, planes);
    ss_buffer_unmap(job->ctx, &automaton->planes, planes);
    ss_buffer_unmap(job->ctx, &automaton->bricks, job->bricks);
    SS_TRY(status);
    automaton->control.restoring = true;
    SS_TRY(ss_automaton_settle(automaton, true));
    automaton->control.restoring = false;
    return SURFSIM_OK;
}

/* Notes the dues of a tile's atoms that lie in the brick's core, and gives their number. */
static uint32_t note_dues(restorer *job, const record *found, const int offset[3])
{
    const int32_t *edge = job->snapshot->tile;
    const int *core = job->shape->core;
    const uint32_t *rows = (const uint32_t *)job->rows.items + found->first_row, *due = job->dues;
    ss_read_dues(job->snapshot, &found->tiles, job->dues);
    uint32_t count = 0;
    for (int row = 0; due < job->dues + found->tiles.atom_count; row++) {
        if (!(rows[row] >> SS_ROW_ATOM_SHIFT))
            continue;
        const int layer = row / edge[1], j = row % edge[1] + offset[1],
                  k = layer % edge[2] + offset[2];
        const bool inside = j >= 0 && j < core[1] && k >= 0 && k < core[2];
        const size_t first =
            inside ? ss_padded_row(job->shape, layer / edge[2], k, j) * ROW + HALO : 0;
        for (uint32_t left = rows[row] >> SS_ROW_ATOM_SHIFT; left; left &= left - 1, due++) {
            const int i = __builtin_ctz(left) + offset[0];
            if (inside && i >= 0 && i < core[0]) {
                job->due_at[first + (size_t)i] = *due + 1;
                count++;
            }
        }
    }
    return count;
}

static surfsim_status time_brick(restorer *job, uint32_t slot)
{
    const ss_brick *brick = ss_brick_in(job->shape, job->bricks, slot);
    const box tiles = tiles_at(job, (const int[]){brick->x, brick->y, brick->z}, 0);
    uint32_t count = 0, first_due = DUE_NEVER;
    FOR_BOX (tile, tiles) {
        const record *found = record_of(job, tile);
        int offset[3];
        find_offsets(job, tile, brick, offset);
        count += found ? note_dues(job, found, offset) : 0;
    }
    if (count != brick->atom_count)
        return refuse(job);
    for (uint32_t atom = 0; atom < count; atom++) {
        ss_page *page = job->pages + brick->pages[atom / PAGE_ATOMS];
        uint32_t *noted = &job->due_at[page->tag[atom % PAGE_ATOMS] & EVENT_SITE];
        if (*noted == 0)
            return refuse(job);
        page->due[atom % PAGE_ATOMS] = *noted - 1;
        first_due = SS_MIN(first_due, *noted - 1);
        *noted = 0;
    }
    ss_alarm *alarm = job->alarms + slot * ss_alarm_spacing(job->automaton);
    alarm->due = count ? first_due : alarm->due;
    return SURFSIM_OK;
}

/* The pools are new, so the slots and pages in use are the first ones. */
static surfsim_status time_bricks(restorer *job)
{
    surfsim_context *ctx = job->ctx;
    const ss_automaton *automaton = job->automaton;
    const size_t slots = job->letters.count, pages = automaton->control.pages.taken;
    const size_t alarms = slots * ss_alarm_spacing(automaton);
    SS_TRY(SS_ALLOC(ctx, job->pages, pages));
    SS_TRY(SS_ALLOC(ctx, job->alarms, alarms));
    SS_TRY(ss_buffer_read(ctx, &automaton->pages, 0, pages * sizeof *job->pages, job->pages));
    SS_TRY(ss_buffer_read(ctx, &automaton->alarms, 0, alarms * sizeof *job->alarms, job->alarms));
    SS_TRY(ss_buffer_map(ctx, &automaton->bricks, SS_READ, &job->bricks));
    surfsim_status status = SURFSIM_OK;
    for (uint32_t slot = 0; slot < slots && status == SURFSIM_OK; slot++) {
        status = time_brick(job, slot);
        if (status == SURFSIM_OK && (slot + 1) % BRICKS_BETWEEN_ASKING == 0)
            status = ss_allow_cancel(ctx);
    }
    ss_buffer_unmap(ctx, &automaton->bricks, job->bricks);
    SS_TRY(status);
    SS_TRY(ss_buffer_write(ctx, &automaton->pages, 0, pages * sizeof *job->pages, job->pages));
    return ss_buffer_write(ctx, &automaton->alarms, 0, alarms * sizeof *job->alarms, job->alarms);
}

/* Takes the last step again, so that the atoms due by the horizon go and their mail is posted. */
static surfsim_status remove_due_atoms(const restorer *job)
{
    ss_control *control = &job->automaton->control;
    const uint32_t horizon = job->snapshot->horizon;
    control->horizon = horizon - 1;
    for (bool arrived = false; !arrived;) {
        SS_TRY(ss_automaton_run(job->automaton, horizon, LAST_TICK, &arrived));
        if (job->automaton->visited > 0)
            SS_TRY(ss_allow_cancel(job->ctx));
    }
    control->horizon = horizon;
    control->broke_in = job->snapshot->broke_in;
    control->time_steps = control->first_surface = control->removed_low = control->removed_high = 0;
    return SURFSIM_OK;
}

static surfsim_status restore(restorer *job)
{
    SS_TRY(unpack(job));
    SS_TRY(plant(job));
    SS_TRY(fill_bricks(job));
    SS_TRY(time_bricks(job));
    return remove_due_atoms(job);
}

surfsim_status ss_wet_snapshot_restore(const ss_wet_snapshot *snapshot, ss_automaton *automaton)
{
    restorer *job;
    SS_TRY(SS_ALLOC(automaton->ctx, job, 1));
    job->ctx = automaton->ctx;
    job->snapshot = snapshot;
    job->automaton = automaton;
    job->shape = &automaton->params.shape;
    const surfsim_status status = restore(job);
    void *memory[] = {job->records.items,
                      job->rows.items,
                      job->tree.items,
                      job->letters.items,
                      job->pages,
                      job->alarms,
                      job};
    for (size_t m = 0; m < SS_COUNT(memory); m++)
        free(memory[m]);
    return status;
}
