/* The launches that take eruptions on: a group for each, or every step spread over many groups. */
#include "lava/slots.h"

/* Work is counted in steps of a tile. */
typedef struct pace {
    uint32_t alone;      /* in one launch of one eruption */
    uint32_t of_group;   /* the same for all the eruptions of a group */
    uint32_t crowd;      /* groups that take turns on the same arithmetic units */
    uint32_t worthwhile; /* the least in a step that pays for three launches */
    uint32_t block;      /* the fewest tiles that a group takes of such a step */
} pace;

/* A core takes its 8 groups in turn, and the 16 on a GPU's compute unit may share as few as two
 * units for double precision. */
static const pace cpu_pace = {1 << 17, 1 << 14, 8, 2000, CPU_BLOCK};
static const pace gpu_pace = {1 << 13, 1 << 11, 2, 64, GPU_BLOCK};

enum {
    MOST_SPREAD_STEPS = 64 /* between reads, after which the choice is made again */
};

static const pace *pace_of(const ss_slots *slots)
{
    return ss_device_of(slots->setting->ctx)->gpu_form ? &gpu_pace : &cpu_pace;
}

/* What the whole device does for each eruption in one launch. */
static uint32_t share_of_device(const ss_slots *slots)
{
    const uint64_t groups = ss_device_of(slots->setting->ctx)->max_groups;
    return (uint32_t)SS_MIN(pace_of(slots)->of_group * groups / slots->count + 1, 1U << 30);
}

/* The tiles of each eruption that one launch of a spread step looks through. */
static uint32_t piece_tiles(const ss_slots *slots)
{
    const uint32_t chosen = slots->setting->piece_tiles, block = pace_of(slots)->block;
    const uint32_t tiles =
        SS_MIN(chosen ? chosen : share_of_device(slots), 1U << slots->sizes.tile_bits);
    return (tiles + block - 1) / block * block;
}

static uint32_t piece_count(const ss_slots *slots)
{
    return ((1U << slots->sizes.tile_bits) - 1) / piece_tiles(slots) + 1;
}

/* Launches a kernel that gives each eruption one group. */
static surfsim_status take_turn(const ss_slots *slots, const char *name, uint32_t allowance)
{
    ss_kernel *kernel;
    SS_TRY(ss_lava_kernel(slots->setting, name, &kernel));
    return ss_launch(slots->setting->ctx, kernel, slots->count,
                     SS_ARGUMENTS(SS_SLOTS(*slots), SS_BUFFER(slots->vents),
                                  SS_BUFFER(slots->tables), SS_UINT(allowance)));
}

/* All pieces send, and then all receive. */
static surfsim_status finish_step(ss_slots *slots)
{
    surfsim_context *ctx = slots->setting->ctx;
    const uint32_t pieces = piece_count(slots), tiles = piece_tiles(slots);
    const uint32_t groups = SS_MAX(ss_device_of(ctx)->max_groups / slots->count, 1);
    const uint32_t parts = SS_MIN(groups, tiles / pace_of(slots)->block);
    for (; slots->launches_left > 0; slots->launches_left--) {
        const uint32_t first = slots->launches_left % pieces * tiles;
        ss_kernel *kernel;
        SS_TRY(ss_lava_kernel(
            slots->setting, slots->launches_left > pieces ? "send_lava" : "receive_lava", &kernel));
        SS_TRY(ss_launch(ctx, kernel, slots->count * parts,
                         SS_ARGUMENTS(SS_SLOTS(*slots), SS_UINT(parts), SS_UINT(first),
                                      SS_UINT(first + tiles))));
    }
    return SURFSIM_OK;
}

static surfsim_status spread_steps(ss_slots *slots, uint32_t steps)
{
    slots->is_spread = true;
    for (uint32_t step = 0; step < steps; step++) {
        SS_TRY(take_turn(slots, "begin_step", true));
        slots->launches_left = 2 * piece_count(slots);
        SS_TRY(finish_step(slots));
    }
    return SURFSIM_OK;
}

/* How many steps to spread, going by the last one; 0 if a group for each eruption is better. */
static uint32_t steps_to_spread(const ss_slots *slots)
{
    const pace *paced = pace_of(slots);
    uint32_t running = 0, most_awake = 0, steps_left = 0;
    for (uint32_t slot = 0; slot < slots->count; slot++) {
        const ss_eruption_control *state = &slots->states[slot];
        if (ss_slot_has_stopped(slots, slot))
            continue;
        running++;
        most_awake = SS_MAX(most_awake, state->awake_count);
        steps_left = SS_MAX(steps_left, state->end_step - state->step);
    }
    const uint32_t groups = ss_device_of(slots->setting->ctx)->max_groups;
    const bool leaves_half_idle =
        2 * running * paced->crowd <= groups && 2 * slots->count <= groups;
    const bool pays = leaves_half_idle && most_awake >= paced->worthwhile;
    if (!pays && most_awake <= paced->alone && !slots->setting->piece_tiles)
        return 0;
    const uint32_t steps = share_of_device(slots) / (most_awake + 1) + 1;
    return SS_MIN(SS_MIN(steps, MOST_SPREAD_STEPS), steps_left);
}

surfsim_status ss_slots_run(ss_slots *slots)
{
    SS_TRY(ss_slots_link(slots));
    const uint32_t budget = SS_MIN(share_of_device(slots), pace_of(slots)->alone);
    const uint32_t steps = steps_to_spread(slots);
    SS_TRY(steps > 0 ? spread_steps(slots, steps) : take_turn(slots, "advance", budget));
    return ss_slots_read_states(slots);
}

surfsim_status ss_slots_read_states(ss_slots *slots)
{
    if (slots->is_spread) {
        SS_TRY(finish_step(slots));
        SS_TRY(take_turn(slots, "begin_step", false));
        slots->is_spread = false;
    }
    SS_TRY(ss_buffer_read(slots->setting->ctx, &slots->controls, 0,
                          slots->count * sizeof *slots->states, slots->states));
    slots->is_stale = false;
    return SURFSIM_OK;
}
