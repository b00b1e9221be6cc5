/* Picks the reader, and makes the checks that all formats need. */
#include "core/ascii.h"
#include "io/tetrahedra/formats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_NAMED_ELEMENTS = 10
};

const ssio_tet_field_info ssio_tet_fields[SSIO_TET_FIELD_COUNT] = {
    [SSIO_TET_VELOCITY] = {"velocity", 3, .on_nodes = true},
    [SSIO_TET_TEMPERATURE] = {"temperature", 1, .on_nodes = true},
    [SSIO_TET_BOUNDARY] = {"boundary", 1, .on_nodes = true, .is_whole = true},
    [SSIO_TET_STRESS] = {"stress", 6, .on_nodes = false},
    [SSIO_TET_STRAIN] = {"strain", 6, .on_nodes = false},
    [SSIO_TET_PLASTIC_STRAIN] = {"plastic_strain", 1, .on_nodes = false},
    [SSIO_TET_HEAT_PRODUCTION] = {"heat_production", 1, .on_nodes = false},
    [SSIO_TET_MATERIAL] = {"material", 1, .is_whole = true},
    [SSIO_TET_REGION] = {"region", 1, .is_whole = true}};

/* What meshio and Gmsh call the regions when they convert a mesh. */
static bool names_regions(const char *name)
{
    static const char *const names[] = {"gmsh:physical", "tetgen:ref", "medit:ref",
                                        "CellEntityIds"};
    for (size_t i = 0; i < SS_COUNT(names); i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

ssio_tet_field ssio_tet_field_named(surfsim_context *ctx, const char *path, const char *name,
                                    bool on_nodes)
{
    if (!on_nodes && names_regions(name))
        return SSIO_TET_REGION;
    char plain[64];
    ssio_format(plain, sizeof plain, "%s", name);
    for (char *blank = strchr(plain, ' '); blank; blank = strchr(blank, ' '))
        *blank = '_';
    for (int field = 0; field < SSIO_TET_FIELD_COUNT; field++) {
        if (!ss_alike(plain, ssio_tet_fields[field].name))
            continue;
        if (ssio_tet_fields[field].on_nodes == on_nodes)
            return (ssio_tet_field)field;
        ssio_warn(ctx, "%s: \"%s\" on the %s is not used; it is read from the %s", path, name,
                  on_nodes ? "points" : "cells", on_nodes ? "cells" : "points");
    }
    return SSIO_TET_FIELD_COUNT;
}

surfsim_status ssio_tet_check_components(surfsim_context *ctx, const char *path,
                                         ssio_tet_field field, size_t components)
{
    const size_t wanted = ssio_tet_fields[field].components;
    if (components == wanted || (wanted == 6 && components == 9))
        return SURFSIM_OK;
    return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "%s: \"%s\" has %zu components; it must have %zu%s",
                     path, ssio_tet_fields[field].name, components, wanted,
                     wanted == 6 ? " or 9" : "");
}

void ssio_tet_store(ssio_tetrahedra *mesh, ssio_tet_field field, size_t index, const double *values,
                    size_t components)
{
    static const size_t in_matrix[6] = {0, 4, 8, 1, 5, 2};
    const size_t wanted = ssio_tet_fields[field].components;
    for (size_t i = 0; i < wanted; i++)
        mesh->fields[field][index * wanted + i] = values[components == 9 ? in_matrix[i] : i];
}

void ssio_warn_of_curved_elements(surfsim_context *ctx, const char *path)
{
    ssio_warn(ctx, "%s has tetrahedra of higher order; only their corners are used", path);
}

surfsim_status ssio_tetrahedra_reserve(surfsim_context *ctx, ssio_tetrahedra *mesh, size_t capacity)
{
    SS_TRY(SSIO_ALLOC(ctx, mesh->corners, 4 * capacity));
    return SSIO_ALLOC(ctx, mesh->element_labels, capacity);
}

double ssio_tet_volume(const double *xyz, const uint32_t corners[4])
{
    double edge[3][3];
    for (int k = 0; k < 3; k++)
        for (int axis = 0; axis < 3; axis++)
            edge[k][axis] =
                xyz[3 * (size_t)corners[k + 1] + axis] - xyz[3 * (size_t)corners[0] + axis];
    return (edge[0][0] * (edge[1][1] * edge[2][2] - edge[1][2] * edge[2][1]) +
            edge[0][1] * (edge[1][2] * edge[2][0] - edge[1][0] * edge[2][2]) +
            edge[0][2] * (edge[1][0] * edge[2][1] - edge[1][1] * edge[2][0])) /
           6;
}

static void move_node(ssio_tetrahedra *mesh, size_t from, size_t to)
{
    memmove(mesh->xyz + 3 * to, mesh->xyz + 3 * from, 3 * sizeof(double));
    for (int field = 0; field < SSIO_TET_FIELD_COUNT; field++) {
        const size_t width = ssio_tet_fields[field].components;
        double *values = mesh->fields[field];
        if (values && ssio_tet_fields[field].on_nodes)
            memmove(values + width * to, values + width * from, width * sizeof(double));
    }
}

/* A node of no element would have no mass. */
static surfsim_status drop_unused_nodes(surfsim_context *ctx, ssio_tetrahedra *mesh)
{
    uint32_t *new_index;
    SS_TRY(SSIO_ALLOC(ctx, new_index, mesh->node_count));
    for (size_t i = 0; i < 4 * mesh->element_count; i++)
        new_index[mesh->corners[i]] = 1;
    uint32_t kept = 0;
    for (size_t node = 0; node < mesh->node_count; node++) {
        if (!new_index[node])
            continue;
        move_node(mesh, node, kept);
        new_index[node] = kept++;
    }
    for (size_t i = 0; i < 4 * mesh->element_count; i++)
        mesh->corners[i] = new_index[mesh->corners[i]];
    mesh->node_count = kept;
    free(new_index);
    return SURFSIM_OK;
}

static surfsim_status check_values(ssio_pace *pace, const char *path, const ssio_tetrahedra *mesh,
                                   const double *values, ssio_tet_field_info field)
{
    for (size_t element = 0; values && element < mesh->element_count; element++) {
        SS_TRY(ssio_pace_items(pace, 1));
        for (size_t i = 0; i < (field.on_nodes ? 4 : 1) * field.components; i++) {
            const size_t item =
                field.on_nodes ? mesh->corners[4 * element + i / field.components] : element;
            const double value = values[item * field.components + i % field.components];
            if (isfinite(value) &&
                (!field.is_whole || (value == floor(value) && fabs(value) <= INT32_MAX)))
                continue;
            return ssio_fail(
                pace->ctx, SURFSIM_ERR_ARGUMENT, "%s: %s is %s %s element %lld", path, field.name,
                isfinite(value) ? "not a whole number" : "missing or not finite",
                field.on_nodes ? "at a corner of" : "in", (long long)mesh->element_labels[element]);
        }
    }
    return SURFSIM_OK;
}

static surfsim_status check_volumes(ssio_pace *pace, const char *path, ssio_tetrahedra *mesh)
{
    surfsim_context *ctx = pace->ctx;
    char named[32 * MOST_NAMED_ELEMENTS] = "";
    size_t inverted = 0, bad = 0;
    for (size_t i = 0; i < mesh->element_count; i++) {
        inverted += ssio_tet_volume(mesh->xyz, mesh->corners + 4 * i) < 0;
        SS_TRY(ssio_pace_items(pace, 1));
    }
    /* Programs differ in the order of corners, so the odd ones out are the inverted ones. */
    const bool is_left_handed = 2 * inverted > mesh->element_count;
    for (size_t i = 0; i < mesh->element_count; i++) {
        SS_TRY(ssio_pace_items(pace, 1));
        uint32_t *corners = mesh->corners + 4 * i;
        if (is_left_handed) {
            const uint32_t first = corners[0];
            corners[0] = corners[1];
            corners[1] = first;
        }
        const size_t used = strlen(named);
        if (!(ssio_tet_volume(mesh->xyz, corners) > 0) && bad++ < MOST_NAMED_ELEMENTS)
            ssio_format(named + used, sizeof named - used, "%s%lld", used ? ", " : "",
                        (long long)mesh->element_labels[i]);
    }
    if (bad > 0)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                         "%s: %zu of %zu elements %s inverted or flat: element%s %s%s", path, bad,
                         mesh->element_count, bad == 1 ? "is" : "are", bad == 1 ? "" : "s", named,
                         bad > MOST_NAMED_ELEMENTS ? ", ..." : "");
    if (is_left_handed)
        ssio_warn(ctx, "%s: every element is inverted, so two corners of each are swapped", path);
    return SURFSIM_OK;
}

