/* Lava flows. A work-group takes an eruption through many steps, on its lists of awake tiles. */
/* Also built with -DDOUBLE=0 -DISOTROPIC=1 */
#include "lava/rule.h"

#define ERUPTION_PARAMETERS                                                                        \
    ss_lava_sizes sizes, global const real *terrain, global real *values,                          \
        global ss_tile_links *links, global uint *words, global const real *rules,                 \
        global ss_eruption_control *controls

/* A list has room for every tile but tile 0, and for one that is written and not counted. */
#define WORDS_OF(slot, kind) (words + (((size_t)(slot)*TILE_WORDS + (kind)) << sizes.tile_bits))

#define OPEN_ERUPTION(lava, slot)                                                                  \
    eruption lava = {sizes,                                                                        \
                     terrain,                                                                      \
                     values + ((size_t)(slot) << sizes.tile_bits) * TILE_VALUES,                   \
                     links + ((size_t)(slot) << sizes.tile_bits),                                  \
                     WORDS_OF(slot, WORDS_MARKED),                                                 \
                     WORDS_OF(slot, WORDS_DUE),                                                    \
                     WORDS_OF(slot, WORDS_PENDING),                                                \
                     WORDS_OF(slot, WORDS_HASH)};                                                  \
    _Pragma("unroll") for (int r = 0; r < RULE_VALUES; r++) lava.rule[r] =                         \
        rules[(slot)*RULE_VALUES + r]

#define LIST_FOR(slot, step) ((tile_list){WORDS_OF(slot, WORDS_LISTS + (step) % 2), step})

/* Links the first `written` tiles, which the host wrote, and wakes those that are wet. */
GROUP_BODY void link_written(const eruption *lava, SHARED ss_eruption_control *control,
                             global uint *awake, uint written)
{
    FOR_LANES (n, written)
        enter_tile(lava, n + 1, lava->links[n + 1].key);
    SYNC();
    FOR_LANES (n, written) {
        const uint tile = n + 1;
        link_tile(lava, tile, false);
        uint wet = 0;
        for (int cell = 0; cell < TILE_CELLS; cell++)
            wet += plane_of(lava, tile, PLANE_LIQUID)[cell] > 0;
        if (!wet)
            continue;
        GROUP_ADD(&control->liquid_cells, wet);
        lava->marked[tile] = control->step + 1;
        lava->links[tile].surrounded = 1;
        const uint place = GROUP_INC(&control->awake_count);
        lava->pending[place] = awake[place] = tile;
    }
    SYNC();
}

/* Adds the tiles of the vents. False if there is no room. */
ITEM_BODY bool add_first_tiles(const eruption *lava, ss_eruption_control *control,
                               global ss_vent_cell *vents)
{
    for (uint v = 0; v < control->vent_count; v++) {
        vents[v].tile = keep_tile(lava, &control->tile_count, vents[v].key);
        if (!vents[v].tile || !surround(lava, &control->tile_count, vents[v].tile))
            return false;
    }
    for (int key = 0; lava->sizes.whole_space && key < lava->sizes.tiles_x * lava->sizes.tiles_y;
         key++)
        if (!keep_tile(lava, &control->tile_count, (uint)key))
            return false;
    return true;
}

KERNEL link_tiles(uint count, ERUPTION_PARAMETERS, global ss_vent_cell *vents)
{
    SHARED ss_eruption_control control;
    FOR_GROUP_ITEMS (slot, count) {
        OPEN_ERUPTION(lava, slot);
        const bool is_fresh = controls[slot].state == ERUPTION_FRESH;
        if (LANE == 0) {
            control = controls[slot];
            control.awake_count = control.liquid_cells = 0;
        }
        FOR_LANES (at, is_fresh ? 2u << sizes.tile_bits : 0)
            lava.hash[at] = 0;
        FOR_LANES (at, is_fresh ? TILE_VALUES : 0)
            lava.values[at] = 0;
        SYNC();
        link_written(&lava, &control, LIST_FOR(slot, control.step + 1).tiles,
                     is_fresh ? control.tile_count - 1 : 0);
        if (LANE == 0 && is_fresh) {
            ss_eruption_control linked = control;
            lava.marked[0] = linked.next_due = NEVER;
            linked.pending_count = linked.awake_count;
            linked.state = add_first_tiles(&lava, &linked, vents + (size_t)slot * sizes.vents)
                               ? ERUPTION_RUNNING
                               : ERUPTION_FULL;
            controls[slot] = linked;
        }
        SYNC();
    }
}

