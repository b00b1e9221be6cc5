#include "io/mesh_file.h"

#include "io/file.h"
#include "io/report.h"

#include <math.h>
#include <string.h>

#define FILE_COMMENT "made by libsurfsim; lengths in micrometres"

enum {
    STL_HEADER_BYTES = 80
};

typedef struct mesh_arrays {
    const double *vertices;
    const uint32_t *triangles;
    size_t vertex_count, triangle_count;
} mesh_arrays;

static mesh_arrays arrays_of(const surfsim_mesh *mesh)
{
    mesh_arrays arrays;
    arrays.vertices = surfsim_mesh_vertices(mesh, &arrays.vertex_count);
    arrays.triangles = surfsim_mesh_triangles(mesh, &arrays.triangle_count);
    return arrays;
}

static const double *corner_of(const mesh_arrays *mesh, size_t triangle, size_t corner)
{
    return mesh->vertices + 3 * (size_t)mesh->triangles[3 * triangle + corner];
}

/* Of the triangle as it is, or as the file will hold it. Zero if it has no area. */
static void unit_normal(const mesh_arrays *mesh, size_t triangle, bool rounded, double normal[3])
{
    double side[2][3];
    for (size_t s = 0; s < 2; s++)
        for (int axis = 0; axis < 3; axis++) {
            const double from = corner_of(mesh, triangle, 0)[axis];
            const double to = corner_of(mesh, triangle, s + 1)[axis];
            side[s][axis] = rounded ? (double)(float)to - (double)(float)from : to - from;
        }
    double squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int u = (axis + 1) % 3, v = (axis + 2) % 3;
        normal[axis] = side[0][u] * side[1][v] - side[0][v] * side[1][u];
        squared += normal[axis] * normal[axis];
    }
    for (int axis = 0; axis < 3 && squared > 0; axis++)
        normal[axis] /= sqrt(squared);
}

static void warn_if_rounding_spoils(surfsim_context *ctx, const char *path, const mesh_arrays *mesh)
{
    size_t spoilt = 0;
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        double exact[3], held[3];
        unit_normal(mesh, t, false, exact);
        unit_normal(mesh, t, true, held);
        spoilt += exact[0] * held[0] + exact[1] * held[1] + exact[2] * held[2] < 0.5;
    }
    if (spoilt)
        ssio_warn(ctx,
                  "%s: the file's 32-bit coordinates flatten or turn %zu of its %zu triangles; "
                  "move the layout nearer the origin",
                  path, spoilt, mesh->triangle_count);
}

static void put_word(FILE *file, uint32_t word)
{
    const unsigned char bytes[] = {word & 255, word >> 8 & 255, word >> 16 & 255, word >> 24};
    fwrite(bytes, 1, sizeof bytes, file);
}

static void put_floats(FILE *file, const double *values, size_t count)
{
    for (size_t at = 0; at < count; at++) {
        const float value = (float)values[at];
        uint32_t word;
        memcpy(&word, &value, sizeof word);
        put_word(file, word);
    }
}

static surfsim_status put_ply(surfsim_context *ctx, FILE *file, const void *content)
{
    (void)ctx;
    const mesh_arrays *mesh = content;
    fprintf(file,
            "ply\nformat binary_little_endian 1.0\ncomment " FILE_COMMENT "\n"
            "element vertex %zu\nproperty float x\nproperty float y\nproperty float z\n"
            "element face %zu\nproperty list uchar int vertex_indices\nend_header\n",
            mesh->vertex_count, mesh->triangle_count);
    put_floats(file, mesh->vertices, 3 * mesh->vertex_count);
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        fputc(3, file);
        for (size_t corner = 0; corner < 3; corner++)
            put_word(file, mesh->triangles[3 * t + corner]);
    }
    return SURFSIM_OK;
}

static surfsim_status put_stl(surfsim_context *ctx, FILE *file, const void *content)
{
    (void)ctx;
    const mesh_arrays *mesh = content;
    const char header[STL_HEADER_BYTES] = FILE_COMMENT, no_attributes[2] = {0};
    fwrite(header, 1, sizeof header, file);
    put_word(file, (uint32_t)mesh->triangle_count);
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        double normal[3];
        unit_normal(mesh, t, false, normal);
        put_floats(file, normal, 3);
        for (size_t corner = 0; corner < 3; corner++)
            put_floats(file, corner_of(mesh, t, corner), 3);
        fwrite(no_attributes, 1, sizeof no_attributes, file);
    }
    return SURFSIM_OK;
}

static surfsim_status write_mesh(surfsim_context *ctx, const char *path, ssio_writer_fn *put,
                                 const surfsim_mesh *mesh)
{
    const mesh_arrays arrays = arrays_of(mesh);
    SSIO_TRY(ssio_write_file(ctx, path, put, &arrays));
    warn_if_rounding_spoils(ctx, path, &arrays);
    return SURFSIM_OK;
}

surfsim_status ssio_write_ply(surfsim_context *ctx, const char *path, const surfsim_mesh *mesh)
{
    return write_mesh(ctx, path, put_ply, mesh);
}

surfsim_status ssio_write_stl(surfsim_context *ctx, const char *path, const surfsim_mesh *mesh)
{
    return write_mesh(ctx, path, put_stl, mesh);
}
