/* Tells the kinds of mesh file apart, and holds what was read. */
#include "core/ascii.h"
#include "io/file.h"
#include "io/mesh/cursor.h"

#include <stdlib.h>
#include <string.h>
#include <surfsim/io.h>

static const size_t MOST_FILE_BYTES = (size_t)1 << (sizeof(size_t) > 4 ? 34 : 30);

struct surfsim_mesh_file {
    surfsim_mesh *mesh;
    double *normals;
    size_t dropped;
};

static bool starts_with_word(const void *text, const char *word)
{
    ssio_cursor cursor = {text, 1};
    return ssio_find_word(&cursor) && ssio_take_word(&cursor, word);
}

/* Several of these are text with rows of numbers, which would pass for points. */
static surfsim_status refuse_other_formats(const ssio_soup *soup, const char *data)
{
    static const char *const formats[][2] = {
        {"LASF", "LAS or LAZ"},
        {"ASTM-E57", "E57"},
        {"# .PCD", "PCD"},
        {"OFF", "OFF"},
        {"COFF", "OFF"},
        {"NOFF", "OFF"},
        {"# vtk", "VTK"},
        {"$MeshFormat", "Gmsh"},
        {"glTF", "glTF"},
        {"ISO-10303", "STEP"},
        {"<", "XML or HTML"},
        {"{", "JSON"},
        {"II*", "TIFF"},
        {"\x93NUMPY", "NumPy"},
        {"\x1F\x8B", "gzip"},
        {"PK\x03\x04", "ZIP (or 3MF or Excel)"},
        {"ncols", "ESRI grid"},
        {"NCOLS", "ESRI grid"},
        {"version https://git-lfs", "Git LFS pointer"},
    };
    for (size_t i = 0; i < SS_COUNT(formats); i++) {
        const size_t length = strlen(formats[i][0]);
        const bool is_off = strcmp(formats[i][1], "OFF") == 0;
        if (strncmp(data, formats[i][0], length) == 0 && (!is_off || ssio_ends_word(data[length])))
            return ssio_soup_fail(
                soup, 0, "its format, %s, is not read; convert it to PLY, STL, OBJ or XYZ text",
                formats[i][1]);
    }
    return SURFSIM_OK;
}

static bool seems_obj(const char *text)
{
    ssio_cursor cursor = {text, 1};
    /* A capital V would be an atom of vanadium. */
    for (int lines = 0; lines < 100 && ssio_find_word(&cursor); lines++, ssio_skip_line(&cursor))
        if (cursor.at[0] == 'v' && ssio_ends_word(cursor.at[1]))
            return true;
    return false;
}

/* The readers take any line ending, so most text needs no pass over it. Sets where the text starts;
 * SURFSIM_ERR_ARGUMENT if the bytes are no text. */
static surfsim_status find_text(surfsim_context *ctx, unsigned char **data, size_t size,
                                const char **start)
{
    const char *text = (const char *)*data;
    *start = text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    if (size > 0 && (unsigned char)**start < 0x80 && text[size - 1] != '\x1A' &&
        strlen(text) == size)
        return SURFSIM_OK;
    const surfsim_status status = ssio_make_text(ctx, data, size);
    *start = (const char *)*data;
    return status;
}

