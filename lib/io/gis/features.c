/* Shapes on a terrain: their coordinates, their properties and the cells inside them. */
#include "core/ascii.h"
#include "io/gis/formats.h"
#include "io/gis/placing.h"
#include "io/input.h"
#include "io/report.h"

#include <stdlib.h>
#include <string.h>

enum {
    WGS84 = 4326,
    WGS84_WITH_HEIGHTS = 4979
};

void ssio_features_release(ssio_features *features)
{
    for (size_t i = 0; i < features->count; i++) {
        free(features->items[i].xy_m);
        free(features->items[i].hole_ends);
    }
    for (size_t i = 0; i < features->property_count; i++) {
        free(features->properties[i].name);
        free(features->properties[i].text);
    }
    free(features->items);
    free(features->properties);
    *features = (ssio_features){.items = NULL};
}

const char *ssio_feature_property(const ssio_feature *feature, const char *name)
{
    for (size_t i = 0; i < feature->property_count; i++)
        if (ss_alike(feature->properties[i].name, name))
            return feature->properties[i].text;
    return NULL;
}

static size_t all_points(const ssio_feature *feature)
{
    return feature->hole_count ? feature->hole_ends[feature->hole_count - 1] : feature->point_count;
}

/* From "urn:ogc:def:crs:EPSG::32633", "EPSG:32633" or OGC's CRS84; otherwise 0. */
static long code_of(const char *system)
{
    if (!system || strchr(system, '['))
        return 0;
    if (ss_ends_alike(system, "CRS84") || ss_ends_alike(system, "CRS84h"))
        return WGS84;
    const char *colon = strrchr(system, ':');
    const bool is_epsg = strstr(system, "EPSG") || strstr(system, "epsg");
    const long code = colon && is_epsg ? strtol(colon + 1, NULL, 10) : 0;
    return code == WGS84_WITH_HEIGHTS ? WGS84 : code;
}

/* A file that names no system is in degrees by the standard, and QGIS says the same of a layer that
 * has none. Yet both may hold map coordinates, so the numbers have a say. */
static bool is_in_degrees(const ssio_features *features, long code, const ssio_raster *terrain)
{
    bool touches_map = false;
    for (size_t i = 0; i < features->count; i++)
        for (size_t k = 0; k < all_points(&features->items[i]); k++) {
            const double *xy = features->items[i].xy_m + 2 * k;
            if (fabs(xy[0]) > 360 || fabs(xy[1]) > 90)
                return false;
            touches_map |= ssio_raster_cell_at(terrain, xy[0], xy[1]) >= 0;
        }
    return !touches_map || (code == WGS84 && terrain->crs.epsg);
}

static surfsim_status refuse_system(surfsim_context *ctx, const char *path, const char *fault,
                                    const ssio_raster *terrain)
{
    char word[SSIO_SHELL_WORD_BYTES], code[16] = "CODE";
    ssio_shell_word(path, word);
    if (terrain->crs.epsg)
        ssio_format(code, sizeof code, "%d", terrain->crs.epsg);
    return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                     "%s %s, and must be in the terrain's coordinates%s. Convert it with: ogr2ogr "
                     "-t_srs EPSG:%s projected.geojson %s",
                     path, fault, terrain->crs.epsg ? "" : ", whose EPSG code is not known", code,
                     word);
}

surfsim_status ssio_features_place(surfsim_context *ctx, const char *path, const char *system,
                                   const ssio_raster *terrain, ssio_features *features)
{
    const long code = code_of(system);
    if (code && code != WGS84) {
        char fault[48];
        ssio_format(fault, sizeof fault, "is in EPSG:%ld", code);
        const bool differs = terrain->crs.epsg && code != terrain->crs.epsg;
        return differs ? refuse_system(ctx, path, fault, terrain) : SURFSIM_OK;
    }
    if (!is_in_degrees(features, code, terrain))
        return SURFSIM_OK;
    if (!ssio_is_utm(terrain->crs.epsg))
        return refuse_system(ctx, path,
                             code ? "is in longitude and latitude"
                                  : "lies outside the map, seems to be in longitude and latitude",
                             terrain);
    for (size_t i = 0, done = 0; i < features->count; i++)
        for (size_t k = 0; k < all_points(&features->items[i]); k++) {
            if (++done % 4096 == 0)
                SS_TRY(ssio_read_progress(ctx, (double)i, (double)features->count));
            ssio_project_to_utm(terrain->crs.epsg, features->items[i].xy_m + 2 * k);
        }
    return SURFSIM_OK;
}

