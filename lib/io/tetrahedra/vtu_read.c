/* The tetrahedra and the fields of a .vtu file. Cells are numbered from 0, as in ParaView. */
#include "io/file.h"
#include "io/tetrahedra/vtu_file.h"

#include <math.h>
#include <stdlib.h>

enum {
    /* Compressed zeros could fill any memory, so the counts must suit the file's size. */
    MOST_ITEMS_OF_ANY_FILE = 1 << 18,
    MOST_ITEMS_PER_BYTE = 4,
    VTK_QUAD = 9,
    VTK_QUADRATIC_EDGE = 21,
    VTK_QUADRATIC_TETRA = 24,
    VTK_LAGRANGE_CURVE = 68,
    VTK_LAGRANGE_TETRA = 71
};

typedef struct cells {
    double *connectivity, *ends, *types;
} cells;

static surfsim_status decode(const ssio_vtu_file *file, int role, size_t count, double **values)
{
    static const char *const names[] = {"Points", "connectivity", "offsets", "types"};
    if (file->arrays[role].line == 0)
        return ssio_fail(file->ctx, SURFSIM_ERR_ARGUMENT, "%s has no array \"%s\"", file->path,
                         names[role - SSIO_VTU_POINTS]);
    return ssio_vtu_decode(file, &file->arrays[role], count, values);
}

static surfsim_status check_count(const ssio_vtu_file *file, double count, double per_item,
                                  const char *things)
{
    const double items = MOST_ITEMS_OF_ANY_FILE + MOST_ITEMS_PER_BYTE * (double)file->bytes;
    const double most = per_item * fmin(items, INT32_MAX);
    if (count <= most)
        return SURFSIM_OK;
    return ssio_fail(file->ctx, SURFSIM_ERR_TOO_LARGE,
                     "%s claims %.0f %s, and the limit for a file of %zu bytes is %.0f; if it is "
                     "sound, save it without compression",
                     file->path, count, things, file->bytes, most);
}

static bool is_index(double value, double end)
{
    return value >= 0 && value < end && value == floor(value);
}

static bool has_no_volume(double type)
{
    return type <= VTK_QUAD || (type >= VTK_QUADRATIC_EDGE && type < VTK_QUADRATIC_TETRA) ||
           (type >= VTK_LAGRANGE_CURVE && type < VTK_LAGRANGE_TETRA);
}

static surfsim_status add_cell(const ssio_vtu_file *file, const cells *all, size_t cell,
                               ssio_tetrahedra *mesh)
{
    static const char *const solids[] = {"a voxel", "a hexahedron", "a wedge", "a pyramid"};
    const double type = all->types[cell], start = cell > 0 ? all->ends[cell - 1] : 0;
    if (has_no_volume(type))
        return SURFSIM_OK;
    if (type != SSIO_VTK_TETRA && type != VTK_QUADRATIC_TETRA && type != VTK_LAGRANGE_TETRA)
        return ssio_fail(file->ctx, SURFSIM_ERR_ARGUMENT,
                         "%s: cell %zu, of type %g, is %s; a volume must be meshed with tetrahedra "
                         "alone, as by ParaView's Tetrahedralize",
                         file->path, cell, type,
                         is_index(type - 11, 4) ? solids[(int)type - 11] : "no tetrahedron");
    const double point_count = all->ends[cell] - start;
    if (point_count < 4 || (type == SSIO_VTK_TETRA && point_count > 4))
        return ssio_fail(file->ctx, SURFSIM_ERR_ARGUMENT, "%s: cell %zu has %g points, not 4",
                         file->path, cell, point_count);
    for (size_t k = 0; k < 4; k++) {
        const double point = all->connectivity[(size_t)start + k];
        if (!is_index(point, (double)file->point_count))
            return ssio_fail(file->ctx, SURFSIM_ERR_ARGUMENT,
                             "%s: cell %zu has point %.10g; the points are 0 to %lld", file->path,
                             cell, point, (long long)file->point_count - 1);
        mesh->corners[4 * mesh->element_count + k] = (uint32_t)point;
    }
    mesh->element_labels[mesh->element_count++] = (int64_t)cell;
    return SURFSIM_OK;
}

