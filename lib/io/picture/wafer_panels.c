/* The pixels of a wafer's faces and cross-sections. */
#include "io/picture/wafer_scene.h"

#include "io/report.h"

#include <math.h>
#include <stdlib.h>

/* The samples of one slice. */
typedef struct slice {
    int32_t *layers;
    int columns, rows;
} slice;

/* What the samples of one pixel hold. */
typedef struct pixel_cover {
    const ssio_scene_layer *layer; /* of one of the filled ones */
    ssio_colour colour;            /* the mean of the filled ones */
    float filled;                  /* shares of all */
    float on_edge;
} pixel_cover;

static surfsim_status take_slice(const ssio_wafer_scene *scene, const ssio_chart *chart, int axis,
                                 double position_um, slice *out)
{
    *out = (slice){.columns = chart->box.width * SSIO_SAMPLES_PER_PIXEL,
                   .rows = chart->box.height * SSIO_SAMPLES_PER_PIXEL};
    return ssio_scene_slice(scene, chart, axis, position_um, &out->layers);
}

static bool is_on_edge(const slice *samples, int column, int row)
{
    const int32_t *here = samples->layers + (size_t)row * (size_t)samples->columns + column;
    return (column > 0 && here[-1] != *here) ||
           (column + 1 < samples->columns && here[1] != *here) ||
           (row > 0 && here[-samples->columns] != *here) ||
           (row + 1 < samples->rows && here[samples->columns] != *here);
}

static pixel_cover cover_of(const ssio_wafer_scene *scene, const slice *samples, int x, int y)
{
    const int n = SSIO_SAMPLES_PER_PIXEL;
    const float share = 1.0f / (float)(n * n);
    pixel_cover cover = {.filled = 0};
    for (int row = y * n; row < (y + 1) * n; row++)
        for (int column = x * n; column < (x + 1) * n; column++) {
            const int32_t layer = samples->layers[(size_t)row * (size_t)samples->columns + column];
            cover.on_edge += is_on_edge(samples, column, row) ? share : 0;
            if (layer < 0)
                continue;
            cover.filled += share;
            cover.layer = &scene->layers[layer];
            cover.colour = ssio_mix(cover.colour, cover.layer->colour, share / cover.filled);
        }
    return cover;
}

surfsim_status ssio_draw_section(ssio_canvas *canvas, const ssio_chart *chart,
                                 const ssio_wafer_scene *scene, int axis)
{
    const ssio_box box = chart->box;
    slice samples;
    const surfsim_status status =
        take_slice(scene, chart, axis, scene->sections_um[axis], &samples);
    for (int y = 0; y < box.height && status == SURFSIM_OK; y++)
        for (int x = 0; x < box.width; x++) {
            const pixel_cover cover = cover_of(scene, &samples, x, y);
            const ssio_colour colour = ssio_mix(SSIO_PAPER, cover.colour, cover.filled);
            ssio_canvas_blend(canvas, box.x + x, box.y + y,
                              ssio_mix(colour, SSIO_INK, 0.55f * cover.on_edge), 1);
        }
    free(samples.layers);
    return status;
}

typedef struct depth_sample {
    float depth_um; /* NaN if no cell round the point has silicon */
    float solid;    /* the weight of those that do */
} depth_sample;

static float clamp(float value, float low, float high)
{
    const float raised = value > low ? value : low;
    return raised < high ? raised : high;
}

/* Two neighbouring cells along one axis, and the share of the second. */
typedef struct between {
    int64_t first, second;
    float share;
} between;

/* `at` is in cells from the centre of the first. */
static between cells_round(float at, int64_t cells)
{
    at = clamp(at, 0, (float)(cells - 1));
    const int64_t first = (int64_t)at;
    return (between){first, first + 1 < cells ? first + 1 : first, at - (float)first};
}

static depth_sample sample_beside_hole(const float depths_um[4], const float weights[4])
{
    float sum_um = 0, solid = 0;
    for (int corner = 0; corner < 4; corner++) {
        if (!isnan(depths_um[corner])) {
            sum_um += weights[corner] * depths_um[corner];
            solid += weights[corner];
        }
    }
    return (depth_sample){solid > 0 ? sum_um / solid : NAN, solid};
}

/* Bilinear. */
static inline depth_sample sample_depth(const ssio_wafer_scene *scene, int face, between u,
                                        between v)
{
    const float *lower = scene->depth_um[face] + v.first * scene->info.cells[0],
                *upper = scene->depth_um[face] + v.second * scene->info.cells[0];
    const float a = lower[u.first], b = lower[u.second], c = upper[u.first], d = upper[u.second];
    const float left = 1 - u.share, down = 1 - v.share;
    const float wa = left * down, wb = u.share * down, wc = left * v.share, wd = u.share * v.share;
    const float sum_um = wa * a + wb * b + wc * c + wd * d, solid = wa + wb + wc + wd;
    if (isnan(sum_um))
        return sample_beside_hole((const float[]){a, b, c, d}, (const float[]){wa, wb, wc, wd});
    return (depth_sample){sum_um / solid, solid};
}

