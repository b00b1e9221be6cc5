/* Explicit finite elements for tectonics (Choi et al. 2013). A step is three passes over the
 * elements: stress, force and shape. Before each, the nodes act on what the last one handed them.
 * In the merged form one launch does both for each chunk; in the gather form they take two. */
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#include "tectonics/claims.h"
#include "tectonics/clock.h"
#include "tectonics/force.h"
#include "tectonics/nodes.h"
#include "tectonics/paint.h"
#include "tectonics/shape.h"
#include "tectonics/stress.h"

/* `count` is the groups that there is work for.
 * `step` counts from 1. Step 0 moves nothing: it makes the sums of a state that was just put. */
#define BEGIN_STEP()                                                                               \
    if (count == 0 || step > clock->last_step)                                                     \
        return;                                                                                    \
    const state s = OPEN_STATE(step)

INLINE void report(global ss_report *to, const findings *found, ulong step)
{
    const lanes steepest = {found->steepest}, stiffest = {found->stiffest},
                surface_move = {found->surface_move};
    ss_report all = {0, 0, 0, step > 0 ? to->failure : NO_FAILURE};
    for (int lane = 0; lane < PACK; lane++) {
        all.steepest = GREATER(steepest.one[lane], all.steepest);
        all.stiffest = GREATER(stiffest.one[lane], all.stiffest);
        all.surface_move = GREATER(surface_move.one[lane], all.surface_move);
    }
    if (found->failed != UINT_MAX)
        all.failure = min(all.failure, step << FAILURE_SHIFT | found->failed);
    *to = all;
}

#if MERGED

/* `pass` tells the launches of a step apart. */
#define FOR_CHUNKS(chunk, pass)                                                                    \
    local uint anchor;                                                                             \
    const uint home =                                                                              \
        seat_of_thread(s.claims + CLAIM_SEAT, CLAIM_WORDS, (uint)get_num_groups(0), &anchor);      \
    claimer mine = {s.claims, (uint)step * 4 + (pass), rules->chunk_count, home, 0, 0};            \
    for (uint chunk; claim_next(&mine, &chunk);)
#define CHUNK(entry) lists[rules->chunks + CHUNK_ENTRIES * chunk + (entry)]
#define FOR_PART(i, first, end, stride)                                                            \
    _Pragma("nounroll") for (size_t i = CHUNK(first), i##_end = CHUNK(end); i < i##_end;           \
                             i += stride)
#define FOR_RUNS(e) FOR_PART (e, FIRST_ELEMENT, CHUNK_ENTRIES + FIRST_ELEMENT, RUN * PACK)
#define PACKS_UP_TO(end, e) min((max((size_t)(end), e) - e) / PACK, (size_t)RUN)
#define RUN_FROM(e) ((run){e, PACKS_UP_TO(e##_end, e), PACKS_UP_TO(CHUNK(FIRST_SINGLE), e)})
#define FOR_OWN_SLOTS(slot) FOR_PART (slot, FIRST_SLOT, FIRST_SHARED_SLOT, 1)
#define FOR_SHARED_SLOTS(slot) FOR_PART (slot, FIRST_SHARED_SLOT, CHUNK_ENTRIES + FIRST_SLOT, 1)
#define FOR_TOPS(top) FOR_PART (top, FIRST_TOP, CHUNK_ENTRIES + FIRST_TOP, 1)

/* A chunk moves its nodes while others still need to know where they set out from. */
INLINE void note_departure(const state *s, size_t top)
{
    const uint slot = s->lists[s->rules->top_slots + top];
    if (s->kinds[slot] >> KIND_BITS == top) {
        s->departures[2 * top] = s->places[slot];
        s->departures[2 * top + 1] = s->motions[slot];
    }
}

INLINE void foresee_from_departure(const state *s, size_t top)
{
    const size_t noted = s->kinds[s->lists[s->rules->top_slots + top]] >> KIND_BITS;
    foresee(s, top, s->departures[2 * noted], s->departures[2 * noted + 1]);
}

/* PoCL compiles three copies of a kernel, but only one of a function that is out of line. */
OUT_OF_LINE void stress_chunk(BUFFERS, ulong step, uint chunk)
{
    const state s = OPEN_STATE(step);
    FOR_OWN_SLOTS (slot)
        before_stress(&s, slot, s.shape_sums[slot]);
    FOR_SHARED_SLOTS (slot)
        before_stress(&s, slot, total_shape(&s, slot));
    FOR_RUNS (e)
        stress_pass(&s, RUN_FROM(e));
}

