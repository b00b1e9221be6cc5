/* Where a GeoTIFF lies, and what its numbers mean. */
#include "core/ascii.h"
#include "io/gis/geotiff.h"
#include "io/gis/scanner.h"
#include "io/report.h"
#include "io/tiff.h"

#include <string.h>

/* The count of a tag's values, or 0. How libtiff hands them over depends on whether the host
 * program has taught it the tag, as GDAL does. */
static size_t get_tag(TIFF *tiff, uint32_t tag, TIFFDataType type, const void **values)
{
    const TIFFField *field = TIFFFindField(tiff, tag, TIFF_ANY);
    *values = NULL;
    if (!field || TIFFFieldDataType(field) != type)
        return 0;
    if (!TIFFFieldPassCount(field))
        return type == TIFF_ASCII && TIFFGetField(tiff, tag, values) && *values ? strlen(*values)
                                                                                : 0;
    uint32_t count = 0;
    uint16_t short_count = 0;
    if (TIFFFieldReadCount(field) == TIFF_VARIABLE2)
        TIFFGetField(tiff, tag, &count, values);
    else
        TIFFGetField(tiff, tag, &short_count, values);
    return *values ? (size_t)count + short_count : 0;
}

/* Copies the values if they fit, and returns their count either way. */
static size_t copy_tag(TIFF *tiff, uint32_t tag, TIFFDataType type, void *copy, size_t room_bytes)
{
    const void *values;
    const size_t count = get_tag(tiff, tag, type, &values);
    const size_t bytes = count * (size_t)TIFFDataWidth(type);
    if (count > 0 && bytes <= room_bytes)
        memcpy(copy, values, bytes);
    return count;
}

static surfsim_status read_system(const ssio_geotiff *file, ssio_crs *crs)
{
    TIFF *tiff = file->tiff;
    crs->key_shorts = copy_tag(tiff, SSIO_TAG_GEO_KEYS, TIFF_SHORT, crs->keys, sizeof crs->keys);
    if (crs->key_shorts == 0)
        return ssio_crs_read_prj(file->source->ctx, file->source->path, crs);
    crs->double_count =
        copy_tag(tiff, SSIO_TAG_GEO_DOUBLES, TIFF_DOUBLE, crs->doubles, sizeof crs->doubles);
    const size_t text_bytes =
        copy_tag(tiff, SSIO_TAG_GEO_TEXT, TIFF_ASCII, crs->text, sizeof crs->text - 1);
    if (crs->key_shorts > SSIO_CRS_SHORTS || crs->double_count > SSIO_CRS_DOUBLES ||
        text_bytes >= SSIO_CRS_TEXT_BYTES || !ssio_crs_interpret_keys(crs))
        return ssio_fail(file->source->ctx, SURFSIM_ERR_ARGUMENT,
                         "%s has a damaged or overlong coordinate system. Set it with: "
                         "gdal_translate -a_srs EPSG:CODE %s mended.tif",
                         file->source->path, file->source->word);
    return SURFSIM_OK;
}

/* The place of the first stored pixel, and the step to the next column and row. */
static surfsim_status read_placement(const ssio_geotiff *file, const ssio_frame *frame,
                                     double origin[2], double step[2])
{
    const ssio_raster_source *source = file->source;
    double scale[3] = {0}, tie[6] = {0}, matrix[16] = {0};
    const size_t scales =
        copy_tag(file->tiff, SSIO_TAG_PIXEL_SCALE, TIFF_DOUBLE, scale, sizeof scale);
    if (copy_tag(file->tiff, SSIO_TAG_TIE_POINT, TIFF_DOUBLE, tie, sizeof tie) == 6 &&
        scales >= 2) {
        for (int axis = 0; axis < 2; axis++) {
            step[axis] = axis == 0 ? scale[0] : -scale[1];
            origin[axis] = tie[3 + axis] - tie[axis] * step[axis];
        }
        /* The standard reads this as south up, and GDAL as north up. */
        if (scale[1] < 0)
            return ssio_fail(
                source->ctx, SURFSIM_ERR_ARGUMENT,
                "%s has a negative pixel scale, which may mean south up or north up. "
                "If a GIS shows it rightly, mend it with: gdal_translate %s mended.tif",
                source->path, source->word);
        return SURFSIM_OK;
    }
    if (copy_tag(file->tiff, SSIO_TAG_TRANSFORMATION, TIFF_DOUBLE, matrix, sizeof matrix) != 16)
        return ssio_fail(source->ctx, SURFSIM_ERR_ARGUMENT,
                         "%s is not georeferenced: it has no origin and cell size. If they are in "
                         "a world file or in control points, use: gdalwarp %s placed.tif",
                         source->path, source->word);
    if (fabs(matrix[1]) * frame->rows > SSIO_GRID_DRIFT * fabs(matrix[0]) ||
        fabs(matrix[4]) * frame->columns > SSIO_GRID_DRIFT * fabs(matrix[5]))
        return ssio_fail(source->ctx, SURFSIM_ERR_ARGUMENT,
                         "%s is rotated or sheared, and its rows must run east. Resample it with: "
                         "gdalwarp -r bilinear -ot Float32 -dstnodata -9999 %s upright.tif",
                         source->path, source->word);
    origin[0] = matrix[3];
    origin[1] = matrix[7];
    step[0] = matrix[0];
    step[1] = matrix[5];
    return SURFSIM_OK;
}

