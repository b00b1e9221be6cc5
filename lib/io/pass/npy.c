/* NumPy's .npy files: a magic string, a version, a Python dictionary and the numbers. */
#include "io/file.h"
#include "io/pass/array.h"

#include <stdlib.h>
#include <string.h>

#define MAGIC "\x93NUMPY"
enum {
    MAGIC_BYTES = sizeof MAGIC - 1,
    MAX_HEADER_BYTES = 1 << 16,
    ALIGNMENT = 64
};
static const size_t MAX_FILE_BYTES = (size_t)1 << 35;

/* Of those with the same type, the first is written. */
static const struct {
    const char *code;
    int32_t type;
} codes[] = {{"f4", SURFSIM_FLOAT32}, {"f8", SURFSIM_FLOAT64}, {"f2", SSIO_FLOAT16},
             {"i1", SURFSIM_INT8},    {"i2", SURFSIM_INT16},   {"i4", SURFSIM_INT32},
             {"i8", SURFSIM_INT64},   {"u1", SURFSIM_UINT8},   {"u2", SURFSIM_UINT16},
             {"u4", SURFSIM_UINT32},  {"u8", SURFSIM_UINT64},  {"b1", SURFSIM_UINT8}};

typedef struct header {
    char descr[32];
    bool is_fortran;
    ssio_shape shape;
    double number_count; /* which a damaged shape could take past any integer */
} header;

static char host_order(void)
{
    const uint16_t one = 1;
    return *(const unsigned char *)&one ? '<' : '>';
}

static const char *past_blanks(const char *at)
{
    return at + strspn(at, " \t\r\n");
}

/* Where the value of `key` starts, or NULL. */
static const char *find_value(const char *text, const char *key)
{
    const char *at = strstr(text, key);
    if (!at || !at[strlen(key)] || !strchr("'\"", at[strlen(key)]))
        return NULL;
    at = past_blanks(at + strlen(key) + 1);
    return *at == ':' ? past_blanks(at + 1) : NULL;
}

static bool parse_shape(const char *at, header *out)
{
    if (*at != '(')
        return false;
    double widest = 1;
    out->number_count = 1;
    for (at = past_blanks(at + 1); *at != ')';) {
        const size_t digits = strspn(at, "0123456789");
        if (digits == 0 || out->shape.count == SSIO_MAX_AXES_OF_ARRAY)
            return false;
        const int64_t length = strtoll(at, NULL, 10);
        out->shape.axes[out->shape.count++] = length;
        out->number_count *= (double)length;
        widest *= length ? (double)length : 1;
        at = past_blanks(at + digits + (at[digits] == 'L')); /* as Python 2 wrote it */
        if (*at != ',' && *at != ')')
            return false;
        at = past_blanks(at + (*at == ','));
    }
    /* An empty array may have axes of any length, which must not overflow when multiplied. */
    return out->number_count > 0 || widest < 1e18;
}

static bool parse_header(const char *text, header *out)
{
    const char *descr = find_value(text, "descr"), *order = find_value(text, "fortran_order"),
               *shape = find_value(text, "shape");
    if (!descr || !*descr || !order || !shape)
        return false;
    if (*descr == '[')
        ssio_format(out->descr, sizeof out->descr, "a record of fields");
    else
        ssio_format(out->descr, sizeof out->descr, "%.*s", (int)strcspn(descr + 1, "'\""),
                    descr + 1);
    out->is_fortran = strncmp(order, "True", 4) == 0;
    return *descr == '[' ||
           ((out->is_fortran || strncmp(order, "False", 5) == 0) && parse_shape(shape, out));
}

static surfsim_status read_header(surfsim_context *ctx, const char *path, const unsigned char *data,
                                  size_t size, header *out, size_t *data_start)
{
    if (size >= 2 && memcmp(data, "PK", 2) == 0)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                         "%s is a .npz or other zip file; save each array with numpy.save", path);
    if (size < MAGIC_BYTES + 6 || memcmp(data, MAGIC, MAGIC_BYTES) != 0)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "%s is not a .npy file, as numpy.save writes",
                         path);
    const unsigned version = data[MAGIC_BYTES];
    if (version < 1 || version > 3)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                         "%s has version %u of the .npy format; versions 1 to 3 are read", path,
                         version);
    const size_t length_start = MAGIC_BYTES + 2, text_start = length_start + (version == 1 ? 2 : 4);
    size_t length = 0;
    for (size_t at = text_start; at-- > length_start;)
        length = length << 8 | data[at];
    const bool fits = length <= MAX_HEADER_BYTES && length <= size - text_start;
    char *text = ssio_copy_text(ctx, (const char *)data + text_start, fits ? length : 0);
    if (!text)
        return SURFSIM_ERR_MEMORY;
    const bool is_parsed = parse_header(text, out);
    free(text);
    *data_start = text_start + length;
    return is_parsed ? SURFSIM_OK
                     : ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                                 "%s: the header is damaged or cut short", path);
}

