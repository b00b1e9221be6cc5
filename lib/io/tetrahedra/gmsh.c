/* Gmsh's .msh files, in versions 2.2 and 4.1, as text or binary. */
#include "io/tetrahedra/gmsh.h"

#include "io/file.h"

#include <stdlib.h>
#include <string.h>

typedef struct element_type {
    size_t node_count;
    bool is_tetrahedron;
} element_type;

static element_type read_type(ssio_cursor *in)
{
    /* By Gmsh's number, up to the fifth order; 0 for hexahedra, prisms and pyramids. */
    static const uint8_t node_counts[] = {0, 2, 3, 4,  4,  0,  0,  0,  3,  6,  9,  10, 0,
                                          0, 0, 1, 8,  0,  0,  0,  9,  10, 12, 15, 15, 21,
                                          4, 5, 6, 20, 35, 56, 22, 28, 0,  0,  16, 25, 36};
    const int64_t type = ssio_cursor_integer(in, SSIO_GMSH_INT, "an element's type");
    if (type > 0 && type < (int64_t)SS_COUNT(node_counts) && node_counts[type] > 0)
        return (element_type){node_counts[type],
                              type == 4 || type == 11 || (type >= 29 && type <= 33)};
    static const char *const names[] = {"a hexahedron", "a prism", "a pyramid"};
    ssio_cursor_fail(in, "element type %lld is %s; a volume must be meshed with tetrahedra alone",
                     (long long)type, type >= 5 && type <= 7 ? names[type - 5] : "no tetrahedron");
    return (element_type){0};
}

/* Version 2 gives the count as text, and version 4 gives it among others after that of blocks. */
static size_t read_section_counts(ssio_gmsh *file, const char *what, size_t *block_count)
{
    ssio_cursor *in = &file->in;
    if (file->is_version_2) {
        const size_t count = ssio_cursor_count(in, 0, what);
        ssio_gmsh_start_numbers(file);
        *block_count = 0;
        return count;
    }
    ssio_gmsh_start_numbers(file);
    *block_count = ssio_cursor_count(in, file->tag_bytes, "the count of blocks");
    const size_t count = ssio_cursor_count(in, file->tag_bytes, what);
    ssio_cursor_integer(in, file->tag_bytes, "the least tag");
    ssio_cursor_integer(in, file->tag_bytes, "the greatest tag");
    return count;
}

static size_t read_block_size(ssio_gmsh *file, size_t *left)
{
    const size_t count = ssio_cursor_count(&file->in, file->tag_bytes, "the size of a block");
    if (count > *left) {
        ssio_cursor_fail(&file->in, "the blocks hold more than the section's first line counts");
        return 0;
    }
    *left -= count;
    return count;
}

static void read_position(ssio_gmsh *file, int64_t extra_coordinates)
{
    double *xyz = file->mesh->xyz + 3 * file->mesh->node_count++;
    for (int axis = 0; axis < 3; axis++)
        xyz[axis] = ssio_cursor_real(&file->in, "a coordinate");
    for (int64_t i = 0; i < extra_coordinates && i < 3; i++)
        ssio_cursor_real(&file->in, "a parametric coordinate");
}

static void read_nodes(ssio_gmsh *file)
{
    ssio_cursor *in = &file->in;
    ssio_tetrahedra *mesh = file->mesh;
    size_t blocks, left = read_section_counts(file, "the count of nodes", &blocks);
    int64_t *labels;
    if (!ssio_cursor_keep(in, SSIO_ALLOC(in->ctx, mesh->xyz, 3 * left)) ||
        !ssio_cursor_keep(in, SSIO_ALLOC(in->ctx, labels, left)))
        return;
    for (; file->is_version_2 && left > 0 && in->status == SURFSIM_OK; left--) {
        labels[mesh->node_count] = ssio_cursor_integer(in, SSIO_GMSH_INT, "the number of a node");
        read_position(file, 0);
    }
    for (; blocks > 0 && in->status == SURFSIM_OK; blocks--) {
        const int64_t dimension = ssio_cursor_integer(in, SSIO_GMSH_INT, "a block's dimension");
        ssio_cursor_integer(in, SSIO_GMSH_INT, "a block's entity");
        const bool is_parametric = ssio_cursor_integer(in, SSIO_GMSH_INT, "0 or 1") != 0;
        const size_t count = read_block_size(file, &left);
        for (size_t i = 0; i < count && in->status == SURFSIM_OK; i++)
            labels[mesh->node_count + i] =
                ssio_cursor_integer(in, file->tag_bytes, "the number of a node");
        for (size_t i = 0; i < count && in->status == SURFSIM_OK; i++)
            read_position(file, is_parametric ? dimension : 0);
    }
    ssio_numbering_make(in, labels, mesh->node_count, "nodes", &file->nodes);
    free(labels);
}