static surfsim_status read_cells(const ssio_vtu_file *file, cells *all, ssio_tetrahedra *mesh)
{
    SS_TRY(decode(file, SSIO_VTU_OFFSETS, file->cell_count, &all->ends));
    SS_TRY(decode(file, SSIO_VTU_TYPES, file->cell_count, &all->types));
    double end = 0;
    for (size_t cell = 0; cell < file->cell_count; cell++) {
        if (!is_index(all->ends[cell] - end, INT32_MAX))
            return ssio_fail(file->ctx, SURFSIM_ERR_ARGUMENT,
                             "%s: the offset of cell %zu is %.10g; offsets must rise", file->path,
                             cell, all->ends[cell]);
        end = all->ends[cell];
        SS_TRY(ssio_pace_steps(file->pace, 1));
    }
    SS_TRY(check_count(file, end, 4, "corners"));
    SS_TRY(decode(file, SSIO_VTU_CONNECTIVITY, (size_t)end, &all->connectivity));
    SS_TRY(ssio_tetrahedra_reserve(file->ctx, mesh, file->cell_count));
    bool is_curved = false;
    for (size_t cell = 0; cell < file->cell_count; cell++) {
        SS_TRY(add_cell(file, all, cell, mesh));
        SS_TRY(ssio_pace_items(file->pace, 1));
        is_curved |= !has_no_volume(all->types[cell]) && all->types[cell] != SSIO_VTK_TETRA;
    }
    if (is_curved)
        ssio_warn_of_curved_elements(file->ctx, file->path);
    return SURFSIM_OK;
}

static surfsim_status read_field(const ssio_vtu_file *file, ssio_tet_field field,
                                 ssio_tetrahedra *mesh)
{
    const ssio_vtu_array *array = &file->arrays[field];
    const bool on_nodes = ssio_tet_fields[field].on_nodes;
    SS_TRY(ssio_tet_check_components(file->ctx, file->path, field, array->components));
    const size_t count = (on_nodes ? file->point_count : file->cell_count) * array->components;
    SS_TRY(ssio_vtu_decode(file, array, count, &mesh->fields[field]));
    for (size_t i = 0; !on_nodes && i < mesh->element_count; i++) {
        double values[9] = {0};
        for (size_t k = 0; k < array->components; k++)
            values[k] =
                mesh->fields[field][(size_t)mesh->element_labels[i] * array->components + k];
        ssio_tet_store(mesh, field, i, values, array->components);
        SS_TRY(ssio_pace_steps(file->pace, 1));
    }
    return SURFSIM_OK;
}

static surfsim_status read_mesh(ssio_vtu_file *file, cells *all, ssio_tetrahedra *mesh)
{
    SS_TRY(ssio_vtu_parse(file));
    SS_TRY(check_count(file, (double)file->point_count, 1, "points"));
    SS_TRY(check_count(file, (double)file->cell_count, 1, "cells"));
    ssio_pace_stage(file->pace, SSIO_TET_READ_FRACTION,
                    file->bytes + 32 * file->point_count + 64 * file->cell_count);
    SS_TRY(decode(file, SSIO_VTU_POINTS, 3 * file->point_count, &mesh->xyz));
    mesh->node_count = file->point_count;
    SS_TRY(read_cells(file, all, mesh));
    for (int field = 0; field < SSIO_TET_FIELD_COUNT; field++)
        if (file->arrays[field].line > 0)
            SS_TRY(read_field(file, (ssio_tet_field)field, mesh));
    return SURFSIM_OK;
}

surfsim_status ssio_vtu_read(ssio_pace *pace, const char *path, ssio_tetrahedra *mesh)
{
    unsigned char *data;
    ssio_vtu_file file = {.ctx = pace->ctx, .pace = pace, .path = path};
    SS_TRY(ssio_read_file(file.ctx, path, SSIO_MAX_TETRAHEDRA_FILE_BYTES, &data, &file.bytes));
    file.data = (const char *)data;
    cells all = {0};
    const surfsim_status status = read_mesh(&file, &all, mesh);
    free(all.connectivity);
    free(all.ends);
    free(all.types);
    for (int i = 0; i < SSIO_VTU_ARRAY_COUNT; i++)
        free(file.arrays[i].text);
    free(data);
    return status;
}
