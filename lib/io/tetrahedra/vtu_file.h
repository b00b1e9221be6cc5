/* A .vtu file as its XML describes it, with the arrays still encoded. */
#ifndef SSIO_TETRAHEDRA_VTU_FILE_H
#define SSIO_TETRAHEDRA_VTU_FILE_H

#include "io/tetrahedra/formats.h"

/* These follow the fields in a file's list of arrays. */
enum {
    SSIO_VTU_POINTS = SSIO_TET_FIELD_COUNT,
    SSIO_VTU_CONNECTIVITY,
    SSIO_VTU_OFFSETS,
    SSIO_VTU_TYPES,
    SSIO_VTU_ARRAY_COUNT
};

enum {
    SSIO_VTK_TETRA = 10
};

typedef struct ssio_vtu_array {
    char name[64], type[16], format[16];
    size_t line; /* 0 if the file has no such array */
    size_t components, offset;
    char *text; /* between its tags */
    size_t text_bytes, text_capacity;
} ssio_vtu_array;

typedef struct ssio_vtu_file {
    surfsim_context *ctx;
    ssio_pace *pace;
    const char *path;
    const char *data;
    size_t bytes;
    const char *appended; /* the byte after the underscore, or NULL */
    char compressor[64];  /* empty if there is none */
    bool appended_is_raw, is_big_endian, has_wide_headers;
    size_t point_count, cell_count;
    ssio_vtu_array arrays[SSIO_VTU_ARRAY_COUNT];
} ssio_vtu_file;

/* Needs the first five members. free() releases each array's text, even after a failure. */
surfsim_status ssio_vtu_parse(ssio_vtu_file *file);
/* The array must hold just `count` numbers. free() releases `*values`, even after a failure. */
surfsim_status ssio_vtu_decode(const ssio_vtu_file *file, const ssio_vtu_array *array, size_t count,
                               double **values);

static inline bool ssio_host_is_big_endian(void)
{
    const uint16_t one = 1;
    return *(const unsigned char *)&one == 0;
}

#endif
