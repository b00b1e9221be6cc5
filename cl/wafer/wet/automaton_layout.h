/* The automaton's storage; shared by host and kernels. docs/wet-etch.md describes the scheme. */
#ifndef SS_CL_AUTOMATON_LAYOUT_H
#define SS_CL_AUTOMATON_LAYOUT_H

/* A brick owns a core of lattice cells, by default this many on a side, and keeps its own copy of
 * the sites in a halo round it. A row is 16 bits, so the core is at most 12 along i. */
#define DEFAULT_CORE 12
#define HALO 2
#define ROW 16
#define BIT_PLANES 3 /* present, bulk, silicon */

/* The tree is a dense root over this many levels of nodes, each 2^bits entries on a side. */
#define DEFAULT_TREE_LEVELS 1
#define DEFAULT_TREE_BITS 3

/* Time counts in ticks. The fastest atom lasts five steps. */
#define STEP_TICKS 1024U
#define SHORTEST_LIFE_TICKS (5 * STEP_TICKS)
#define LONGEST_LIFE_TICKS (1U << 30)
#define LAST_TICK (1U << 31)

/* A type packs an atom's neighbour counts; adding one of these counts one more. */
#define TYPE_SECOND_BULK 1U
#define TYPE_SECOND (1U << 4)
#define TYPE_FIRST_BULK (1U << 8)
#define TYPE_FIRST (1U << 11)
#define TYPE_COUNT (1U << 13)

/* A brick lists its surface atoms on pages from a pool. */
#define PAGE_ATOMS 64U
#define PAGE_WORDS (2 * PAGE_ATOMS)
#define HEADER_WORDS 9 /* of a brick, before its page numbers */
#define ALARM_WORDS 3
#define LETTER_WORDS 8

/* Why the kernels have stopped. The host mends a shortage and carries on. */
#define SHORT_OF_BRICKS 1U
#define SHORT_OF_NODES 2U
#define SHORT_OF_PAGES 4U
#define SHORT_OF_MAIL 8U

typedef struct ss_pool {
    unsigned int capacity;
    unsigned int taken; /* entries before this are in use */
    unsigned int limit; /* taking past this is a shortage; the rest is a margin */
} ss_pool;

typedef struct ss_control {
    unsigned int halted, finished, shortage, broke_in;
    unsigned int exact_steps;
    unsigned int pass;    /* passes alternate between two mail buffers */
    unsigned int sent_at; /* the horizon of the pass before, which this pass's mail counts from */
    unsigned int horizon; /* this pass removes the atoms due by then */
    unsigned int stop, end;
    unsigned int active_count, waiting_count;
    unsigned int slots_used; /* no brick has ever had a higher slot */
    ss_pool bricks, pages, nodes, mail;
    unsigned int time_steps, first_surface, removed_in_pass, removed_low, removed_high;
} ss_control;

#endif
