/* Explicit finite elements for tectonics (Choi et al. 2013). A step is three passes over the
 * elements: stress, force and shape. Before each, the nodes act on what the last one handed them.
 * In the merged form one launch does both for each chunk; in the gather form they take two. */
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#include "tectonics/clock.h"
#include "tectonics/nodes.h"
#include "tectonics/paint.h"
#include "tectonics/passes.h"
#include "tectonics/stress.h"

/* `step` counts from 1. Step 0 moves nothing: it makes the sums of a state that was just put. */
#define BEGIN_STEP()                                                                               \
    if (count == 0 || step > clock->last_step)                                                     \
        return;                                                                                    \
    const state s = OPEN_STATE(step)

INLINE void report(global ss_report *to, const findings *found, ulong step)
{
    const lanes steepest = {found->steepest}, surface_move = {found->surface_move};
    ss_report all = {0, 0, step > 0 ? to->failure : NO_FAILURE};
    for (int lane = 0; lane < PACK; lane++) {
        all.steepest = GREATER(steepest.one[lane], all.steepest);
        all.surface_move = GREATER(surface_move.one[lane], all.surface_move);
    }
    if (found->failed != UINT_MAX)
        all.failure = min(all.failure, step << FAILURE_SHIFT | found->failed);
    *to = all;
}

/* Where the top's nodes are about to move: diffusion needs that of their neighbours. */
KERNEL foresee_top(uint count, BUFFERS, ulong step, uint top_count)
{
    BEGIN_STEP();
    FOR_ITEMS (top, top_count) {
        const uint slot = lists[rules->top_slots + top];
        surface[top] = s.places[slot] + next_motion(&s, slot) * s.step;
    }
}

#if MERGED

/* Over a chunk's elements (0), slots (1) or faces (2). */
#define FOR_PART(i, part, stride)                                                                  \
    for (size_t i = lists[rules->chunks + 3 * chunk + part],                                       \
                i##_end = lists[rules->chunks + 3 * chunk + 3 + part];                             \
         i < i##_end; i += stride)

KERNEL stress_elements(uint count, BUFFERS, ulong step)
{
    BEGIN_STEP();
    FOR_ITEMS (chunk, count) {
        FOR_PART (slot, 1, 1)
            before_stress(&s, slot);
        FOR_PART (e, 0, RUN * PACK)
            stress_pass(&s, e, min((e_end - e) / PACK, (size_t)RUN));
    }
}

KERNEL force_elements(uint count, BUFFERS, ulong step)
{
    BEGIN_STEP();
    FOR_ITEMS (chunk, count) {
        FOR_PART (slot, 1, 1)
            before_force(&s, slot);
        FOR_PART (e, 0, PACK)
            force_pass(&s, e);
        FOR_PART (face, 2, 1)
            load_face(&s, face);
    }
}

KERNEL shape_elements(uint count, BUFFERS, ulong step)
{
    BEGIN_STEP();
    findings found = {0, 0, UINT_MAX};
    FOR_ITEMS (chunk, count) {
        FOR_PART (slot, 1, 1) {
            if (step > 0)
                move_node(&s, slot);
            s.shape_sums[slot] = 0;
        }
        FOR_PART (e, 0, PACK)
            shape_pass(&s, e, step > 0, step % STEPS_PER_TICK == 0, &found);
    }
    report(reports + get_global_id(0), &found, step);
}

#else

KERNEL stress_nodes(uint count, BUFFERS, ulong step)
{
    BEGIN_STEP();
    FOR_ITEMS (slot, count)
        before_stress(&s, slot);
}

KERNEL stress_elements(uint count, BUFFERS, ulong step)
{
    BEGIN_STEP();
    FOR_ITEMS (item, count)
        stress_pass(&s, (size_t)item * PACK, 1);
}

KERNEL force_nodes(uint count, BUFFERS, ulong step)
{
    BEGIN_STEP();
    FOR_ITEMS (slot, count)
        before_force(&s, slot);
}

KERNEL force_elements(uint count, BUFFERS, ulong step)
{
    BEGIN_STEP();
    FOR_ITEMS (item, count)
        force_pass(&s, (size_t)item * PACK);
    FOR_ITEMS (face, rules->face_count)
        load_face(&s, face);
}

KERNEL shape_nodes(uint count, BUFFERS, ulong step)
{
    BEGIN_STEP();
    FOR_ITEMS (slot, count)
        move_node(&s, slot);
}

KERNEL shape_elements(uint count, BUFFERS, ulong step)
{
    BEGIN_STEP();
    findings found = {0, 0, UINT_MAX};
    FOR_ITEMS (item, count)
        shape_pass(&s, (size_t)item * PACK, step > 0, step % STEPS_PER_TICK == 0, &found);
    report(reports + get_global_id(0), &found, step);
}

#endif
#endif
