/* What a pass's kernels and the host tell each other. */
#ifndef SS_CL_BSP_LAYOUT_H
#define SS_CL_BSP_LAYOUT_H

#ifdef __OPENCL_C_VERSION__
typedef long bsp_long;
typedef ulong bsp_word;
#else
#include <stdint.h>
typedef int64_t bsp_long;
typedef uint64_t bsp_word;
#endif

#define BSP_NONE 0xffffffffu
#define BSP_MAX_COUNT 2000000000 /* of threads, or of an array's elements */
#define BSP_MAX_ELEMENT_BYTES 1024
#define BSP_RESULTS 8 /* reductions that one kernel can start */
#define BSP_RECORD_WORDS 16

/* A reduction folds each tile into BSP_TILE_WIDTH values, term i going to value i % BSP_TILE_WIDTH.
 * A scan folds runs. Both orders are fixed, so floats add up alike on every device. */
#define BSP_TILE 1024
#define BSP_TILE_WIDTH 16
#define BSP_RUN 64

/* The values of surfsim_pass_event_kind. */
enum bsp_event {
    BSP_PRINTED = 1,
    BSP_READ = 2,
    BSP_WROTE = 3,
    BSP_ATOMIC = 4,
    BSP_GOT = 5,
    BSP_OUT_OF_BOUNDS = 16,
    BSP_UNSET = 18,
    BSP_ASSERTION = 19,
    BSP_ZERO_DIVISOR = 20,
    BSP_ENDLESS_LOOP = 21,
    BSP_BAD_COUNT = 22
};

/* A site is a numbered place in the user's text, from 1. */
typedef struct bsp_status {
    bsp_long answer;
    unsigned failure; /* the least site that failed, or in checked mode the least rank + 1 */
    unsigned records, watched, races, first_race;
    unsigned max_records;
    unsigned recorded; /* 0 for no dataflow record, an array's number + 1, or BSP_NONE for all */
    unsigned unused;
    bsp_long first_thread, last_thread, first_index, last_index, max_trips;
    bsp_word padding[6];
} bsp_status;

/* The start of a pass's uniforms. Each part is aligned for any vector. */
typedef struct bsp_header {
    bsp_status status;
    bsp_word results[BSP_RESULTS][16];
    bsp_word sink[BSP_MAX_ELEMENT_BYTES / 8]; /* takes stray writes */
} bsp_header;

typedef struct bsp_record {
    int rank;
    unsigned sequence, site, kind;
    bsp_long index;
    bsp_word values[BSP_RECORD_WORDS];
} bsp_record;

/* One for each work-item: its first. */
typedef struct bsp_fault {
    bsp_long index;
    unsigned rank_plus_1, site, kind, length;
} bsp_fault;

typedef struct bsp_layout {
    int shape[3];
    float origin[3], spacing[3];
} bsp_layout;

/* A tree's coordinates are (x - origin - origin_rest) / unit. */
typedef struct bsp_frame {
    float origin[3], origin_rest[3], unit;
} bsp_frame;

#endif
