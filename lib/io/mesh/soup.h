/* The vertices and faces that a reader has found so far, and the readers. */
#ifndef SSIO_MESH_SOUP_H
#define SSIO_MESH_SOUP_H

#include "io/pace.h"

typedef struct ssio_array {
    void *items;
    size_t count, capacity;
} ssio_array;

/* A face of more than three corners. It is held as a fan until all the vertices are known. */
typedef struct ssio_polygon {
    size_t first_triangle, corner_count;
} ssio_polygon;

typedef struct ssio_soup {
    surfsim_context *ctx;
    const char *path;
    ssio_pace *pace;
    const char *start;    /* of the bytes being read */
    ssio_array vertices;  /* of double[3] */
    ssio_array normals;   /* of double[3]: none, or one for each vertex */
    ssio_array triangles; /* of uint32_t[3] */
    ssio_array polygons;  /* of ssio_polygon */
    uint32_t face_first, face_last;
    size_t face_corners; /* so far, of the face being read */
} ssio_soup;

/* Reports that reading has come to `at`, and passes on a cancellation. */
static inline surfsim_status ssio_soup_reach(const ssio_soup *soup, const void *at)
{
    return ssio_pace_reach(soup->pace, (size_t)((const char *)at - soup->start));
}

/* Makes room for `count` items in all. */
surfsim_status ssio_array_reserve(const ssio_soup *soup, ssio_array *array, size_t count,
                                  size_t item_bytes);
/* Appends to an array of double[3]. */
surfsim_status ssio_soup_add(const ssio_soup *soup, ssio_array *array, const double xyz[3]);
surfsim_status ssio_soup_add_corner(ssio_soup *soup, uint32_t vertex);
/* A face of fewer than three corners is left out. */
surfsim_status ssio_soup_end_face(ssio_soup *soup);

/* Cuts the polygons that are not convex again, so that their triangles stay inside them. */
surfsim_status ssio_soup_cut_polygons(ssio_soup *soup);
/* Drops the vertices that are not finite, and their triangles. */
surfsim_status ssio_soup_drop_voids(ssio_soup *soup);
void ssio_soup_release(ssio_soup *soup);

/* Bad input, at a line of the file; 0 names none. */
#define ssio_soup_fail(soup, line, ...)                                                            \
    (ssio_soup_set_message(soup, line, __VA_ARGS__), SURFSIM_ERR_ARGUMENT)
__attribute__((format(printf, 3, 4))) void ssio_soup_set_message(const ssio_soup *soup, size_t line,
                                                                 const char *format, ...);

/* `text` has any line ending and no byte-order mark, and a zero byte follows `data`. Every index
 * that a reader leaves in the soup is in range. */
surfsim_status ssio_read_obj(ssio_soup *soup, const char *text);
surfsim_status ssio_read_xyz(ssio_soup *soup, const char *text);
surfsim_status ssio_read_text_stl(ssio_soup *soup, const char *text);
surfsim_status ssio_read_binary_stl(ssio_soup *soup, const unsigned char *data, size_t size);
surfsim_status ssio_read_ply(ssio_soup *soup, const unsigned char *data, size_t size);

/* True if the size is just what the count in the header needs. */
bool ssio_is_binary_stl(const unsigned char *data, size_t size);

#endif
