/* A GeoTIFF's pixels, through libtiff. */
#include "io/gis/geotiff.h"
#include "io/input.h"
#include "io/report.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* A larger strip is decoded row by row, which saves memory and lets the host cancel. */
    MOST_STRIP_CELLS = 1 << 20
};

/* A strip is a block as wide as the picture. */
typedef struct block_layout {
    uint32_t width, height;
    uint16_t format, bits;
    bool is_tiled;
    uint32_t split_rows; /* those of a strip, if each is a block; otherwise 0 */
} block_layout;

/* Returning 1 keeps libtiff from its global handlers, which print. */
__attribute__((format(printf, 4, 0))) static int
keep_complaint(TIFF *tiff, void *user, const char *module, const char *format, va_list arguments)
{
    (void)tiff;
    (void)module;
    ssio_geotiff *file = user;
    if (file && !file->complaint[0])
        ssio_vformat(file->complaint, sizeof file->complaint, format, arguments);
    return 1;
}

static surfsim_status fail_damaged(const ssio_geotiff *file)
{
    return ssio_fail(file->source->ctx, SURFSIM_ERR_ARGUMENT, "%s is damaged or cut off: %s",
                     file->source->path,
                     file->complaint[0] ? file->complaint : "its pixels cannot be decoded");
}

static surfsim_status refuse(const ssio_geotiff *file, const char *fault, const char *command)
{
    return ssio_fail(file->source->ctx, SURFSIM_ERR_ARGUMENT,
                     "%s %s. Convert it with: %s %s converted.tif", file->source->path, fault,
                     command, file->source->word);
}

static surfsim_status read_sample_type(const ssio_geotiff *file, block_layout *layout)
{
    uint16_t bands = 0, compression = 0;
    TIFFGetFieldDefaulted(file->tiff, TIFFTAG_SAMPLESPERPIXEL, &bands);
    TIFFGetFieldDefaulted(file->tiff, TIFFTAG_COMPRESSION, &compression);
    TIFFGetFieldDefaulted(file->tiff, TIFFTAG_SAMPLEFORMAT, &layout->format);
    TIFFGetFieldDefaulted(file->tiff, TIFFTAG_BITSPERSAMPLE, &layout->bits);
    if (bands != 1)
        return refuse(file, "has several bands, as a coloured picture has, and must have one",
                      "gdal_translate -b 1");
    if (!TIFFIsCODECConfigured(compression))
        return refuse(file, "is compressed in a way that this libtiff lacks", "gdal_translate");
    const bool is_whole = layout->format == SAMPLEFORMAT_UINT || layout->format == SAMPLEFORMAT_INT;
    const bool is_long = layout->bits == 32 || layout->bits == 64;
    if (is_whole ? is_long || layout->bits == 8 || layout->bits == 16
                 : is_long && layout->format == SAMPLEFORMAT_IEEEFP)
        return SURFSIM_OK;
    return refuse(file, "holds neither integers of 8, 16, 32 or 64 bits nor floats of 32 or 64",
                  "gdal_translate -ot Float64");
}

static surfsim_status read_block_size(const ssio_geotiff *file, uint32_t columns, uint32_t rows,
                                      block_layout *layout)
{
    layout->is_tiled = TIFFIsTiled(file->tiff);
    if (layout->is_tiled) {
        TIFFGetField(file->tiff, TIFFTAG_TILEWIDTH, &layout->width);
        TIFFGetField(file->tiff, TIFFTAG_TILELENGTH, &layout->height);
    } else {
        TIFFGetFieldDefaulted(file->tiff, TIFFTAG_ROWSPERSTRIP, &layout->height);
        layout->width = columns;
        layout->height = layout->height < rows ? layout->height : rows;
        if (layout->height > 1 && (double)columns * layout->height > MOST_STRIP_CELLS) {
            layout->split_rows = layout->height;
            layout->height = 1;
        }
    }
    const double cells = (double)layout->width * layout->height;
    const double most_cells = fmax(2.0 * columns * rows, 4096 * 4096);
    return cells > 0 && cells <= most_cells && columns > 0 && rows > 0 ? SURFSIM_OK
                                                                       : fail_damaged(file);
}

static double sample_at(const block_layout *layout, const void *block, size_t i)
{
    const bool is_signed = layout->format == SAMPLEFORMAT_INT;
    if (layout->format == SAMPLEFORMAT_IEEEFP)
        return layout->bits == 32 ? ((const float *)block)[i] : ((const double *)block)[i];
    switch (layout->bits) {
    case 8:
        return is_signed ? (double)((const int8_t *)block)[i] : ((const uint8_t *)block)[i];
    case 16:
        return is_signed ? (double)((const int16_t *)block)[i] : ((const uint16_t *)block)[i];
    case 32:
        return is_signed ? (double)((const int32_t *)block)[i] : ((const uint32_t *)block)[i];
    default:
        return is_signed ? (double)((const int64_t *)block)[i]
                         : (double)((const uint64_t *)block)[i];
    }
}

/* `block` is NULL for one that a sparse file leaves out. */
static void place_block(const ssio_geotiff *file, const block_layout *layout, const void *block,
                        const size_t first[2], ssio_raster *raster)
{
    const size_t columns = (size_t)raster->grid.columns, rows = (size_t)raster->grid.rows;
    const bool is_float = layout->format == SAMPLEFORMAT_IEEEFP && layout->bits == 32;
    const double given = file->has_no_data ? file->no_data : NAN;
    const double no_data = is_float && ssio_is_measured(given) ? (float)given : given;
    const double absent = file->has_no_data ? NAN : 0;
    for (size_t j = 0, row = first[1]; j < layout->height && row < rows; j++, row++) {
        double *values = raster->values + (file->is_mirrored[1] ? rows - 1 - row : row) * columns;
        for (size_t i = 0, column = first[0]; i < layout->width && column < columns;
             i++, column++) {
            const double stored = block ? sample_at(layout, block, j * layout->width + i) : absent;
            const double value = stored * file->scale + file->offset;
            values[file->is_mirrored[0] ? columns - 1 - column : column] =
                stored != no_data && ssio_is_measured(value) ? value : NAN;
        }
    }
}

