#include "core/ascii.h"
#include "io/file.h"
#include "io/gis/formats.h"
#include "io/input.h"
#include "io/report.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void ssio_shell_word(const char *path, char word[SSIO_SHELL_WORD_BYTES])
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./";
    const char *quote = path[strspn(path, plain)] ? "'" : "";
    const char *prefix = path[0] == '-' ? "./" : "";
    ssio_format(word, SSIO_SHELL_WORD_BYTES, "%s%s", quote,
                ss_ends_alike(path, ".gz") ? "/vsigzip/" : prefix);
    size_t length = strlen(word);
    for (; *path && length + 6 < SSIO_SHELL_WORD_BYTES; path++) {
        const size_t count = *path == '\'' ? 4 : 1;
        memcpy(word + length, *path == '\'' ? "'\\''" : path, count);
        length += count;
    }
    memcpy(word + length, quote, strlen(quote) + 1);
}

/* A pipe is not peeked into, and so is taken for text. */
static bool is_tiff(const char *path)
{
    struct stat facts;
    const bool is_plain = stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
    const int file = is_plain ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return false;
    char mark[4] = "";
    /* A title may start with these letters too, but has no zero byte. */
    const bool has_mark = read(file, mark, sizeof mark) >= 2;
    close(file);
    return has_mark && ((memcmp(mark, "II", 2) == 0 && !mark[3]) || memcmp(mark, "MM", 3) == 0);
}

static size_t cell_count(const ssio_raster *raster)
{
    return (size_t)(raster->grid.columns * raster->grid.rows);
}

/* Converting a file often loses its no-data value, which would leave pits 10 km deep. */
static surfsim_status finish_terrain(const ssio_raster_source *source, ssio_raster *raster)
{
    const double unit_m = raster->crs.height_unit_m > 0 ? raster->crs.height_unit_m : 1;
    size_t known = 0, voids = 0;
    double void_m = 0;
    for (size_t i = 0; i < cell_count(raster); i++) {
        SS_TRY(ssio_cell_progress(source->ctx, i, cell_count(raster)));
        const double height = raster->values[i];
        const bool is_void = height == -9999 || height <= -32767;
        void_m = is_void ? height : void_m;
        voids += is_void;
        raster->values[i] = !is_void && ssio_is_measured(height * unit_m) ? height * unit_m : NAN;
        known += !isnan(raster->values[i]);
    }
    if (known == 0)
        return ssio_fail(source->ctx, SURFSIM_ERR_ARGUMENT,
                         "%s has no heights: every cell is NODATA", source->path);
    if (voids > 0)
        ssio_warn(source->ctx, "%s has heights such as %g in %zu cell(s); they are taken as NODATA",
                  source->path, void_m, voids);
    if (unit_m != 1) {
        ssio_crs_drop_heights(&raster->crs);
        ssio_warn(source->ctx,
                  "%s has its heights in units of %.6g m; they were converted to metres",
                  source->path, unit_m);
    }
    return SURFSIM_OK;
}

static surfsim_status read_source(const ssio_raster_source *source, ssio_raster *raster)
{
    SS_TRY(is_tiff(source->path) ? ssio_read_geotiff(source, raster)
                                 : ssio_read_ascii_grid(source, raster));
    if (source->kind == SSIO_RASTER_TERRAIN)
        return finish_terrain(source, raster);
    for (size_t i = 0; source->kind == SSIO_RASTER_AMOUNTS && i < cell_count(raster); i++) {
        SS_TRY(ssio_cell_progress(source->ctx, i, cell_count(raster)));
        if (isnan(raster->values[i]))
            raster->values[i] = 0;
    }
    return SURFSIM_OK;
}

surfsim_status ssio_raster_read(surfsim_context *ctx, const char *path, ssio_raster_kind kind,
                                ssio_raster *raster)
{
    ssio_raster_source source = {.ctx = ctx, .path = path, .kind = kind};
    ssio_shell_word(path, source.word);
    *raster = (ssio_raster){.values = NULL};
    const surfsim_status status = read_source(&source, raster);
    if (status != SURFSIM_OK)
        ssio_raster_release(raster);
    return status;
}

