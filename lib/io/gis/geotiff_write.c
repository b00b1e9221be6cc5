/* Layers as GeoTIFFs in deflated tiles. */
#include "core/memory.h"
#include "io/file.h"
#include "io/gis/raster.h"
#include "io/report.h"
#include "io/tiff.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    TILE_SIDE = 256,
    TILE_CELLS = TILE_SIDE * TILE_SIDE,
    DEFLATE = 8
};

typedef struct tiling {
    const ssio_raster *terrain;
    const unsigned char *cells;
    size_t cell_bytes, across, count;
    uint32_t *offsets, *sizes; /* of each tile in the file */
    unsigned char *tile, *packed;
    size_t packed_bytes, capacity;
    /* Most of a large map is bare, so the last tile of one value is copied, not deflated again. */
    const unsigned char *even_value;
    size_t even_tile;
} tiling;

/* The part of the layer in a tile. */
typedef struct tile_part {
    const unsigned char *first;
    size_t rows, row_bytes, pitch_bytes;
} tile_part;

static size_t at_most_a_side(size_t cells)
{
    return cells < TILE_SIDE ? cells : TILE_SIDE;
}

static tile_part find_part(const tiling *tiles, size_t index)
{
    const size_t columns = (size_t)tiles->terrain->grid.columns;
    const size_t column = index % tiles->across * TILE_SIDE,
                 row = index / tiles->across * TILE_SIDE;
    return (tile_part){.first = tiles->cells + (row * columns + column) * tiles->cell_bytes,
                       .rows = at_most_a_side((size_t)tiles->terrain->grid.rows - row),
                       .row_bytes = at_most_a_side(columns - column) * tiles->cell_bytes,
                       .pitch_bytes = columns * tiles->cell_bytes};
}

static bool is_even(tile_part part, size_t cell_bytes)
{
    for (size_t row = 1; row < part.rows; row++)
        if (memcmp(part.first, part.first + row * part.pitch_bytes, part.row_bytes) != 0)
            return false;
    return memcmp(part.first, part.first + cell_bytes, part.row_bytes - cell_bytes) == 0;
}

/* What lies beyond the map repeats the first cell, so that an even tile is even all over. */
static void gather(tiling *tiles, tile_part part)
{
    if (part.rows * part.row_bytes < TILE_CELLS * tiles->cell_bytes)
        for (size_t i = 0; i < TILE_CELLS; i++)
            memcpy(tiles->tile + i * tiles->cell_bytes, part.first, tiles->cell_bytes);
    for (size_t row = 0; row < part.rows; row++)
        memcpy(tiles->tile + row * TILE_SIDE * tiles->cell_bytes,
               part.first + row * part.pitch_bytes, part.row_bytes);
}

static surfsim_status pack_tile(surfsim_context *ctx, tiling *tiles, size_t index)
{
    const size_t tile_bytes = TILE_CELLS * tiles->cell_bytes;
    uLongf size = compressBound(tile_bytes);
    SS_TRY(SS_RESERVE(ctx, tiles->packed, tiles->capacity, tiles->packed_bytes + size));
    unsigned char *packed = tiles->packed + tiles->packed_bytes;
    const tile_part part = find_part(tiles, index);
    const bool even = is_even(part, tiles->cell_bytes);
    if (even && tiles->even_value && !memcmp(tiles->even_value, part.first, tiles->cell_bytes)) {
        size = tiles->sizes[tiles->even_tile];
        memcpy(packed, tiles->packed + (tiles->offsets[tiles->even_tile] - SSIO_TIFF_PIXELS_OFFSET),
               size);
    } else {
        gather(tiles, part);
        const int level = even ? Z_DEFAULT_COMPRESSION : Z_BEST_SPEED;
        if (compress2(packed, &size, tiles->tile, tile_bytes, level) != Z_OK)
            return ssio_fail(ctx, SURFSIM_ERR_MEMORY, "out of memory compressing a GeoTIFF");
    }
    if (even) {
        tiles->even_value = part.first;
        tiles->even_tile = index;
    }
    tiles->offsets[index] = (uint32_t)(SSIO_TIFF_PIXELS_OFFSET + tiles->packed_bytes);
    tiles->sizes[index] = (uint32_t)size;
    tiles->packed_bytes += size;
    return SURFSIM_OK;
}

