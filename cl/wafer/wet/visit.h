/* What a group holds while it works on one brick, and the brick's list of surface atoms. */
#ifndef SS_CL_VISIT_H
#define SS_CL_VISIT_H

#include "core/bits.h"
#include "wafer/wet/fill.h"
#include "wafer/wet/satchel.h"

/* Scratch memory for a group: its own stack on a CPU, where that stays in cache. The host sizes
 * the GPU form's buffer to match. */
#if LANES == 1
#define SCRATCH private
#else
#define SCRATCH global
#endif
#define STAMP_MARGIN (LAYER + 2 * ROW)
typedef struct scratch {
    uint marks[SITES];       /* all 0 between visits */
    uint events[SITES + 32]; /* removals, then the sites that they uncover */
    uint atoms[CORE_SITES + 32];
    uint touched[CORE_SITES + 32], changes[CORE_SITES + 32];
#if LANES == 1
    uchar stamps[SUBLATTICE + 2 * STAMP_MARGIN], last_stamp; /* one for the two sites of a cell */
#endif
} scratch;

#if LANES == 1
INLINE void clear_scratch(scratch *scratch)
{
    for (uint site = 0; site < SITES; site++)
        scratch->marks[site] = 0;
    for (uint cell = 0; cell < sizeof scratch->stamps; cell++)
        scratch->stamps[cell] = 0;
    scratch->last_stamp = 0;
}
#endif

typedef struct tally {
    uint events, atoms, touched, holes, movers;
    uint due, neighbours, in_skin, silicon_left, first_page, first_word, stop;
    levels level;
} tally;

typedef struct visit {
    const store *store;
    const start *start;
    global const float2 *lives; /* by type: ticks that an atom lasts, and the inverse */
    SCRATCH scratch *scratch;
    SHARED tally *tally;
    satchel *satchel;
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

/* A core site's second neighbours that are set in a plane, and TYPE_FIRST_BULK for each first one.
 */
INLINE uint count_neighbours(global const uint *plane, uint site)
{
    const size_t row = site / ROW;
    const uint i = site % ROW, square = 0x30003u << i;
    const bonds first = bonds_of(site);
    const uint second = (uint)popcount(ROWS(four_rows, plane, row - 1) & 0x200050002UL << (i - 1)) +
                        popcount(ROWS(two_rows, plane, row + PADDED_J - 1) & square >> 1) +
                        popcount(ROWS(two_rows, plane, row - PADDED_J) & square);
    return second + (popcount(ROWS(two_rows, plane, first.level / ROW) & 3u << first.level % ROW) +
                     popcount(ROWS(two_rows, plane, first.next / ROW) & 0x10001u << i)) *
                        TYPE_FIRST_BULK;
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

/* Gives the brick the pages for `count` atoms. */
INLINE void make_room(const visit *visit, uint count)
{
    const store *store = visit->store;
    const uint had_pages = visit->brick->page_count;
    const uint pages = max((count + PAGE_ATOMS - 1) / PAGE_ATOMS, had_pages);
    SYNC();
    if (LANE == 0 && pages > had_pages) {
        visit->tally->first_page = take(store, &store->control->pages, pages - had_pages,
                                        SHORT_OF_PAGES, &visit->tally->stop);
        visit->brick->page_count = pages;
    }
    SYNC();
    PLAIN_LOOP
    FOR_LANES (n, pages - had_pages)
        visit->brick->pages[had_pages + n] = store->free_pages[visit->tally->first_page + n];
    SYNC();
}

/* An atom that came to the surface `age` ticks before this pass's mail was sent. */
INLINE void enlist(const visit *visit, uint atom, uint site, uint type, uint age)
{
    global page *page = page_of(visit, atom);
    page->tag[atom % PAGE_ATOMS] = site | type << 16;
    page->due[atom % PAGE_ATOMS] = visit->store->sent_at + (uint)(int)visit->lives[type].x - age;
}

/* Lists the atoms of a brick that has just been filled, and gives their number. */
INLINE uint list_first_surface(const visit *visit, bool needed)
{
    global const planes *planes = visit->planes;
    PLAIN_LOOP
    FOR_LANES (word, needed ? PLANE_WORDS : 0) {
        for (uint left = planes->present[word] & planes->silicon[word] & ~planes->bulk[word] &
                         ring_mask(word, HALO);
             left; left &= left - 1) {
            const uint site = word * 32 + LOWEST_BIT(left);
            GROUP_APPEND(visit->scratch->atoms, visit->tally->atoms, site,
                         !is_follower(visit, site));
        }
    }
    SYNC();
    const uint count = visit->tally->atoms;
    make_room(visit, count);
    PLAIN_LOOP
    FOR_LANES (atom, count) {
        const uint site = visit->scratch->atoms[atom];
        enlist(visit, atom, site, type_of(planes, site), 0);
    }
    if (LANE == 0)
        visit->tally->atoms = 0;
    SYNC();
    return count;
}

INLINE void look_for_silicon(const visit *visit, bool needed)
{
    global const planes *planes = visit->planes;
    uint left = !needed;
    PLAIN_LOOP
    for (uint word = 8 * LANE; word < PLANE_WORDS && !left; word += 8 * LANES)
        left =
            any_of_eight(load_strip(planes->present + word) & load_strip(planes->silicon + word));
    GROUP_OR(&visit->tally->silicon_left, left);
    SYNC();
}

#endif
