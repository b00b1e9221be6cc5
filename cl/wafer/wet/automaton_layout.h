/* The automaton's storage; shared by host and kernels. docs/architecture.md has the scheme. */
#ifndef SS_CL_AUTOMATON_LAYOUT_H
#define SS_CL_AUTOMATON_LAYOUT_H

/* A brick owns a core of lattice cells, by default this many on a side, and keeps its own copy of
 * the sites in a halo round it. A row is 16 bits, so the core is at most 12 along i. */
#define DEFAULT_CORE 12
#define HALO 2
#define ROW 16
#define PRESENT_PLANE 0
#define BULK_PLANE 1
#define SILICON_PLANE 2
#define BIT_PLANES 3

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
typedef struct ss_page {
    unsigned int due[PAGE_ATOMS]; /* the tick at which each atom would go, at its present rate */
    unsigned int tag[PAGE_ATOMS]; /* its site, and its type from bit 16 */
} ss_page;

/* What comes before a brick's page numbers. */
#define BRICK_HEADER                                                                               \
    int x, y, z;                                                                                   \
    unsigned int atom_count, page_count;                                                           \
    unsigned int updated_in;               /* the last pass that did so; 0 if not yet filled */    \
    unsigned int first_event, event_count; /* the removals of that pass, in its mail */            \
    unsigned int unrelayed;                /* those that may still have followers to tell */       \
    unsigned int borders                   /* see borders_near() in plan.h */

/* What makes a brick active; apart from the brick so that the planner can scan it quickly. */
typedef struct ss_alarm {
    unsigned int due;      /* of its first atom, or one of the values below */
    unsigned int inbox[2]; /* the first letter in each mail buffer */
    unsigned int band;     /* of the window, along its longer side, that the brick lies in */
} ss_alarm;

#define BANDS 256U
/* On a CPU each alarm has a cache line, the room of this many. */
#define CPU_ALARM_SPACING 4U

/* On a CPU each thread has a beat: a part of the active bricks, and of each mail buffer. */
#define BEAT_MAIL_WORDS 8192U
#define SATCHEL_WORDS 2048U /* more mail is taken in pieces of at least this */
typedef struct ss_beat {
    unsigned int thread, apart[15]; /* who walks it, on a cache line that is only read */
    unsigned int claims;            /* the launch, and how many of its shares have been taken */
    unsigned int mailed_in;         /* the last pass that was given its mail */
    unsigned int padding[14];
} ss_beat;

#define DUE_NEVER 0xFFFFFFFFU
#define DUE_TO_RETIRE 0xFFFFFFFEU
#define NO_LETTER 0xFFFFFFFFU

/* An event is a removal: the site, then which neighbouring bricks' halos hold it (low and high
 * along i, j and k), then how many ticks before the horizon it was due. */
#define EVENT_SITE 0x3FFFU
#define EVENT_HALO_SHIFT 14
#define EVENT_HALOS (63U << EVENT_HALO_SHIFT)
#define EVENT_AGE_SHIFT 20
#define EVENT_MAX_AGE 0xFFFU

/* Tells a brick of the events in the same mail buffer that have all the bits of `wanted`. */
typedef struct ss_letter {
    unsigned int next, first_event, event_count, wanted;
    int shift; /* from the sender's numbering of sites to the receiver's */
    int x, y, z;
} ss_letter;

#define LETTER_WORDS 8

/* A tree entry: one of these, or TREE_FIRST more than a node's place or a brick's slot. */
#define TREE_UNTOUCHED 0U /* as the etch began */
#define TREE_SPENT 1U     /* no silicon is left, in the core or the halo */
#define TREE_CLAIMED 2U   /* only while bricks are allocated */
#define TREE_FIRST 3U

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
    unsigned int restoring; /* a new brick's bulk plane says which of its silicon has gone */
    unsigned int pass;      /* passes alternate between two mail buffers */
    unsigned int sent_at;   /* the horizon of the pass before, which this pass's mail counts from */
    unsigned int horizon;   /* this pass removes the atoms due by then */
    unsigned int stop, end;
    unsigned int active_count, waiting_count;
    unsigned int slots_used;   /* no brick has ever had a higher slot */
    unsigned int beat_count;   /* 0 in the GPU form */
    unsigned int beats_posted; /* some beat's own mail has letters */
    ss_pool bricks, pages, nodes, mail;
    unsigned int time_steps, first_surface, removed_in_pass, removed_low, removed_high;
} ss_control;

#endif
