/* Lava flows. Either a work-group takes an eruption through many steps, or each part of a step is
 * a launch that many groups share. Both give the same bits. */
/* Also built with -DDOUBLE=0 -DISOTROPIC=1 */
#include "lava/step.h"

#define ERUPTION_PARAMETERS                                                                        \
    ss_lava_sizes sizes, global const real *terrain, global real *values,                          \
        global ss_tile_links *links, global uint *words, global const real *rules,                 \
        global ss_eruption_control *controls

#define STEP_PARAMETERS                                                                            \
    ERUPTION_PARAMETERS, global const ss_vent_cell *vents, global const real *tables

#define WORDS_OF(slot, kind) (words + (((size_t)(slot)*TILE_WORDS + (kind)) << sizes.tile_bits))

#define OPEN_ERUPTION(lava, slot)                                                                  \
    eruption lava = {sizes,                                                                        \
                     terrain,                                                                      \
                     values + ((size_t)(slot) << sizes.tile_bits) * TILE_VALUES,                   \
                     links + ((size_t)(slot) << sizes.tile_bits),                                  \
                     controls + (slot),                                                            \
                     (global ulong *)WORDS_OF(slot, WORDS_TO_SEND),                                \
                     (global ulong *)WORDS_OF(slot, WORDS_TO_RECEIVE),                             \
                     WORDS_OF(slot, WORDS_DUE),                                                    \
                     WORDS_OF(slot, WORDS_WARMED),                                                 \
                     WORDS_OF(slot, WORDS_PENDING),                                                \
                     WORDS_OF(slot, WORDS_HASH)};                                                  \
    _Pragma("unroll") for (int r = 0; r < RULE_VALUES; r++) lava.rule[r] =                         \
        rules[(slot)*RULE_VALUES + r]

#define VENTS_OF(slot) (vents + (size_t)(slot)*sizes.vents)
#define TABLE_OF(slot) (tables + (size_t)(slot)*sizes.table)

/* Links the first `written` tiles, which the host wrote, and wakes those that are wet. */
GROUP_BODY void link_written(const eruption *lava, uint written)
{
    FOR_LANES (n, written) {
        const uint key = lava->links[n + 1].key;
        lava->links[n + 1] = (ss_tile_links){.key = key};
        for (uint at = first_entry(lava, key); atomic_cmpxchg(lava->hash + at, 0, n + 1) != 0;)
            at = next_entry(lava, at);
    }
    SYNC();
    FOR_LANES (n, written) {
        const uint tile = n + 1;
        link_tile(lava, tile, 0);
        uint wet = 0;
        for (int cell = 0; cell < TILE_CELLS; cell++)
            wet += plane_of(lava, tile, PLANE_LIQUID)[cell] > 0;
        if (!wet)
            continue;
        GROUP_ADD(&lava->control->liquid_cells, wet);
        GROUP_MIN(&lava->control->next_due, 0u);
        lava->due[tile] = 0;
        ask_for_neighbours(lava, tile);
    }
    SYNC();
}

/* Adds the tiles of the vents. False if there is no room. */
ITEM_BODY bool add_first_tiles(const eruption *lava, global ss_vent_cell *vents)
{
    for (uint v = 0; v < lava->control->vent_count; v++) {
        vents[v].tile = keep_tile(lava, vents[v].key);
        if (!vents[v].tile)
            return false;
        ask_for_neighbours(lava, vents[v].tile);
    }
    for (int key = 0; lava->sizes.whole_space && key < lava->sizes.tiles_x * lava->sizes.tiles_y;
         key++)
        if (!keep_tile(lava, (uint)key))
            return false;
    return true;
}

KERNEL link_tiles(uint count, ERUPTION_PARAMETERS, global ss_vent_cell *vents)
{
    FOR_GROUP_ITEMS (slot, count) {
        OPEN_ERUPTION(lava, slot);
        global ss_eruption_control *control = lava.control;
        const bool is_fresh = control->state == ERUPTION_FRESH;
        if (LANE == 0 && is_fresh) {
            control->pending_count = control->liquid_cells = 0;
            control->next_due = NEVER;
            control->first_new = control->tile_count;
        }
        FOR_LANES (at, is_fresh ? 1u << sizes.tile_bits : 0) {
            lava.to_send[at] = lava.to_receive[at] = lava.hash[2 * at] = lava.hash[2 * at + 1] = 0;
            lava.due[at] = NEVER;
            lava.warmed[at] = 0;
        }
        FOR_LANES (at, is_fresh ? TILE_VALUES : 0)
            lava.values[at] = 0;
        SYNC();
        link_written(&lava, is_fresh ? control->tile_count - 1 : 0);
        if (LANE == 0 && is_fresh)
            control->state =
                add_first_tiles(&lava, VENTS_OF(slot)) ? ERUPTION_RUNNING : ERUPTION_FULL;
        SYNC();
        FOR_LANES (n, is_fresh ? control->tile_count - control->first_new : 0)
            furnish(&lava, control->first_new + n, control->first_new);
        SYNC();
    }
}