void ssio_raster_release(ssio_raster *raster)
{
    free(raster->values);
    *raster = (ssio_raster){.values = NULL};
}

double ssio_raster_north_m(const ssio_raster *raster)
{
    const surfsim_terrain *grid = &raster->grid;
    const double north_m = grid->corner_m[1] + (double)grid->rows * grid->cell_m;
    const bool was_given = raster->north_m != 0 &&
                           fabs(raster->north_m - north_m) < 2 * SSIO_GRID_DRIFT * grid->cell_m;
    return was_given ? raster->north_m : north_m;
}

surfsim_status ssio_raster_check_grid(surfsim_context *ctx, const char *path,
                                      const ssio_raster *raster, const ssio_raster *terrain)
{
    const surfsim_terrain *own = &raster->grid, *grid = &terrain->grid;
    const double drift_m = fabs(own->cell_m - grid->cell_m) * (double)(own->columns + own->rows);
    if (own->columns == grid->columns && own->rows == grid->rows &&
        drift_m <= SSIO_GRID_DRIFT * grid->cell_m &&
        fabs(own->corner_m[0] - grid->corner_m[0]) < grid->cell_m &&
        fabs(own->corner_m[1] - grid->corner_m[1]) < grid->cell_m)
        return SURFSIM_OK;
    char word[SSIO_SHELL_WORD_BYTES], system[32] = "";
    ssio_shell_word(path, word);
    if (raster->crs.epsg && terrain->crs.epsg && raster->crs.epsg != terrain->crs.epsg)
        ssio_format(system, sizeof system, "-t_srs EPSG:%d ", terrain->crs.epsg);
    return ssio_fail(
        ctx, SURFSIM_ERR_ARGUMENT,
        "%s is not on the terrain's grid: it has %lld by %lld cells of %.10g m from (%.12g, "
        "%.12g), "
        "and the terrain %lld by %lld of %.10g m from (%.12g, %.12g). Resample it with: gdalwarp "
        "%s-te %.12g %.12g %.12g %.12g -ts %lld %lld %s aligned.tif",
        path, (long long)own->columns, (long long)own->rows, own->cell_m, own->corner_m[0],
        own->corner_m[1], (long long)grid->columns, (long long)grid->rows, grid->cell_m,
        grid->corner_m[0], grid->corner_m[1], system, grid->corner_m[0], grid->corner_m[1],
        grid->corner_m[0] + (double)grid->columns * grid->cell_m, ssio_raster_north_m(terrain),
        (long long)grid->columns, (long long)grid->rows, word);
}

int64_t ssio_raster_cell_at(const ssio_raster *raster, double x_m, double y_m)
{
    const surfsim_terrain *grid = &raster->grid;
    const double column = floor((x_m - grid->corner_m[0]) / grid->cell_m);
    const double rows_up = floor((y_m - grid->corner_m[1]) / grid->cell_m);
    if (!(column >= 0 && column < (double)grid->columns && rows_up >= 0 &&
          rows_up < (double)grid->rows))
        return -1;
    return (grid->rows - 1 - (int64_t)rows_up) * grid->columns + (int64_t)column;
}

void ssio_bounds_add(ssio_cell_bounds *bounds, int64_t column, int64_t row)
{
    const int64_t at[2] = {column, row};
    for (int axis = 0; axis < 2; axis++) {
        if (bounds->end[axis] == 0 || at[axis] < bounds->first[axis])
            bounds->first[axis] = at[axis];
        if (at[axis] >= bounds->end[axis])
            bounds->end[axis] = at[axis] + 1;
    }
}

ssio_cell_bounds ssio_layer_bounds(const surfsim_terrain *grid, ssio_layer layer)
{
    ssio_cell_bounds bounds = {.first = {0}};
    for (int64_t row = 0; row < grid->rows; row++)
        for (int64_t column = 0; column < grid->columns; column++)
            if (ssio_layer_at(layer, (size_t)(row * grid->columns + column)) > 0)
                ssio_bounds_add(&bounds, column, row);
    return bounds;
}
