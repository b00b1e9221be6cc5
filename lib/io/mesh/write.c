/* Meshes as binary PLY and STL files. Coordinates are float32 where that will do, since it is the
 * only kind that Gmsh reads. */
#include "core/ascii.h"
#include "core/params.h"
#include "io/file.h"
#include "io/pace.h"
#include "io/report.h"

#include <float.h>
#include <math.h>
#include <surfsim/io.h>

enum {
    STL_HEADER_BYTES = 80,
    COMMENT_BYTES = 256,
    CHUNK_BYTES = 1 << 14
};

/* From here on float32 steps by 1/16. No wafer reaches it in µm, but maps in metres do. */
static const double MAP_COORDINATE = 0x1p19;
/* How far rounding may move a vertex, in mean edges. */
static const double ROUNDING_ALLOWANCE = 0.01;

typedef struct mesh_arrays {
    ssio_pace *pace;
    const double *vertices;
    const uint32_t *triangles;
    size_t vertex_count, triangle_count;
    surfsim_mesh_write_params params;
    char comment[COMMENT_BYTES];
    bool needs_doubles;
} mesh_arrays;

/* What float32 would do to a mesh. */
typedef struct rounding {
    double most_shift;
    bool shifts_map_coordinates;
    bool spoils_triangles; /* flattens or turns one, or shifts vertices by much of an edge */
} rounding;

typedef struct chunk {
    FILE *file;
    size_t used;
    unsigned char bytes[CHUNK_BYTES];
} chunk;

static const surfsim_mesh_write_params default_params = {.size = sizeof default_params};

void surfsim_mesh_write_params_init(surfsim_mesh_write_params *params, size_t size)
{
    ss_struct_write(params, size, &default_params, sizeof default_params);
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

static surfsim_status try_rounding(const mesh_arrays *mesh, rounding *out)
{
    ssio_pace_stage(mesh->pace, 0.5,
                    3 * mesh->vertex_count + SSIO_ITEM_STEPS * mesh->triangle_count);
    rounding found = {0};
    for (size_t at = 0; at < 3 * mesh->vertex_count; at++) {
        const double value = mesh->vertices[at], shift = fabs((float)value - value);
        found.most_shift = shift > found.most_shift ? shift : found.most_shift;
        found.shifts_map_coordinates |= shift > 0 && fabs(value) >= MAP_COORDINATE;
        SS_TRY(ssio_pace_steps(mesh->pace, 1));
    }
    double edges = 0;
    for (size_t t = 0; t < mesh->triangle_count && found.most_shift > 0; t++) {
        double exact[3], held[3], kept = 0, whole = 0, squared_edge = 0;
        unit_normal(mesh, t, false, exact);
        unit_normal(mesh, t, true, held);
        for (int axis = 0; axis < 3; axis++) {
            const double side = corner_of(mesh, t, 1)[axis] - corner_of(mesh, t, 0)[axis];
            squared_edge += side * side;
            kept += exact[axis] * held[axis];
            whole += exact[axis] * exact[axis];
        }
        edges += sqrt(squared_edge);
        found.spoils_triangles |= kept < 0.5 * whole;
        SS_TRY(ssio_pace_items(mesh->pace, 1));
    }
    found.spoils_triangles |=
        found.most_shift * (double)mesh->triangle_count > ROUNDING_ALLOWANCE * edges;
    *out = found;
    return SURFSIM_OK;
}

static void flush(chunk *out)
{
    fwrite(out->bytes, 1, out->used, out->file);
    out->used = 0;
}

static inline void put_bits(chunk *out, uint64_t bits, size_t bytes)
{
    if (out->used + bytes > CHUNK_BYTES)
        flush(out);
    unsigned char *to = out->bytes + out->used;
    out->used += bytes;
    for (size_t at = 0; at < bytes; at++)
        to[at] = (unsigned char)(bits >> 8 * at);
}

static void put_reals(chunk *out, const double *values, size_t count, bool as_doubles)
{
    for (size_t at = 0; at < count; at++) {
        const union {
            double real;
            uint64_t bits;
        } wide = {values[at]};
        const union {
            float real;
            uint32_t bits;
        } narrow = {(float)values[at]};
        if (as_doubles)
            put_bits(out, wide.bits, sizeof wide);
        else
            put_bits(out, narrow.bits, sizeof narrow);
    }
}

static void put_ply_header(FILE *file, const mesh_arrays *mesh)
{
    fprintf(file, "ply\nformat binary_little_endian 1.0\ncomment %s\nelement vertex %zu\n",
            mesh->comment, mesh->vertex_count);
    for (int axis = 0; axis < 3; axis++)
        fprintf(file, "property %s %c\n", mesh->needs_doubles ? "double" : "float", "xyz"[axis]);
    if (mesh->params.colours)
        fputs("property uchar red\nproperty uchar green\nproperty uchar blue\n", file);
    for (size_t i = 0; i < mesh->params.value_count; i++)
        fprintf(file, "property float %s\n", mesh->params.values[i].name);
    fprintf(file, "element face %zu\nproperty list uchar int vertex_indices\nend_header\n",
            mesh->triangle_count);
}

static surfsim_status put_ply(surfsim_context *ctx, FILE *file, const void *content)
{
    (void)ctx;
    const mesh_arrays *mesh = content;
    const surfsim_mesh_write_params *params = &mesh->params;
    put_ply_header(file, mesh);
    ssio_pace_stage(mesh->pace, 1, SSIO_ITEM_STEPS * (mesh->vertex_count + mesh->triangle_count));
    chunk out = {.file = file};
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        put_reals(&out, mesh->vertices + 3 * v, 3, mesh->needs_doubles);
        for (size_t channel = 0; channel < 3 && params->colours; channel++)
            put_bits(&out, params->colours[3 * v + channel], 1);
        for (size_t i = 0; i < params->value_count; i++)
            put_reals(&out, params->values[i].values + v, 1, false);
        SS_TRY(ssio_pace_items(mesh->pace, 1));
    }
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        put_bits(&out, 3, 1);
        for (size_t corner = 0; corner < 3; corner++)
            put_bits(&out, mesh->triangles[3 * t + corner], 4);
        SS_TRY(ssio_pace_items(mesh->pace, 1));
    }
    flush(&out);
    return SURFSIM_OK;
}

