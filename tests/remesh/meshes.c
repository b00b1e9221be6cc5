#include "meshes.h"

#include "tectonics/grid.h"
#include "tectonics/remesh/editor.h"

#include <stdlib.h>

ss_tectonic_setting box_setting(double x_km, double y_km, double z_km)
{
    ss_tectonic_setting setting = {.rock_count = 3,
                                   .markers_per_element = 4,
                                   .is_box = true,
                                   .low_m = {0, 0, -1e3 * z_km},
                                   .high_m = {1e3 * x_km, 1e3 * y_km, 0},
                                   .hottest_k = 1600};
    surfsim_tectonics_model_init(&setting.model, sizeof setting.model);
    setting.model.quasi_static = 0; /* so a mapped stress is not relaxed */
    surfsim_remeshing_init(&setting.remeshing, sizeof setting.remeshing);
    surfsim_tectonics_box_init(&setting.box, sizeof setting.box);
    for (int rock = 0; rock < 3; rock++)
        surfsim_rock_init(setting.rocks + rock, sizeof *setting.rocks);
    memcpy(setting.box.length_m, (double[]){1e3 * x_km, 1e3 * y_km, 1e3 * z_km}, sizeof(double[3]));
    setting.box.resolution_m = setting.remeshing.resolution_m = 1e3;
    return setting;
}

void make_home(ss_snapshot *mesh)
{
    free(mesh->home_m);
    assert_ok(SS_ALLOC(ctx, mesh->home_m, mesh->node_count));
    memcpy(mesh->home_m, mesh->position_m, mesh->node_count * sizeof *mesh->home_m);
}

static void lay_rocks(const ss_tectonic_setting *setting, ss_snapshot *mesh)
{
    const double *length_m = setting->box.length_m;
    const ss_vec3 middle = {length_m[0] / 2, length_m[1] / 2, -length_m[2] / 2};
    mesh->marker_count = 4 * (size_t)mesh->element_count;
    assert_ok(SS_ALLOC(ctx, mesh->markers, mesh->marker_count));
    for (size_t i = 0; i < mesh->marker_count; i++) {
        double at_m[3];
        mesh->markers[i] = ss_random_marker(i / 4, 0, 1, i);
        ss_marker_position(mesh, mesh->markers + i, at_m);
        const bool in_ball = ss_norm2(ss_sub(ss_vec3_of(at_m), middle)) < 1.2e3 * 1.2e3;
        mesh->markers[i].rock = in_ball ? 2 : -at_m[2] > length_m[2] / 3;
    }
    make_home(mesh);
}

ss_snapshot box_mesh(const ss_tectonic_setting *setting)
{
    ss_snapshot mesh;
    assert_ok(ss_grid_of_box(ctx, &setting->box, &mesh));
    lay_rocks(setting, &mesh);
    return mesh;
}

ss_snapshot scrambled_mesh(ss_tectonic_setting *setting, uint64_t seed)
{
    ss_snapshot grid, mesh;
    assert_ok(ss_grid_of_box(ctx, &setting->box, &grid));
    for (uint32_t node = 0; node < grid.node_count; node++) {
        grid.spacing_m[node] = setting->box.resolution_m;
        for (int axis = 0; axis < 3; axis++)
            if (!(grid.boundary[node] >> 2 * axis & 3))
                grid.position_m[node][axis] +=
                    0.4 * grid.spacing_m[node] * (test_random(&seed) - 0.5);
    }
    ss_tetra_editor editor;
    assert_ok(ss_tetra_open(ctx, &grid, grid.spacing_m, &editor));
    const ss_demand decent = {INFINITY, 0.6, INFINITY};
    for (uint32_t flip = 0; flip < 4 * grid.element_count; flip++) {
        assert_ok(ss_tetra_reserve(&editor));
        const uint32_t *corners =
            editor.elements[(uint32_t)(test_random(&seed) * editor.element_count)].corners;
        if (corners[0] != SS_NONE)
            ss_flip_edge(&editor, corners[flip % 4], corners[(flip + 1) % 4], &decent);
    }
    uint32_t *origins;
    assert_ok(ss_tetra_export(&editor, &mesh, &origins));
    free(origins);
    ss_tetra_close(&editor);
    ss_snapshot_release(&grid);
    memset(mesh.spacing_m, 0, mesh.node_count * sizeof *mesh.spacing_m);
    lay_rocks(setting, &mesh);
    setting->is_box = false;
    return mesh;
}

void deform(ss_snapshot *mesh, motion_fn *motion, double amount)
{
    for (uint32_t node = 0; node < mesh->node_count; node++) {
        const ss_vec3 moved = motion(ss_vec3_of(mesh->position_m[node]), amount);
        memcpy(mesh->position_m[node], &moved, sizeof moved);
    }
}

void remesh(const ss_tectonic_setting *setting, ss_snapshot *mesh)
{
    ss_snapshot fresh;
    assert_ok(ss_remesh(ctx, setting, mesh, &fresh));
    ss_snapshot_release(mesh);
    *mesh = fresh;
    make_home(mesh);
    check_mesh(mesh);
    assert_ok(ss_snapshot_check(ctx, mesh, setting->rock_count));
}