static void read_corners(ssio_gmsh *file, element_type type, int64_t label, double region)
{
    ssio_tetrahedra *mesh = file->mesh;
    uint32_t *corners = mesh->corners + 4 * mesh->element_count;
    for (size_t k = 0; k < type.node_count; k++) {
        const uint32_t node = ssio_cursor_node(&file->in, file->tag_bytes, &file->nodes);
        if (k < 4)
            corners[k] = node;
    }
    if (!type.is_tetrahedron)
        return;
    /* Version 2 repeats an element for each further group that it is in. */
    if (mesh->element_count > 0 && memcmp(corners, corners - 4, 4 * sizeof *corners) == 0) {
        file->has_shared_volumes = true;
        return;
    }
    file->has_curved_elements |= type.node_count > 4;
    mesh->element_labels[mesh->element_count] = label;
    mesh->fields[SSIO_TET_REGION][mesh->element_count++] = region;
}

static int64_t read_label(ssio_gmsh *file)
{
    return ssio_cursor_integer(&file->in, file->tag_bytes, "the number of an element");
}

/* Text gives the type after each element's number; binary gives it once before a run of them. */
static void read_old_block(ssio_gmsh *file, size_t *left)
{
    ssio_cursor *in = &file->in;
    int64_t label = file->is_binary ? 0 : read_label(file);
    const element_type type = read_type(in);
    size_t count = 1;
    if (file->is_binary)
        count = read_block_size(file, left);
    else
        --*left;
    const size_t tag_count = ssio_cursor_count(in, SSIO_GMSH_INT, "the count of tags");
    for (; count > 0 && in->status == SURFSIM_OK; count--) {
        label = file->is_binary ? read_label(file) : label;
        int64_t region = 0; /* the physical group, or if there is none the volume */
        for (size_t i = 0; i < tag_count && in->status == SURFSIM_OK; i++) {
            const int64_t tag = ssio_cursor_integer(in, SSIO_GMSH_INT, "a tag");
            region = i < 2 && region == 0 ? tag : region;
        }
        read_corners(file, type, label, (double)region);
    }
}

static void read_block(ssio_gmsh *file, size_t *left)
{
    ssio_cursor *in = &file->in;
    ssio_cursor_integer(in, SSIO_GMSH_INT, "a block's dimension");
    const int64_t entity = ssio_cursor_integer(in, SSIO_GMSH_INT, "a block's entity");
    const element_type type = read_type(in);
    const size_t volume = ssio_numbering_find(&file->volumes, entity);
    const double group = volume == SIZE_MAX ? 0 : file->volume_regions[volume];
    for (size_t count = read_block_size(file, left); count > 0 && in->status == SURFSIM_OK; count--)
        read_corners(file, type, read_label(file), group != 0 ? group : (double)entity);
}

static void read_elements(ssio_gmsh *file)
{
    ssio_cursor *in = &file->in;
    ssio_tetrahedra *mesh = file->mesh;
    size_t blocks, left = read_section_counts(file, "the count of elements", &blocks);
    if (!ssio_cursor_keep(in, ssio_tetrahedra_reserve(in->ctx, mesh, left)) ||
        !ssio_cursor_keep(in, SSIO_ALLOC(in->ctx, mesh->fields[SSIO_TET_REGION], left)))
        return;
    while (file->is_version_2 && left > 0 && in->status == SURFSIM_OK)
        read_old_block(file, &left);
    for (; blocks > 0 && in->status == SURFSIM_OK; blocks--)
        read_block(file, &left);
    ssio_numbering_make(in, mesh->element_labels, mesh->element_count, "elements", &file->elements);
}

static void read_format(ssio_gmsh *file)
{
    ssio_cursor *in = &file->in;
    const double version = ssio_cursor_real(in, "the format's version");
    file->is_binary = ssio_cursor_integer(in, 0, "0 for text or 1 for binary") != 0;
    const int64_t size_bytes = ssio_cursor_integer(in, 0, "the size of a number");
    file->is_version_2 = version >= 2 && version < 3;
    file->tag_bytes = file->is_version_2 || size_bytes == 4 ? 4 : 8;
    if (!file->is_version_2 && version != 4.1)
        ssio_cursor_fail(in,
                         "this is version %g of the format; save it as 4.1 or 2.2, as with "
                         "gmsh FILE -save -format msh41",
                         version);
    ssio_gmsh_start_numbers(file);
    if (file->is_binary)
        in->swaps_bytes = ssio_cursor_integer(in, SSIO_GMSH_INT, "the binary number 1") != 1;
}

