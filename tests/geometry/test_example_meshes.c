/* The meshes that the command $SURFSIM writes for the recipes in $EXAMPLES. */
#include "gmsh.h"
#include "mesh_checks.h"

#include "io/file.h"
#include "support/scratch.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *after(const char *text, const char *part)
{
    assert_contains(text, part);
    return strstr(text, part) + strlen(part);
}

static surfsim_mesh *read_ply(const char *path)
{
    unsigned char *data;
    size_t size;
    assert_ok(ssio_read_file(ctx, path, 1 << 24, &data, &size));
    const char *text = (const char *)data, *at = after(text, "end_header\n");
    surfsim_mesh *mesh;
    assert_ok(SS_ALLOC(ctx, mesh, 1));
    mesh->point_count = (uint32_t)strtoul(after(text, "element vertex "), NULL, 10);
    mesh->triangle_count = (uint32_t)strtoul(after(text, "element face "), NULL, 10);
    assert_int_equal(text + size - at, 12 * mesh->point_count + 13 * mesh->triangle_count);
    assert_ok(SS_ALLOC(ctx, mesh->points, mesh->point_count));
    assert_ok(SS_ALLOC(ctx, mesh->corners, 3 * (size_t)mesh->triangle_count));
    for (size_t p = 0; p < mesh->point_count; p++, at += 12) {
        float xyz[3];
        memcpy(xyz, at, sizeof xyz);
        mesh->points[p] = (ss_vec3){xyz[0], xyz[1], xyz[2]};
    }
    for (size_t t = 0; t < mesh->triangle_count; t++, at += 13)
        memcpy(mesh->corners + 3 * t, at + 1, 12);
    free(data);
    return mesh;
}

static surfsim_mesh *example_mesh(const char *name)
{
    char command[256];
    snprintf(command, sizeof command,
             "\"$SURFSIM\" run \"$EXAMPLES/%s.yaml\" --out %s --set output.cutaway=false", name,
             name);
    char path[64];
    snprintf(path, sizeof path, "%s/silicon.ply", name);
    if (access(path, R_OK) != 0)
        assert_int_equal(system(command), 0);
    return read_ply(path);
}

static void the_pit_has_four_walls_at_the_angle_of_111(void **state)
{
    (void)state;
    surfsim_mesh *mesh = example_mesh("pyramid");
    assert_sound(mesh);
    assert_in_range(mesh->triangle_count, 20, 200);
    const ss_vec3 walls[] = {{sqrt(2), 0, 1}, {-sqrt(2), 0, 1}, {0, sqrt(2), 1}, {0, -sqrt(2), 1}};
    /* Each wall lacks only its rounded edges, which are under two cells wide. */
    const double wall_area = 100 * 100 * sqrt(3) / 4, perimeter = 100 + 100 * sqrt(3);
    for (size_t w = 0; w < SS_COUNT(walls); w++)
        assert_near(area_facing(mesh, walls[w], 0.25), wall_area, 2 * perimeter);
    surfsim_mesh_destroy(mesh);
}

static void the_cantilevers_cavity_is_a_few_facets(void **state)
{
    (void)state;
    surfsim_mesh *mesh = example_mesh("cantilever");
    assert_sound(mesh);
    assert_in_range(mesh->triangle_count, 28, 400);
    surfsim_mesh_destroy(mesh);
}

static void the_accelerometers_faces_stay_level(void **state)
{
    (void)state;
    surfsim_mesh *mesh = example_mesh("accelerometer");
    assert_sound(mesh);
    assert_int_equal(euler_characteristic(mesh), 2 - 2 * 4); /* four holes */
    const ss_vec3 up = {0, 0, 1};
    assert_near(area_facing(mesh, up, 0) / area_facing(mesh, up, 2), 1, 0.02);
    surfsim_mesh_destroy(mesh);
}

static void gmsh_fills_the_pit_and_the_cantilever(void **state)
{
    (void)state;
    skip_without_gmsh();
    surfsim_mesh *pit = example_mesh("pyramid"), *cantilever = example_mesh("cantilever");
    assert_near(gmsh_filled_volume("pyramid/silicon.ply") / mesh_volume(pit), 1, 1e-9);
    assert_near(gmsh_filled_volume("cantilever/silicon.ply") / mesh_volume(cantilever), 1, 1e-9);
    assert_near(gmsh_remeshed_volume("pyramid/silicon.ply") / mesh_volume(pit), 1, 1e-9);
    surfsim_mesh_destroy(pit);
    surfsim_mesh_destroy(cantilever);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pit_has_four_walls_at_the_angle_of_111),
        cmocka_unit_test(the_cantilevers_cavity_is_a_few_facets),
        cmocka_unit_test(the_accelerometers_faces_stay_level),
        cmocka_unit_test(gmsh_fills_the_pit_and_the_cantilever),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