/* Beside a hole, the slope comes from the side that has silicon. */
static float rise_um(float before_um, float here_um, float after_um)
{
    if (isnan(before_um))
        return isnan(after_um) ? 0 : here_um - after_um;
    return isnan(after_um) ? before_um - here_um : (before_um - after_um) / 2;
}

/* Lit from the upper left, and more from above than the left, so that a pit's four walls differ. */
static ssio_colour shade(ssio_colour colour, float slope_x, float slope_y)
{
    const float flatness = 1 / sqrtf(1 + slope_x * slope_x + slope_y * slope_y);
    const float gain = (0.3f * slope_x - 0.55f * slope_y) * flatness - 0.2f * (1 - flatness);
    if (gain > 0)
        return ssio_mix(colour, SSIO_PAPER, 0.8f * gain);
    return ssio_mix(colour, (ssio_colour){12, 22, 56}, -0.85f * gain);
}

/* Returns the depth at the pixel, which is NaN in a hole. */
static float draw_relief(ssio_canvas *canvas, const ssio_chart *chart,
                         const ssio_wafer_scene *scene, int face, int x, int y)
{
    const float cells_per_pixel = (float)scene->info.cells[0] / (float)chart->box.width;
    const float u = ((float)x + 0.5f) * cells_per_pixel - 0.5f;
    const float v =
        (1 - ((float)y + 0.5f) / (float)chart->box.height) * (float)scene->info.cells[1] - 0.5f;
    const int64_t width = scene->info.cells[0], height = scene->info.cells[1];
    const between across = cells_round(u, width), along = cells_round(v, height);
    const depth_sample here = sample_depth(scene, face, across, along);
    if (isnan(here.depth_um))
        return NAN;
    const float step = cells_per_pixel > 1 ? cells_per_pixel : 1;
    const float step_um = step * (float)scene->info.resolution_um;
    const float rise_x_um = rise_um(
        sample_depth(scene, face, cells_round(u - step, width), along).depth_um, here.depth_um,
        sample_depth(scene, face, cells_round(u + step, width), along).depth_um);
    const float rise_y_um = rise_um(
        sample_depth(scene, face, across, cells_round(v - step, height)).depth_um, here.depth_um,
        sample_depth(scene, face, across, cells_round(v + step, height)).depth_um);
    const ssio_colour colour =
        shade(ssio_ramp(here.depth_um / scene->ramp_um), rise_x_um / step_um, rise_y_um / step_um);
    const float opacity = clamp(0.5f + (here.solid - 0.5f) * step / cells_per_pixel, 0, 1);
    ssio_canvas_blend(canvas, chart->box.x + x, chart->box.y + y, colour, opacity);
    return opacity > 0 ? here.depth_um : NAN;
}

float ssio_overhang_opacity(int x, int y)
{
    static const float stripe[] = {0.5f, 0.9f, 0.5f};
    const size_t phase = (size_t)(x + y) % 10;
    return phase < SS_COUNT(stripe) ? stripe[phase] : 0.08f;
}

surfsim_status ssio_draw_face(ssio_canvas *canvas, const ssio_chart *chart,
                              const ssio_wafer_scene *scene, int face,
                              const ssio_scene_layer **overhang)
{
    const ssio_box box = chart->box;
    const double cell_um = scene->info.resolution_um;
    const double film_z_um = face == SSIO_TOP_FACE ? cell_um : -scene->info.thickness_um - cell_um;
    slice films;
    const surfsim_status status = take_slice(scene, chart, 2, film_z_um, &films);
    for (int y = 0; y < box.height && status == SURFSIM_OK; y++)
        for (int x = 0; x < box.width; x++) {
            const float depth_um = draw_relief(canvas, chart, scene, face, x, y);
            const pixel_cover film = cover_of(scene, &films, x, y);
            const bool hangs = film.filled == 1 && !(depth_um < cell_um);
            const float opacity = hangs ? ssio_overhang_opacity(x, y) : 0.22f * film.filled;
            if (hangs)
                *overhang = film.layer;
            ssio_canvas_blend(canvas, box.x + x, box.y + y, film.colour, opacity);
            ssio_canvas_blend(canvas, box.x + x, box.y + y, (ssio_colour){84, 52, 24},
                              film.on_edge);
        }
    free(films.layers);
    return status;
}
