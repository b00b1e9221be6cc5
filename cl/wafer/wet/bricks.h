/* Bricks of sites, the tree that finds them and the mail between them. */
#ifndef SS_CL_BRICKS_H
#define SS_CL_BRICKS_H

#include "wafer/wet/automaton_layout.h"
#include "wafer/wet/lattice.h"

#ifndef CORE_I
#define CORE_I DEFAULT_CORE
#define CORE_J DEFAULT_CORE
#define CORE_K DEFAULT_CORE
#define TREE_LEVELS DEFAULT_TREE_LEVELS
#define TREE_BITS DEFAULT_TREE_BITS
#endif

/* A site of a brick, halo included, is numbered i + ROW j + LAYER k + SUBLATTICE s. */
#define CORE ((int3)(CORE_I, CORE_J, CORE_K))
#define PADDED_J (CORE_J + 2 * HALO)
#define PADDED_K (CORE_K + 2 * HALO)
#define LAYER (ROW * PADDED_J)
#define SUBLATTICE (LAYER * PADDED_K)
#define SITES (2 * SUBLATTICE)
#define CORE_SITES (2 * CORE_I * CORE_J * CORE_K)
#define LAYER_WORDS (LAYER / 32)
#define PLANE_WORDS (SITES / 32)
#define MAX_PAGES ((CORE_SITES + PAGE_ATOMS - 1) / PAGE_ATOMS)

typedef struct planes {
    uint present[PLANE_WORDS];
    uint bulk[PLANE_WORDS];    /* never set in the halo's outer ring, where it cannot be known */
    uint silicon[PLANE_WORDS]; /* as the etch began */
} planes;

typedef struct brick {
    BRICK_HEADER;
    uint pages[MAX_PAGES];
} brick;

typedef ss_page page;
typedef ss_alarm alarm;
typedef ss_letter letter;

#define NODE_WORDS (1u << 3 * TREE_BITS)

INLINE bool can_exist(LATTICE lattice, int3 at)
{
    return (uint)at.x < (uint)lattice->bricks[0] && (uint)at.y < (uint)lattice->bricks[1] &&
           (uint)at.z < (uint)lattice->bricks[2];
}

/* The place of a brick's entry `depth` levels below the root, or of the empty entry above it. */
INLINE uint tree_place(LATTICE lattice, global const uint *tree, int3 at, int depth)
{
    const int bits = TREE_LEVELS * TREE_BITS;
    const int roots_x = ((lattice->bricks[0] - 1) >> bits) + 1,
              roots_y = ((lattice->bricks[1] - 1) >> bits) + 1;
    uint place = (uint)(((at.z >> bits) * roots_y + (at.y >> bits)) * roots_x + (at.x >> bits));
    for (int level = 1; level <= depth && tree[place] >= TREE_FIRST; level++) {
        const int below = (TREE_LEVELS - level) * TREE_BITS, last = (1 << TREE_BITS) - 1;
        const int x = at.x >> below & last, y = at.y >> below & last, z = at.z >> below & last;
        place = tree[place] - TREE_FIRST + (uint)((z << TREE_BITS | y) << TREE_BITS | x);
    }
    return place;
}

INLINE uint tree_entry(LATTICE lattice, global const uint *tree, int3 at)
{
    return can_exist(lattice, at) ? tree[tree_place(lattice, tree, at, TREE_LEVELS)] : TREE_SPENT;
}

/* i, j and k of a site within its brick, counted from the halo's corner. */
INLINE int3 site_cell(uint site)
{
    const uint row = site / ROW;
    return (int3)((int)(site % ROW), (int)(row % PADDED_J), (int)(row / PADDED_J % PADDED_K));
}

INLINE bool in_core(uint site)
{
    const uint row = site / ROW;
    const uint along_i = ((1u << CORE_I) - 1) << HALO, along_j = ((1u << CORE_J) - 1) << HALO,
               along_k = ((1u << CORE_K) - 1) << HALO;
    return along_i >> site % ROW & along_j >> row % PADDED_J &
           along_k >> row / PADDED_J % PADDED_K & 1;
}

INLINE int3 halo_corner(LATTICE lattice, int3 at)
{
    return AS_INT3(lattice->first_site) + at * CORE - HALO;
}

INLINE int3 site_crystal(int3 corner, uint site)
{
    return crystal_of(corner + site_cell(site), site >= SUBLATTICE);
}

/* Crystal coordinates of the eight corners of a box round all of a brick's sites. */
INLINE int3 box_corner(int3 corner, int which)
{
    const int3 size = CORE + 2 * HALO;
    return crystal_of(
        corner + (int3)(which & 1, which >> 1 & 1, which >> 2) * size - (int3)(0, 1, 0), 0);
}

INLINE bool has_bit(global const uint *plane, uint site)
{
    return plane[site / 32] >> (site % 32) & 1;
}

INLINE void clear_bit(global uint *plane, uint site)
{
#if LANES == 1
    ((global uchar *)plane)[site / 8] &= (uchar) ~(1u << site % 8);
#else
    atomic_and(plane + site / 32, ~(1u << site % 32));
#endif
}

/* Rows of a plane side by side, the first in the lowest bits. */
typedef uint __attribute__((aligned(2), may_alias)) two_rows;
typedef ulong __attribute__((aligned(2), may_alias)) four_rows;
#define ROWS(type, plane, first) (*(global const type *)((global const ushort *)(plane) + (first)))

