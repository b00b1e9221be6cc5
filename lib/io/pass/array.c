#include "io/pass/array.h"

#include "core/types.h"
#include "io/file.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define WHOLE_TYPES(X)                                                                             \
    X(SURFSIM_INT8, int8_t, INT8_MIN, INT8_MAX, "char")                                            \
    X(SURFSIM_UINT8, uint8_t, 0, UINT8_MAX, "uchar")                                               \
    X(SURFSIM_INT16, int16_t, INT16_MIN, INT16_MAX, "short")                                       \
    X(SURFSIM_UINT16, uint16_t, 0, UINT16_MAX, "ushort")                                           \
    X(SURFSIM_INT32, int32_t, INT32_MIN, INT32_MAX, "int")                                         \
    X(SURFSIM_UINT32, uint32_t, 0, UINT32_MAX, "uint")                                             \
    X(SURFSIM_INT64, int64_t, INT64_MIN, INT64_MAX, "long")                                        \
    X(SURFSIM_UINT64, uint64_t, 0, UINT64_MAX, "ulong")
#define TYPES(X)                                                                                   \
    WHOLE_TYPES(X)                                                                                 \
    X(SURFSIM_FLOAT32, float, 0, 0, "float")                                                       \
    X(SURFSIM_FLOAT64, double, 0, 0, "double")

static const char *const type_names[] = {
#define ROW(id, type, least, most, name) [id] = (name),
    TYPES(ROW)};

size_t ssio_type_bytes(int32_t type)
{
    return type == SSIO_FLOAT16 ? 2 : ss_type_bytes(type);
}

const char *ssio_type_name(int32_t type)
{
    return type == SSIO_FLOAT16 ? "half" : type_names[type];
}

size_t ssio_shape_size(const ssio_shape *shape)
{
    size_t size = 1;
    for (size_t axis = 0; axis < shape->count; axis++)
        size *= (size_t)shape->axes[axis];
    return size;
}

static double half_value(uint16_t bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const double special = fraction ? NAN : INFINITY;
    const double size = exponent == 31  ? special
                        : exponent == 0 ? ldexp(fraction, -24)
                                        : ldexp(fraction + 1024, exponent - 25);
    return bits >> 15 ? -size : size;
}

long double ssio_number_at(const void *data, int32_t type, size_t index)
{
    switch (type) {
#define LOAD(id, type, least, most, name)                                                          \
    case id:                                                                                       \
        return ((const type *)data)[index];
        TYPES(LOAD)
    default:
        return half_value(((const uint16_t *)data)[index]);
    }
}

static void format_number(char *text, size_t capacity, double value, int32_t type)
{
    const bool is_single = type == SURFSIM_FLOAT32;
    if (!isfinite(value)) {
        ssio_format(text, capacity, "%s", isnan(value) ? "nan" : value < 0 ? "-inf" : "inf");
        return;
    }
    if (value == floor(value) && (fabs(value) < 1e9 || !(is_single || type == SURFSIM_FLOAT64))) {
        ssio_format(text, capacity, "%.0f", value);
        return;
    }
    for (int digits = is_single ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        double back = NAN;
        ssio_format(text, capacity, "%.*g", digits, value);
        ssio_parse_number(text, NULL, &back);
        if (is_single ? (float)back == (float)value : back == value)
            return;
    }
}

void ssio_format_vector(char text[SSIO_VECTOR_TEXT_BYTES], const double *values, size_t count,
                        int32_t type)
{
    *text = '\0';
    for (size_t i = 0; i < count && i < SSIO_MAX_COMPONENTS; i++) {
        text = stpcpy(text + strlen(text), i ? "," : "");
        format_number(text, SSIO_VECTOR_TEXT_BYTES / SSIO_MAX_COMPONENTS - 1, values[i], type);
    }
}

static bool store(long double value, int32_t type, void *to, size_t index)
{
    switch (type) {
#define STORE(id, type, least, most, name)                                                         \
    case id:                                                                                       \
        if (!(value >= (least) && value < (long double)(most) + 1))                                \
            return false;                                                                          \
        ((type *)to)[index] = (type)value;                                                         \
        return ((type *)to)[index] == value;
        WHOLE_TYPES(STORE)
    case SURFSIM_FLOAT32:
        ((float *)to)[index] = (float)value;
        return isinf(value) || !isinf(((float *)to)[index]);
    default:
        ((double *)to)[index] = (double)value;
        return true;
    }
}

size_t ssio_array_convert(const ssio_array *from, int32_t type, void *to)
{
    const size_t count = ssio_shape_size(&from->shape);
    size_t index = 0;
    while (index < count && store(ssio_number_at(from->data, from->type, index), type, to, index))
        index++;
    return index;
}
