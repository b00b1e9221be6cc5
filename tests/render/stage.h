/* Simple solids, scenes made of them, and their pictures. */
#ifndef TEST_RENDER_STAGE_H
#define TEST_RENDER_STAGE_H

#include "support/support.h"

/* Boxes are x0, y0, z0, x1, y1, z1. */
surfsim_mesh *box_mesh(const double box[6]);
/* The outline (r, z), turned about the z axis. It faces to its right. */
surfsim_mesh *turned_mesh(const double (*outline)[2], size_t count, size_t sides);
surfsim_mesh *ball_mesh(double radius, size_t rings);

surfsim_material_params matt(double red, double green, double blue);
/* Either box may be NULL. */
surfsim_scene *new_scene(const double keep[6], const double cut_away[6]);
/* Destroys the mesh. */
void add_mesh(surfsim_scene *scene, surfsim_mesh *mesh, surfsim_material_params material);
#define ADD_BOX(scene, material, ...) add_mesh(scene, box_mesh((double[]){__VA_ARGS__}), material)

/* Without photons. */
surfsim_render_params view_of(int width, int height, double azimuth_deg, double elevation_deg);

typedef struct shot {
    surfsim_render_params view; /* framed */
    uint8_t *rgba;              /* release with test_free */
} shot;

shot take(surfsim_scene *scene, surfsim_render_params view);
/* Where the point shows. */
const uint8_t *pixel_at(const shot *taken, double x, double y, double z);
double linear(uint8_t level);

#endif
