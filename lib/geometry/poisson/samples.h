/* A caller's points, placed in the unit cube and put in Morton order on the device. */
#ifndef SS_POISSON_SAMPLES_H
#define SS_POISSON_SAMPLES_H

#include "cl/geometry/poisson/layout.h"
#include "geometry/pace.h"
#include "geometry/vec3.h"

extern const ss_program ss_program_poisson;

/* The steps of a reconstruction report a progress of 0, within stages that reconstruct.c and
 * prepare.c set. So do their kernels, whose items take some nanoseconds or about a microsecond. */
enum {
    SS_LIGHT_ITEMS = 16384,
    SS_HEAVY_ITEMS = 512
};
#define SS_POISSON_RUN(ctx, name, count, per_group, result, ...)                                   \
    SS_RUN_PACED(ctx,                                                                              \
                 (&(ss_paced){&ss_program_poisson, name, count, per_group, &(result), {0, 0}}),    \
                 __VA_ARGS__)

typedef struct ss_samples {
    ss_box bounds;  /* of the points used */
    ss_vec3 corner; /* of the cube */
    double side;
    bool has_normals;
    uint32_t count;
    ss_buffer sorted;                      /* a poisson_patch each */
    uint32_t cells[POISSON_MAX_DEPTH + 1]; /* that hold a sample, by depth */
    uint32_t spacing_depth;                /* whose cells are about as wide as the samples' gaps */
} ss_samples;

/* Refuses points that span no surface. The caller releases `sorted`, whatever the status. */
surfsim_status ss_samples_create(surfsim_context *ctx, const double *xyz, const double *normals,
                                 size_t count, ss_samples *out);

/* Creates `sorted`: the patches in Morton order. */
surfsim_status ss_sort_patches(surfsim_context *ctx, const ss_buffer *patches, uint32_t count,
                               ss_buffer *sorted);

static inline ss_vec3 ss_in_cube(const ss_samples *samples, ss_vec3 point)
{
    return ss_scale(ss_sub(point, samples->corner), 1 / samples->side);
}

#endif
