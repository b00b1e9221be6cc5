/* What bench_tree builds and asks. Every coordinate is exact as a float, so a peer gets the same.
 */
#ifndef BENCH_TREE_SCENES_H
#define BENCH_TREE_SCENES_H

#include "geometry/vec3.h"

#include <stddef.h>
#include <stdint.h>

typedef struct query_set {
    const char *name;
    size_t count, k;
    ss_vec3 *points, *directions; /* the second for rays alone */
} query_set;

typedef struct scene {
    ss_vec3 *points;
    uint32_t *corners; /* NULL for a set of points */
    size_t point_count, count;
    query_set queries[2];
} scene;

/* A million in a cube; the nearest, and the 16 nearest, to 200,000 more. */
scene point_scene(void);
/* 999,698 triangles of z = 0.1 sin 8 pi x sin 8 pi y on the unit square; 1,024^2 rays from a camera
 * above, and 300,000 cosine-distributed rays from random places on the surface. */
scene wave_scene(void);
/* 100 rods at random angles, each of 512 slivers as a CAD program writes them; rays likewise. */
scene rod_scene(void);
void scene_free(scene *made);

/* Zeroed, or the program exits. */
void *allocate(size_t count, size_t item_bytes);

#endif