/* Three sorted nodes, and whether sorting turned the face over. */
typedef struct face_key {
    uint32_t nodes[3], turned;
} face_key;

static int by_nodes(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(face_key));
}

static face_key key_of(const uint32_t corners[4], uint32_t without)
{
    face_key key = {.turned = without % 2};
    for (uint32_t k = 0; k < 3; k++)
        key.nodes[k] = corners[k + (k >= without)];
    for (int swap = 0; swap < 3; swap++) {
        uint32_t *pair = key.nodes + swap % 2;
        if (pair[0] > pair[1]) {
            memcpy(pair, (uint32_t[]){pair[1], pair[0]}, 2 * sizeof *pair);
            key.turned ^= 1;
        }
    }
    return key;
}

void check_mesh(const ss_snapshot *mesh)
{
    enum {
        USED = 64,
        OUTER = 128
    };
    const size_t count = 4 * (size_t)mesh->element_count;
    face_key *keys = test_calloc(count + 1, sizeof *keys);
    uint32_t *found = test_calloc(mesh->node_count, sizeof *found), outer_faces = 0,
             outer_nodes = 0;
    for (size_t i = 0; i < count; i++) {
        assert_true(ss_element_shape(mesh, i / 4, NULL) > 0);
        keys[i] = key_of(mesh->corners[i / 4], i % 4);
        found[mesh->corners[i / 4][i % 4]] = USED;
    }
    qsort(keys, count, sizeof *keys, by_nodes);
    for (size_t i = 0; i < count; i++) {
        const uint32_t *nodes = keys[i].nodes;
        if (memcmp(nodes, keys[i + 1].nodes, sizeof keys->nodes) == 0) {
            assert_true(!keys[i].turned && keys[i + 1].turned);
            i++;
            continue;
        }
        const uint32_t sides =
            mesh->boundary[nodes[0]] & mesh->boundary[nodes[1]] & mesh->boundary[nodes[2]];
        assert_true((sides & (sides - 1)) == 0);
        outer_faces++;
        for (int k = 0; k < 3; k++)
            found[nodes[k]] |= OUTER | sides;
    }
    for (uint32_t node = 0; node < mesh->node_count; node++) {
        assert_int_equal(found[node] & ~OUTER, USED | mesh->boundary[node]);
        outer_nodes += (found[node] & OUTER) != 0;
    }
    assert_int_equal(outer_faces, 2 * outer_nodes - 4); /* Euler's formula */
    test_free(keys);
    test_free(found);
}

/* By Heron's formula. */
static double face_area_m2(const ss_snapshot *mesh, uint32_t element, uint32_t without)
{
    const face_key key = key_of(mesh->corners[element], without);
    double sides[3];
    for (int k = 0; k < 3; k++)
        sides[k] = sqrt(ss_norm2(ss_sub(ss_vec3_of(mesh->position_m[key.nodes[k]]),
                                        ss_vec3_of(mesh->position_m[key.nodes[(k + 1) % 3]]))));
    const double half = (sides[0] + sides[1] + sides[2]) / 2;
    return sqrt(half * (half - sides[0]) * (half - sides[1]) * (half - sides[2]));
}

double plain_quality(const ss_snapshot *mesh, uint32_t element)
{
    double area_m2 = 0;
    for (uint32_t face = 0; face < 4; face++)
        area_m2 += face_area_m2(mesh, element, face);
    const double volume = ss_element_shape(mesh, element, NULL);
    return copysign(cbrt(216 * sqrt(3) * volume * volume), volume) / area_m2;
}

double least_quality(const ss_snapshot *mesh)
{
    double least = 1;
    for (uint32_t element = 0; element < mesh->element_count; element++)
        least = fmin(least, plain_quality(mesh, element));
    return least;
}

double least_height_m(const ss_snapshot *mesh)
{
    double least = INFINITY;
    for (uint32_t i = 0; i < 4 * mesh->element_count; i++)
        least =
            fmin(least, 3 * ss_element_shape(mesh, i / 4, NULL) / face_area_m2(mesh, i / 4, i % 4));
    return least;
}

double volume_m3(const ss_snapshot *mesh)
{
    double sum = 0;
    for (uint32_t element = 0; element < mesh->element_count; element++)
        sum += ss_element_shape(mesh, element, NULL);
    return sum;
}

void rock_volumes(const ss_snapshot *mesh, double volumes_m3[3])
{
    uint32_t *counts = test_calloc(mesh->element_count, sizeof *counts);
    const ss_marker *end = mesh->markers + mesh->marker_count;
    memset(volumes_m3, 0, sizeof(double[3]));
    for (const ss_marker *at = mesh->markers; at < end; at++)
        counts[at->element]++;
    for (const ss_marker *at = mesh->markers; at < end; at++)
        volumes_m3[at->rock] += ss_element_shape(mesh, at->element, NULL) / counts[at->element];
    test_free(counts);
}
