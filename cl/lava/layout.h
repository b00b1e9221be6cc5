/* The lava simulator's data; shared by host and kernels.
 *
 * An eruption keeps only the tiles that its lava has come near. A tile is 4 x 2 cells, x fastest,
 * and its key is its number among all of the terrain's. Tile 0 is empty, and stands for any that is
 * not kept. Temperatures are over the vent's, and heights are in metres over a datum. */
#ifndef SS_CL_LAVA_LAYOUT_H
#define SS_CL_LAVA_LAYOUT_H

#define TILE_COLUMNS 4
#define TILE_ROWS 2
#define TILE_CELLS 8

/* Cooling adds C / h to T^-3 in every step, so a cell that nothing flows to or from needs no work:
 * after step n its T^-3 is CHILL + (n - SINCE) * COOLING. */
#define PLANE_GROUND 0
#define PLANE_LIQUID 1
#define PLANE_CHILL 2
#define PLANE_SINCE 3
#define PLANE_COOLING 4
#define PLANE_SOLID 5   /* in a border cell: what has left the map there */
#define PLANE_ARRIVAL 6 /* the step, plus 1; 0 if none */
#define STATE_PLANES 7
/* These hold only within a step. */
#define PLANE_TEMPERATURE 7
#define PLANE_OUT 8
#define PLANE_FLOWS 9  /* to each neighbour */
#define TILE_PLANES 17 /* odd, so that tiles fall on all sets of a cache */
#define TILE_VALUES (TILE_PLANES * TILE_CELLS)

/* Steps are counted in floats. */
#define LAVA_MAX_STEPS 16000000u
#define NEVER 0xFFFFFFFFu

typedef struct ss_tile_links {
    unsigned round[8]; /* its neighbours */
    unsigned key;
    unsigned border;     /* a bit for each cell */
    unsigned surrounded; /* all its neighbours are kept, or are about to be */
} ss_tile_links;

/* An eruption's parameters, in reals. */
#define RULE_COOLING 0     /* C */
#define RULE_SOLID_CHILL 1 /* T^-3 at which lava freezes */
#define RULE_LOG_YIELD 2   /* log2 of the critical height squared, at the vent */
#define RULE_YIELD_SLOPE 3 /* its change with temperature */
#define RULE_LOG_RELAXATION 4
#define RULE_RELAXATION_SLOPE 5
#define RULE_CELL_M 6
#define RULE_VALUES 8

/* In steps first < n <= first + steps, a cell gains the thicknesses from `table` on. */
typedef struct ss_vent_cell {
    unsigned key, cell;
    unsigned table, first, steps;
    unsigned tile; /* the kernel's */
} ss_vent_cell;

#define ERUPTION_IDLE 0u  /* at its end step, or no eruption at all */
#define ERUPTION_FRESH 1u /* the host has written its tiles, with keys but no links */
#define ERUPTION_RUNNING 2u
#define ERUPTION_FULL 3u /* needs more tiles */
#define ERUPTION_FINISHED 4u

typedef struct ss_eruption_control {
    unsigned state;
    unsigned step, end_step;
    unsigned tile_count; /* tile 0 included */
    unsigned vent_count, last_emission;
    unsigned pending_count, liquid_cells;
    unsigned next_due;    /* no tile is awake before this step */
    unsigned awake_count; /* in the last step */
    unsigned in_step;     /* step + 1 has begun */
    unsigned scanned;     /* the tiles to look through in that step: all or none */
    unsigned first_new;   /* the tiles from here on have only a key yet */
    unsigned spare[3];    /* so that each eruption has a cache line */
} ss_eruption_control;

/* The sizes of each eruption's part of the buffers. */
typedef struct ss_lava_sizes {
    int columns, rows, tiles_x, tiles_y;
    unsigned tile_bits; /* room for 2^tile_bits tiles */
    unsigned vents, table;
    unsigned whole_space;
} ss_lava_sizes;

/* The words that an eruption has for each tile that it has room for. */
#define WORDS_TO_SEND 0 /* two, as the next are */
#define WORDS_TO_RECEIVE 2
#define WORDS_HASH 4
#define WORDS_DUE 6
#define WORDS_PENDING 7
#define WORDS_WARMED 8
#define TILE_WORDS 10 /* even, for those that are read in pairs */

/* The fewest tiles that a group takes of a step that many share, in each form. */
#define CPU_BLOCK 64u
#define GPU_BLOCK 8u
#define FEWEST_TILE_BITS 6 /* a whole block */

#define FIELD_THICKNESS 0u
#define FIELD_LIQUID 1u
#define FIELD_SOLID 2u
#define FIELD_TEMPERATURE 3u
#define FIELD_ARRIVAL 4u
#define FIELD_GROUND 5u

#endif
