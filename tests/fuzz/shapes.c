#include "shapes.h"

#include "io/tetrahedra/tetrahedra.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <surfsim/io.h>

static void require_finite(const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        FUZZ_REQUIRE(isfinite(values[i]));
}

static void require_below(const uint32_t *indices, size_t count, size_t end)
{
    for (size_t i = 0; i < count; i++)
        FUZZ_REQUIRE(indices[i] < end);
}

/* Takes the first cell or layer that a refusal offers, as a user might. False if it offers none. */
static bool take_offer(const char *message, surfsim_layout_params *params, char name[128])
{
    const char *cells = strstr(message, "choose a cell from "), *offer = strstr(message, "choose ");
    if (!offer || !(offer = strstr(offer, "from ")))
        return false;
    offer += strlen("from ");
    if (*offer != '"') {
        params->layer = (int32_t)strtol(offer, NULL, 10);
        return true;
    }
    ssio_format(name, 128, "%.*s", (int)strcspn(offer + 1, "\""), offer + 1);
    *(cells ? &params->cell : &params->layer_name) = name;
    return true;
}

surfsim_status fuzz_read_mask(surfsim_context *ctx, const char *path)
{
    surfsim_layout_params params;
    surfsim_layout_params_init(&params, sizeof params);
    params.pixel_um = 1;
    surfsim_layout *layout;
    surfsim_status status = surfsim_layout_read(ctx, path, &params, &layout);
    char names[2][128];
    for (int n = 0;
         n < 2 && status < 0 && take_offer(surfsim_context_message(ctx), &params, names[n]); n++)
        status = surfsim_layout_read(ctx, path, &params, &layout);
    FUZZ_REQUIRE((status == SURFSIM_OK) == (layout != NULL));
    FUZZ_REQUIRE(status >= 0 || strstr(surfsim_context_message(ctx), path));
    const surfsim_polygons polygons = surfsim_layout_polygons(layout);
    FUZZ_REQUIRE(!layout || polygons.count > 0);
    size_t vertex_count = 0;
    for (size_t p = 0; p < polygons.count; p++) {
        FUZZ_REQUIRE(polygons.vertex_counts[p] >= 3);
        vertex_count += polygons.vertex_counts[p];
    }
    require_finite(polygons.xy_um, 2 * vertex_count);
    surfsim_layout_destroy(layout);
    return status;
}

surfsim_status fuzz_read_mesh(surfsim_context *ctx, const char *path)
{
    surfsim_mesh_file *file;
    const surfsim_status status = surfsim_mesh_file_read(ctx, path, &file);
    FUZZ_REQUIRE((status == SURFSIM_OK) == (file != NULL));
    FUZZ_REQUIRE(status >= 0 || strstr(surfsim_context_message(ctx), path));
    if (!file)
        return status;
    size_t vertex_count, triangle_count;
    const surfsim_mesh *mesh = surfsim_mesh_file_mesh(file);
    const double *xyz = surfsim_mesh_vertices(mesh, &vertex_count);
    const uint32_t *corners = surfsim_mesh_triangles(mesh, &triangle_count);
    FUZZ_REQUIRE(vertex_count > 0);
    require_finite(xyz, 3 * vertex_count);
    require_below(corners, 3 * triangle_count, vertex_count);
    const volatile double *normals = surfsim_mesh_file_normals(file);
    if (normals)
        (void)normals[3 * vertex_count - 1]; /* for ASan */
    surfsim_mesh_file_destroy(file);
    return status;
}

surfsim_status fuzz_read_tetrahedra(surfsim_context *ctx, const char *path)
{
    ssio_tetrahedra mesh;
    const surfsim_status status = ssio_tetrahedra_read(ctx, path, &mesh);
    if (status == SURFSIM_OK) {
        require_finite(mesh.xyz, 3 * mesh.node_count);
        require_below(mesh.corners, 4 * mesh.element_count, mesh.node_count);
        for (size_t e = 0; e < mesh.element_count; e++)
            FUZZ_REQUIRE(ssio_tet_volume(mesh.xyz, mesh.corners + 4 * e) > 0);
        for (int field = 0; field < SSIO_TET_FIELD_COUNT; field++) {
            const ssio_tet_field_info info = ssio_tet_fields[field];
            const size_t items = info.on_nodes ? mesh.node_count : mesh.element_count;
            require_finite(mesh.fields[field], mesh.fields[field] ? items * info.components : 0);
        }
    }
    ssio_tetrahedra_release(&mesh);
    return status;
}
