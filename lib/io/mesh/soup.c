#include "io/mesh/soup.h"

#include "core/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void ssio_soup_set_message(const ssio_soup *soup, size_t line, const char *format, ...)
{
    char text[SSIO_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    ssio_vformat(text, sizeof text, format, arguments);
    va_end(arguments);
    if (line)
        ssio_set_message(soup->ctx, "%s:%zu: %s", soup->path, line, text);
    else
        ssio_set_message(soup->ctx, "%s: %s", soup->path, text);
}

surfsim_status ssio_array_reserve(const ssio_soup *soup, ssio_array *array, size_t count,
                                  size_t item_bytes)
{
    if (count <= array->capacity)
        return SURFSIM_OK;
    if (count >= UINT32_MAX)
        return ssio_fail(soup->ctx, SURFSIM_ERR_TOO_LARGE,
                         "%s holds %zu or more points or faces; the limit is %u", soup->path, count,
                         UINT32_MAX - 1);
    const size_t doubled = array->capacity < UINT32_MAX / 2 ? 2 * array->capacity : UINT32_MAX - 1;
    const size_t capacity = count > doubled ? count : doubled;
    SS_TRY(ss_resize(soup->ctx, &array->items, capacity, item_bytes));
    array->capacity = capacity;
    return SURFSIM_OK;
}

static surfsim_status append(const ssio_soup *soup, ssio_array *array, const void *item,
                             size_t item_bytes)
{
    if (array->count == array->capacity)
        SS_TRY(ssio_array_reserve(soup, array, array->count + 1, item_bytes));
    memcpy((char *)array->items + array->count++ * item_bytes, item, item_bytes);
    return SURFSIM_OK;
}

surfsim_status ssio_soup_add(const ssio_soup *soup, ssio_array *array, const double xyz[3])
{
    return append(soup, array, xyz, 3 * sizeof *xyz);
}

surfsim_status ssio_soup_add_corner(ssio_soup *soup, uint32_t vertex)
{
    const uint32_t triangle[] = {soup->face_first, soup->face_last, vertex};
    if (soup->face_corners == 0)
        soup->face_first = vertex;
    soup->face_last = vertex;
    return ++soup->face_corners < 3 ? SURFSIM_OK
                                    : append(soup, &soup->triangles, triangle, sizeof triangle);
}

surfsim_status ssio_soup_end_face(ssio_soup *soup)
{
    const size_t count = soup->face_corners;
    soup->face_corners = 0;
    if (count <= 3)
        return SURFSIM_OK;
    const ssio_polygon polygon = {soup->triangles.count - (count - 2), count};
    return append(soup, &soup->polygons, &polygon, sizeof polygon);
}

static bool is_finite(const double xyz[3])
{
    return isfinite(xyz[0]) && isfinite(xyz[1]) && isfinite(xyz[2]);
}

static void renumber_triangles(ssio_array *triangles, const uint32_t *new_index)
{
    uint32_t(*corners)[3] = triangles->items;
    size_t kept = 0;
    for (size_t t = 0; t < triangles->count; t++) {
        bool is_whole = true;
        for (int corner = 0; corner < 3; corner++) {
            corners[kept][corner] = new_index[corners[t][corner]];
            is_whole = is_whole && corners[kept][corner] != UINT32_MAX;
        }
        kept += is_whole;
    }
    triangles->count = kept;
}

surfsim_status ssio_soup_drop_voids(ssio_soup *soup)
{
    double(*vertices)[3] = soup->vertices.items, (*normals)[3] = soup->normals.items;
    size_t kept = 0;
    while (kept < soup->vertices.count && is_finite(vertices[kept]))
        kept++;
    if (kept == soup->vertices.count)
        return SURFSIM_OK;
    uint32_t *new_index;
    SS_TRY(SSIO_ALLOC(soup->ctx, new_index, soup->vertices.count));
    kept = 0;
    for (size_t v = 0; v < soup->vertices.count; v++) {
        new_index[v] = UINT32_MAX;
        if (!is_finite(vertices[v]))
            continue;
        memmove(vertices[kept], vertices[v], sizeof *vertices);
        if (soup->normals.count)
            memmove(normals[kept], normals[v], sizeof *normals);
        new_index[v] = (uint32_t)kept++;
    }
    soup->vertices.count = kept;
    soup->normals.count = soup->normals.count ? kept : 0;
    renumber_triangles(&soup->triangles, new_index);
    free(new_index);
    return SURFSIM_OK;
}

void ssio_soup_release(ssio_soup *soup)
{
    free(soup->vertices.items);
    free(soup->normals.items);
    free(soup->triangles.items);
    free(soup->polygons.items);
}
