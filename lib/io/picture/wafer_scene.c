#include "io/picture/wafer_scene.h"

#include "core/ascii.h"
#include "io/picture/wafer_bodies.h"
#include "io/report.h"

#include <math.h>
#include <stdlib.h>

enum {
    THICKEST_SLICE_CELLS = 8,
    HOLE_WALL_CELLS = 4
};

static surfsim_status gather_layers(ssio_wafer_scene *scene)
{
    SS_TRY(SSIO_ALLOC(scene->ctx, scene->layers, scene->info.layer_count));
    size_t others_seen = 0;
    for (size_t i = 0; i < scene->info.layer_count; i++) {
        ssio_scene_layer *layer = &scene->layers[i], *first = scene->layers;
        layer->info.size = sizeof layer->info;
        SS_TRY(surfsim_wafer_layer(scene->wafer, i, &layer->info));
        while (!ss_alike(first->info.material, layer->info.material))
            first++;
        scene->has_thin_films |=
            layer->info.stored_um > layer->info.thickness_um + 0.1 * scene->info.resolution_um;
        layer->is_first_of_material = first == layer;
        layer->colour = first == layer ? ssio_material_colour(layer->info.material, &others_seen)
                                       : first->colour;
    }
    return SURFSIM_OK;
}

static surfsim_status gather_depths(ssio_wafer_scene *scene, int face)
{
    const size_t count = (size_t)(scene->info.cells[0] * scene->info.cells[1]);
    SS_TRY(SSIO_ALLOC(scene->ctx, scene->depth_um[face], count));
    surfsim_view view = {.size = sizeof view};
    SS_TRY(
        surfsim_wafer_map(scene->wafer, face == SSIO_TOP_FACE ? "height" : "bottom_height", &view));
    const float *z_um = view.data;
    for (size_t i = 0; i < count; i++) {
        const float depth_um =
            face == SSIO_TOP_FACE ? -z_um[i] : z_um[i] + (float)scene->info.thickness_um;
        scene->depth_um[face][i] = depth_um;
        scene->has_holes |= isnan(depth_um);
        if (depth_um > scene->deepest_um[face])
            scene->deepest_um[face] = depth_um;
    }
    surfsim_wafer_unmap(scene->wafer, &view);
    return surfsim_context_progress(scene->ctx, 0);
}

static bool is_near_hole(const ssio_wafer_scene *scene, int64_t i, int64_t j)
{
    const int64_t *cells = scene->info.cells;
    for (int64_t y = j - HOLE_WALL_CELLS; y <= j + HOLE_WALL_CELLS; y++)
        for (int64_t x = i - HOLE_WALL_CELLS; x <= i + HOLE_WALL_CELLS; x++)
            if (x >= 0 && x < cells[0] && y >= 0 && y < cells[1] &&
                isnan(scene->depth_um[SSIO_BOTTOM_FACE][y * cells[0] + x]))
                return true;
    return false;
}

/* The bumps on the wall of a hole from the top are no etch of the bottom face. */
static bool is_bottom_etched(const ssio_wafer_scene *scene)
{
    const float *depth_um = scene->depth_um[SSIO_BOTTOM_FACE];
    for (int64_t j = 0; j < scene->info.cells[1]; j++)
        for (int64_t i = 0; i < scene->info.cells[0]; i++)
            if (*depth_um++ > scene->info.resolution_um && !is_near_hole(scene, i, j))
                return true;
    return false;
}

double ssio_scene_etched_um(const ssio_wafer_scene *scene, size_t cell)
{
    const double sum_um =
        scene->depth_um[SSIO_TOP_FACE][cell] + scene->depth_um[SSIO_BOTTOM_FACE][cell];
    return isnan(sum_um) ? scene->info.thickness_um : fmax(sum_um, 0);
}

/* From the least etched cell to the most, along one line of cells on which `axis` is constant. */
static double line_relief_um(const ssio_wafer_scene *scene, int axis, size_t line)
{
    const size_t width = (size_t)scene->info.cells[0];
    double least_um = INFINITY, most_um = 0;
    for (size_t i = 0; i < (size_t)scene->info.cells[1 - axis]; i++) {
        const double here_um =
            ssio_scene_etched_um(scene, axis == 0 ? i * width + line : line * width + i);
        least_um = here_um < least_um ? here_um : least_um;
        most_um = here_um > most_um ? here_um : most_um;
    }
    return most_um - least_um;
}

/* In cells: the middle of the lines that have any relief. If that shows little, as between two
 * pits, the middle of the first run of lines that have the most. A feature that a mirror side
 * halves has its middle on that side. */
