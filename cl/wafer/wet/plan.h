/* Between passes, by one group: allocate and retire bricks, move time on, list the active ones. */
#ifndef SS_CL_PLAN_H
#define SS_CL_PLAN_H

#include "wafer/wet/bricks.h"

/* A cavity that is broken into floods at the next multiple of this, with any others by then. */
#define FLOOD_TICKS (16 * STEP_TICKS)

typedef struct agenda {
    uint first_due, active_count, shortage;
} agenda;

INLINE global letter *waiting_letter(const store *store, uint n)
{
    return letter_at(store->outgoing, store->waiting[n]);
}

INLINE int3 addressee(global const letter *text)
{
    return (int3)(text->x, text->y, text->z);
}

/* 0 for a brick that holds no follower, source or skin. Otherwise a bit for each border across
 * which one of its sites may have an image that matters. */
OUT_OF_LINE uint borders_near(LATTICE lattice, int3 corner)
{
    bool is_near = false;
    uint borders = 0;
    PLAIN_LOOP
    for (int which = 0; which < 8; which++) {
        const float3 at = convert_float3(box_corner(corner, which));
        PLAIN_LOOP
        for (int border = 0; border < BORDER_COUNT; border++) {
            /* A translation that is no period takes its sources from up to one step inside. */
            constant ss_border *rule = &lattice->borders[border];
            const float step = -DOT(AS_FLOAT3(rule->normal), convert_float3(AS_INT3(rule->step)));
            const float depth = border < 2                            ? SKIN_DEPTH
                                : rule->reflects || lattice->periodic ? 0
                                                                      : step;
            const float inside = -beyond(lattice, border, at) - 0.1f;
            is_near |= inside < max(depth, FOLLOWER_DEPTH);
            borders |= (uint)(inside < FARTHEST_IMAGE + fabs(step)) << border;
        }
    }
    return is_near ? borders : 0;
}

INLINE uint band_of(LATTICE lattice, int3 at)
{
    const float3 middle = position_of(lattice, crystal_of(halo_corner(lattice, at) + CORE / 2, 0));
    const float along = lattice->centre_x > lattice->centre_y ? middle.x / lattice->centre_x
                                                              : middle.y / lattice->centre_y;
    return (uint)clamp(along * (BANDS / 2), 0.0f, BANDS - 1.0f);
}

/* A tree entry for a new node or brick, or TREE_CLAIMED if its pool is empty. */
INLINE uint allocate(const store *store, SHARED agenda *agenda, int3 at, bool is_brick)
{
    global ss_pool *pool = is_brick ? &store->control->bricks : &store->control->nodes;
    const uint size = is_brick ? 1 : NODE_WORDS, taken = atomic_add(&pool->taken, size);
    if (taken + size > pool->limit) {
        GROUP_OR(&agenda->shortage, is_brick ? SHORT_OF_BRICKS : SHORT_OF_NODES);
        return TREE_CLAIMED;
    }
    if (!is_brick)
        return TREE_FIRST + taken;
    const uint slot = store->free_slots[taken];
    global brick *brick = store->bricks + slot;
    brick->x = at.x;
    brick->y = at.y;
    brick->z = at.z;
    brick->borders = borders_near(store->lattice, halo_corner(store->lattice, at));
    brick->atom_count = brick->page_count = brick->updated_in = brick->unrelayed = 0;
    *alarm_of(store, slot) =
        (alarm){DUE_NEVER, {NO_LETTER, NO_LETTER}, band_of(store->lattice, at)};
    atomic_max(&store->control->slots_used, slot + 1);
    return TREE_FIRST + slot;
}

/* Gives every waiting letter a brick, level by level. After a shortage it can simply run again. */
INLINE void allocate_addressees(const store *store, SHARED agenda *agenda, uint count)
{
    PLAIN_LOOP
    for (int depth = 0; depth <= TREE_LEVELS; depth++) {
        /* Until it is delivered, a letter's `next` holds the place of its entry at this level. */
        const uint todo = agenda->shortage ? 0 : count;
        FOR_LANES (n, todo) {
            global letter *text = waiting_letter(store, n);
            text->next = tree_place(store->lattice, store->tree, addressee(text), depth);
        }
        SYNC();
        FOR_LANES (n, todo) {
            global const letter *text = waiting_letter(store, n);
            global uint *entry = store->tree + text->next;
            if (atomic_cmpxchg(entry, TREE_UNTOUCHED, TREE_CLAIMED) == TREE_UNTOUCHED)
                atomic_xchg(entry, allocate(store, agenda, addressee(text), depth == TREE_LEVELS));
        }
        SYNC();
        FOR_LANES (n, agenda->shortage ? todo : 0)
            atomic_cmpxchg(store->tree + waiting_letter(store, n)->next, TREE_CLAIMED,
                           TREE_UNTOUCHED);
        SYNC();
    }
    FOR_LANES (n, agenda->shortage ? 0 : count)
        deliver(store, store->tree[waiting_letter(store, n)->next] - TREE_FIRST, store->waiting[n]);
    SYNC();
}

INLINE void retire(const store *store, uint slot)
{
    global const brick *brick = store->bricks + slot;
    const int3 at = (int3)(brick->x, brick->y, brick->z);
    store->tree[tree_place(store->lattice, store->tree, at, TREE_LEVELS)] = TREE_SPENT;
    const uint first =
        atomic_sub(&store->control->pages.taken, brick->page_count) - brick->page_count;
    PLAIN_LOOP
    for (uint n = 0; n < brick->page_count; n++)
        store->free_pages[first + n] = brick->pages[n];
    store->free_slots[atomic_dec(&store->control->bricks.taken) - 1] = slot;
    *alarm_of(store, slot) = (alarm){DUE_NEVER, {NO_LETTER, NO_LETTER}};
}

INLINE uint round_up(uint ticks, uint multiple)
{
    return (ticks + multiple - 1) / multiple * multiple;
}

/* Before the first pass the beats have no mail of their own. */
INLINE bool has_posted(global const ss_control *control)
{
    return control->beats_posted ||
           control->mail.taken > (control->pass ? control->beat_count * BEAT_MAIL_WORDS : 0);
}

/* Exact steps stand still while removals are being heard of. Constant steps skip idle time. */
INLINE uint next_horizon(global const ss_control *control, bool has_mail, uint first_due)
{
    const uint now = control->horizon;
    if (has_mail && (control->exact_steps || control->pass == 0))
        return now;
    const uint next = has_mail ? now + 1 : min(max(first_due, now + 1), LAST_TICK);
    return min(control->exact_steps ? next : round_up(next, STEP_TICKS), control->end);
}

/* Starts the next pass, unless the etch is over or the host wants it to stop before then. */
INLINE void advance_clock(global ss_control *control, bool has_mail, uint first_due)
{
    const uint low = control->removed_low + control->removed_in_pass;
    control->removed_high += low < control->removed_low;
    control->removed_low = low;
    control->removed_in_pass = 0;
    control->waiting_count = 0;
    if (control->broke_in)
        control->end = min(control->end, round_up(control->horizon, FLOOD_TICKS));

    const uint horizon = next_horizon(control, has_mail, first_due);
    control->finished = !has_mail && first_due > control->end && control->end <= control->stop;
    control->halted = control->finished || horizon > control->stop;
    if (control->halted)
        return;
    control->time_steps += horizon > control->horizon;
    control->sent_at = control->horizon;
    control->horizon = horizon;
    control->mail.taken = control->beat_count * BEAT_MAIL_WORDS;
    control->beats_posted = false;
    control->pass++;
}

#endif