static surfsim_status read_any(ssio_soup *soup, unsigned char **data, size_t size)
{
    const bool is_named_stl = ss_ends_alike(soup->path, ".stl");
    ssio_pace_stage(soup->pace, 0.9, size);
    soup->start = (const char *)*data;
    /* The header of a binary STL file may start with any word, "solid" too. */
    if (ssio_is_binary_stl(*data, size))
        return ssio_read_binary_stl(soup, *data, size);
    if (starts_with_word(*data, "ply"))
        return ssio_read_ply(soup, *data, size);
    const surfsim_status status = find_text(soup->ctx, data, size, &soup->start);
    const bool is_text = status == SURFSIM_OK;
    if (!is_text && status != SURFSIM_ERR_ARGUMENT)
        return status;
    const char *text = soup->start;
    if (!is_text && is_named_stl && strncmp(text, "PK\x03\x04", 4) != 0)
        return ssio_read_binary_stl(soup, *data, size);
    SS_TRY(refuse_other_formats(soup, text));
    if (!is_text)
        return ssio_soup_fail(soup, 0, "this is neither text nor a whole PLY or STL file");
    if (!ssio_find_word(&(ssio_cursor){text, 1}))
        return ssio_soup_fail(soup, 0, "the file is empty");
    if (starts_with_word(text, "ply"))
        return ssio_read_ply(soup, (const unsigned char *)text, strlen(text));
    if (is_named_stl || starts_with_word(text, "solid"))
        return ssio_read_text_stl(soup, text);
    if (ss_ends_alike(soup->path, ".ply"))
        return ssio_soup_fail(soup, 1, "a PLY file starts with the word \"ply\"");
    if (ss_ends_alike(soup->path, ".obj") || seems_obj(text))
        return ssio_read_obj(soup, text);
    return ssio_read_xyz(soup, text);
}

static surfsim_status finish(ssio_soup *soup, surfsim_mesh_file *file)
{
    const size_t vertex_count = soup->vertices.count, triangle_count = soup->triangles.count;
    if (vertex_count == 0)
        return ssio_soup_fail(soup, 0, "the file holds no points");
    ssio_pace_stage(soup->pace, 1, 2 * SSIO_ITEM_STEPS * triangle_count);
    SS_TRY(ssio_soup_cut_polygons(soup));
    SS_TRY(ssio_soup_drop_voids(soup));
    file->dropped = vertex_count - soup->vertices.count;
    if (soup->vertices.count == 0)
        return ssio_soup_fail(soup, 0, "none of its %zu points has three finite coordinates",
                              vertex_count);
    if (file->dropped > 0) {
        char faces[64] = "";
        if (triangle_count > 0)
            ssio_format(faces, sizeof faces, ", with %zu of its %zu triangles",
                        triangle_count - soup->triangles.count, triangle_count);
        ssio_warn(soup->ctx, "%s: dropped %zu of its %zu points as not finite%s", soup->path,
                  file->dropped, vertex_count, faces);
    }
    if (soup->normals.count > 0) {
        file->normals = soup->normals.items;
        soup->normals = (ssio_array){0};
    }
    return surfsim_mesh_create(soup->ctx, soup->vertices.items, soup->vertices.count,
                               soup->triangles.items, soup->triangles.count, &file->mesh);
}

surfsim_status surfsim_mesh_file_read(surfsim_context *ctx, const char *path,
                                      surfsim_mesh_file **out)
{
    if (out)
        *out = NULL;
    if (!ctx || !path || !out)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "surfsim_mesh_file_read was given NULL");
    unsigned char *data;
    size_t size;
    SS_TRY(ssio_read_file(ctx, path, MOST_FILE_BYTES, &data, &size));
    ssio_soup soup = {.ctx = ctx, .path = path, .pace = &(ssio_pace){.ctx = ctx}};
    surfsim_status status = read_any(&soup, &data, size);
    free(data);
    surfsim_mesh_file *file = NULL;
    if (status == SURFSIM_OK)
        status = SSIO_ALLOC(ctx, file, 1);
    if (status == SURFSIM_OK)
        status = finish(&soup, file);
    ssio_soup_release(&soup);
    if (status == SURFSIM_OK)
        *out = file;
    else
        surfsim_mesh_file_destroy(file);
    return status;
}

const surfsim_mesh *surfsim_mesh_file_mesh(const surfsim_mesh_file *file)
{
    return file ? file->mesh : NULL;
}

const double *surfsim_mesh_file_normals(const surfsim_mesh_file *file)
{
    return file ? file->normals : NULL;
}

size_t surfsim_mesh_file_dropped(const surfsim_mesh_file *file)
{
    return file ? file->dropped : 0;
}

void surfsim_mesh_file_destroy(surfsim_mesh_file *file)
{
    if (!file)
        return;
    surfsim_mesh_destroy(file->mesh);
    free(file->normals);
    free(file);
}
