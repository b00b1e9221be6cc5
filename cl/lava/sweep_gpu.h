/* Sending and receiving on a GPU: a lane takes a cell of an awake tile. */
#ifndef SS_CL_LAVA_SWEEP_GPU_H
#define SS_CL_LAVA_SWEEP_GPU_H

#include "lava/rule.h"

INLINE void list_awake(const eruption *lava, global const ulong *calls, uint first, uint end,
                       uint step, local tile_list *list)
{
    SYNC();
    if (LANE == 0)
        list->count = 0;
    SYNC();
    FOR_LANES (n, end - first) {
        const uint tile = first + n, due = calls[tile] ? 0 : lava->due[tile];
        if (due != NEVER)
            GROUP_MIN(&list->soonest, due);
        GROUP_APPEND(list->tiles, list->count, tile,
                     due <= step || (lava->sizes.whole_space && tile));
    }
    SYNC();
}

ITEM_BODY void send_from(const eruption *lava, uint tile, uint cell, uint step)
{
    const site at = site_at(lava, tile, cell);
    const real temperature = inverse_cube_root(chill_after(at, step - 1));
    AT(at, PLANE_TEMPERATURE) = temperature;
    outlook seen;
    if (survey(lava, &at, steepness(lava, at, temperature), &seen)) {
        send(at, &seen, 0, settled_level(&seen, 0, AT(at, PLANE_LIQUID)),
             relaxation_at(lava, temperature));
        call_round(lava, lava->to_receive, tile, 1u << cell, true);
        GROUP_MIN(lava->due + tile, 0u);
    } else {
        send_nothing(at);
        GROUP_MIN(lava->due + tile, freezing_step(lava, at));
    }
}

INLINE void send_listed(const eruption *lava, local const tile_list *awake, uint step)
{
    FOR_LANES (n, awake->count) {
        const uint tile = awake->tiles[n];
        lava->to_send[tile] = 0;
        lava->due[tile] = NEVER;
        lava->warmed[tile] = step;
    }
    SYNC();
    FOR_LANES (n, awake->count * TILE_CELLS)
        send_from(lava, awake->tiles[n / TILE_CELLS], n % TILE_CELLS, step);
}

ITEM_BODY void receive_at(const eruption *lava, uint tile, uint cell, uint step)
{
    const site at = site_at(lava, tile, cell);
    const real out = AT(at, PLANE_OUT);
    real gain, heat;
    gather(lava, &at, &gain, &heat);
    cool(lava, at, step, out, gain,
         mix_in(lava, at, out, temperature_in(lava, at, step), gain, heat));
}

INLINE void receive_listed(const eruption *lava, local const tile_list *awake, uint step)
{
    FOR_LANES (n, awake->count)
        lava->to_receive[awake->tiles[n]] = lava->due[awake->tiles[n]] = 0;
    FOR_LANES (n, awake->count * TILE_CELLS)
        receive_at(lava, awake->tiles[n / TILE_CELLS], n % TILE_CELLS, step);
}

#endif
