/* The kd-tree as the library sees it: built from device buffers, and passed to any kernel that
 * includes cl/geometry/tree/queries.h. */
#ifndef SS_GEOMETRY_TREE_H
#define SS_GEOMETRY_TREE_H

#include "cl/geometry/tree/layout.h"
#include "geometry/pace.h"
#include "geometry/vec3.h"

#include <surfsim/tree.h>

#define SS_KD_NO_BUDGET UINT64_MAX

/* A zeroed struct may be released. */
typedef struct ss_kd_tree {
    enum kd_kind kind;
    uint32_t count;    /* points or elements */
    ss_buffer points;  /* three floats to a vertex, in the caller's order */
    ss_buffer corners; /* `kind` uints to an element; empty for points */
    ss_buffer nodes, leaves;
    kd_box bounds;
    uint32_t node_count, reference_count, depth;
    uint64_t peak_bytes;
} ss_kd_tree;

/* Takes over `points` and `corners` (NULL for points) and empties the caller's structs, whatever
 * the status. Indices must be in range and coordinates finite, with an extent between 1e-6 and 1e6
 * (or 0), since searches raise lengths to the fourth power. The budget counts both buffers. On
 * failure there is nothing to release. */
surfsim_status ss_kd_build(surfsim_context *ctx, enum kd_kind kind, ss_buffer *points,
                           ss_buffer *corners, uint32_t count, uint64_t max_bytes, ss_span span,
                           ss_kd_tree *out);
void ss_kd_release(surfsim_context *ctx, ss_kd_tree *tree);

/* In SS_RUN or SS_ARGUMENTS, for a kernel's KD_PARAMETERS. */
#define SS_KD_ARGUMENTS(tree)                                                                      \
    SS_BUFFER((tree).nodes), SS_BUFFER((tree).leaves), SS_BUFFER((tree).points),                   \
        SS_BUFFER((tree).corners), SS_VALUE((tree).bounds)

/* How doubles become the device's floats: (x - origin) / unit. The unit is a power of 2. */
typedef struct ss_kd_frame {
    ss_vec3 origin;
    double unit;
} ss_kd_frame;

/* The frame in which the points lie within -1 to 1. */
ss_kd_frame ss_kd_frame_of(const double *xyz, size_t count);
/* Creates `out`, with three floats for each point. Meanwhile the progress stays at `fraction`. */
surfsim_status ss_kd_upload(surfsim_context *ctx, const ss_kd_frame *frame, const double *xyz,
                            size_t count, double fraction, ss_buffer *out);

/* What a public tree holds on the device, and in which frame. Both live as long as it does. */
const ss_kd_tree *ss_kd_of(const surfsim_tree *tree);
const ss_kd_frame *ss_kd_frame_in(const surfsim_tree *tree);
const surfsim_context *ss_kd_context_of(const surfsim_tree *tree);

#endif