/* Runs each eruption until it has done about `budget` steps of a tile. */
WIDE_KERNEL advance(uint count, STEP_PARAMETERS, uint budget)
{
    SHARED tile_list awake;
    FOR_GROUP_ITEMS (slot, count) {
        OPEN_ERUPTION(lava, slot);
        for (uint work = 0, goes_on = true; goes_on;) {
            turn(&lava, VENTS_OF(slot), TABLE_OF(slot), work < budget);
            goes_on = lava.control->in_step;
            const share all = {0, lava.control->scanned, LONG_BLOCK};
            send_blocks(&lava, all, LONG_BLOCK, &awake);
            receive_blocks(&lava, all, LONG_BLOCK, &awake);
            work += 1 + lava.control->awake_count + all.end / 64 + lava.control->vent_count / 8;
            SYNC();
        }
    }
}

/* The launches of a step that is spread over many groups. */

KERNEL begin_step(uint count, STEP_PARAMETERS, uint may_begin)
{
    FOR_GROUP_ITEMS (slot, count) {
        OPEN_ERUPTION(lava, slot);
        turn(&lava, VENTS_OF(slot), TABLE_OF(slot), may_begin);
    }
}

/* Each eruption has `parts` items, which take the blocks of the tiles from `first` to `end` in
 * turn, since the awake ones lie together. */
INLINE share part_of(const eruption *lava, uint part, uint parts, uint first, uint end)
{
    return (share){first + part * SHORT_BLOCK, min(end, lava->control->scanned),
                   parts * SHORT_BLOCK};
}

WIDE_KERNEL send_lava(uint count, ERUPTION_PARAMETERS, uint parts, uint first, uint end)
{
    SHARED tile_list awake;
    FOR_GROUP_ITEMS (item, count) {
        OPEN_ERUPTION(lava, item / parts);
        send_blocks(&lava, part_of(&lava, item % parts, parts, first, end), SHORT_BLOCK, &awake);
    }
}

WIDE_KERNEL receive_lava(uint count, ERUPTION_PARAMETERS, uint parts, uint first, uint end)
{
    SHARED tile_list awake;
    FOR_GROUP_ITEMS (item, count) {
        OPEN_ERUPTION(lava, item / parts);
        receive_blocks(&lava, part_of(&lava, item % parts, parts, first, end), SHORT_BLOCK, &awake);
    }
}

/* A field where there is no lava. */
KERNEL paint_bare(uint count, global const real *terrain, uint field, real datum, global real *out)
{
    FOR_ITEMS (cell, count)
        out[cell] = field == FIELD_GROUND ? terrain[cell] + datum : field <= FIELD_SOLID ? 0 : NAN;
}

/* A field over the tiles of the first eruption, from tile 1 on. `unit` is that of the field's
 * temperatures or steps, or its datum. */
KERNEL paint_tiles(uint count, ERUPTION_PARAMETERS, uint field, uint step, real unit,
                   global real *out)
{
    OPEN_ERUPTION(lava, 0);
    const uint sites = TILE_CELLS / SITE_CELLS;
    FOR_ITEMS (item, count * sites) {
        const site at = site_at(&lava, item / sites + 1, item % sites * SITE_CELLS);
        const cells liquid = AT(at, PLANE_LIQUID), solid = AT(at, PLANE_SOLID);
        const cells arrival = AT(at, PLANE_ARRIVAL);
        const cells chill = liquid > 0 ? chill_after(at, step) : (cells)lava.rule[RULE_SOLID_CHILL];
        const cells painted = field == FIELD_THICKNESS ? liquid + solid
                              : field == FIELD_LIQUID  ? liquid
                              : field == FIELD_SOLID   ? solid
                              : field == FIELD_GROUND  ? AT(at, PLANE_GROUND) + unit
                              : field == FIELD_ARRIVAL
                                  ? (arrival > 0 ? (arrival - 1) * unit : (cells)NAN)
                              : liquid + solid > 0 ? inverse_cube_root(chill) * unit
                                                   : (cells)NAN;
        for (uint n = 0; n < sizeof painted / sizeof(real); n++) {
            const int2 cell = cell_on_map(&sizes, lava.links[at.tile].key, at.cell + n);
            if (!(lava.links[at.tile].border >> (at.cell + n) & 1))
                out[(size_t)cell.y * (size_t)sizes.columns + (size_t)cell.x] =
                    ((const real *)&painted)[n];
        }
    }
}
