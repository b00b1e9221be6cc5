#include "reading.h"

#include "geometry/vec3.h"

#include <stdio.h>

reading got;
static surfsim_mesh_file *file;

surfsim_status read_path(const char *path)
{
    surfsim_mesh_file_destroy(file);
    test_take_warnings();
    const surfsim_status status = surfsim_mesh_file_read(ctx, path, &file);
    assert_true((status == SURFSIM_OK) == (file != NULL));
    got.xyz = surfsim_mesh_vertices(surfsim_mesh_file_mesh(file), &got.vertices);
    got.corners = surfsim_mesh_triangles(surfsim_mesh_file_mesh(file), &got.triangles);
    got.normals = surfsim_mesh_file_normals(file);
    got.dropped = surfsim_mesh_file_dropped(file);
    return status;
}

surfsim_status read_text(const char *name, const char *text)
{
    return read_bytes(name, text, strlen(text));
}

surfsim_status read_bytes(const char *name, const void *data, size_t size)
{
    /* Writing over a file makes ext4 wait for the disk. */
    remove(name);
    return read_path(scratch_bytes(name, data, size));
}

int reading_teardown(void **state)
{
    surfsim_mesh_file_destroy(file);
    file = NULL;
    return scratch_teardown(state);
}

void assert_same_triples(const double *found, const double *expected, size_t count)
{
    assert_non_null(found);
    assert_int_equal(3 * got.vertices, count);
    for (size_t at = 0; at < count; at++)
        assert_near(found[at], expected[at], 0);
}

static ss_vec3 corner(size_t triangle, size_t which)
{
    return ((const ss_vec3 *)got.xyz)[got.corners[3 * triangle + which]];
}

double volume_read(void)
{
    double sum = 0;
    for (size_t t = 0; t < got.triangles; t++)
        sum += ss_dot(corner(t, 0), ss_cross(corner(t, 1), corner(t, 2))) / 6;
    return sum;
}

double area_read(void)
{
    double sum = 0;
    for (size_t t = 0; t < got.triangles; t++)
        sum += sqrt(ss_norm2(ss_area_normal(corner(t, 0), corner(t, 1), corner(t, 2)))) / 2;
    return sum;
}