static double most_telling_line(const double *relief_um, size_t count,
                                const surfsim_wafer_info *info)
{
    const double cell_um = info->resolution_um;
    double most_um = 0;
    for (size_t i = 0; i < count; i++)
        most_um = fmax(most_um, relief_um[i]);
    if (most_um <= cell_um)
        return (double)count / 2;
    size_t first = 0, end = count;
    while (relief_um[first] <= cell_um)
        first++;
    while (relief_um[end - 1] <= cell_um)
        end--;
    if (relief_um[(first + end) / 2] < most_um / 2) {
        while (relief_um[first] < most_um - cell_um)
            first++;
        for (end = first; end < count && relief_um[end] >= most_um - cell_um;)
            end++;
    }
    if (info->sides == SURFSIM_BOUNDARY_MIRROR && (first == 0) != (end == count) &&
        relief_um[first == 0 ? 0 : count - 1] >= most_um - cell_um)
        return first == 0 ? 0 : (double)count;
    return (double)(first + end) / 2;
}

static surfsim_status place_section(ssio_wafer_scene *scene, int axis, double wanted_um)
{
    const double *window_um = scene->info.window_um, cell_um = scene->info.resolution_um;
    if (!isnan(wanted_um)) {
        /* The window's far edge has moved to a whole cell. */
        if (wanted_um < window_um[axis] || wanted_um > window_um[axis + 2] + cell_um)
            return ssio_fail(scene->ctx, SURFSIM_ERR_ARGUMENT,
                             "sections_um has %c = %g, outside the window's %g to %g", "xy"[axis],
                             wanted_um, window_um[axis], window_um[axis + 2]);
        scene->sections_um[axis] = fmin(wanted_um, window_um[axis + 2]);
        return SURFSIM_OK;
    }
    const size_t count = (size_t)scene->info.cells[axis];
    double *relief_um;
    SS_TRY(SSIO_ALLOC(scene->ctx, relief_um, count));
    surfsim_status status = SURFSIM_OK;
    for (size_t i = 0; i < count && status == SURFSIM_OK; i++) {
        relief_um[i] = line_relief_um(scene, axis, i);
        status = ssio_report_row(scene->ctx, i, count, (size_t)scene->info.cells[1 - axis]);
    }
    scene->sections_um[axis] =
        window_um[axis] + cell_um * most_telling_line(relief_um, count, &scene->info);
    free(relief_um);
    return status;
}

static double films_um(const ssio_wafer_scene *scene, surfsim_side side)
{
    double sum_um = 0;
    for (size_t i = 0; i < scene->info.layer_count; i++)
        if (scene->layers[i].info.side & side)
            sum_um += scene->layers[i].info.stored_um;
    return sum_um;
}

double ssio_scene_shown_um(const ssio_wafer_scene *scene, int face)
{
    return 1.25 * scene->deepest_um[face] + 6 * scene->info.resolution_um;
}

/* Where one face alone is etched, silicon well beyond the etch is left out. */
static void choose_z_range(ssio_wafer_scene *scene)
{
    const double thickness_um = scene->info.thickness_um, cell_um = scene->info.resolution_um;
    const int face = scene->shows_bottom ? SSIO_BOTTOM_FACE : SSIO_TOP_FACE;
    const double shown_um = ssio_scene_shown_um(scene, face);
    const bool is_whole =
        scene->deepest_um[!face] > cell_um || scene->has_holes || shown_um > thickness_um;
    const double air_um = 0.07 * (is_whole ? thickness_um : shown_um) + cell_um;
    scene->z_range_um[0] = is_whole || face == SSIO_BOTTOM_FACE
                               ? -thickness_um - films_um(scene, SURFSIM_SIDE_BOTTOM) - air_um
                               : -shown_um;
    scene->z_range_um[1] = is_whole || face == SSIO_TOP_FACE
                               ? films_um(scene, SURFSIM_SIDE_TOP) + air_um
                               : shown_um - thickness_um;
}

surfsim_status ssio_scene_gather(surfsim_context *ctx, surfsim_wafer *wafer,
                                 const double sections_um[2], ssio_wafer_scene *scene)
{
    *scene = (ssio_wafer_scene){.ctx = ctx, .wafer = wafer, .info = {.size = sizeof scene->info}};
    surfsim_wafer_describe(wafer, &scene->info);
    SS_TRY(gather_layers(scene));
    SS_TRY(gather_depths(scene, SSIO_TOP_FACE));
    SS_TRY(gather_depths(scene, SSIO_BOTTOM_FACE));
    const double cell_um = scene->info.resolution_um;
    scene->shows_bottom = is_bottom_etched(scene);
    scene->ramp_um = fmax(fmax(scene->deepest_um[0], scene->deepest_um[1]), cell_um);
    const double across = fmin((double)scene->info.cells[0], (double)scene->info.cells[1]);
    scene->is_slice = across <= THICKEST_SLICE_CELLS &&
                      (double)(scene->info.cells[0] + scene->info.cells[1]) > 3 * across;
    choose_z_range(scene);
    SS_TRY(place_section(scene, 0, sections_um[0]));
    SS_TRY(place_section(scene, 1, sections_um[1]));
    return ssio_scene_find_wall(scene);
}

void ssio_scene_release(ssio_wafer_scene *scene)
{
    free(scene->layers);
    free(scene->depth_um[SSIO_TOP_FACE]);
    free(scene->depth_um[SSIO_BOTTOM_FACE]);
}