/* 0 if it is none that is read. */
static int32_t type_of(const char *descr)
{
    const char *code = descr + (*descr && strchr("<>|=", *descr));
    for (size_t i = 0; i < SS_COUNT(codes); i++)
        if (strcmp(code, codes[i].code) == 0)
            return codes[i].type;
    return 0;
}

static void swap_bytes(unsigned char *data, size_t count, size_t item_bytes)
{
    for (; count > 0; count--, data += item_bytes)
        for (size_t low = 0, high = item_bytes - 1; low < high; low++, high--) {
            const unsigned char held = data[low];
            data[low] = data[high];
            data[high] = held;
        }
}

static void to_c_order(const unsigned char *from, const ssio_shape *shape, size_t item_bytes,
                       unsigned char *to)
{
    size_t strides[SSIO_MAX_AXES_OF_ARRAY], count = 1, source = 0;
    int64_t at[SSIO_MAX_AXES_OF_ARRAY] = {0};
    for (size_t axis = 0; axis < shape->count; axis++) {
        strides[axis] = count;
        count *= (size_t)shape->axes[axis];
    }
    for (size_t n = 0; n < count; n++) {
        memcpy(to + n * item_bytes, from + source * item_bytes, item_bytes);
        for (size_t axis = shape->count; axis-- > 0;) {
            source += strides[axis];
            if (++at[axis] < shape->axes[axis])
                break;
            source -= strides[axis] * (size_t)at[axis];
            at[axis] = 0;
        }
    }
}

surfsim_status ssio_npy_read(surfsim_context *ctx, const char *path, ssio_array *out, void **memory)
{
    unsigned char *data;
    size_t size, start;
    header head = {0};
    *memory = NULL;
    SS_TRY(ssio_read_file(ctx, path, MAX_FILE_BYTES, &data, &size));
    *memory = data;
    SS_TRY(read_header(ctx, path, data, size, &head, &start));
    *out = (ssio_array){data, type_of(head.descr), head.shape};
    if (out->type == 0)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                         "%s has the dtype \"%s\"; it must hold bools, integers or floats of up to "
                         "64 bits",
                         path, head.descr);
    const size_t item_bytes = ssio_type_bytes(out->type), held = (size - start) / item_bytes;
    if (!(head.number_count <= (double)held))
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                         "%s is cut short: its header claims %.15g numbers, but it holds %zu", path,
                         head.number_count, held);
    const size_t count = ssio_shape_size(&head.shape);
    if (count < held)
        ssio_warn(ctx, "%s goes on after its first array; the rest is ignored", path);
    if (head.is_fortran) {
        unsigned char *ordered = ssio_alloc(ctx, count, item_bytes);
        if (!ordered)
            return SURFSIM_ERR_MEMORY;
        to_c_order(data + start, &head.shape, item_bytes, ordered);
        free(data);
        out->data = *memory = data = ordered;
    } else {
        memmove(data, data + start, count * item_bytes); /* which aligns it */
    }
    if (strchr("<>", head.descr[0]) && head.descr[0] != host_order())
        swap_bytes(data, count, item_bytes);
    return SURFSIM_OK;
}

static surfsim_status print_npy(surfsim_context *ctx, FILE *file, const void *content)
{
    (void)ctx;
    const ssio_array *array = content;
    const size_t item_bytes = ssio_type_bytes(array->type);
    size_t code = 0;
    while (code + 1 < SS_COUNT(codes) && codes[code].type != array->type)
        code++;
    char text[80 + 24 * SSIO_MAX_AXES_OF_ARRAY];
    int length = sprintf(text, "{'descr': '%c%s', 'fortran_order': False, 'shape': (",
                         item_bytes == 1 ? '|' : host_order(), codes[code].code);
    for (size_t axis = 0; axis < array->shape.count; axis++)
        length +=
            sprintf(text + length, "%s%lld", axis ? ", " : "", (long long)array->shape.axes[axis]);
    length += sprintf(text + length, "%s), }", array->shape.count == 1 ? "," : "");
    const int before = MAGIC_BYTES + 4;
    const int padded = (before + length + ALIGNMENT) / ALIGNMENT * ALIGNMENT - before;
    fprintf(file, MAGIC "%c%c%c%c%-*s\n", 1, 0, padded & 255, padded >> 8, padded - 1, text);
    const size_t count = ssio_shape_size(&array->shape);
    if (count > 0)
        fwrite(array->data, item_bytes, count, file);
    return SURFSIM_OK;
}

surfsim_status ssio_npy_write(surfsim_context *ctx, const char *path, const void *array)
{
    return ssio_write_file(ctx, path, print_npy, array);
}
