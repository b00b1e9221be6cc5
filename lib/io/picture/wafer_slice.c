/* The layers in a plane through a wafer. A chart has many samples to a cell, so a coarse grid of
 * them is probed first, and the others only near a change. */
#include "io/picture/wafer_scene.h"

#include "io/report.h"

#include <math.h>
#include <stdlib.h>

enum {
    BATCH = 1 << 16 /* points, few enough to stay in the cache */
};

/* Only a speck that is smaller than this, and alone, can go unseen. */
static const double widest_gap_cells = 0.5;

typedef struct slicer {
    const ssio_wafer_scene *scene;
    const ssio_chart *chart;
    int axis;
    double position_um;
    size_t columns, rows;
    size_t stride; /* between the grid's samples; the last column and row belong to it too */
    int32_t *layers;

    size_t waiting; /* samples that have yet to be probed */
    double xyz_um[BATCH][3];
    size_t places[BATCH];
    int32_t found[BATCH];
} slicer;

static surfsim_status probe_waiting(slicer *job)
{
    SS_TRY(surfsim_wafer_probe(job->scene->wafer, job->xyz_um[0], job->waiting, job->found));
    for (size_t n = 0; n < job->waiting; n++)
        job->layers[job->places[n]] = job->found[n];
    job->waiting = 0;
    return SURFSIM_OK;
}

static double row_um(const slicer *job, size_t row)
{
    return ssio_chart_y(job->chart,
                        job->chart->box.y + ((double)row + 0.5) / SSIO_SAMPLES_PER_PIXEL);
}

static double column_step_um(const slicer *job)
{
    return (job->chart->right - job->chart->left) / (double)job->columns;
}

static surfsim_status ask(slicer *job, size_t column, size_t row)
{
    double *xyz_um = job->xyz_um[job->waiting];
    xyz_um[job->axis] = job->position_um;
    xyz_um[job->axis == 0 ? 1 : 0] =
        job->chart->left + ((double)column + 0.5) * column_step_um(job);
    xyz_um[job->axis == 2 ? 1 : 2] = row_um(job, row);
    job->places[job->waiting++] = row * job->columns + column;
    return job->waiting == BATCH ? probe_waiting(job) : SURFSIM_OK;
}

static surfsim_status probe_grid(slicer *job)
{
    for (size_t row = 0; row < job->rows + job->stride - 1; row += job->stride)
        for (size_t column = 0; column < job->columns + job->stride - 1; column += job->stride)
            SS_TRY(ask(job, SS_MIN(column, job->columns - 1), SS_MIN(row, job->rows - 1)));
    return probe_waiting(job);
}

/* Whether the grid shows one layer at the corners of a block and of the eight round it. */
static bool is_plain(const slicer *job, size_t column, size_t row)
{
    const int32_t layer = job->layers[row * job->columns + column];
    const size_t stride = job->stride;
    for (size_t j = row - SS_MIN(row, stride); j <= row + 2 * stride; j += stride) {
        const int32_t *line = job->layers + SS_MIN(j, job->rows - 1) * job->columns;
        for (size_t i = column - SS_MIN(column, stride); i <= column + 2 * stride; i += stride)
            if (line[SS_MIN(i, job->columns - 1)] != layer)
                return false;
    }
    return true;
}

static surfsim_status fill_block(slicer *job, size_t column, size_t row)
{
    const bool plain = is_plain(job, column, row);
    const int32_t layer = job->layers[row * job->columns + column];
    const size_t end = SS_MIN(column + job->stride, job->columns);
    for (size_t j = row; j < SS_MIN(row + job->stride, job->rows); j++) {
        for (size_t i = column; i < end; i++) {
            if (plain)
                job->layers[j * job->columns + i] = layer;
            else
                SS_TRY(ask(job, i, j));
        }
    }
    return SURFSIM_OK;
}

static surfsim_status take_slice(slicer *job)
{
    const double step_um = fmax(fabs(column_step_um(job)), fabs(row_um(job, 1) - row_um(job, 0)));
    const double stride = widest_gap_cells * job->scene->info.resolution_um / step_um;
    job->stride = (size_t)fmax(fmin(stride, (double)job->columns), 1);
    SS_TRY(probe_grid(job));
    for (size_t row = 0; row < job->rows && job->stride > 1; row += job->stride)
        for (size_t column = 0; column < job->columns; column += job->stride)
            SS_TRY(fill_block(job, column, row));
    SS_TRY(probe_waiting(job));
    return surfsim_context_progress(job->scene->ctx, 1);
}

surfsim_status ssio_scene_slice(const ssio_wafer_scene *scene, const ssio_chart *chart, int axis,
                                double position_um, int32_t **layers)
{
    const size_t columns = (size_t)chart->box.width * SSIO_SAMPLES_PER_PIXEL;
    const size_t rows = (size_t)chart->box.height * SSIO_SAMPLES_PER_PIXEL;
    SS_TRY(SSIO_ALLOC(scene->ctx, *layers, columns * rows));
    if (columns * rows == 0)
        return SURFSIM_OK;
    slicer *job;
    SS_TRY(SSIO_ALLOC(scene->ctx, job, 1));
    job->scene = scene;
    job->chart = chart;
    job->axis = axis;
    job->position_um = position_um;
    job->columns = columns;
    job->rows = rows;
    job->layers = *layers;
    const surfsim_status status = take_slice(job);
    free(job);
    return status;
}
