/* Meshes that are deformed by formula, and checks that share no code with the remesher. */
#ifndef TEST_REMESH_MESHES_H
#define TEST_REMESH_MESHES_H

#include "support/support.h"
#include "tectonics/remesh/remesh.h"

/* Of a box with cells of 1 km, and three rocks. */
ss_tectonic_setting box_setting(double x_km, double y_km, double z_km);
/* Rock 0 above a third of the depth and rock 1 below, but for a ball of rock 2 in the middle. */
ss_snapshot box_mesh(const ss_tectonic_setting *setting);
/* The same, with its nodes shaken and its edges flipped at random; the setting becomes an imported
 * mesh's. */
ss_snapshot scrambled_mesh(ss_tectonic_setting *setting, uint64_t seed);
/* Notes where the nodes are, as the solver does with a new mesh. */
void make_home(ss_snapshot *mesh);

typedef ss_vec3 motion_fn(ss_vec3 place_m, double amount);
void deform(ss_snapshot *mesh, motion_fn *motion, double amount);
/* Replaces the mesh, and checks the new one. */
void remesh(const ss_tectonic_setting *setting, ss_snapshot *mesh);

/* Every element is positive, faces match in pairs, the rest close one surface without handles,
 * every node is used, and a node has just the sides of its outer faces. */
void check_mesh(const ss_snapshot *mesh);
/* From the lengths of the edges alone. */
double plain_quality(const ss_snapshot *mesh, uint32_t element);
double least_quality(const ss_snapshot *mesh);
double least_height_m(const ss_snapshot *mesh);
double volume_m3(const ss_snapshot *mesh);
void rock_volumes(const ss_snapshot *mesh, double volumes_m3[3]);

#endif
