/* What a group holds while it works on one brick, and the brick's list of surface atoms. */
#ifndef SS_CL_VISIT_H
#define SS_CL_VISIT_H

#include "wafer/wet/fill.h"

/* Scratch memory for a group: its own stack on a CPU, where that stays in cache. The host sizes
 * the GPU form's buffer to match. */
#if LANES == 1
#define SCRATCH private
#else
#define SCRATCH global
#endif
typedef struct scratch {
    uint marks[SITES];       /* all 0 between visits */
    uint events[SITES + 32]; /* removals, then the sites that they uncover */
    uint atoms[CORE_SITES + 32];
    uint spare[CORE_SITES + 32];
} scratch;

typedef struct tally {
    uint events, atoms, holes, movers;
    uint due, neighbours, in_skin, silicon_left, first_page, first_word, stop;
} tally;

typedef struct visit {
    const store *store;
    const start *start;
    global const float2 *lives; /* by type: ticks that an atom lasts, and the inverse */
    SCRATCH scratch *scratch;
    SHARED tally *tally;
    global brick *brick;
    global planes *planes;
    int3 corner;
    bool near_border;
} visit;

INLINE global page *page_of(const visit *visit, uint atom)
{
    return visit->store->pages + visit->brick->pages[atom / PAGE_ATOMS];
}

/* Runs the statement after it for each of the brick's first `count` atoms, which is entry `at` of
 * `page` and number `first + at` of the brick. */
#define FOR_ATOMS(visit, count)                                                                    \
    for (uint first = 0; first < (count); first += PAGE_ATOMS)                                     \
        for (global page *page = page_of(visit, first), *once = page; once; once = 0)              \
            FOR_LANES (at, min((count)-first, PAGE_ATOMS))

/* The 3 x 3 sites round one, as bits 0-2, 16-18 and 32-34. */
INLINE ulong patch(global const uint *plane, uint centre)
{
    const uint first = centre - ROW - 1;
    return ((ulong)plane[first / 32 + 1] << 32 | plane[first / 32]) >> first % 32;
}

#define PATCH_BIT(i, j) (1UL << (((j) + 1) * ROW + (i) + 1))
#define PATCH_LEVEL (PATCH_BIT(-1, 0) | PATCH_BIT(1, 0) | PATCH_BIT(0, -1) | PATCH_BIT(0, 1))
#define PATCH_ABOVE (PATCH_BIT(0, 0) | PATCH_BIT(-1, 0) | PATCH_BIT(0, -1) | PATCH_BIT(-1, -1))
#define PATCH_BELOW (PATCH_BIT(0, 0) | PATCH_BIT(1, 0) | PATCH_BIT(0, 1) | PATCH_BIT(1, 1))

/* The second neighbours that are set in a plane, plus TYPE_FIRST_BULK for each first neighbour. */
INLINE uint count_neighbours(global const uint *plane, uint site)
{
    const ulong second = (patch(plane, site) & PATCH_LEVEL) |
                         (patch(plane, site + LAYER) & PATCH_ABOVE) << 4 |
                         (patch(plane, site - LAYER) & PATCH_BELOW) << 8;
    const bool on_a = site < SUBLATTICE;
    const ulong level = PATCH_BIT(0, 0) | (on_a ? PATCH_BIT(-1, 0) : PATCH_BIT(1, 0));
    const ulong next = PATCH_BIT(0, 0) | (on_a ? PATCH_BIT(0, 1) : PATCH_BIT(0, -1));
    const ulong first =
        (patch(plane, bonded(site, 0)) & level) | (patch(plane, bonded(site, 2)) & next) << 4;
    return (uint)popcount(second) + (uint)popcount(first) * TYPE_FIRST_BULK;
}

INLINE uint type_of(global const planes *planes, uint site)
{
    const uint present = count_neighbours(planes->present, site);
    return count_neighbours(planes->bulk, site) + present % TYPE_FIRST_BULK * TYPE_SECOND +
           present / TYPE_FIRST_BULK * TYPE_FIRST;
}

INLINE bool is_follower(const visit *visit, uint site)
{
    return visit->near_border &&
           outside_by(visit->store->lattice, site_crystal(visit->corner, site)) > 0;
}

/* Takes from a pool, whose margin holds one more visit by every group. Past the limit, the group
 * finishes this brick and stops. */
INLINE uint take(const visit *visit, global ss_pool *pool, uint count, uint shortage)
{
    const uint first = atomic_add(&pool->taken, count);
    if (first + count > pool->limit) {
        atomic_or(&visit->store->control->shortage, shortage);
        visit->tally->stop = true;
    }
    return first;
}

/* Adds the sites in scratch->atoms to the brick's `listed` atoms, each with a whole life ahead.
 * Gives the new number. */
INLINE uint enlist_atoms(const visit *visit, uint listed)
{
    const store *store = visit->store;
    const uint added = visit->tally->atoms, had_pages = visit->brick->page_count;
    const uint pages = max((listed + added + PAGE_ATOMS - 1) / PAGE_ATOMS, had_pages);
    SYNC();
    if (LANE == 0) {
        if (pages > had_pages)
            visit->tally->first_page =
                take(visit, &store->control->pages, pages - had_pages, SHORT_OF_PAGES);
        visit->brick->page_count = pages;
        visit->tally->atoms = 0;
    }
    SYNC();
    PLAIN_LOOP
    FOR_LANES (n, pages - had_pages)
        visit->brick->pages[had_pages + n] = store->free_pages[visit->tally->first_page + n];
    SYNC();
    FOR_LANES (n, added) {
        const uint site = visit->scratch->atoms[n], atom = listed + n;
        const uint type = type_of(visit->planes, site);
        global page *page = page_of(visit, atom);
        page->tag[atom % PAGE_ATOMS] = site | type << 16;
        page->due[atom % PAGE_ATOMS] = store->sent_at + (uint)(int)visit->lives[type].x;
    }
    SYNC();
    return listed + added;
}

INLINE void list_first_surface(const visit *visit, bool needed)
{
    global const planes *planes = visit->planes;
    PLAIN_LOOP
    FOR_LANES (word, needed ? PLANE_WORDS : 0) {
        for (uint left = planes->present[word] & planes->silicon[word] & ~planes->bulk[word] &
                         ring_mask(word, HALO);
             left; left &= left - 1) {
            const uint site = word * 32 + lowest_bit(left);
            GROUP_APPEND(visit->scratch->atoms, visit->tally->atoms, site,
                         !is_follower(visit, site));
        }
    }
    SYNC();
}

INLINE void look_for_silicon(const visit *visit, bool needed)
{
    uint left = !needed;
    FOR_LANES (word, needed ? PLANE_WORDS : 0)
        left |= visit->planes->present[word] & visit->planes->silicon[word];
    GROUP_OR(&visit->tally->silicon_left, left);
    SYNC();
}

#endif
