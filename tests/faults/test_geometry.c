/* Trees, reconstruction, comparing and rendering. */
#include "faults/models.h"

enum {
    QUERIES = 3,
    NEIGHBOURS = 4
};

static const double queries[3 * QUERIES] = {0.1, 0.2, 0.3, 2, 0, 0.1, -0.5, 0.4, 0};

static void tree_of_points(void)
{
    size_t count, starts[QUERIES + 1];
    const double *xyz = surfsim_mesh_vertices(ball(12, 1), &count);
    surfsim_tree *tree;
    uint32_t indices[512] = {0};
    double distances[QUERIES * NEIGHBOURS], normals[3 * 512] = {0};
    cancel_too();
    CALL_NEW(surfsim_tree_create_points(ctx, NULL, xyz, count, &tree), tree, surfsim_tree_destroy);
    CALL(surfsim_tree_nearest(tree, queries, QUERIES, NEIGHBOURS, indices, distances));
    NOTE(indices);
    NOTE(distances);
    CALL(surfsim_tree_within(tree, queries, QUERIES, 0.5, starts, indices, 512));
    NOTE(starts);
    NOTE(indices);
    CALL(surfsim_tree_normals(tree, 8, normals));
    NOTE(normals);
}

static void tree_of_triangles(void)
{
    const surfsim_mesh *mesh = ball(7, 1);
    size_t vertex_count, count;
    const double *xyz = surfsim_mesh_vertices(mesh, &vertex_count);
    const uint32_t *corners = surfsim_mesh_triangles(mesh, &count);
    surfsim_tree *tree;
    struct {
        double distances[QUERIES], triples[3 * QUERIES];
        uint32_t triangles[QUERIES + 1];
    } found = {0};
    cancel_too();
    CALL_NEW(surfsim_tree_create_triangles(ctx, NULL, xyz, vertex_count, corners, count, &tree),
             tree, surfsim_tree_destroy);
    CALL(surfsim_tree_cast(tree, queries, queries, QUERIES, found.triangles, found.distances,
                           found.triples));
    NOTE(found);
    CALL(surfsim_tree_closest(tree, queries, QUERIES, found.triangles, found.distances,
                              found.triples));
    NOTE(found);
}

/* Each triangle of the ball is joined to its last vertex but one, unless it has that already. */
static void tree_of_tetrahedra(void)
{
    const surfsim_mesh *mesh = ball(4, 1);
    size_t vertex_count, triangle_count, count = 0;
    const double *xyz = surfsim_mesh_vertices(mesh, &vertex_count);
    const uint32_t *triangles = surfsim_mesh_triangles(mesh, &triangle_count);
    const uint32_t apex = (uint32_t)vertex_count - 2;
    uint32_t corners[64][4], elements[QUERIES];
    for (const uint32_t *t = triangles; t < triangles + 3 * triangle_count; t += 3)
        if (t[0] != apex)
            memcpy(corners[count++], (uint32_t[]){t[0], t[1], t[2], apex}, sizeof *corners);
    surfsim_tree *tree;
    double distances[QUERIES], weights[4 * QUERIES];
    cancel_too();
    CALL_NEW(surfsim_tree_create_tetrahedra(ctx, NULL, xyz, vertex_count, *corners, count, &tree),
             tree, surfsim_tree_destroy);
    CALL(surfsim_tree_locate(tree, queries, QUERIES, elements, distances, weights));
    NOTE(elements);
    NOTE(distances);
    NOTE(weights);
}

static void reconstruct(const double *xyz, const double *normals, size_t count,
                        const surfsim_mesh_params *merge)
{
    surfsim_reconstruction_params params;
    surfsim_reconstruction_params_init(&params, sizeof params);
    params.depth = SURFSIM_RECONSTRUCT_MIN_DEPTH;
    params.merge = merge;
    surfsim_reconstruction *result;
    cancel_too();
    CALL_NEW(surfsim_reconstruction_create(ctx, &params, xyz, normals, count, &result), result,
             surfsim_reconstruction_destroy);
    note_mesh(surfsim_reconstruction_mesh(result));
    surfsim_mesh_vertices(surfsim_reconstruction_mesh(result), &count);
    note(surfsim_reconstruction_distances(result), count * sizeof(double));
}

static void reconstruction_of_a_ball(void)
{
    size_t count;
    const double *xyz = surfsim_mesh_vertices(ball(8, 1), &count);
    reconstruct(xyz, NULL, count, NULL);
}

