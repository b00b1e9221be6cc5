/* A step of an eruption: a turn, which one group takes, and then sending and receiving, in which
 * groups may take different blocks of tiles at once. */
#ifndef SS_CL_LAVA_STEP_H
#define SS_CL_LAVA_STEP_H

#include "lava/rule.h"

#if LANES == 1
#include "lava/sweep_cpu.h"
#define SHORT_BLOCK CPU_BLOCK
#else
#include "lava/sweep_gpu.h"
#define SHORT_BLOCK GPU_BLOCK
#endif

/* Tiles that get their neighbours in one turn, so that it stays short. The step waits for all. */
#define MOST_SURROUNDED 1024u

/* `blocks` gives the first tile of each, and the end of the last. */
INLINE void send_blocks(const eruption *lava, share blocks, uint block, SHARED tile_list *awake)
{
    const uint step = lava->control->step + 1;
    if (LANE == 0)
        awake->soonest = NEVER;
    for (uint first = blocks.first; first < blocks.end; first += blocks.stride) {
        list_awake(lava, lava->to_send, first, min(first + block, blocks.end), step, awake);
        send_listed(lava, awake, step);
    }
    SYNC();
}

/* It goes backwards, to start with what sending has left in the cache. */
INLINE void receive_blocks(const eruption *lava, share blocks, uint block, SHARED tile_list *awake)
{
    const uint step = lava->control->step + 1;
    uint received = 0;
    if (LANE == 0)
        awake->soonest = NEVER;
    for (uint left = (sub_sat(blocks.end, blocks.first) + blocks.stride - 1) / blocks.stride;
         left > 0; left--) {
        const uint first = blocks.first + (left - 1) * blocks.stride;
        list_awake(lava, lava->to_receive, first, min(first + block, blocks.end), step, awake);
        received += awake->count;
        receive_listed(lava, awake, step);
    }
    SYNC();
    if (LANE == 0 && blocks.first < blocks.end) {
        atomic_add(&lava->control->awake_count, received);
        atomic_min(&lava->control->next_due, awake->soonest);
    }
    SYNC();
}

ITEM_BODY void emit(const eruption *lava, ss_vent_cell vent, global const real *table, uint done)
{
    const uint into = done - vent.first;
    const real gain = into < vent.steps ? table[vent.table + into] : 0;
    if (gain == 0)
        return;
    global real *cell = plane_of(lava, vent.tile, 0) + vent.cell;
    if (cell[PLANE_LIQUID * TILE_CELLS] == 0)
        GROUP_ADD(&lava->control->liquid_cells, 1u);
    cell[PLANE_LIQUID * TILE_CELLS] += gain;
    cell[PLANE_CHILL * TILE_CELLS] = 1;
    cell[PLANE_SINCE * TILE_CELLS] = (real)done;
    cell[PLANE_COOLING * TILE_CELLS] =
        lava->rule[RULE_COOLING] / GREATER(cell[PLANE_LIQUID * TILE_CELLS], THINNEST);
    if (cell[PLANE_ARRIVAL * TILE_CELLS] == 0)
        cell[PLANE_ARRIVAL * TILE_CELLS] = (real)(done + 2);
    GROUP_MIN(lava->due + vent.tile, 0u);
    GROUP_MIN(&lava->control->next_due, 0u);
    if (ISOTROPIC)
        call_round(lava, lava->to_send, vent.tile, 1u << vent.cell, true);
}

INLINE bool share_a_cell(ss_vent_cell one, ss_vent_cell other)
{
    return one.key == other.key && one.cell == other.cell;
}

/* Decides whether there is another step, and finds the tiles that it needs. */
ITEM_BODY uint next_state(const eruption *lava)
{
    global ss_eruption_control *control = lava->control;
    const bool cools = lava->rule[RULE_COOLING] > 0;
    if (control->step >= control->last_emission &&
        (control->liquid_cells == 0 || (!cools && control->next_due == NEVER)))
        return ERUPTION_FINISHED;
    if (control->step >= control->end_step)
        return ERUPTION_IDLE;
    for (uint n = min(control->pending_count, MOST_SURROUNDED); n > 0; n--) {
        /* A GPU would keep the original in memory if a call took its address. */
        const eruption copy = *lava;
        if (!surround(&copy, lava->pending[control->pending_count - 1]))
            return ERUPTION_FULL;
        control->pending_count--;
    }
    return ERUPTION_RUNNING;
}

/* Ends the step that is under way, if any, and begins the next if it may and can. */
INLINE void turn(const eruption *lava, global const ss_vent_cell *vents, global const real *table,
                 bool may_begin)
{
    global ss_eruption_control *control = lava->control;
    if (LANE == 0) {
        control->step += control->in_step;
        control->first_new = control->tile_count;
        if (control->state == ERUPTION_RUNNING)
            control->state = next_state(lava);
        control->in_step =
            may_begin && control->state == ERUPTION_RUNNING && control->pending_count == 0;
    }
    SYNC();
    FOR_LANES (n, control->tile_count - control->first_new) {
        const eruption copy = *lava;
        furnish(&copy, control->first_new + n, control->first_new);
    }
    SYNC();
    /* The vents of one cell lie together, and one lane takes them in their order. */
    const uint vent_count = control->in_step ? control->vent_count : 0;
    FOR_LANES (first, vent_count) {
        const bool leads = first == 0 || !share_a_cell(vents[first - 1], vents[first]);
        for (uint v = first; leads && v < vent_count && share_a_cell(vents[v], vents[first]); v++)
            emit(lava, vents[v], table, control->step);
    }
    SYNC();
    if (LANE == 0) {
        const bool is_busy =
            control->in_step && (control->next_due <= control->step + 1 || lava->sizes.whole_space);
        control->scanned = is_busy ? control->tile_count : 0;
        control->next_due = is_busy ? NEVER : control->next_due;
        control->awake_count = control->in_step ? 0 : control->awake_count;
    }
    SYNC();
}

#endif
