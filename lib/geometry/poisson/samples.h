/* A caller's points, placed in the unit cube and put in Morton order on the device. */
#ifndef SS_POISSON_SAMPLES_H
#define SS_POISSON_SAMPLES_H

#include "cl/geometry/poisson/layout.h"
#include "core/compute.h"
#include "geometry/vec3.h"

extern const ss_program ss_program_poisson;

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

static inline ss_vec3 ss_widen(const float xyz[3])
{
    return (ss_vec3){xyz[0], xyz[1], xyz[2]};
}

#endif