INLINE void emit(const eruption *lava, SHARED ss_eruption_control *control,
                 global const ss_vent_cell *vents, global const real *table, tile_list awake)
{
    for (uint v = 0; v < control->vent_count; v++) {
        const ss_vent_cell vent = vents[v];
        const uint into = control->step - vent.first;
        const real gain = into < vent.steps ? table[vent.table + into] : 0;
        if (gain == 0)
            continue;
        global real *cell = plane_of(lava, vent.tile, 0) + vent.cell;
        control->liquid_cells += cell[PLANE_LIQUID * TILE_CELLS] == 0;
        cell[PLANE_LIQUID * TILE_CELLS] += gain;
        cell[PLANE_CHILL * TILE_CELLS] = 1;
        cell[PLANE_SINCE * TILE_CELLS] = (real)control->step;
        cell[PLANE_COOLING * TILE_CELLS] =
            lava->rule[RULE_COOLING] / GREATER(cell[PLANE_LIQUID * TILE_CELLS], THINNEST);
        if (cell[PLANE_ARRIVAL * TILE_CELLS] == 0)
            cell[PLANE_ARRIVAL * TILE_CELLS] = (real)(control->step + 2);
        uint round[9];
        load_links(lava, vent.tile, round);
        if (ISOTROPIC)
            wake_round(lava, awake, &control->awake_count, round, 1u << vent.cell);
        else
            wake(lava, awake, &control->awake_count, vent.tile, true);
    }
}

/* Decides whether there is another step. */
INLINE uint next_state(const eruption *lava, SHARED ss_eruption_control *control)
{
    const bool cools = lava->rule[RULE_COOLING] > 0;
    if (control->step >= control->last_emission &&
        (control->liquid_cells == 0 || (!cools && control->awake_count == 0)))
        return ERUPTION_FINISHED;
    if (control->step >= control->end_step)
        return ERUPTION_IDLE;
    uint tile_count = control->tile_count;
    for (; control->pending_count > 0; control->pending_count--) {
        /* A GPU would keep the original in memory if a call took its address. */
        const eruption copy = *lava;
        if (!surround(&copy, &tile_count, lava->pending[control->pending_count - 1]))
            break;
    }
    control->tile_count = tile_count;
    return control->pending_count > 0 ? ERUPTION_FULL : ERUPTION_RUNNING;
}

/* Runs each eruption until it has done about `budget` steps of a tile. */
WIDE_KERNEL advance(uint count, ERUPTION_PARAMETERS, global const ss_vent_cell *vents,
                    global const real *tables, uint budget)
{
    SHARED ss_eruption_control control;
    SHARED uint next_count, goes_on, dues_to_scan;
    FOR_GROUP_ITEMS (slot, count) {
        OPEN_ERUPTION(lava, slot);
        if (LANE == 0) {
            control = controls[slot];
            if (control.state == ERUPTION_RUNNING)
                control.state = next_state(&lava, &control);
            goes_on = control.state == ERUPTION_RUNNING;
        }
        SYNC();
        for (uint work = 0; goes_on;) {
            const uint step = control.step + 1;
            const tile_list awake = LIST_FOR(slot, step), next = LIST_FOR(slot, step + 1);
#define TILE_AWAKE(n) (sizes.whole_space ? (n) + 1 : awake.tiles[n])
#define TILE_NEXT(n) (sizes.whole_space ? (n) + 1 : next.tiles[n])
            if (LANE == 0) {
                emit(&lava, &control, vents + (size_t)slot * sizes.vents,
                     tables + (size_t)slot * sizes.table, awake);
                next_count = 0;
                dues_to_scan = control.next_due <= step ? control.tile_count - 1 : 0;
                control.next_due = dues_to_scan ? NEVER : control.next_due;
            }
            SYNC();
            const uint tested = sizes.whole_space ? control.tile_count - 1 : control.awake_count;
            uint soonest = NEVER;
            FOR_LANES (n, dues_to_scan) {
                const uint due = lava.due[n + 1];
                if (due <= step)
                    wake(&lava, next, &next_count, n + 1, true);
                else
                    soonest = min(soonest, due);
            }
            GROUP_MIN(&control.next_due, soonest);
            FOR_SITES (item, tested)
                warm(&lava, SITE_OF(item, TILE_AWAKE), step);
            SYNC();
            FOR_SITES (item, tested)
                send(&lava, SITE_OF(item, TILE_AWAKE), next, &next_count, &control.next_due);
            SYNC();
            const uint gathered = sizes.whole_space ? tested : next_count;
            work += 1 + tested + dues_to_scan / 64;
            SYNC();
            FOR_SITES (item, gathered)
                receive(&lava, SITE_OF(item, TILE_NEXT), step, next, &next_count, &control);
            SYNC();
            if (LANE == 0) {
                control.step = step;
                control.awake_count = next_count;
                control.state = next_state(&lava, &control);
                goes_on = control.state == ERUPTION_RUNNING && work < budget;
            }
            SYNC();
        }
        SYNC();
        if (LANE == 0)
            controls[slot] = control;
        SYNC();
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
#define TILE_AFTER(n) ((n) + 1)
    FOR_ITEMS (item, count * (LANES == 1 ? 1 : TILE_CELLS)) {
        const site at = SITE_OF(item, TILE_AFTER);
        const cells liquid = AT(&lava, at, PLANE_LIQUID), solid = AT(&lava, at, PLANE_SOLID);
        const cells arrival = AT(&lava, at, PLANE_ARRIVAL);
        const cells chill =
            liquid > 0 ? chill_after(&lava, at, step) : (cells)lava.rule[RULE_SOLID_CHILL];
        const cells painted = field == FIELD_THICKNESS ? liquid + solid
                              : field == FIELD_LIQUID  ? liquid
                              : field == FIELD_SOLID   ? solid
                              : field == FIELD_GROUND  ? AT(&lava, at, PLANE_GROUND) + unit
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
