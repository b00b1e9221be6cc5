/* The second half of a pass over a brick: remove the atoms that are due, and say so. */
#ifndef SS_CL_REMOVE_H
#define SS_CL_REMOVE_H

#include "core/bits.h"
#include "core/wide.h"
#include "wafer/wet/visit.h"

INLINE uint event_of(const visit *visit, uint atom)
{
    global const page *page = page_of(visit, atom);
    const uint age = min(visit->store->horizon - page->due[atom % PAGE_ATOMS], EVENT_MAX_AGE);
    return (page->tag[atom % PAGE_ATOMS] & EVENT_SITE) | age << EVENT_AGE_SHIFT;
}

INLINE void move_atom(const visit *visit, uint to, uint from)
{
    global const page *source = page_of(visit, from);
    global page *target = page_of(visit, to);
    target->due[to % PAGE_ATOMS] = source->due[from % PAGE_ATOMS];
    target->tag[to % PAGE_ATOMS] = source->tag[from % PAGE_ATOMS];
}

/* take_due_atoms() moves the atoms that are due by the horizon from the brick's list to
 * scratch->events, and gives their number. It notes when the next is due. */
#if LANES == 1

/* A bit for each of a page's first `count` atoms that is due. The others lower `next`. */
INLINE ulong due_on_page(global const page *page, uint count, uint horizon, uint8 *next)
{
    const int8 index = (int8)(0, 1, 2, 3, 4, 5, 6, 7);
    uint8 halves[2] = {0, 0};
#pragma unroll
    for (int first = 0; first < PAGE_ATOMS; first += 8) {
        const uint8 due = load_strip(page->due + first) | as_uint8(index + first >= (int)count);
        const uint8 is_due = as_uint8(due <= horizon);
        halves[first / 32] |= is_due & as_uint8((int8)1 << (index + first % 32));
        *next = LESSER(*next, due | is_due);
    }
    return (ulong)any_of_eight(halves[1]) << 32 | any_of_eight(halves[0]);
}

INLINE uint take_due_atoms(const visit *visit, uint atom_count)
{
    uint8 next = DUE_NEVER;
    uint count = 0;
    /* From the end, so that the atom that fills a hole is never due itself. */
    for (uint end = atom_count; end > 0;) {
        const uint first = (end - 1) / PAGE_ATOMS * PAGE_ATOMS;
        ulong due = due_on_page(page_of(visit, first), end - first, visit->store->horizon, &next);
        while (due) {
            const uint at = 63 - (uint)clz(due);
            due ^= 1UL << at;
            visit->scratch->events[count++] = event_of(visit, first + at);
            move_atom(visit, first + at, atom_count - count);
        }
        end = first;
    }
    const uint4 four = LESSER(next.lo, next.hi);
    visit->tally->due = min(min(four.x, four.y), min(four.z, four.w));
    return count;
}

#else

INLINE uint take_due_atoms(const visit *visit, uint atom_count)
{
    SCRATCH scratch *scratch = visit->scratch;
    const uint horizon = visit->store->horizon;
    uint next = DUE_NEVER;
    FOR_ATOMS (visit, atom_count) {
        const uint due = page->due[at];
        GROUP_APPEND(scratch->atoms, visit->tally->atoms, first + at, due <= horizon);
        next = min(next, due <= horizon ? DUE_NEVER : due);
    }
    GROUP_MIN(&visit->tally->due, next);
    SYNC();
    /* The survivors at the end of the list fill the holes. The events leave room for those. */
    const uint count = visit->tally->atoms, kept = atom_count - count;
    SCRATCH uint *holes = scratch->events + count;
    FOR_LANES (n, count) {
        const uint atom = scratch->atoms[n], last = kept + n;
        scratch->events[n] = event_of(visit, atom);
        GROUP_APPEND(holes, visit->tally->holes, atom, atom < kept);
        GROUP_APPEND(scratch->touched, visit->tally->movers, last,
                     page_of(visit, last)->due[last % PAGE_ATOMS] > horizon);
    }
    SYNC();
    FOR_LANES (n, visit->tally->holes)
        move_atom(visit, holes[n], scratch->touched[n]);
    return count;
}

#endif

/* For one axis: `side` where a cell is in that neighbour's halo. */
#define IN_HALOS(cell, core, low, high)                                                            \
    (((cell) < 2 * HALO ? (wide_uint)(low) : 0) | ((cell) >= (core) ? (wide_uint)(high) : 0))

