/* How long a cancel can wait in trees, reconstruction, comparing, rendering and pictures. */
#include "cancel.h"
#include "tree/scenes.h"

#include <stdio.h>
#include <stdlib.h>
#include <surfsim/io.h>
#include <surfsim/surfsim.h>
#include <unistd.h>

enum {
    POINTS = 10000000,
    QUERIES = 1000000,
    SCAN_SIDE = 1500,
    PICTURE_SIDE = 4096
};

static double *random_points(size_t count)
{
    double *xyz = allocate(3 * count, sizeof *xyz);
    uint64_t seed = 1;
    for (size_t i = 0; i < 3 * count; i++) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        xyz[i] = (double)(seed >> 11) * 0x1p-53;
    }
    return xyz;
}

static surfsim_mesh *mesh_of(const scene *shape)
{
    surfsim_mesh *mesh;
    require(surfsim_mesh_create(ctx, &shape->points->x, shape->point_count, shape->corners,
                                shape->count, &mesh));
    return mesh;
}

static void points(void)
{
    double *xyz = random_points(POINTS), *normals = allocate(POINTS, 3 * sizeof *normals);
    const size_t capacity = 64 * (size_t)QUERIES, listed = 10000;
    uint32_t *indices = allocate(capacity, sizeof *indices);
    size_t *starts = allocate(listed + 1, sizeof *starts);
    surfsim_tree *tree;
    GAP("tree of 10^7 points", surfsim_tree_create_points(ctx, NULL, xyz, POINTS, &tree));
    GAP_CANCELLED("64 nearest", 1, surfsim_tree_nearest(tree, xyz, QUERIES, 64, indices, NULL));
    GAP("1,000 within a radius",
        surfsim_tree_within(tree, xyz, listed, 0.03, starts, indices, capacity));
    GAP_CANCELLED("normals", 1, surfsim_tree_normals(tree, 16, normals));
    surfsim_tree_destroy(tree);
    free(xyz);
    free(normals);
    free(indices);
    free(starts);
}

static void triangles(void)
{
    scene waves = wave_scene();
    const query_set *rays = &waves.queries[1];
    double *xyz = random_points(QUERIES), *distances = allocate(QUERIES, sizeof *distances);
    surfsim_tree *tree;
    GAP("tree of 10^6 triangles",
        surfsim_tree_create_triangles(ctx, NULL, &waves.points->x, waves.point_count, waves.corners,
                                      waves.count, &tree));
    GAP("rays", surfsim_tree_cast(tree, &rays->points->x, &rays->directions->x, rays->count, NULL,
                                  distances, NULL));
    GAP_CANCELLED("closest points from afar", 1,
                  surfsim_tree_closest(tree, xyz, QUERIES, NULL, distances, NULL));
    GAP("locating",
        surfsim_tree_locate(tree, &rays->points->x, rays->count, NULL, distances, NULL));
    surfsim_tree_destroy(tree);
    scene_free(&waves);
    free(xyz);
    free(distances);
}

static void sphere(void)
{
    double *xyz = random_points(POINTS);
    ss_vec3 *each = (ss_vec3 *)xyz;
    for (size_t i = 0; i < POINTS; i++)
        each[i] = ss_unit(ss_sub(each[i], (ss_vec3){0.5, 0.5, 0.5}));
    surfsim_reconstruction_params params;
    surfsim_reconstruction_params_init(&params, sizeof params);
    params.depth = 9;
    surfsim_reconstruction *result;
    GAP("reconstruction from 10^7 points",
        surfsim_reconstruction_create(ctx, &params, xyz, xyz, POINTS, &result));
    surfsim_reconstruction_destroy(result);
    free(xyz);
}