static double length_m(const ssio_feature *line)
{
    double sum_m = 0;
    for (const double *xy = line->xy_m; xy + 2 < line->xy_m + 2 * line->point_count; xy += 2)
        sum_m += hypot(xy[2] - xy[0], xy[3] - xy[1]);
    return sum_m;
}

void ssio_features_share_out(ssio_features *features)
{
    ssio_feature *items = features->items;
    for (size_t first = 0, end = 0; first < features->count; first = end) {
        double whole_m = 0;
        for (; end < features->count && items[end].number == items[first].number; end++)
            whole_m += items[end].kind == SSIO_FEATURE_LINE ? length_m(&items[end]) : NAN;
        for (size_t i = first; i < end; i++)
            items[i].share =
                whole_m > 0 ? length_m(&items[i]) / whole_m : 1 / (double)(end - first);
    }
}

/* The first cell whose centre is at or past a position in cells, from 0 to `count`. */
static int64_t next_centre(double position, int64_t count)
{
    return (int64_t)fmin(fmax(ceil(position - 0.5), 0), (double)count);
}

/* Flips the cell after each crossing of an edge with a row of centres, and widens `flipped`. A row
 * of `flips` has one more cell than the map's. */
static void flip_edge(const ssio_raster *mask, const double xy[4], bool *flips,
                      ssio_cell_bounds *flipped)
{
    const surfsim_terrain *grid = &mask->grid;
    double x[2], y[2];
    for (size_t end = 0; end < 2; end++) {
        x[end] = (xy[2 * end] - grid->corner_m[0]) / grid->cell_m;
        y[end] = (double)grid->rows - (xy[2 * end + 1] - grid->corner_m[1]) / grid->cell_m;
    }
    const int64_t end_row = next_centre(fmax(y[0], y[1]), grid->rows);
    for (int64_t row = next_centre(fmin(y[0], y[1]), grid->rows); row < end_row; row++) {
        const double share = ((double)row + 0.5 - y[0]) / (y[1] - y[0]);
        const int64_t column = next_centre(x[0] + share * (x[1] - x[0]), grid->columns);
        flips[row * (grid->columns + 1) + column] ^= true;
        ssio_bounds_add(flipped, column, row);
    }
}

/* Leaves `flips` clear again. */
static void fill_polygon(const ssio_feature *polygon, bool *flips, ssio_raster *mask)
{
    ssio_cell_bounds flipped = {.first = {0}};
    for (size_t ring = 0, point = 0; ring <= polygon->hole_count; ring++, point++)
        for (; point + 1 < (ring ? polygon->hole_ends[ring - 1] : polygon->point_count); point++)
            flip_edge(mask, polygon->xy_m + 2 * point, flips, &flipped);
    const int64_t columns = mask->grid.columns;
    for (int64_t row = flipped.first[1]; row < flipped.end[1]; row++) {
        bool is_inside = false;
        for (int64_t column = flipped.first[0]; column < flipped.end[0]; column++) {
            is_inside ^= flips[row * (columns + 1) + column];
            flips[row * (columns + 1) + column] = false;
            if (is_inside && column < columns)
                mask->values[row * columns + column] = 1;
        }
    }
}

surfsim_status ssio_features_fill(surfsim_context *ctx, const ssio_features *features,
                                  const ssio_raster *terrain, ssio_raster *mask)
{
    const size_t columns = (size_t)terrain->grid.columns, rows = (size_t)terrain->grid.rows;
    *mask = *terrain;
    mask->grid.height_m = mask->values = ssio_alloc(ctx, columns * rows, sizeof(double));
    bool *flips = mask->values ? ssio_alloc(ctx, (columns + 1) * rows, sizeof *flips) : NULL;
    if (!flips) {
        ssio_raster_release(mask);
        return SURFSIM_ERR_MEMORY;
    }
    surfsim_status status = SURFSIM_OK;
    for (size_t i = 0; i < features->count && status == SURFSIM_OK; i++) {
        if (features->items[i].kind == SSIO_FEATURE_POLYGON)
            fill_polygon(&features->items[i], flips, mask);
        if (i > 0)
            status = ssio_read_progress(ctx, (double)i, (double)features->count);
    }
    free(flips);
    if (status != SURFSIM_OK)
        ssio_raster_release(mask);
    return status;
}
