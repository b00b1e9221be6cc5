#include "io/tiff.h"

#include "io/file.h"
#include "io/report.h"

#include <stdlib.h>
#include <string.h>

enum {
    COMMON_TAGS = 10,
    ENTRY_BYTES = 12,
    INLINE_BYTES = 4
};

/* TIFF allows either byte order, so everything is written in the host's. */
static void put_16(FILE *file, uint16_t value)
{
    fwrite(&value, sizeof value, 1, file);
}

static void put_32(FILE *file, size_t value)
{
    fwrite(&(uint32_t){(uint32_t)value}, sizeof(uint32_t), 1, file);
}

static size_t value_bytes(const ssio_tiff_tag *tag)
{
    static const size_t item_bytes[] = {
        [SSIO_TIFF_ASCII] = 1, [SSIO_TIFF_SHORT] = 2, [SSIO_TIFF_LONG] = 4, [SSIO_TIFF_DOUBLE] = 8};
    return tag->count * item_bytes[tag->type];
}

static size_t padded_bytes(const ssio_tiff_tag *tag)
{
    return (value_bytes(tag) + INLINE_BYTES - 1) / INLINE_BYTES * INLINE_BYTES;
}

static void put_values(FILE *file, const ssio_tiff_tag *tag)
{
    fwrite(tag->values, 1, value_bytes(tag), file);
    for (size_t i = value_bytes(tag); i < padded_bytes(tag); i++)
        fputc(0, file);
}

static int compare_tags(const void *a, const void *b)
{
    return ((const ssio_tiff_tag *)a)->id - ((const ssio_tiff_tag *)b)->id;
}

/* The entries in rising order, then the values that are too long for an entry. */
static void put_directory(FILE *file, ssio_tiff_tag *tags, size_t count, size_t offset)
{
    qsort(tags, count, sizeof *tags, compare_tags);
    offset += 2 + ENTRY_BYTES * count + 4;
    put_16(file, (uint16_t)count);
    for (const ssio_tiff_tag *tag = tags; tag < tags + count; tag++) {
        put_16(file, tag->id);
        put_16(file, tag->type);
        put_32(file, tag->count);
        if (value_bytes(tag) <= INLINE_BYTES) {
            put_values(file, tag);
        } else {
            put_32(file, offset);
            offset += padded_bytes(tag);
        }
    }
    put_32(file, 0); /* no further picture */
    for (const ssio_tiff_tag *tag = tags; tag < tags + count; tag++)
        if (value_bytes(tag) > INLINE_BYTES)
            put_values(file, tag);
}

void ssio_tiff_put_header(FILE *file, const ssio_tiff *tiff)
{
    const uint16_t one = 1;
    fputs(*(const unsigned char *)&one ? "II" : "MM", file);
    put_16(file, 42);
    put_32(file, SSIO_TIFF_PIXELS_OFFSET + tiff->pixel_bytes);
}

void ssio_tiff_put_tags(FILE *file, const ssio_tiff *tiff)
{
    const uint16_t one = 1, floating_point = 3;
    const double scale[3] = {tiff->cell[0], tiff->cell[1], 0};
    const double tie_point[6] = {[3] = tiff->top_left[0], [4] = tiff->top_left[1]};
    ssio_tiff_tag tags[COMMON_TAGS + SSIO_TIFF_OWN_TAGS] = {
        {256, SSIO_TIFF_LONG, 1, &tiff->columns},
        {257, SSIO_TIFF_LONG, 1, &tiff->rows},
        {258, SSIO_TIFF_SHORT, 1, &tiff->bits},
        {262, SSIO_TIFF_SHORT, 1, &one}, /* black is zero */
        {277, SSIO_TIFF_SHORT, 1, &one}, /* samples per pixel */
        {284, SSIO_TIFF_SHORT, 1, &one}, /* planes */
        {339, SSIO_TIFF_SHORT, 1, &floating_point},
        {SSIO_TAG_PIXEL_SCALE, SSIO_TIFF_DOUBLE, 3, scale},
        {SSIO_TAG_TIE_POINT, SSIO_TIFF_DOUBLE, 6, tie_point},
        {SSIO_TAG_GDAL_NO_DATA, SSIO_TIFF_ASCII, 4, "nan"}};
    size_t count = COMMON_TAGS;
    for (size_t i = 0; i < SSIO_TIFF_OWN_TAGS; i++)
        if (tiff->own_tags[i].count > 0)
            tags[count++] = tiff->own_tags[i];
    put_directory(file, tags, count, SSIO_TIFF_PIXELS_OFFSET + tiff->pixel_bytes);
}

static surfsim_status write_view(surfsim_context *ctx, FILE *file, const void *content)
{
    (void)ctx;
    const surfsim_view *view = content;
    const uint32_t width = (uint32_t)view->shape[0], height = (uint32_t)view->shape[1];
    const uint32_t offset = SSIO_TIFF_PIXELS_OFFSET, bytes = width * height * 4;
    const uint16_t uncompressed = 1;
    const ssio_tiff tiff = {
        .columns = width,
        .rows = height,
        .bits = 32,
        .top_left = {view->origin[0] - view->spacing[0] / 2,
                     view->origin[1] + (height - 0.5) * view->spacing[1]},
        .cell = {view->spacing[0], view->spacing[1]},
        .pixel_bytes = bytes,
        .own_tags = {{259, SSIO_TIFF_SHORT, 1, &uncompressed},
                     {273, SSIO_TIFF_LONG, 1, &offset}, /* of the only strip */
                     {278, SSIO_TIFF_LONG, 1, &height}, /* rows per strip */
                     {279, SSIO_TIFF_LONG, 1, &bytes}},
    };
    ssio_tiff_put_header(file, &tiff);
    for (size_t row = height; row-- > 0;)
        fwrite((const float *)view->data + row * width, sizeof(float), width, file);
    ssio_tiff_put_tags(file, &tiff);
    return SURFSIM_OK;
}

surfsim_status ssio_write_tiff(surfsim_context *ctx, const char *path, const surfsim_view *view)
{
    if (view->shape[0] * view->shape[1] > SSIO_TIFF_MOST_PIXEL_BYTES / 4)
        return ssio_fail(ctx, SURFSIM_ERR_TOO_LARGE,
                         "%s would have %lld by %lld pixels, more than a TIFF's 4 GiB can hold",
                         path, (long long)view->shape[0], (long long)view->shape[1]);
    return ssio_write_file(ctx, path, write_view, view);
}
