/* The whole changing state of a tectonic run, in plain host arrays and the caller's numbering. */
#ifndef SS_TECTONICS_SNAPSHOT_H
#define SS_TECTONICS_SNAPSHOT_H

#include "core/compute.h"

enum {
    SS_BYTES_AT_ONCE = 16 << 20
};

typedef struct ss_marker {
    uint32_t element, rock;
    float weights[3]; /* of corners 1, 2 and 3; corner 0 has the rest */
} ss_marker;

typedef struct ss_tectonic_clock {
    uint64_t steps, remeshes, element_steps;
    uint64_t checked_steps; /* when the mesh was last tested */
    double time_s, means_from_s;
    double step_s; /* of the next step; 0 has it found from the mesh, as a new mesh needs */
    /* Stress and strain have yet to turn with the last step's spin, for this long: the next step
     * does that. A remesh passes it on. */
    double unturned_s;
} ss_tectonic_clock;

/* Every array is from malloc, and the snapshot owns it. */
typedef struct ss_snapshot {
    ss_tectonic_clock clock;
    uint32_t node_count, element_count;
    uint32_t cells[3]; /* of a grid that is numbered as in grid.h; otherwise 0 */

    double (*position_m)[3], (*velocity_m_per_s)[3], *temperature_k;
    uint32_t *boundary; /* an outer face lies on a side if its three nodes do */
    double *spacing_m;  /* the length of edge that local remeshing keeps to; all 0 until it acts */

    uint32_t (*corners)[4];
    double (*stress_pa)[6], (*strain)[6], *plastic_strain, *heat_production_w_per_kg;
    double *dilation; /* the last step's V / V_old - 1 */

    ss_marker *markers; /* in any order; each element has at least one */
    size_t marker_count;

    /* A new mesh leaves these as ss_snapshot_create made them. */
    double (*home_m)[3];      /* the nodes when the mesh was new, which fix the order of sums */
    double *surface_change_m; /* by node: what diffusion has added since markers followed */
    double *deposit_m3;       /* by element: sediment that has no marker yet */
    /* With means, since `means_from_s`: each node's travel, and each element's time integral of
     * stress and gain of plastic strain. NULL stands for 0. */
    double (*travel_m)[3], (*integrals)[7];
} ss_snapshot;

/* Zeroed arrays, but for `home_m`, `markers` and the means, which are NULL. */
surfsim_status ss_snapshot_create(surfsim_context *ctx, uint32_t node_count, uint32_t element_count,
                                  ss_snapshot *out);
void ss_snapshot_release(ss_snapshot *snapshot);
/* Like memcpy, or with `from` NULL like a memset to 0. The first touch of fresh memory is slow, so
 * it lets a cancel through on the way. */
surfsim_status ss_copy_polling(surfsim_context *ctx, void *to, const void *from, size_t bytes);
#define SS_COPY(ctx, to, from, count) ss_copy_polling(ctx, to, from, (count) * sizeof *(to))
/* Refuses what the solver cannot run, and names it. */
surfsim_status ss_snapshot_check(surfsim_context *ctx, const ss_snapshot *snapshot,
                                 uint32_t rock_count);
/* The part of that which concerns nodes and corners alone. */
surfsim_status ss_snapshot_check_mesh(surfsim_context *ctx, const ss_snapshot *snapshot);

/* Gives the volume, which is negative if the element is inverted. `gradients` may be NULL; it gets
 * those of the four shape functions, in 1/m. */
double ss_element_shape(const ss_snapshot *snapshot, uint32_t element, double gradients[4][3]);
void ss_element_centre(const ss_snapshot *snapshot, uint32_t element, double centre_m[3]);
void ss_marker_position(const ss_snapshot *snapshot, const ss_marker *marker, double position_m[3]);
/* At a uniformly random place that depends on `seed` and `serial` alone. */
ss_marker ss_random_marker(uint32_t element, uint32_t rock, uint64_t seed, uint64_t serial);

#endif