static surfsim_status write_tiles(surfsim_context *ctx, FILE *file, const void *content)
{
    (void)ctx;
    const tiling *tiles = content;
    const surfsim_terrain *grid = &tiles->terrain->grid;
    const ssio_crs *crs = &tiles->terrain->crs;
    const uint16_t compression = DEFLATE, side = TILE_SIDE;
    const size_t padding = (4 - tiles->packed_bytes % 4) % 4;
    const ssio_tiff tiff = {
        .columns = (uint32_t)grid->columns,
        .rows = (uint32_t)grid->rows,
        .bits = (uint16_t)(8 * tiles->cell_bytes),
        .top_left = {grid->corner_m[0], ssio_raster_north_m(tiles->terrain)},
        .cell = {grid->cell_m, grid->cell_m},
        .pixel_bytes = tiles->packed_bytes + padding,
        .own_tags = {{259, SSIO_TIFF_SHORT, 1, &compression},
                     {322, SSIO_TIFF_SHORT, 1, &side},
                     {323, SSIO_TIFF_SHORT, 1, &side},
                     {324, SSIO_TIFF_LONG, tiles->count, tiles->offsets},
                     {325, SSIO_TIFF_LONG, tiles->count, tiles->sizes},
                     {SSIO_TAG_GEO_KEYS, SSIO_TIFF_SHORT, crs->key_shorts, crs->keys},
                     {SSIO_TAG_GEO_DOUBLES, SSIO_TIFF_DOUBLE, crs->double_count, crs->doubles},
                     {SSIO_TAG_GEO_TEXT, SSIO_TIFF_ASCII, crs->text[0] ? strlen(crs->text) + 1 : 0,
                      crs->text}},
    };
    ssio_tiff_put_header(file, &tiff);
    fwrite(tiles->packed, 1, tiles->packed_bytes, file);
    fwrite("\0\0\0", 1, padding, file);
    ssio_tiff_put_tags(file, &tiff);
    return SURFSIM_OK;
}

static surfsim_status pack_and_write(surfsim_context *ctx, const char *path, tiling *tiles)
{
    SS_TRY(SSIO_ALLOC(ctx, tiles->offsets, tiles->count));
    SS_TRY(SSIO_ALLOC(ctx, tiles->sizes, tiles->count));
    SS_TRY(SSIO_ALLOC(ctx, tiles->tile, TILE_CELLS * tiles->cell_bytes));
    for (size_t i = 0; i < tiles->count; i++) {
        SS_TRY(pack_tile(ctx, tiles, i));
        if (tiles->packed_bytes > SSIO_TIFF_MOST_PIXEL_BYTES)
            return ssio_fail(ctx, SURFSIM_ERR_TOO_LARGE, "%s would be larger than a TIFF's 4 GiB",
                             path);
    }
    return ssio_write_file(ctx, path, write_tiles, tiles);
}

surfsim_status ssio_raster_write(surfsim_context *ctx, const char *path, const ssio_raster *terrain,
                                 ssio_layer layer)
{
    tiling tiles = {.terrain = terrain,
                    .cells = layer.data,
                    .cell_bytes = layer.type == SURFSIM_FLOAT32 ? sizeof(float) : sizeof(double),
                    .across = ((size_t)terrain->grid.columns + TILE_SIDE - 1) / TILE_SIDE};
    tiles.count = tiles.across * (((size_t)terrain->grid.rows + TILE_SIDE - 1) / TILE_SIDE);
    const surfsim_status status = pack_and_write(ctx, path, &tiles);
    free(tiles.offsets);
    free(tiles.sizes);
    free(tiles.tile);
    free(tiles.packed);
    return status;
}
