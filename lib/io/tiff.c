#include "io/tiff.h"

#include "io/file.h"
#include "io/report.h"

#include <string.h>

enum {
    TYPE_ASCII = 2,
    TYPE_SHORT = 3,
    TYPE_LONG = 4,
    TYPE_DOUBLE = 12
};

/* The file holds, in order: the header, the scale, the tie point, the tags and the pixels. */
enum {
    TAG_COUNT = 14,
    SCALE_OFFSET = 8,
    TIE_POINT_OFFSET = SCALE_OFFSET + 3 * 8,
    TAGS_OFFSET = TIE_POINT_OFFSET + 6 * 8,
    PIXELS_OFFSET = 256
};

/* TIFF allows either byte order, so everything is written in the host's. */
static void put_16(FILE *file, uint16_t value)
{
    fwrite(&value, sizeof value, 1, file);
}

static void put_32(FILE *file, uint32_t value)
{
    fwrite(&value, sizeof value, 1, file);
}

static void put_tag(FILE *file, uint16_t tag, uint16_t type, uint32_t count, uint32_t value)
{
    put_16(file, tag);
    put_16(file, type);
    put_32(file, count);
    if (type == TYPE_SHORT) {
        put_16(file, (uint16_t)value);
        put_16(file, 0);
    } else {
        put_32(file, value);
    }
}

static void put_tags(FILE *file, uint32_t width, uint32_t height)
{
    uint32_t nan_text;
    memcpy(&nan_text, "nan", sizeof nan_text);
    put_16(file, TAG_COUNT);
    put_tag(file, 256, TYPE_LONG, 1, width);
    put_tag(file, 257, TYPE_LONG, 1, height);
    put_tag(file, 258, TYPE_SHORT, 1, 32);                /* bits per sample */
    put_tag(file, 259, TYPE_SHORT, 1, 1);                 /* no compression */
    put_tag(file, 262, TYPE_SHORT, 1, 1);                 /* black is zero */
    put_tag(file, 273, TYPE_LONG, 1, PIXELS_OFFSET);      /* the only strip */
    put_tag(file, 277, TYPE_SHORT, 1, 1);                 /* samples per pixel */
    put_tag(file, 278, TYPE_LONG, 1, height);             /* rows per strip */
    put_tag(file, 279, TYPE_LONG, 1, width * height * 4); /* bytes in the strip */
    put_tag(file, 284, TYPE_SHORT, 1, 1);                 /* one plane */
    put_tag(file, 339, TYPE_SHORT, 1, 3);                 /* samples are floating-point */
    put_tag(file, 33550, TYPE_DOUBLE, 3, SCALE_OFFSET);   /* GeoTIFF's pixel scale */
    put_tag(file, 33922, TYPE_DOUBLE, 6, TIE_POINT_OFFSET);
    put_tag(file, 42113, TYPE_ASCII, 4, nan_text); /* GDAL's no-data value */
    put_32(file, 0);                               /* no further picture */
}

static surfsim_status write_view(surfsim_context *ctx, FILE *file, const void *content)
{
    (void)ctx;
    const surfsim_view *view = content;
    const size_t width = (size_t)view->shape[0], height = (size_t)view->shape[1];
    const uint16_t one = 1;
    fputs(*(const unsigned char *)&one ? "II" : "MM", file);
    put_16(file, 42);
    put_32(file, TAGS_OFFSET);
    const double scale[3] = {view->spacing[0], view->spacing[1], 0};
    const double tie_point[6] = {[3] = view->origin[0] - scale[0] / 2,
                                 [4] = view->origin[1] + ((double)height - 0.5) * scale[1]};
    fwrite(scale, sizeof scale, 1, file);
    fwrite(tie_point, sizeof tie_point, 1, file);
    put_tags(file, (uint32_t)width, (uint32_t)height);
    for (int offset = TAGS_OFFSET + 2 + 12 * TAG_COUNT + 4; offset < PIXELS_OFFSET; offset++)
        fputc(0, file);
    for (size_t row = height; row-- > 0;)
        fwrite((const float *)view->data + row * width, sizeof(float), width, file);
    return SURFSIM_OK;
}

surfsim_status ssio_write_tiff(surfsim_context *ctx, const char *path, const surfsim_view *view)
{
    if (view->shape[0] * view->shape[1] > (UINT32_MAX - PIXELS_OFFSET) / 4)
        return ssio_fail(ctx, SURFSIM_ERR_TOO_LARGE,
                         "%s would have %lld by %lld pixels, more than a TIFF's 4 GiB can hold",
                         path, (long long)view->shape[0], (long long)view->shape[1]);
    return ssio_write_file(ctx, path, write_view, view);
}