/* Says in each event which halos hold it, and notes which bricks must hear of any: bit
 * x + 3 y + 9 z of tally->neighbours, with 1 for this brick along each axis. */
INLINE void address_removals(const visit *visit, uint count)
{
    wide_uint neighbours = 0;
    FOR_LANES (n, (count + WIDTH - 1) / WIDTH) {
        SCRATCH uint *events = visit->scratch->events + n * WIDTH;
        const wide_uint event = WIDE_LOAD(events), row = (event & EVENT_SITE) / ROW;
        const wide_int i = AS_WIDE_INT(event % ROW), j = AS_WIDE_INT(row % PADDED_J),
                       k = AS_WIDE_INT(row / PADDED_J % PADDED_K);
        const wide_uint halos =
            IN_HALOS(i, CORE_I, 1, 2) | IN_HALOS(j, CORE_J, 4, 8) | IN_HALOS(k, CORE_K, 16, 32);
        WIDE_STORE(event | halos << EVENT_HALO_SHIFT, events);
        const wide_uint bricks = (2 | IN_HALOS(i, CORE_I, 1, 4)) *
                                 (8 | IN_HALOS(j, CORE_J, 1, 64)) *
                                 (512 | IN_HALOS(k, CORE_K, 1, 1 << 18));
        neighbours |= WIDE_INDEX < (int)(count - n * WIDTH) ? bricks : 0;
    }
#if LANES == 1
    visit->tally->neighbours = any_of_eight(neighbours.lo | neighbours.hi);
#else
    GROUP_OR(&visit->tally->neighbours, neighbours);
#endif
    SYNC();
}

INLINE void count_skin(const visit *visit, uint count)
{
    const ss_reach_limits *faces = &visit->start->reach.limits;
    uint in_skin = 0;
    PLAIN_LOOP
    FOR_LANES (n, visit->near_border ? count : 0) {
        const uint site = visit->scratch->events[n] & EVENT_SITE;
        const float height = height_of(visit->store->lattice, site_crystal(visit->corner, site));
        in_skin += (height > faces->top) | (height < faces->bottom);
    }
    GROUP_ADD(&visit->tally->in_skin, in_skin);
}

/* The step to each neighbour, and the halo bits of the events that it wants. */
#define HALO_BITS(step) ((step) < 0 ? 1 : 2 * (step))
#define WAY(x, y, z)                                                                               \
    {                                                                                              \
        x, y, z, HALO_BITS(x) | HALO_BITS(y) << 2 | HALO_BITS(z) << 4                              \
    }
#define WAYS_ALONG_X(y, z) WAY(-1, y, z), WAY(0, y, z), WAY(1, y, z)
#define WAYS_IN_LAYER(z) WAYS_ALONG_X(-1, z), WAYS_ALONG_X(0, z), WAYS_ALONG_X(1, z)
constant char ways[27][4] = {WAYS_IN_LAYER(-1), WAYS_IN_LAYER(0), WAYS_IN_LAYER(1)};

INLINE void send_removals(const visit *visit, uint count)
{
    const store *store = visit->store;
    const uint neighbours = visit->tally->neighbours;
    if (LANE == 0 && count > 0) {
        const uint words = count + popcount(neighbours) * LETTER_WORDS;
        visit->tally->first_word = take_mail(store, visit->satchel, words, &visit->tally->stop);
    }
    SYNC();
    const uint first = visit->tally->first_word;
    FOR_LANES (n, count)
        store->outgoing[first + n] = visit->scratch->events[n];
    /* Each lane takes every LANES-th bit. */
    const uint own = (uint)(~0UL / (~0UL >> (64 - LANES)));
    for (uint left = LANE < 32 ? neighbours & own << LANE : 0; left; left &= left - 1) {
        const uint n = LOWEST_BIT(left);
        const int x = ways[n][0], y = ways[n][1], z = ways[n][2];
        const letter text = {.first_event = first,
                             .event_count = count,
                             .wanted = (uint)ways[n][3] << EVENT_HALO_SHIFT,
                             .shift = -(x * CORE_I + y * CORE_J * ROW + z * CORE_K * LAYER),
                             .x = visit->brick->x + x,
                             .y = visit->brick->y + y,
                             .z = visit->brick->z + z};
        send(store, visit->satchel,
             first + count + popcount(neighbours & ((1u << n) - 1)) * LETTER_WORDS, text);
    }
    SYNC();
}

#endif
