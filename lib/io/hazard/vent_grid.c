/* A lattice of vents from a raster of probabilities, which need not lie on the terrain's grid. */
#include "io/hazard/vents.h"

#include "io/input.h"
#include "io/lava/keys.h"

#include <math.h>

/* Part of a row or a column, in cells. */
typedef struct span {
    double from, to;
} span;

static span span_of_square(int64_t square, double side, int64_t cells)
{
    return (span){(double)square * side, fmin((double)(square + 1) * side, (double)cells)};
}

static double share_of_cell(span part, int64_t cell)
{
    return fmin(part.to, (double)cell + 1) - fmax(part.from, (double)cell);
}

static double sum_over(const ssio_raster *raster, span across, span down)
{
    double sum = 0;
    for (int64_t row = (int64_t)down.from; (double)row < down.to; row++)
        for (int64_t column = (int64_t)across.from; (double)column < across.to; column++)
            sum += raster->values[row * raster->grid.columns + column] * share_of_cell(down, row) *
                   share_of_cell(across, column);
    return sum;
}

static surfsim_status check_raster(const ssio_vent_source *source, const ssio_raster *raster)
{
    const ssio_node *place = source->place;
    const int own_code = raster->crs.epsg, map_code = source->terrain->crs.epsg;
    if (own_code && map_code && own_code != map_code)
        return ssio_node_fail(source->job->ctx, place,
                              "%s is in EPSG:%d and the terrain in EPSG:%d; convert it with "
                              "gdalwarp -t_srs EPSG:%d",
                              place->text, own_code, map_code, map_code);
    const int64_t columns = raster->grid.columns;
    for (int64_t cell = 0; cell < columns * raster->grid.rows; cell++)
        if (raster->values[cell] < 0 || !isfinite(raster->values[cell]))
            return ssio_node_fail(source->job->ctx, place,
                                  "%s has %g in row %lld, column %lld; a probability must be "
                                  "finite and 0 or more",
                                  place->text, raster->values[cell],
                                  (long long)(cell / columns + 1), (long long)(cell % columns + 1));
    return SURFSIM_OK;
}

static surfsim_status lay_vent(const ssio_vent_source *source, const ssio_raster *raster,
                               span across, span down)
{
    const double weight = sum_over(raster, across, down);
    if (weight == 0)
        return SURFSIM_OK;
    const surfsim_terrain *grid = &raster->grid;
    const double column = (across.from + across.to) / 2, row = (down.from + down.to) / 2;
    const double xy_m[2] = {grid->corner_m[0] + column * grid->cell_m,
                            grid->corner_m[1] + ((double)grid->rows - row) * grid->cell_m};
    if (ssio_lava_check_vent(source->job->ctx, source->place, source->terrain, xy_m) == SURFSIM_OK)
        return ssio_hazard_add_vent(source, xy_m, 1, weight);
    source->vents->off_map_probability += source->weight * weight;
    return SURFSIM_OK;
}

static surfsim_status lay_lattice(const ssio_vent_source *source, const ssio_raster *raster)
{
    const surfsim_terrain *grid = &raster->grid;
    const double widest = (double)(grid->columns + grid->rows);
    const double side = source->spacing_m > 0 ? fmin(source->spacing_m / grid->cell_m, widest) : 1;
    /* Rounding must not add a sliver of a square. */
    const double columns = fmax(1, ceil((double)grid->columns / side - 1e-6));
    const double rows = fmax(1, ceil((double)grid->rows / side - 1e-6));
    if (side < 1 && columns * rows > SSIO_MOST_ERUPTIONS)
        return ssio_node_fail(source->job->ctx, source->place,
                              "a spacing of %g m makes %.3g vents; the limit is %d",
                              source->spacing_m, columns * rows, SSIO_MOST_ERUPTIONS);
    const int64_t across = (int64_t)columns, count = across * (int64_t)rows;
    for (int64_t square = 0; square < count; square++) {
        SS_TRY(ssio_item_progress(source->job->ctx, (size_t)square, (size_t)count));
        SS_TRY(lay_vent(source, raster, span_of_square(square % across, side, grid->columns),
                        span_of_square(square / across, side, grid->rows)));
    }
    return SURFSIM_OK;
}

surfsim_status ssio_hazard_lay_vents(const ssio_vent_source *source)
{
    ssio_raster raster = {0};
    surfsim_status status =
        ssio_lava_read_raster(source->job, source->place, SSIO_RASTER_AMOUNTS, NULL, &raster);
    if (status == SURFSIM_OK)
        status = check_raster(source, &raster);
    if (status == SURFSIM_OK)
        status = lay_lattice(source, &raster);
    ssio_raster_release(&raster);
    return status;
}
