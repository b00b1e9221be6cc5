/* Reads a mesh file that a test has just written, and keeps what it gave until the next. */
#ifndef TEST_MESHES_READING_H
#define TEST_MESHES_READING_H

#include "support/scratch.h"

#include <surfsim/io.h>

typedef struct reading {
    const double *xyz, *normals;
    const uint32_t *corners;
    size_t vertices, triangles, dropped;
} reading;

extern reading got;

surfsim_status read_path(const char *path);
surfsim_status read_text(const char *name, const char *text);
surfsim_status read_bytes(const char *name, const void *data, size_t size);
/* The group's teardown. */
int reading_teardown(void **state);

/* The vertices, or normals, are just these. */
#define assert_triples(found, ...)                                                                 \
    assert_same_triples(found, (const double[]){__VA_ARGS__},                                      \
                        sizeof((const double[]){__VA_ARGS__}) / sizeof(double))
void assert_same_triples(const double *found, const double *expected, size_t count);

/* Of the triangles read, by the divergence theorem. */
double volume_read(void);
double area_read(void);

#endif