/* The bytes that the block gave, or -1. */
static tmsize_t decode_block(TIFF *tiff, const block_layout *layout, uint32_t index, void *block,
                             tmsize_t room)
{
    if (layout->split_rows)
        return TIFFScanlineSize(tiff) == room && TIFFReadScanline(tiff, block, index, 0) == 1 ? room
                                                                                              : -1;
    return layout->is_tiled ? TIFFReadEncodedTile(tiff, index, block, room)
                            : TIFFReadEncodedStrip(tiff, index, block, room);
}

static surfsim_status read_block(ssio_geotiff *file, const block_layout *layout, uint32_t index,
                                 const size_t first[2], void *block, ssio_raster *raster)
{
    int failed = 0;
    const uint32_t stored_index = layout->split_rows ? index / layout->split_rows : index;
    const uint64_t stored_bytes = TIFFGetStrileByteCountWithErr(file->tiff, stored_index, &failed);
    if (failed)
        return fail_damaged(file);
    if (stored_bytes > 0) {
        const size_t row_bytes = (size_t)layout->width * layout->bits / 8;
        const size_t rows_left = (size_t)raster->grid.rows - first[1];
        const size_t needed = row_bytes * (rows_left < layout->height ? rows_left : layout->height);
        const tmsize_t room = (tmsize_t)(row_bytes * layout->height);
        if (decode_block(file->tiff, layout, index, block, room) < (tmsize_t)needed)
            return fail_damaged(file);
    }
    place_block(file, layout, stored_bytes > 0 ? block : NULL, first, raster);
    return SURFSIM_OK;
}

static surfsim_status read_blocks(ssio_geotiff *file, const block_layout *layout,
                                  ssio_raster *raster)
{
    void *block =
        ssio_alloc(file->source->ctx, (size_t)layout->width * layout->height, layout->bits / 8);
    surfsim_status status = block ? SURFSIM_OK : SURFSIM_ERR_MEMORY;
    const size_t across = ((size_t)raster->grid.columns - 1) / layout->width + 1;
    const size_t down = ((size_t)raster->grid.rows - 1) / layout->height + 1;
    const size_t blocks_a_report = (1 << 18) / ((size_t)layout->width * layout->height + 64) + 1;
    for (size_t i = 0; i < across * down && status == SURFSIM_OK; i++) {
        const size_t first[2] = {i % across * layout->width, i / across * layout->height};
        status = read_block(file, layout, (uint32_t)i, first, block, raster);
        if (status == SURFSIM_OK && i % blocks_a_report == blocks_a_report - 1)
            status = ssio_read_progress(file->source->ctx, (double)i, (double)(across * down));
    }
    free(block);
    return status;
}

/* The cells that a mask hides may hold anything. */
static surfsim_status refuse_mask(const ssio_geotiff *file)
{
    uint32_t kind = 0;
    if (!file->has_no_data && !TIFFLastDirectory(file->tiff) && TIFFReadDirectory(file->tiff) &&
        TIFFGetField(file->tiff, TIFFTAG_SUBFILETYPE, &kind) && (kind & FILETYPE_MASK))
        return refuse(file, "marks its voids with a mask, and must have a NODATA value",
                      "gdalwarp -ot Float32 -dstnodata -9999");
    return SURFSIM_OK;
}

static surfsim_status read_picture(ssio_geotiff *file, ssio_raster *raster)
{
    uint32_t columns = 0, rows = 0;
    TIFFGetField(file->tiff, TIFFTAG_IMAGEWIDTH, &columns);
    TIFFGetField(file->tiff, TIFFTAG_IMAGELENGTH, &rows);
    block_layout layout = {0};
    ssio_frame frame = {.columns = columns, .rows = rows};
    SS_TRY(read_sample_type(file, &layout));
    SS_TRY(read_block_size(file, columns, rows, &layout));
    SS_TRY(ssio_read_geotiff_tags(file, &frame, &raster->crs));
    SS_TRY(ssio_raster_allocate(file->source, &frame, raster));
    SS_TRY(read_blocks(file, &layout, raster));
    return refuse_mask(file);
}

/* libtiff only warns of a tag whose values lie past the end of the file, and goes on without it. */
__attribute__((format(printf, 4, 0))) static int
keep_lost_tag(TIFF *tiff, void *user, const char *module, const char *format, va_list arguments)
{
    return keep_complaint(tiff, strstr(format, "IO error") ? user : NULL, module, format,
                          arguments);
}

surfsim_status ssio_read_geotiff(const ssio_raster_source *source, ssio_raster *raster)
{
    ssio_geotiff file = {.source = source};
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return ssio_fail(source->ctx, SURFSIM_ERR_MEMORY, "out of memory opening %s", source->path);
    TIFFOpenOptionsSetErrorHandlerExtR(options, keep_complaint, &file);
    TIFFOpenOptionsSetWarningHandlerExtR(options, keep_lost_tag, &file);
    /* Not mapped, since a file that shrinks would then kill the process. */
    file.tiff = TIFFOpenExt(source->path, "rm", options);
    TIFFOpenOptionsFree(options);
    if (!file.tiff)
        return fail_damaged(&file);
    const surfsim_status status =
        strstr(file.complaint, "IO error") ? fail_damaged(&file) : read_picture(&file, raster);
    TIFFClose(file.tiff);
    return status;
}
