#include "wet_counts.h"

#include "harness.h"
#include "wafer/wet/pools.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_SLOTS = 2048
};

/* The atoms that a slot's brick had at its last visit. */
typedef struct memory {
    int at[3];
    uint32_t tags[SS_MAX_PADDED_SITES];
} memory;

typedef struct counts {
    uint64_t visits, listed, retimed, removals, in_sheets;
    uint32_t most_visits, most_bricks;
    memory *slots;
} counts;

static void count_brick(const ss_storage_shape *shape, const ss_brick *brick, const ss_page *pages,
                        memory *last, counts *sums)
{
    const int at[3] = {brick->x, brick->y, brick->z};
    if (memcmp(last->at, at, sizeof at) != 0)
        *last = (memory){.at = {at[0], at[1], at[2]}};
    for (uint32_t atom = 0; atom < brick->atom_count; atom++) {
        const uint32_t tag = pages[brick->pages[atom / PAGE_ATOMS]].tag[atom % PAGE_ATOMS];
        uint32_t *before = &last->tags[tag & EVENT_SITE];
        sums->retimed += *before != 0 && *before != tag;
        *before = tag;
    }
    sums->visits++;
    sums->listed += brick->atom_count + brick->event_count;
    sums->removals += brick->event_count;
    if (brick->atom_count == 0 && brick->event_count == (uint32_t)(shape->core[0] * shape->core[1]))
        sums->in_sheets += brick->event_count;
}

static void count_pass(const ss_automaton *automaton, counts *sums)
{
    const ss_control *control = &automaton->control;
    require(control->slots_used <= MOST_SLOTS
                ? SURFSIM_OK
                : ss_fail(ctx, SURFSIM_ERR_TOO_LARGE, "too many bricks to count"));
    void *bricks, *pages;
    require(ss_buffer_map(ctx, &automaton->bricks, SS_READ, &bricks));
    require(ss_buffer_map(ctx, &automaton->pages, SS_READ, &pages));
    const uint64_t visits = sums->visits;
    for (uint32_t slot = 0; slot < control->slots_used; slot++) {
        const ss_brick *brick = ss_brick_in(&automaton->params.shape, bricks, slot);
        if (brick->updated_in == control->pass)
            count_brick(&automaton->params.shape, brick, pages, sums->slots + slot, sums);
    }
    sums->most_visits = SS_MAX(sums->most_visits, (uint32_t)(sums->visits - visits));
    sums->most_bricks = SS_MAX(sums->most_bricks, control->bricks.taken);
    ss_buffer_unmap(ctx, &automaton->pages, pages);
    ss_buffer_unmap(ctx, &automaton->bricks, bricks);
}

void print_wet_counts(surfsim_wafer *wafer, const surfsim_wet_etch_params *params)
{
    ss_wet_step *step;
    require(SS_ALLOC(ctx, step, 1));
    step->shape = SS_DEFAULT_STORAGE_SHAPE;
    step->bodies[0] = wafer->layers[0].field;
    step->borrows_bodies = true;
    require(ss_wet_plan_create(wafer, params, &step->plan));
    require(ss_wet_leg_begin(wafer, step));
    ss_automaton *automaton = &step->leg.automaton;
    const uint32_t end = step->plan.end;
    static memory slots[MOST_SLOTS];
    counts sums = {.slots = slots};
    for (uint32_t stop = 0; stop < end + STEP_TICKS; stop += STEP_TICKS) {
        const uint32_t pass = automaton->control.pass;
        for (bool arrived = false; !arrived;)
            require(ss_automaton_run(automaton, SS_MIN(stop, end), end, &arrived));
        if (automaton->control.pass > pass)
            count_pass(automaton, &sums);
    }
    printf("{\"steps\": %u, \"visits\": %" PRIu64 ", \"most_visits\": %u, \"most_bricks\": %u, "
           "\"listed\": %" PRIu64 ", \"retimed\": %" PRIu64 ", \"removals\": %" PRIu64
           ", \"in_sheets\": %" PRIu64 "}\n",
           automaton->control.time_steps, sums.visits, sums.most_visits, sums.most_bricks,
           sums.listed, sums.retimed, sums.removals, sums.in_sheets);
    ss_wet_step_destroy(ctx, step);
}