/* Planes are worked on in strips of eight words. These cover all but the first and last layers. */
typedef uint8 __attribute__((aligned(4), may_alias)) strip;
#define STRIP_SITES 256
#define FIRST_INNER_STRIP (LAYER / STRIP_SITES)
#define INNER_STRIPS (SUBLATTICE / STRIP_SITES - 2 * FIRST_INNER_STRIP)

INLINE uint inner_strip(uint n)
{
    return 8 * (FIRST_INNER_STRIP + n + (n < INNER_STRIPS ? 0 : 2 * FIRST_INNER_STRIP));
}

INLINE uint8 load_strip(global const uint *words)
{
    return *(global const strip *)words;
}

/* All the bits that any of the words has. */
INLINE uint any_of_eight(uint8 bits)
{
    const uint4 four = bits.lo | bits.hi;
    const uint2 two = four.lo | four.hi;
    return two.x | two.y;
}

/* The sites of a strip whose four bonded sites are all set; rubbish in the halo's outer ring. */
INLINE uint8 all_bonded(global const uint *plane, uint word)
{
    if (word < SUBLATTICE / 32) {
        global const uint *level = plane + word + SUBLATTICE / 32, *below = level - LAYER / 32;
        return load_strip(level) & load_strip(level) << 1 & load_strip(below) &
               (load_strip(below) >> ROW | load_strip(below + 1) << ROW);
    }
    global const uint *level = plane + word - SUBLATTICE / 32, *above = level + LAYER / 32;
    return load_strip(level) & load_strip(level) >> 1 & load_strip(above) &
           (load_strip(above) << ROW | load_strip(above - 1) >> ROW);
}

/* The four sites that one is bonded to are `level`, the next along i, `next` and the next along j.
 * From the halo's outer ring they may be wrong, but only by being others in that ring. */
typedef struct bonds {
    uint level, next;
} bonds;

INLINE bonds bonds_of(uint site)
{
    const bool on_a = site < SUBLATTICE;
    return (bonds){site + (uint)(on_a ? SUBLATTICE - 1 : -SUBLATTICE),
                   site + (uint)(on_a ? SUBLATTICE - LAYER : LAYER - ROW - SUBLATTICE)};
}

/* For bond 0 to 3; wide enough for an address, so that the constants fold into it. */
INLINE size_t bonded(bonds of, int bond)
{
    return bond < 2 ? (size_t)of.level + (size_t)bond : (size_t)of.next + (size_t)(bond - 2) * ROW;
}

/* The buffers of the automaton, as kernel parameters and as one struct. */
#define STORE_PARAMETERS                                                                           \
    LATTICE lattice, global ss_control *control, global uint *tree, global brick *bricks,          \
        global planes *all_planes, global alarm *alarms, global uint *free_slots,                  \
        global page *pages, global uint *free_pages, global uint *even_mail,                       \
        global uint *odd_mail, global uint *waiting, global uint *active

typedef struct store {
    LATTICE lattice;
    global ss_control *control;
    global uint *tree;
    global brick *bricks;
    global alarm *alarms;
    global uint *free_slots;
    global page *pages;
    global uint *free_pages;
    global uint *incoming, *outgoing;
    global uint *waiting; /* letters to bricks that do not exist yet */
    uint pass, sent_at, horizon;
} store;

#define STORE(name)                                                                                \
    const store name = {lattice,                                                                   \
                        control,                                                                   \
                        tree,                                                                      \
                        bricks,                                                                    \
                        alarms,                                                                    \
                        free_slots,                                                                \
                        pages,                                                                     \
                        free_pages,                                                                \
                        control->pass & 1 ? even_mail : odd_mail,                                  \
                        control->pass & 1 ? odd_mail : even_mail,                                  \
                        waiting,                                                                   \
                        control->pass,                                                             \
                        control->sent_at,                                                          \
                        control->horizon}

INLINE global alarm *alarm_of(const store *store, uint slot)
{
    return store->alarms + (size_t)slot * (LANES == 1 ? CPU_ALARM_SPACING : 1);
}

INLINE global letter *letter_at(global uint *mail, uint place)
{
    return (global letter *)(mail + place);
}

INLINE void deliver(const store *store, uint slot, uint place)
{
    letter_at(store->outgoing, place)->next =
        atomic_xchg(&alarm_of(store, slot)->inbox[store->pass & 1], place);
}

/* Writes a letter at `place` in the outgoing mail, and gives its addressee's entry in the tree. If
 * that is a brick, the letter has still to be delivered. */
INLINE uint write_letter(const store *store, uint place, letter text)
{
    const uint entry = tree_entry(store->lattice, store->tree, (int3)(text.x, text.y, text.z));
    *letter_at(store->outgoing, place) = text;
    if (entry == TREE_UNTOUCHED)
        store->waiting[atomic_inc(&store->control->waiting_count)] = place;
    return entry;
}

/* The letter is read in the next pass. */
INLINE void post(const store *store, uint place, letter text)
{
    const uint entry = write_letter(store, place, text);
    if (entry >= TREE_FIRST)
        deliver(store, entry - TREE_FIRST, place);
}

/* Takes words of the outgoing mail; NO_LETTER if there are too few. A work-item can go past the
 * limit once, and the margin allows for that. A loop of compare-and-swap would never go past it,
 * but would let a GPU's work-items through one at a time. */
INLINE uint try_take_mail(const store *store, uint words)
{
    global ss_pool *mail = &store->control->mail;
    uint first = atomic_add(&mail->taken, 0);
    if (first + words <= mail->limit)
        first = atomic_add(&mail->taken, words);
    if (first + words <= mail->limit)
        return first;
    atomic_or(&store->control->shortage, SHORT_OF_MAIL);
    return NO_LETTER;
}

#endif
