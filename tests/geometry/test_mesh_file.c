/* The PLY and STL writers, and what Gmsh makes of their files. */
#include "gmsh.h"
#include "mesh_checks.h"
#include "solids.h"

#include "io/file.h"
#include "support/scratch.h"

#include <stdlib.h>
#include <surfsim/io.h>

static ss_vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 0.5}};
static uint32_t corners[] = {0, 2, 1, 0, 1, 3, 1, 2, 3, 0, 3, 2};
static const surfsim_mesh tetrahedron = {points, corners, 4, 4};

static unsigned char *read_exactly(const char *path, size_t expected_size)
{
    unsigned char *data;
    size_t size;
    assert_ok(ssio_read_file(ctx, path, 1 << 20, &data, &size));
    assert_int_equal(size, expected_size);
    return data;
}

static void ply_is_little_endian_float(void **state)
{
    (void)state;
    const char header[] = "ply\nformat binary_little_endian 1.0\n"
                          "comment made by libsurfsim\n"
                          "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
                          "element face 4\nproperty list uchar int vertex_indices\nend_header\n";
    const size_t body = sizeof header - 1;
    assert_ok(surfsim_mesh_write(ctx, &tetrahedron, "mesh.ply", NULL));
    unsigned char *data = read_exactly("mesh.ply", body + 4 * 12 + 4 * 13);
    assert_memory_equal(data, header, body);
    assert_memory_equal(data + body + 2 * 12, "\0\0\0\0\0\0\0\x40\0\0\0\0", 12);
    assert_memory_equal(data + body + 4 * 12 + 2 * 13, "\3\1\0\0\0\2\0\0\0\3\0\0\0", 13);
    assert_string_equal(test_take_warnings(), "");
    free(data);
}

static void stl_has_outward_unit_normals(void **state)
{
    (void)state;
    assert_ok(surfsim_mesh_write(ctx, &tetrahedron, "mesh.stl", NULL));
    unsigned char *data = read_exactly("mesh.stl", 84 + 4 * 50);
    assert_memory_not_equal(data, "solid", 5); /* readers would take that for text */
    assert_memory_equal(data + 80, "\4\0\0\0", 4);
    const float expected[12] = {0, 0, -1, 0, 0, 0, 0, 2, 0, 1, 0, 0};
    float found[12];
    memcpy(found, data + 84, sizeof found);
    for (size_t at = 0; at < SS_COUNT(found); at++)
        assert_near(found[at], expected[at], 0);
    free(data);
}

static void an_empty_mesh_is_a_valid_file(void **state)
{
    (void)state;
    assert_ok(surfsim_mesh_write(ctx, &(surfsim_mesh){0}, "mesh.stl", NULL));
    free(read_exactly("mesh.stl", 84));
}

static void a_mesh_too_fine_for_floats_gets_a_warning(void **state)
{
    (void)state;
    ss_vec3 far[4];
    for (size_t p = 0; p < 4; p++)
        far[p] = ss_add(ss_scale(points[p], 0.001), (ss_vec3){1e5, 0, 0});
    assert_ok(surfsim_mesh_write(ctx, &(surfsim_mesh){far, corners, 4, 4}, "mesh.ply", NULL));
    assert_contains(test_take_warnings(), "nearer the origin");
}

static void a_failed_write_names_the_file(void **state)
{
    (void)state;
    assert_fails(surfsim_mesh_write(ctx, &tetrahedron, "absent/mesh.ply", NULL), SURFSIM_ERR_IO,
                 "absent/mesh.ply");
}

static void gmsh_fills_each_solid(void **state)
{
    (void)state;
    skip_without_gmsh();
    const solid shapes[] = {
        {pyramid_pit, 72, 64, .thickness = 45, .size = 50, .roughness = 0.03},
        {cantilever, 48, 48, .thickness = 20, .size = 36, .roughness = 0.03},
        {pyramid_pit, 48, 48, .thickness = 12.4, .size = 36, .roughness = 0.03},
        {membrane, 48, 48, .thickness = 12, .size = 36, .roughness = 0.03},
    };
    for (size_t s = 0; s < SS_COUNT(shapes); s++) {
        surfsim_mesh *mesh;
        assert_ok(merged_mesh(&shapes[s], NULL, &mesh));
        assert_ok(surfsim_mesh_write(ctx, mesh, "mesh.ply", NULL));
        assert_ok(surfsim_mesh_write(ctx, mesh, "mesh.stl", NULL));
        assert_near(gmsh_filled_volume("mesh.ply") / mesh_volume(mesh), 1, 1e-6);
        assert_near(gmsh_filled_volume("mesh.stl") / mesh_volume(mesh), 1, 1e-6);
        surfsim_mesh_destroy(mesh);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ply_is_little_endian_float),
        cmocka_unit_test(stl_has_outward_unit_normals),
        cmocka_unit_test(an_empty_mesh_is_a_valid_file),
        cmocka_unit_test(a_mesh_too_fine_for_floats_gets_a_warning),
        cmocka_unit_test(a_failed_write_names_the_file),
        cmocka_unit_test(gmsh_fills_each_solid),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