OUT_OF_LINE void force_chunk(BUFFERS, ulong step, uint chunk)
{
    const state s = OPEN_STATE(step);
    FOR_OWN_SLOTS (slot)
        before_force(&s, slot, s.pressure_sums[slot]);
    FOR_SHARED_SLOTS (slot)
        before_force(&s, slot, total_pressure(&s, slot));
    FOR_RUNS (e)
        force_pass(&s, RUN_FROM(e));
    FOR_PART (face, FIRST_FACE, CHUNK_ENTRIES + FIRST_FACE, 1)
        load_face(&s, face);
    FOR_TOPS (top)
        note_departure(&s, top);
}

OUT_OF_LINE void shape_chunk(BUFFERS, ulong step, uint chunk, findings *found)
{
    const state s = OPEN_STATE(step);
    if (step > 0) {
        FOR_TOPS (top)
            foresee_from_departure(&s, top);
        FOR_OWN_SLOTS (slot)
            move_node(&s, slot, s.force_sums[slot]);
        FOR_SHARED_SLOTS (slot)
            move_node(&s, slot, total_force(&s, slot));
        FOR_PART (at, FIRST_TOP_PACK, CHUNK_ENTRIES + FIRST_TOP_PACK, 1)
            account_for_surface(&s, lists[rules->top_packs + at], found);
    }
    FOR_PART (slot, FIRST_SLOT, CHUNK_ENTRIES + FIRST_SLOT, 1)
        s.shape_sums[slot] = 0;
    FOR_RUNS (e)
        shape_pass(&s, RUN_FROM(e), step, found);
}

KERNEL stress_elements(uint count, BUFFERS, ulong step)
{
    BEGIN_STEP();
    FOR_CHUNKS (chunk, 1)
        stress_chunk(GIVEN_BUFFERS, step, chunk);
}

KERNEL force_elements(uint count, BUFFERS, ulong step)
{
    BEGIN_STEP();
    FOR_CHUNKS (chunk, 2)
        force_chunk(GIVEN_BUFFERS, step, chunk);
}

KERNEL shape_elements(uint count, BUFFERS, ulong step)
{
    BEGIN_STEP();
    findings found = {0, 0, 0, UINT_MAX};
    FOR_CHUNKS (chunk, 3)
        shape_chunk(GIVEN_BUFFERS, step, chunk, &found);
    report(REPORTS(clock) + get_global_id(0), &found, step);
}

#else

#define ONE_PACK(item) ((run){(size_t)(item)*PACK, 1, 0})

KERNEL stress_nodes(uint count, BUFFERS, ulong step)
{
    BEGIN_STEP();
    FOR_ITEMS (slot, rules->slot_count)
        before_stress(&s, slot, total_shape(&s, slot));
}

KERNEL stress_elements(uint count, BUFFERS, ulong step)
{
    BEGIN_STEP();
    FOR_ITEMS (item, rules->padded_count / PACK)
        stress_pass(&s, ONE_PACK(item));
}

KERNEL force_nodes(uint count, BUFFERS, ulong step)
{
    BEGIN_STEP();
    FOR_ITEMS (slot, rules->slot_count)
        before_force(&s, slot, total_pressure(&s, slot));
}

KERNEL force_elements(uint count, BUFFERS, ulong step)
{
    BEGIN_STEP();
    FOR_ITEMS (item, rules->padded_count / PACK)
        force_pass(&s, ONE_PACK(item));
    FOR_ITEMS (face, rules->face_count)
        load_face(&s, face);
}

KERNEL foresee_top(uint count, BUFFERS, ulong step, uint top_count)
{
    BEGIN_STEP();
    FOR_ITEMS (top, top_count) {
        const uint slot = lists[rules->top_slots + top];
        foresee(&s, top, s.places[slot], s.motions[slot]);
    }
}

KERNEL shape_nodes(uint count, BUFFERS, ulong step)
{
    BEGIN_STEP();
    FOR_ITEMS (slot, rules->slot_count)
        move_node(&s, slot, total_force(&s, slot));
}

KERNEL shape_elements(uint count, BUFFERS, ulong step)
{
    BEGIN_STEP();
    findings found = {0, 0, 0, UINT_MAX};
    FOR_ITEMS (item, rules->padded_count / PACK) {
        if (step > 0 && rules->surface_diffusivity > 0)
            account_for_surface(&s, (size_t)item * PACK, &found);
        shape_pass(&s, ONE_PACK(item), step, &found);
    }
    report(REPORTS(clock) + get_global_id(0), &found, step);
}

#endif
#endif
