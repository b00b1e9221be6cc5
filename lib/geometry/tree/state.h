/* The inside of a public tree, and how its searches run in batches. */
#ifndef SS_GEOMETRY_TREE_STATE_H
#define SS_GEOMETRY_TREE_STATE_H

#include "cl/geometry/tree/answers.h"
#include "geometry/tree/tree.h"

struct surfsim_tree {
    surfsim_context *ctx;
    ss_kd_tree device;
    ss_kd_frame frame;
    /* A mesh's own arrays, to finish answers in double precision. */
    double *xyz;
    uint32_t *corners;
    size_t vertex_count;
    /* Made at first need: vertex v's elements are around[first_around[v]] and on. */
    uint32_t *first_around, *around;
};

static inline ss_vec3 ss_kd_point(const double *xyz, size_t index)
{
    return (ss_vec3){xyz[3 * index], xyz[3 * index + 1], xyz[3 * index + 2]};
}

static inline ss_vec3 ss_kd_into(const ss_kd_frame *frame, ss_vec3 point)
{
    return ss_scale(ss_sub(point, frame->origin), 1 / frame->unit);
}

/* Of length 1, whatever the length of a finite direction but 0. */
static inline ss_vec3 ss_kd_direction(const double *directions, size_t index)
{
    ss_vec3 d = ss_kd_point(directions, index);
    const double squared = ss_norm2(d);
    if (!(squared > 1e-200 && squared < 1e200))
        d = ss_scale(d, squared < 1 ? 0x1p600 : 0x1p-600);
    return ss_unit(d);
}

#define SS_KD_AFAR 8.0

/* How far a ray from afar is moved on, in the frame, so that floats can tell where it meets the
 * tree. That lies within 2 of the frame's origin. */
static inline double ss_kd_head_start(ss_vec3 origin, ss_vec3 direction)
{
    const double ahead = -ss_dot(origin, direction);
    return ahead > SS_KD_AFAR ? ahead - SS_KD_AFAR / 2 : 0;
}

/* Queries on the device, each `stride` floats that start with its position. */
typedef struct ss_kd_batch {
    ss_buffer queries, order, answers;
    uint32_t count, stride;
    ss_span span;
} ss_kd_batch;

extern const ss_program ss_program_tree_points, ss_program_tree_meshes;

/* Creates `order`, unless the batch is too small to gain by it. */
surfsim_status ss_kd_order(surfsim_context *ctx, const ss_kd_tree *tree, ss_kd_batch *batch);
/* Runs a kernel that takes BATCH and the answers, then up to four arguments of its own. */
surfsim_status ss_kd_search_batch(surfsim_context *ctx, const ss_kd_tree *tree,
                                  const ss_kd_batch *batch, const char *name,
                                  const ss_argument *own, size_t own_count);
void ss_kd_batch_release(surfsim_context *ctx, ss_kd_batch *batch);

/* A public search. */
typedef struct ss_kd_search ss_kd_search;
struct ss_kd_search {
    surfsim_tree *tree;
    const double *xyz;
    const double *directions; /* of rays */
    size_t count;
    const char *kernel;
    size_t answer_bytes;
    ss_argument own[4];
    size_t own_count;
    /* Passes a batch's answers on to the caller. `first` is the number of its first query. */
    surfsim_status (*deliver)(const ss_kd_search *search, const ss_kd_batch *batch, size_t first,
                              const void *answers);
    uint32_t *indices;
    double *distances, *values;
    void *user;
};

/* Refuses a tree of a kind that `function` does not search; `kinds` has a bit for each it does. */
surfsim_status ss_kd_require_kind(const surfsim_tree *tree, const char *function, unsigned kinds);
/* Checks every query before it answers any. */
surfsim_status ss_kd_run(const ss_kd_search *search);

/* Answers that the host finishes between two reports of progress. */
#define SS_KD_EXACT_AT_ONCE 16384

/* The closest point of one element, in double precision. */
typedef struct ss_kd_exact {
    double weights[4];
    ss_vec3 gap; /* from the query to that point, in the frame's unit */
} ss_kd_exact;

ss_kd_exact ss_kd_closest_in(const surfsim_tree *tree, uint32_t element, ss_vec3 query);

#endif