static void scan(void)
{
    const size_t count = (size_t)SCAN_SIDE * SCAN_SIDE;
    double *xyz = random_points(count);
    for (double *p = xyz; p < xyz + 3 * count; p += 3)
        p[2] = 0.05 * sin(20 * p[0]) * sin(20 * p[1]);
    surfsim_mesh_params merge;
    surfsim_mesh_params_init(&merge, sizeof merge);
    surfsim_reconstruction_params params;
    surfsim_reconstruction_params_init(&params, sizeof params);
    params.depth = 9;
    params.merge = &merge;
    surfsim_reconstruction *result;
    GAP("a scan without normals, with facets merged",
        surfsim_reconstruction_create(ctx, &params, xyz, NULL, count, &result));
    surfsim_reconstruction_destroy(result);
    free(xyz);
}

static void comparing(void)
{
    scene waves = wave_scene();
    surfsim_mesh *to = mesh_of(&waves);
    for (size_t i = 0; i < waves.point_count; i++)
        waves.points[i].z *= 1.01;
    surfsim_mesh *from = mesh_of(&waves);
    surfsim_deviation_params params;
    surfsim_deviation_params_init(&params, sizeof params);
    params.map_triangles = 1000000;
    surfsim_deviation *deviation;
    GAP("comparing 10^6 triangles", surfsim_deviation_create(ctx, &params, from, to, &deviation));
    surfsim_deviation_destroy(deviation);
    surfsim_mesh_destroy(from);
    surfsim_mesh_destroy(to);
    scene_free(&waves);
}

static void photons(surfsim_scene *stage, const scene *waves)
{
    double *flux = allocate(waves->point_count, sizeof *flux);
    ss_vec3 *normals = allocate(waves->point_count, sizeof *normals);
    for (size_t i = 0; i < waves->point_count; i++)
        normals[i].z = 1;
    surfsim_photon_map *map;
    GAP("10^6 photons", surfsim_photon_map_create(stage, NULL, &map));
    GAP_CANCELLED(
        "their flux", 1,
        surfsim_photon_map_flux(map, &waves->points->x, &normals->x, waves->point_count, flux));
    surfsim_photon_map_destroy(map);
    free(flux);
    free(normals);
}

static void rendering(void)
{
    scene waves = wave_scene();
    surfsim_mesh *mesh = mesh_of(&waves);
    surfsim_render_params view;
    surfsim_render_params_init(&view, sizeof view);
    view.width = view.height = 1600;
    uint8_t *rgba = allocate((size_t)view.width * (size_t)view.height, 4);
    surfsim_scene *stage;
    require(surfsim_scene_create(ctx, NULL, &stage));
    GAP("adding 10^6 triangles to a scene", surfsim_scene_add(stage, mesh, NULL));
    GAP("rendering them", surfsim_scene_render(stage, &view, rgba));
    photons(stage, &waves);
    surfsim_scene_destroy(stage);
    surfsim_mesh_destroy(mesh);
    scene_free(&waves);
    free(rgba);
}

static void pictures(void)
{
    surfsim_wafer_params shape;
    surfsim_wafer_params_init(&shape, sizeof shape);
    shape.window_um[2] = shape.window_um[3] = 1024;
    shape.resolution_um = 1;
    surfsim_wafer *wafer;
    require(surfsim_wafer_create(ctx, &shape, &wafer));
    char path[64];
    snprintf(path, sizeof path, "/tmp/surfsim-cancel-%d.png", (int)getpid());
    surfsim_cutaway_params view;
    surfsim_cutaway_params_init(&view, sizeof view);
    view.width = view.height = PICTURE_SIDE;
    GAP("picture of a wafer of 1024^2 cells", surfsim_wafer_write_picture(ctx, wafer, path, NULL));
    GAP("cut-away of 4096^2 pixels", surfsim_wafer_write_cutaway(ctx, wafer, path, &view));
    remove(path);
    surfsim_wafer_destroy(wafer);
}

int main(int argc, char **argv)
{
    const cancel_case cases[] = {
        {"points", points},       {"triangles", triangles}, {"sphere", sphere},    {"scan", scan},
        {"comparing", comparing}, {"rendering", rendering}, {"pictures", pictures}};
    return run_cancel_cases(cases, sizeof cases / sizeof *cases, argc, argv);
}