static surfsim_status read_frame(ssio_geotiff *file, bool is_point, ssio_frame *frame)
{
    double origin[2], step[2], far[2];
    SS_TRY(read_placement(file, frame, origin, step));
    for (int axis = 0; axis < 2; axis++) {
        origin[axis] -= is_point ? step[axis] / 2 : 0;
        far[axis] = origin[axis] + step[axis] * (axis == 0 ? frame->columns : frame->rows);
        frame->cell[axis] = fabs(step[axis]);
    }
    file->is_mirrored[0] = step[0] < 0;
    file->is_mirrored[1] = step[1] > 0;
    frame->west = file->is_mirrored[0] ? far[0] : origin[0];
    frame->south = file->is_mirrored[1] ? origin[1] : far[1];
    frame->north = file->is_mirrored[1] ? far[1] : origin[1];
    return SURFSIM_OK;
}

/* The text of GDAL's <Item ... role="scale">0.1</Item>, or "". */
static void find_role(const char *metadata, size_t bytes, const char *role, char text[64])
{
    const size_t length = strlen(role);
    text[0] = '\0';
    for (size_t i = 0; i + length < bytes; i++)
        if (memcmp(metadata + i, role, length) == 0) {
            const size_t rest = bytes - i - length;
            ssio_format(text, 64, "%.*s", rest < 63 ? (int)rest : 63, metadata + i + length);
            text[strcspn(text, "<")] = '\0';
            return;
        }
}

/* Leaves `*value` if the text is blank. Old programs wrote their locale's decimal comma. */
static surfsim_status read_figure(const ssio_geotiff *file, const char *name, char *text,
                                  bool may_be_nan, double *value)
{
    char *word = text + strspn(text, " \t\r\n");
    word[strcspn(word, " \t\r\n")] = '\0';
    if (!*word || (ssio_parse_grid_value(word, value) && (may_be_nan || !isnan(*value))))
        return SURFSIM_OK;
    return ssio_fail(file->source->ctx, SURFSIM_ERR_ARGUMENT,
                     "%s gives its %s as \"%.40s\", which is no number; set it with gdal_edit.py",
                     file->source->path, name, word);
}

static surfsim_status read_metadata(ssio_geotiff *file, ssio_crs *crs)
{
    const void *metadata;
    const size_t bytes = get_tag(file->tiff, SSIO_TAG_GDAL_METADATA, TIFF_ASCII, &metadata);
    char text[64];
    file->scale = 1;
    find_role(metadata, bytes, "role=\"scale\">", text);
    SS_TRY(read_figure(file, "scale", text, false, &file->scale));
    find_role(metadata, bytes, "role=\"offset\">", text);
    SS_TRY(read_figure(file, "offset", text, false, &file->offset));
    find_role(metadata, bytes, "role=\"unittype\">", text);
    const bool is_feet =
        ss_alike(text, "ft") || ss_ends_alike(text, "foot") || ss_ends_alike(text, "feet");
    if (is_feet && crs->height_unit_m == 0)
        crs->height_unit_m = 0.3048;
    return SURFSIM_OK;
}

surfsim_status ssio_read_geotiff_tags(ssio_geotiff *file, ssio_frame *frame, ssio_crs *crs)
{
    SS_TRY(read_system(file, crs));
    SS_TRY(read_frame(file, ssio_crs_take_pixel_is_point(crs), frame));
    SS_TRY(read_metadata(file, crs));
    char text[400] = "";
    copy_tag(file->tiff, SSIO_TAG_GDAL_NO_DATA, TIFF_ASCII, text, sizeof text - 1);
    /* Python's word for no value. */
    file->has_no_data = text[strspn(text, " ")] && !ss_alike(text, "None");
    return file->has_no_data ? read_figure(file, "NODATA", text, true, &file->no_data) : SURFSIM_OK;
}