static surfsim_status read_format(ssio_pace *pace, const char *path, ssio_tetrahedra *mesh)
{
    if (ss_ends_alike(path, ".vtu"))
        return ssio_vtu_read(pace, path, mesh);
    if (ss_ends_alike(path, ".msh"))
        return ssio_gmsh_read(pace, path, mesh);
    if (ss_ends_alike(path, ".node") || ss_ends_alike(path, ".ele"))
        return ssio_tetgen_read(pace, path, mesh);
    return ssio_fail(pace->ctx, SURFSIM_ERR_ARGUMENT,
                     "%s: a mesh's name must end in .vtu, .msh, .node or .ele; \"meshio convert\" "
                     "makes a .vtu file from other formats",
                     path);
}

surfsim_status ssio_tetrahedra_read(surfsim_context *ctx, const char *path, ssio_tetrahedra *mesh)
{
    *mesh = (ssio_tetrahedra){0};
    ssio_pace *pace = &(ssio_pace){.ctx = ctx};
    SS_TRY(read_format(pace, path, mesh));
    if (mesh->element_count == 0)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                         "%s has no tetrahedra; mesh the volume (gmsh -3), and if there are "
                         "physical groups, put the volume in one",
                         path);
    ssio_pace_stage(pace, 1, 4 * SSIO_ITEM_STEPS * mesh->element_count);
    SS_TRY(drop_unused_nodes(ctx, mesh));
    SS_TRY(check_values(pace, path, mesh, mesh->xyz,
                        (ssio_tet_field_info){"a coordinate", 3, .on_nodes = true}));
    for (int field = 0; field < SSIO_TET_FIELD_COUNT; field++)
        SS_TRY(check_values(pace, path, mesh, mesh->fields[field], ssio_tet_fields[field]));
    return check_volumes(pace, path, mesh);
}

void ssio_tetrahedra_release(ssio_tetrahedra *mesh)
{
    free(mesh->xyz);
    free(mesh->corners);
    free(mesh->element_labels);
    for (int field = 0; field < SSIO_TET_FIELD_COUNT; field++)
        free(mesh->fields[field]);
    free(mesh->region_names);
    *mesh = (ssio_tetrahedra){0};
}
