/* Refuses the grids that lava cannot run on, and names the command that mends each. */
#include "io/gis/formats.h"
#include "io/report.h"

enum {
    WEB_MERCATOR = 3857
};

#define METRES_PER_DEGREE 111.2e3
#define EARTH_RADIUS_M 6378137.0

/* Without a no-data value, the corners that warping adds would be ground at height 0. */
static const char *resampling(const ssio_raster_source *source)
{
    return source->kind == SSIO_RASTER_TERRAIN ? "-r bilinear -ot Float32 -dstnodata -9999"
                                               : "-r near";
}

static double middle_x(const ssio_frame *frame)
{
    return frame->west + frame->columns * frame->cell[0] / 2;
}

/* For a file that does not say: no survey has cells of a few centimetres so near its origin. */
static bool looks_like_degrees(const ssio_frame *frame)
{
    return frame->cell[1] < 0.05 && fabs(frame->west) <= 360 && fabs(frame->south) <= 91 &&
           fabs(frame->north) <= 91;
}

static surfsim_status check_degrees(const ssio_raster_source *source, const ssio_frame *frame,
                                    const ssio_crs *crs)
{
    const bool is_stated = crs->in_degrees || crs->epsg || crs->unit_m != 0;
    if (is_stated ? !crs->in_degrees : !looks_like_degrees(frame))
        return SURFSIM_OK;
    const double cell_m = frame->cell[1] * METRES_PER_DEGREE;
    const double round_cell_m = cell_m > 2 ? round(cell_m) : fmax(round(cell_m * 10) / 10, 0.1);
    return ssio_fail(source->ctx, SURFSIM_ERR_ARGUMENT,
                     "%s %s in degrees (its cells are %.6g wide), and must be in metres. Project "
                     "it with: gdalwarp %s-t_srs EPSG:%d -tr %g %g %s %s projected.tif",
                     source->path, is_stated ? "is" : "has no coordinate system but seems to be",
                     frame->cell[0], is_stated ? "" : "-s_srs EPSG:4326 ",
                     ssio_utm_epsg(middle_x(frame), (frame->south + frame->north) / 2),
                     round_cell_m, round_cell_m, resampling(source), source->word);
}

static surfsim_status check_unit(const ssio_raster_source *source, const ssio_crs *crs)
{
    /* GeoTIFF 1.1 may give a bare code, whose unit only EPSG's database knows. */
    if (crs->unit_m == 0 && crs->epsg && !crs->text[0] && !ssio_is_utm(crs->epsg) &&
        source->kind == SSIO_RASTER_TERRAIN)
        ssio_warn(source->ctx,
                  "%s does not state the unit of EPSG:%d, which is taken to be the metre. Put it "
                  "in with: gdal_translate -co GEOTIFF_VERSION=1.0 %s stated.tif",
                  source->path, crs->epsg, source->word);
    if (crs->unit_m == 0 || fabs(crs->unit_m - 1) < 1e-4)
        return SURFSIM_OK;
    return ssio_fail(source->ctx, SURFSIM_ERR_ARGUMENT,
                     "%s has its coordinates in %s, and they must be in metres. With the code of "
                     "its UTM zone, project it with: gdalwarp -t_srs EPSG:CODE %s %s "
                     "projected.tif (and if its heights are in feet too, follow with: "
                     "gdal_translate -scale 0 1 0 0.3048 projected.tif metres.tif)",
                     source->path, fabs(crs->unit_m - 0.3048) < 1e-3 ? "feet" : "another unit",
                     resampling(source), source->word);
}

static surfsim_status check_square(const ssio_raster_source *source, const ssio_frame *frame)
{
    const double finer = fmin(frame->cell[0], frame->cell[1]);
    if (fabs(frame->cell[0] - frame->cell[1]) * frame->rows <= SSIO_GRID_DRIFT * finer)
        return SURFSIM_OK;
    return ssio_fail(source->ctx, SURFSIM_ERR_ARGUMENT,
                     "%s has cells of %.10g by %.10g m, and they must be square. Resample it with: "
                     "gdalwarp -tr %.4g %.4g %s %s square.tif",
                     source->path, frame->cell[0], frame->cell[1], finer, finer, resampling(source),
                     source->word);
}

static surfsim_status check_size(const ssio_raster_source *source, const ssio_frame *frame)
{
    if (frame->columns * frame->rows > SSIO_MOST_CELLS)
        return ssio_fail(source->ctx, SURFSIM_ERR_ARGUMENT,
                         "%s has %.12g by %.12g cells, more than the limit of %d. Cut out the "
                         "volcano with: gdal_translate -projwin WEST NORTH EAST SOUTH %s part.tif",
                         source->path, frame->columns, frame->rows, SSIO_MOST_CELLS, source->word);
    const double reach = fabs(frame->west) + fabs(frame->south) + fabs(frame->north) +
                         frame->cell[0] * frame->columns;
    const double finer = fmin(frame->cell[0], frame->cell[1]);
    /* A cell must be far wider than the rounding of a coordinate. */
    if (!(reach < 1e12 && finer > 1e-9 && finer > reach * 1e-12))
        return ssio_fail(source->ctx, SURFSIM_ERR_ARGUMENT,
                         "%s has cells of %g by %g and a corner at (%g, %g), which no map has",
                         source->path, frame->cell[0], frame->cell[1], frame->west, frame->south);
    return SURFSIM_OK;
}

static void warn_of_web_mercator(const ssio_raster_source *source, const ssio_frame *frame)
{
    const double y = (frame->south + frame->north) / 2 / EARTH_RADIUS_M, stretch = cosh(y);
    const double longitude_deg = middle_x(frame) / EARTH_RADIUS_M / SS_RADIANS_PER_DEGREE;
    if (stretch > 1.01)
        ssio_warn(source->ctx,
                  "%s is in Web Mercator, which makes lengths there %.0f%% too long. Project it "
                  "with: gdalwarp -t_srs EPSG:%d %s %s projected.tif",
                  source->path, 100 * (stretch - 1), ssio_utm_epsg(longitude_deg, y),
                  resampling(source), source->word);
}

surfsim_status ssio_raster_allocate(const ssio_raster_source *source, const ssio_frame *frame,
                                    ssio_raster *raster)
{
    SS_TRY(check_size(source, frame));
    SS_TRY(check_degrees(source, frame, &raster->crs));
    SS_TRY(check_unit(source, &raster->crs));
    SS_TRY(check_square(source, frame));
    if (raster->crs.epsg == WEB_MERCATOR && source->kind == SSIO_RASTER_TERRAIN)
        warn_of_web_mercator(source, frame);
    SS_TRY(SSIO_ALLOC(source->ctx, raster->values, (size_t)(frame->columns * frame->rows)));
    raster->grid = (surfsim_terrain){.height_m = raster->values,
                                     .columns = (int64_t)frame->columns,
                                     .rows = (int64_t)frame->rows,
                                     .corner_m = {frame->west, frame->south},
                                     .cell_m = frame->cell[0]};
    raster->north_m = frame->north;
    return SURFSIM_OK;
}
