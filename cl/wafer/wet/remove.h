/* The second half of a pass over a brick: remove the atoms that are due, and say so. */
#ifndef SS_CL_REMOVE_H
#define SS_CL_REMOVE_H

#include "wafer/wet/visit.h"

/* Lists the atoms due by the horizon in scratch->atoms, and finds when the next is due. */
INLINE void find_due_atoms(const visit *visit, uint atom_count)
{
    const uint horizon = visit->store->horizon;
    uint next = DUE_NEVER;
    FOR_ATOMS (visit, atom_count) {
        const uint due = page->due[at];
        GROUP_APPEND(visit->scratch->atoms, visit->tally->atoms, first + at, due <= horizon);
        next = min(next, due <= horizon ? DUE_NEVER : due);
    }
    GROUP_MIN(&visit->tally->due, next);
    SYNC();
}

/* Writes the due atoms as events into scratch->events, and notes which bricks must hear of them:
 * bit x + 3 y + 9 z of tally->neighbours, with 1 for this brick along each axis. */
INLINE void describe_removals(const visit *visit, uint count)
{
    const ss_reach_limits *faces = &visit->start->reach.limits;
    uint neighbours = 0, in_skin = 0;
    FOR_LANES (n, count) {
        const uint atom = visit->scratch->atoms[n];
        global const page *page = page_of(visit, atom);
        const uint site = page->tag[atom % PAGE_ATOMS] & EVENT_SITE;
        const uint age = min(visit->store->horizon - page->due[atom % PAGE_ATOMS], EVENT_MAX_AGE);
        const int3 cell = site_cell(site);
        const uint x = (cell.x < 2 * HALO) | (cell.x >= CORE_I) << 1;
        const uint y = (cell.y < 2 * HALO) | (cell.y >= CORE_J) << 1;
        const uint z = (cell.z < 2 * HALO) | (cell.z >= CORE_K) << 1;
        visit->scratch->events[n] =
            site | (x | y << 2 | z << 4) << EVENT_HALO_SHIFT | age << EVENT_AGE_SHIFT;
        neighbours |= (2 + (x & 1) + (x >> 1 << 2)) * (8 + (y & 1) + (y >> 1 << 6)) *
                      (512 + (z & 1) + (z >> 1 << 18));
        if (visit->near_border) {
            const float height =
                height_of(visit->store->lattice, site_crystal(visit->corner, site));
            in_skin += height > faces->top || height < faces->bottom;
        }
    }
    GROUP_OR(&visit->tally->neighbours, neighbours);
    GROUP_ADD(&visit->tally->in_skin, in_skin);
    SYNC();
}

INLINE void send_removals(const visit *visit, uint count)
{
    const store *store = visit->store;
    const uint neighbours = visit->tally->neighbours;
    if (LANE == 0 && count > 0) {
        const uint words = count + popcount(neighbours) * LETTER_WORDS;
        visit->tally->first_word = take(visit, &store->control->mail, words, SHORT_OF_MAIL);
    }
    SYNC();
    const uint first = visit->tally->first_word;
    FOR_LANES (n, count)
        store->outgoing[first + n] = visit->scratch->events[n];
    FOR_LANES (n, count > 0 ? 27 : 0) {
        if (!(neighbours >> n & 1))
            continue;
        const int3 step = (int3)((int)n % 3, (int)n / 3 % 3, (int)n / 9) - 1;
        const int3 halo = ((step < 0) & 1) | ((step > 0) & 2);
        const letter text = {
            .first_event = first,
            .event_count = count,
            .wanted = (uint)(halo.x | halo.y << 2 | halo.z << 4) << EVENT_HALO_SHIFT,
            .shift = -(step.x * CORE_I + step.y * CORE_J * ROW + step.z * CORE_K * LAYER),
            .x = visit->brick->x + step.x,
            .y = visit->brick->y + step.y,
            .z = visit->brick->z + step.z};
        post(store, first + count + popcount(neighbours & ((1u << n) - 1)) * LETTER_WORDS, text);
    }
    SYNC();
}

/* Fills the holes that the removed atoms leave with the survivors from the end of the list. */
INLINE void close_ranks(const visit *visit, uint count, uint kept)
{
    SCRATCH scratch *scratch = visit->scratch;
    FOR_LANES (n, kept > 0 ? count : 0) {
        GROUP_APPEND(scratch->events, visit->tally->holes, scratch->atoms[n],
                     scratch->atoms[n] < kept);
        GROUP_APPEND(scratch->spare, visit->tally->movers, kept + n,
                     page_of(visit, kept + n)->due[(kept + n) % PAGE_ATOMS] >
                         visit->store->horizon);
    }
    SYNC();
    FOR_LANES (n, visit->tally->holes) {
        const uint to = scratch->events[n], from = scratch->spare[n];
        page_of(visit, to)->due[to % PAGE_ATOMS] = page_of(visit, from)->due[from % PAGE_ATOMS];
        page_of(visit, to)->tag[to % PAGE_ATOMS] = page_of(visit, from)->tag[from % PAGE_ATOMS];
    }
}

#endif
