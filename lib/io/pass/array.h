/* Arrays of numbers, as NumPy's .npy files hold them. */
#ifndef SSIO_PASS_ARRAY_H
#define SSIO_PASS_ARRAY_H

#include "io/report.h"

#include <surfsim/field.h>

enum {
    SSIO_MAX_AXES_OF_ARRAY = 64,
    SSIO_MAX_COMPONENTS = 16,
    SSIO_VECTOR_TEXT_BYTES = 32 * SSIO_MAX_COMPONENTS,
    /* NumPy has this beside the surfsim_types. */
    SSIO_FLOAT16 = -1
};

/* In NumPy's order: the last axis is the fastest. A scalar has no axes. */
typedef struct ssio_shape {
    size_t count;
    int64_t axes[SSIO_MAX_AXES_OF_ARRAY];
} ssio_shape;

/* In C order and the host's byte order. */
typedef struct ssio_array {
    const void *data;
    int32_t type; /* a surfsim_type, or SSIO_FLOAT16 */
    ssio_shape shape;
} ssio_array;

size_t ssio_type_bytes(int32_t type);
/* As a pass spells it, such as "uint". */
const char *ssio_type_name(int32_t type);
size_t ssio_shape_size(const ssio_shape *shape);
/* Exact for every type where long double has 64 bits of mantissa. */
long double ssio_number_at(const void *data, int32_t type, size_t index);
/* Between commas, each as the shortest text that reads back as the same number of that type. */
void ssio_format_vector(char text[SSIO_VECTOR_TEXT_BYTES], const double *values, size_t count,
                        int32_t type);

/* Rounds to a floating type. Gives the index of the first number that the type cannot hold, or
 * else their count. */
size_t ssio_array_convert(const ssio_array *from, int32_t type, void *to);

/* Any version, byte order and memory order; bool reads as uint8. `*memory` holds the data, and
 * free() releases it, even after a failure. */
surfsim_status ssio_npy_read(surfsim_context *ctx, const char *path, ssio_array *out,
                             void **memory);
/* `array` is an ssio_array of a surfsim_type. */
surfsim_status ssio_npy_write(surfsim_context *ctx, const char *path, const void *array);

#endif