static surfsim_status put_stl(surfsim_context *ctx, FILE *file, const void *content)
{
    (void)ctx;
    const mesh_arrays *mesh = content;
    fwrite(mesh->comment, 1, STL_HEADER_BYTES, file);
    chunk out = {.file = file};
    put_bits(&out, mesh->triangle_count, 4);
    ssio_pace_stage(mesh->pace, 1, SSIO_ITEM_STEPS * mesh->triangle_count);
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        double normal[3];
        unit_normal(mesh, t, false, normal);
        put_reals(&out, normal, 3, false);
        for (size_t corner = 0; corner < 3; corner++)
            put_reals(&out, corner_of(mesh, t, corner), 3, false);
        put_bits(&out, 0, 2);
        SS_TRY(ssio_pace_items(mesh->pace, 1));
    }
    flush(&out);
    return SURFSIM_OK;
}

static surfsim_status check_values(surfsim_context *ctx, const surfsim_mesh_write_params *params)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    static const char *const taken[] = {"x", "y", "z", "red", "green", "blue"};
    for (size_t i = 0; i < params->value_count; i++) {
        const char *name = params->values ? params->values[i].name : NULL;
        if (!name || !*name || name[strspn(name, letters)] || !params->values[i].values)
            return ssio_fail(
                ctx, SURFSIM_ERR_ARGUMENT,
                "values[%zu] needs an array, and a name of ASCII letters, digits and _", i);
        bool is_taken = false;
        for (size_t other = 0; other < SS_COUNT(taken); other++)
            is_taken |= ss_alike(name, taken[other]);
        for (size_t other = 0; other < i; other++)
            is_taken |= ss_alike(name, params->values[other].name);
        if (is_taken)
            return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "the name of values[%zu], \"%s\", is taken",
                             i, name);
    }
    return SURFSIM_OK;
}

/* On one line, and in ASCII, as both formats ask. */
static void make_comment(mesh_arrays *mesh)
{
    const char *own = mesh->params.comment;
    ssio_format(mesh->comment, sizeof mesh->comment, "made by libsurfsim%s%s", own ? "; " : "",
                own ? own : "");
    for (char *at = mesh->comment; *at; at++)
        *at = *at >= ' ' && *at <= '~' ? *at : '?';
}

static surfsim_status write_ply(surfsim_context *ctx, const char *path, mesh_arrays *mesh)
{
    rounding effect;
    SS_TRY(try_rounding(mesh, &effect));
    const bool is_points = mesh->triangle_count == 0;
    mesh->needs_doubles = effect.shifts_map_coordinates || effect.spoils_triangles ||
                          (is_points && effect.most_shift > 0);
    SS_TRY(ssio_write_file(ctx, path, put_ply, mesh));
    if (effect.spoils_triangles && !effect.shifts_map_coordinates)
        ssio_warn(ctx,
                  "%s: 32-bit coordinates would spoil its triangles, so it has 64-bit ones, which "
                  "Gmsh misreads; for Gmsh, move the shape nearer the origin",
                  path);
    return SURFSIM_OK;
}

static surfsim_status write_stl(surfsim_context *ctx, const char *path, const mesh_arrays *mesh)
{
    if (mesh->triangle_count == 0 && mesh->vertex_count > 0)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "%s: STL cannot hold points alone; use .ply",
                         path);
    rounding effect;
    SS_TRY(try_rounding(mesh, &effect));
    SS_TRY(ssio_write_file(ctx, path, put_stl, mesh));
    if (effect.spoils_triangles || effect.shifts_map_coordinates)
        ssio_warn(ctx,
                  "%s: STL has only 32-bit coordinates, which move its vertices by up to %.2g; "
                  "write a .ply file, or move the shape nearer the origin",
                  path, effect.most_shift);
    return SURFSIM_OK;
}

surfsim_status surfsim_mesh_write(surfsim_context *ctx, const surfsim_mesh *mesh, const char *path,
                                  const surfsim_mesh_write_params *params)
{
    if (!ctx || !mesh || !path)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "surfsim_mesh_write was given NULL");
    mesh_arrays arrays = {.pace = &(ssio_pace){.ctx = ctx}, .params = default_params};
    SS_TRY(ss_params_read(ctx, &arrays.params, sizeof arrays.params, params));
    SS_TRY(check_values(ctx, &arrays.params));
    arrays.vertices = surfsim_mesh_vertices(mesh, &arrays.vertex_count);
    arrays.triangles = surfsim_mesh_triangles(mesh, &arrays.triangle_count);
    make_comment(&arrays);
    if (ss_ends_alike(path, ".ply"))
        return write_ply(ctx, path, &arrays);
    if (ss_ends_alike(path, ".stl"))
        return write_stl(ctx, path, &arrays);
    return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "%s must end in .ply or .stl", path);
}
