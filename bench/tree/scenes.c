#include "scenes.h"

#include "core/error.h"

#include <stdio.h>
#include <stdlib.h>

void *allocate(size_t count, size_t item_bytes)
{
    void *memory = calloc(count, item_bytes);
    if (memory)
        return memory;
    perror("bench_tree");
    exit(EXIT_FAILURE);
}

static double uniform(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (double)(*seed >> 40) * 0x1p-24;
}

static ss_vec3 in_cube(uint64_t *seed)
{
    const double x = uniform(seed), y = uniform(seed);
    return (ss_vec3){x, y, uniform(seed)};
}

static ss_vec3 on_sphere(uint64_t *seed)
{
    const double z = 2 * uniform(seed) - 1, turn = 2 * SS_PI * uniform(seed);
    return (ss_vec3){sqrt(1 - z * z) * cos(turn), sqrt(1 - z * z) * sin(turn), z};
}

static ss_vec3 as_floats(ss_vec3 p)
{
    return (ss_vec3){(float)p.x, (float)p.y, (float)p.z};
}

static ss_vec3 *cube_points(size_t count, uint64_t seed)
{
    ss_vec3 *points = allocate(count, sizeof *points);
    for (size_t i = 0; i < count; i++)
        points[i] = in_cube(&seed);
    return points;
}

scene point_scene(void)
{
    const size_t count = 1000000, asked = 200000;
    return (scene){cube_points(count, 1),
                   NULL,
                   count,
                   count,
                   {{"nearest", asked, 1, cube_points(asked, 2), NULL},
                    {"nearest16", asked, 16, cube_points(asked, 3), NULL}}};
}

static query_set empty_rays(const char *name, size_t count)
{
    return (query_set){name, count, 1, allocate(count, sizeof(ss_vec3)),
                       allocate(count, sizeof(ss_vec3))};
}

static query_set camera_rays(void)
{
    const size_t side = 1024;
    const query_set rays = empty_rays("camera", side * side);
    for (size_t i = 0; i < rays.count; i++) {
        const size_t row = i / side, column = i % side;
        rays.points[i] = (ss_vec3){0.5, 0.5, 2};
        rays.directions[i] =
            as_floats(ss_unit((ss_vec3){((double)column + 0.5) / (double)side - 0.5,
                                        ((double)row + 0.5) / (double)side - 0.5, -2}));
    }
    return rays;
}

static query_set diffuse_rays(const scene *mesh)
{
    const query_set rays = empty_rays("diffuse", 300000);
    uint64_t seed = 4;
    for (size_t i = 0; i < rays.count; i++) {
        const uint32_t *corners =
            mesh->corners + 3 * (size_t)(uniform(&seed) * (double)mesh->count);
        const ss_vec3 a = mesh->points[corners[0]], b = mesh->points[corners[1]];
        const ss_vec3 c = mesh->points[corners[2]], normal = ss_unit(ss_area_normal(a, b, c));
        const ss_vec3 on_edge = ss_lerp(b, c, uniform(&seed));
        const ss_vec3 on = ss_lerp(a, on_edge, sqrt(uniform(&seed)));
        rays.points[i] = as_floats(ss_add(on, ss_scale(normal, 1e-4)));
        rays.directions[i] = as_floats(ss_unit(ss_add(normal, on_sphere(&seed))));
    }
    return rays;
}

static scene empty_mesh(size_t point_count, size_t most_triangles)
{
    return (scene){.points = allocate(point_count, sizeof(ss_vec3)),
                   .corners = allocate(most_triangles, 3 * sizeof(uint32_t)),
                   .point_count = point_count};
}

static void add_triangle(scene *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t *corners = mesh->corners + 3 * mesh->count++;
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
}

static scene with_rays(scene mesh)
{
    mesh.queries[0] = camera_rays();
    mesh.queries[1] = diffuse_rays(&mesh);
    return mesh;
}

scene wave_scene(void)
{
    const uint32_t cells = 707, side = cells + 1;
    scene mesh = empty_mesh((size_t)side * side, 2 * (size_t)cells * cells);
    for (uint32_t v = 0; v < mesh.point_count; v++) {
        const uint32_t row = v / side, column = v % side;
        const double x = (double)column / cells, y = (double)row / cells;
        mesh.points[v] = as_floats((ss_vec3){x, y, 0.1 * sin(8 * SS_PI * x) * sin(8 * SS_PI * y)});
        if (row < cells && column < cells) {
            add_triangle(&mesh, v, v + 1, v + side + 1);
            add_triangle(&mesh, v, v + side + 1, v + side);
        }
    }
    return with_rays(mesh);
}

scene rod_scene(void)
{
    const uint32_t rods = 100, spokes = 128, each = 2 * spokes + 2;
    scene mesh = empty_mesh((size_t)rods * each, 4 * (size_t)rods * spokes);
    uint64_t seed = 5;
    for (uint32_t first = 0; first < mesh.point_count; first += each) {
        const ss_vec3 middle = in_cube(&seed), along = on_sphere(&seed);
        const ss_vec3 u = ss_unit(ss_cross(along, on_sphere(&seed))), v = ss_cross(along, u);
        const uint32_t centre = first + 2 * spokes;
        mesh.points[centre] = as_floats(ss_sub(middle, ss_scale(along, 0.25)));
        mesh.points[centre + 1] = as_floats(ss_add(middle, ss_scale(along, 0.25)));
        for (uint32_t s = 0; s < spokes; s++) {
            const double turn = 2 * SS_PI * s / spokes;
            const ss_vec3 out =
                ss_add(ss_scale(u, 0.02 * cos(turn)), ss_scale(v, 0.02 * sin(turn)));
            const uint32_t here = first + 2 * s, next = first + 2 * ((s + 1) % spokes);
            mesh.points[here] = as_floats(ss_add(mesh.points[centre], out));
            mesh.points[here + 1] = as_floats(ss_add(mesh.points[centre + 1], out));
            add_triangle(&mesh, here, next, next + 1);
            add_triangle(&mesh, here, next + 1, here + 1);
            add_triangle(&mesh, centre, next, here);
            add_triangle(&mesh, centre + 1, here + 1, next + 1);
        }
    }
    return with_rays(mesh);
}

void scene_free(scene *made)
{
    for (size_t q = 0; q < SS_COUNT(made->queries); q++) {
        free(made->queries[q].points);
        free(made->queries[q].directions);
    }
    free(made->points);
    free(made->corners);
}
