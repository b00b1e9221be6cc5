/* The sections of a Gmsh file that give regions and fields. */
#include "io/tetrahedra/gmsh.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void ssio_gmsh_start_numbers(ssio_gmsh *file)
{
    ssio_cursor *in = &file->in;
    in->at += strspn(in->at, " \t\r");
    in->at += *in->at == '\n';
    in->is_binary = file->is_binary;
}

/* The rest of a line, less its quotes. */
static void read_name(ssio_cursor *in, char *name, size_t capacity)
{
    in->at += strspn(in->at, in->separators);
    in->at += *in->at == '"';
    ssio_format(name, capacity, "%.*s", (int)strcspn(in->at, "\"\r\n"), in->at);
    in->at += strcspn(in->at, "\n");
}

void ssio_gmsh_read_names(ssio_gmsh *file)
{
    ssio_cursor *in = &file->in;
    ssio_tetrahedra *mesh = file->mesh;
    const size_t count = ssio_cursor_count(in, 0, "the count of names");
    if (!ssio_cursor_keep(in, SSIO_ALLOC(in->ctx, mesh->region_names, count)))
        return;
    for (size_t i = 0; i < count && in->status == SURFSIM_OK; i++) {
        ssio_region_name *next = &mesh->region_names[mesh->region_name_count];
        const int64_t dimension = ssio_cursor_integer(in, 0, "the dimension of a group");
        next->number = (double)ssio_cursor_integer(in, 0, "the number of a group");
        read_name(in, next->name, sizeof next->name);
        mesh->region_name_count += dimension == 3;
    }
}

/* Gives the first of a counted list, or 0. */
static int64_t read_tags(ssio_gmsh *file, size_t *count)
{
    int64_t first = 0;
    *count = ssio_cursor_count(&file->in, file->tag_bytes, "a count of tags");
    for (size_t i = 0; i < *count; i++) {
        const int64_t tag = ssio_cursor_integer(&file->in, SSIO_GMSH_INT, "a tag");
        first = i == 0 ? tag : first;
    }
    return first;
}

void ssio_gmsh_read_entities(ssio_gmsh *file)
{
    ssio_cursor *in = &file->in;
    size_t counts[4], tag_count;
    int64_t *labels;
    ssio_gmsh_start_numbers(file);
    for (int dimension = 0; dimension < 4; dimension++)
        counts[dimension] = ssio_cursor_count(in, file->tag_bytes, "a count of entities");
    if (!ssio_cursor_keep(in, SSIO_ALLOC(in->ctx, file->volume_regions, counts[3])) ||
        !ssio_cursor_keep(in, SSIO_ALLOC(in->ctx, labels, counts[3])))
        return;
    for (int dimension = 0; dimension < 4; dimension++) {
        for (size_t i = 0; i < counts[dimension] && in->status == SURFSIM_OK; i++) {
            const int64_t label = ssio_cursor_integer(in, SSIO_GMSH_INT, "an entity's number");
            for (int k = 0; k < (dimension == 0 ? 3 : 6); k++)
                ssio_cursor_real(in, "an entity's bounds");
            const int64_t group = read_tags(file, &tag_count);
            if (dimension == 3) {
                labels[i] = label;
                file->volume_regions[i] = (double)llabs(group);
                file->has_shared_volumes |= tag_count > 1;
            }
            if (dimension > 0)
                read_tags(file, &tag_count);
        }
    }
    ssio_numbering_make(in, labels, counts[3], "volumes", &file->volumes);
    free(labels);
}

typedef struct view {
    char name[128];
    size_t components, count;
} view;

static view read_view_header(ssio_cursor *in)
{
    view header = {0};
    char other[8];
    const size_t strings = ssio_cursor_count(in, 0, "a count of names");
    for (size_t i = 0; i < strings; i++)
        read_name(in, i == 0 ? header.name : other, i == 0 ? sizeof header.name : sizeof other);
    for (size_t i = ssio_cursor_count(in, 0, "a count of times"); i > 0; i--)
        ssio_cursor_real(in, "a time");
    const size_t integers = ssio_cursor_count(in, 0, "a count of tags");
    for (size_t i = 0; i < integers; i++) {
        if (i == 1)
            header.components = ssio_cursor_count(in, 0, "the count of components");
        else if (i == 2)
            header.count = ssio_cursor_count(in, 0, "the count of values");
        else
            ssio_cursor_integer(in, 0, "a tag");
    }
    return header;
}

static bool start_field(ssio_gmsh *file, ssio_tet_field field, size_t item_count)
{
    double **values = &file->mesh->fields[field];
    const size_t count = item_count * ssio_tet_fields[field].components;
    if (*values)
        return true;
    const surfsim_status status = SSIO_ALLOC(file->in.ctx, *values, count);
    for (size_t i = 0; *values && i < count; i++)
        (*values)[i] = NAN;
    return ssio_cursor_keep(&file->in, status);
}

/* Of several time steps, the last one stays. */
static void read_view(ssio_gmsh *file, const ssio_numbering *items, bool on_nodes)
{
    ssio_cursor *in = &file->in;
    const view header = read_view_header(in);
    if (!items->sorted)
        ssio_cursor_fail(in, "these values come before the mesh that they lie on");
    if (in->status != SURFSIM_OK)
        return;
    const ssio_tet_field field = ssio_tet_field_named(in->ctx, in->path, header.name, on_nodes);
    const bool is_wanted = field != SSIO_TET_FIELD_COUNT;
    if (is_wanted && !(ssio_cursor_keep(in, ssio_tet_check_components(in->ctx, in->path, field,
                                                                      header.components)) &&
                       start_field(file, field, items->count)))
        return;
    ssio_gmsh_start_numbers(file);
    for (size_t i = 0; i < header.count && in->status == SURFSIM_OK; i++) {
        double values[9] = {0};
        const int64_t label = ssio_cursor_integer(in, SSIO_GMSH_INT, "a node or an element");
        for (size_t k = 0; k < header.components; k++)
            values[k % SS_COUNT(values)] = ssio_cursor_real(in, "a value");
        const size_t index = ssio_numbering_find(items, label);
        if (is_wanted && index != SIZE_MAX)
            ssio_tet_store(file->mesh, field, index, values, header.components);
    }
}

void ssio_gmsh_read_node_data(ssio_gmsh *file)
{
    read_view(file, &file->nodes, true);
}

void ssio_gmsh_read_element_data(ssio_gmsh *file)
{
    read_view(file, &file->elements, false);
}