static void refuse_partitions(ssio_gmsh *file)
{
    ssio_cursor_fail(&file->in, "the mesh is partitioned; save it without partitions");
}

static void refuse_parametric_nodes(ssio_gmsh *file)
{
    ssio_cursor_fail(&file->in, "the nodes are parametric; save them without Mesh.SaveParametric");
}

static const struct {
    const char *name;
    void (*read)(ssio_gmsh *file);
    bool may_repeat;
} sections[] = {{"MeshFormat", read_format, true},
                {"PhysicalNames", ssio_gmsh_read_names, false},
                {"Entities", ssio_gmsh_read_entities, false},
                {"PartitionedEntities", refuse_partitions, false},
                {"ParametricNodes", refuse_parametric_nodes, false},
                {"Nodes", read_nodes, false},
                {"Elements", read_elements, false},
                {"NodeData", ssio_gmsh_read_node_data, true},
                {"ElementData", ssio_gmsh_read_element_data, true}};

static bool is_next(const ssio_cursor *in, const char *word)
{
    return strncmp(in->at, word, strlen(word)) == 0;
}

static void read_section(ssio_gmsh *file, bool *seen)
{
    ssio_cursor *in = &file->in;
    char last_line[64];
    const int length = (int)strcspn(++in->at, in->separators);
    ssio_format(last_line, sizeof last_line, "$End%.*s", length, in->at);
    in->at += length;
    const char *name = last_line + strlen("$End");
    size_t i = 0;
    while (i < SS_COUNT(sections) && strcmp(name, sections[i].name) != 0)
        i++;
    if (i == SS_COUNT(sections)) {
        while (in->at < in->end && !is_next(in, last_line)) {
            const char *next = memchr(in->at + 1, '$', (size_t)(in->end - in->at - 1));
            in->at = next ? next : in->end;
        }
    } else if (i > 0 && !seen[0]) {
        ssio_cursor_fail(in, "$MeshFormat must come before $%s", name);
    } else if (seen[i] && !sections[i].may_repeat) {
        ssio_cursor_fail(in, "there is a second $%s; save the mesh again with Gmsh", name);
    } else {
        seen[i] = true;
        sections[i].read(file);
    }
    in->is_binary = false;
    in->at += strspn(in->at, in->separators);
    if (is_next(in, last_line))
        in->at += strlen(last_line);
    else
        ssio_cursor_fail(in, "the file needs %s here", last_line);
}

static surfsim_status read_sections(ssio_gmsh *file)
{
    ssio_cursor *in = &file->in;
    bool seen[SS_COUNT(sections)] = {false};
    for (in->at += strspn(in->at, in->separators); in->at < in->end;) {
        if (*in->at != '$' || is_next(in, "$NOD"))
            ssio_cursor_fail(in, "this is not a section of a Gmsh file of version 4.1 or 2.2");
        else
            read_section(file, seen);
        SS_TRY(in->status);
        in->at += strspn(in->at, in->separators);
    }
    if (file->has_curved_elements)
        ssio_warn_of_curved_elements(in->ctx, in->path);
    if (file->has_shared_volumes)
        ssio_warn(in->ctx, "%s: a volume is in several physical groups; the first is its region",
                  in->path);
    return SURFSIM_OK;
}

/* "$MeshFormat", the version, then 1. */
static bool is_binary(const char *data)
{
    const char *at = strstr(data, "$MeshFormat");
    for (int word = 0; at && word < 2; word++) {
        at += strcspn(at, " \r\n");
        at += strspn(at, " \r\n");
    }
    return at && *at == '1';
}

surfsim_status ssio_gmsh_read(ssio_pace *pace, const char *path, ssio_tetrahedra *mesh)
{
    surfsim_context *ctx = pace->ctx;
    unsigned char *bytes;
    size_t size;
    SS_TRY(ssio_read_file(ctx, path, SSIO_MAX_TETRAHEDRA_FILE_BYTES, &bytes, &size));
    char *data = (char *)bytes;
    const bool is_text = !is_binary(data);
    if (is_text) {
        free(data);
        SS_TRY(ssio_read_text(ctx, path, SSIO_MAX_TETRAHEDRA_FILE_BYTES, &data));
        size = strlen(data);
    }
    ssio_pace_stage(pace, SSIO_TET_READ_FRACTION, size);
    ssio_gmsh file = {.mesh = mesh,
                      .in = {.ctx = ctx,
                             .pace = pace,
                             .path = path,
                             .start = data,
                             .at = data,
                             .end = data + size,
                             .separators = " \t\r\n",
                             .has_lines = is_text}};
    const surfsim_status status = read_sections(&file);
    free(file.nodes.sorted);
    free(file.elements.sorted);
    free(file.volumes.sorted);
    free(file.volume_regions);
    free(data);
    return status;
}