static void reconstruction_of_a_scan(void)
{
    double xyz[10][10][3];
    for (int row = 0; row < 10; row++)
        for (int column = 0; column < 10; column++)
            memcpy(xyz[row][column], (double[]){column, row, sin(column / 2.0)}, sizeof **xyz);
    surfsim_mesh_params merge;
    surfsim_mesh_params_init(&merge, sizeof merge);
    reconstruct(**xyz, NULL, 100, &merge);
}

static void deviate(const surfsim_mesh *from, const surfsim_mesh *to)
{
    surfsim_deviation_params params;
    surfsim_deviation_params_init(&params, sizeof params);
    params.samples = 200;
    params.tolerance = 0.05;
    params.map_triangles = 50;
    surfsim_deviation *deviation;
    surfsim_deviation_info info = {.size = sizeof info};
    const double *distances;
    size_t count;
    cancel_too();
    CALL_NEW(surfsim_deviation_create(ctx, &params, from, to, &deviation), deviation,
             surfsim_deviation_destroy);
    surfsim_deviation_describe(deviation, &info);
    NOTE(info);
    surfsim_mesh_vertices(surfsim_deviation_mesh(deviation), &count);
    distances = surfsim_deviation_distances(deviation);
    note(distances, count * sizeof *distances);
}

static void meshes_are_compared(void)
{
    deviate(ball(2, 1.1), ball(3, 1));
}

static void points_are_compared(void)
{
    surfsim_mesh *points;
    CALL_NEW(surfsim_mesh_create(ctx, queries, QUERIES, NULL, 0, &points), points,
             surfsim_mesh_destroy);
    deviate(points, ball(2, 1));
    deviate(ball(2, 1), points);
}

/* A cut ball that shows a field, inside one of glass. */
static void scene_is_rendered(void)
{
    surfsim_scene_params bounds;
    surfsim_scene_params_init(&bounds, sizeof bounds);
    memcpy(bounds.cut_away, (double[]){0.1, -9, 0.1, 9, 0.1, 9}, sizeof bounds.cut_away);
    surfsim_material_params solid, glass;
    surfsim_material_params_init(&solid, sizeof solid);
    glass = solid;
    glass.opacity = 0.2;
    solid.field = (double[10]){0, 1, 0.5};
    solid.ramp = (double[]){1, 0, 0, 0, 0, 1};
    solid.ramp_count = 2;
    surfsim_render_params view;
    surfsim_render_params_init(&view, sizeof view);
    view.width = view.height = 8;
    view.outlines = 1;
    const surfsim_mesh *inner = ball(2, 1), *outer = ball(2, 1.3);
    surfsim_scene *scene;
    uint8_t rgba[8 * 8 * 4];
    cancel_too();
    CALL_NEW(surfsim_scene_create(ctx, &bounds, &scene), scene, surfsim_scene_destroy);
    CALL(surfsim_scene_add(scene, inner, &solid));
    CALL(surfsim_scene_add(scene, outer, &glass));
    CALL(surfsim_scene_render(scene, &view, rgba));
    NOTE(rgba);
}

static void photons_give_a_flux(void)
{
    surfsim_material_params material;
    surfsim_material_params_init(&material, sizeof material);
    material.reflectance = 0.5;
    surfsim_photon_params params;
    surfsim_photon_params_init(&params, sizeof params);
    params.photons = 200;
    surfsim_scene *scene;
    surfsim_photon_map *map;
    double flux;
    GIVEN_NEW(surfsim_scene_create(ctx, NULL, &scene), scene, surfsim_scene_destroy);
    GIVEN(surfsim_scene_add(scene, ball(2, 1), &material));
    cancel_too();
    CALL_NEW(surfsim_photon_map_create(scene, &params, &map), map, surfsim_photon_map_destroy);
    CALL(surfsim_photon_map_flux(map, (double[]){0, 0, 1}, (double[]){0, 0, 1}, 1, &flux));
    NOTE(flux);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENARIO(tree_of_points, 50),           SCENARIO(tree_of_triangles, 50),
        SCENARIO(tree_of_tetrahedra, 50),       SCENARIO(reconstruction_of_a_ball, 30),
        SCENARIO(reconstruction_of_a_scan, 20), SCENARIO(meshes_are_compared, 50),
        SCENARIO(points_are_compared, 50),      SCENARIO(scene_is_rendered, 40),
        SCENARIO(photons_give_a_flux, 40),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
