#include "io/picture/wafer_viewpoint.h"

#include "io/report.h"

#include <math.h>

enum {
    SLICE_CELLS = 2,
    SURVEY_POINTS = 48 /* each way */
};

/* From square on to the side that shows most. */
static const double turn_deg = 32, section_turn_deg = 22;
/* Shares of the window's longer side. */
static const double least_slab = 0.045, slice_length = 0.3;

/* The corner towards x = way[0] * infinity and y = way[1] * infinity, from the point `at_um`. */
typedef struct corner {
    int way[2];
    double at_um[2];
} corner;

static double span_um(const ssio_wafer_scene *scene, int axis)
{
    return scene->info.window_um[axis + 2] - scene->info.window_um[axis];
}

/* It is the same all the way across. */
static bool is_flat_slice(const ssio_wafer_scene *scene)
{
    return scene->is_slice &&
           (scene->info.cells[0] <= SLICE_CELLS || scene->info.cells[1] <= SLICE_CELLS);
}

static int64_t cell_at(const ssio_wafer_scene *scene, int axis, double at_um)
{
    const double cell = floor((at_um - scene->info.window_um[axis]) / scene->info.resolution_um);
    return (int64_t)fmin(fmax(cell, 0), (double)scene->info.cells[axis] - 1);
}

/* The sum of the rises and falls of the etch, from the corner's point along `axis`. */
static double relief_um(const ssio_wafer_scene *scene, const double at_um[2], int axis, int way)
{
    int64_t cell[2] = {cell_at(scene, 0, at_um[0]), cell_at(scene, 1, at_um[1])};
    double sum_um = 0, before_um = NAN;
    for (; cell[axis] >= 0 && cell[axis] < scene->info.cells[axis]; cell[axis] += way) {
        const double here_um =
            ssio_scene_etched_um(scene, (size_t)(cell[1] * scene->info.cells[0] + cell[0]));
        sum_um += isnan(before_um) ? 0 : fabs(here_um - before_um);
        before_um = here_um;
    }
    return sum_um;
}

static double share_beyond(const ssio_wafer_scene *scene, const corner *c, int axis)
{
    const double share = (c->at_um[axis] - scene->info.window_um[axis]) / span_um(scene, axis);
    return c->way[axis] > 0 ? 1 - share : share;
}

static bool is_on_side(const ssio_wafer_scene *scene, const corner *c, int axis)
{
    return share_beyond(scene, c, axis) * span_um(scene, axis) < scene->info.resolution_um;
}

/* A good corner has much relief on its two cut faces, and takes little of the wafer with it. A
 * section in a side of the window shows whole if that side faces the camera. */
static double merit(const ssio_wafer_scene *scene, const corner *c)
{
    double shown_um = 0, all_um = scene->info.resolution_um;
    for (int axis = 0; axis < 2; axis++) {
        const double own_um = relief_um(scene, c->at_um, axis, c->way[axis]);
        const double whole_um = own_um + relief_um(scene, c->at_um, axis, -c->way[axis]);
        shown_um += is_on_side(scene, c, 1 - axis) ? whole_um : own_um;
        all_um += whole_um;
    }
    return shown_um / all_um - 0.9 * share_beyond(scene, c, 0) * share_beyond(scene, c, 1);
}

/* Counts, for each corner, the places where a film or silicon hangs over a void: such beams and
 * membranes are what a picture is for. */
static surfsim_status count_overhangs(const ssio_wafer_scene *scene, const double at_um[2],
                                      double counts[2][2])
{
    enum {
        LEVELS = 12
    };
    const surfsim_wafer_info *info = &scene->info;
    const double top_um = info->resolution_um, step_um = (top_um - scene->z_range_um[0]) / LEVELS;
    for (int row = 0; row < SURVEY_POINTS; row++) {
        double xyz_um[SURVEY_POINTS * LEVELS][3];
        int32_t layers[SURVEY_POINTS * LEVELS];
        const double y_um = info->window_um[1] + span_um(scene, 1) * (row + 0.5) / SURVEY_POINTS;
        for (int i = 0; i < SURVEY_POINTS * LEVELS; i++) {
            const int column = i / LEVELS;
            xyz_um[i][0] = info->window_um[0] + span_um(scene, 0) * (column + 0.5) / SURVEY_POINTS;
            xyz_um[i][1] = y_um;
            xyz_um[i][2] = top_um - step_um * (i % LEVELS);
        }
        SS_TRY(surfsim_wafer_probe(scene->wafer, xyz_um[0], SS_COUNT(layers), layers));
        for (int i = 0; i < SURVEY_POINTS * LEVELS; i++)
            if (i % LEVELS > 0 && layers[i] < 0 && layers[i - 1] >= 0 &&
                xyz_um[i][2] > -info->thickness_um)
                counts[xyz_um[i][0] > at_um[0]][y_um > at_um[1]]++;
    }
    return SURFSIM_OK;
}

/* Of equals the first wins, which is the one that keeps x to the right and y away. */
static surfsim_status choose_corner(const ssio_wafer_scene *scene, corner *best)
{
    static const int ways[4][2] = {{1, -1}, {-1, -1}, {1, 1}, {-1, 1}};
    const double least_gain = 0.05, overhang_weight = 0.6;
    double counts[2][2] = {{0}}, best_merit = -INFINITY;
    SS_TRY(count_overhangs(scene, best->at_um, counts));
    const double total = counts[0][0] + counts[0][1] + counts[1][0] + counts[1][1] + SURVEY_POINTS;
    for (int i = 0; i < 4; i++) {
        const corner c = {{ways[i][0], ways[i][1]}, {best->at_um[0], best->at_um[1]}};
        const double own =
            merit(scene, &c) - overhang_weight * counts[c.way[0] > 0][c.way[1] > 0] / total;
        if (own > best_merit + least_gain) {
            best_merit = own;
            *best = c;
        }
    }
    return SURFSIM_OK;
}

/* The camera is in the corner's quarter, and nearly square on to the side along `axis`. */
static double azimuth_facing(const corner *c, int axis, double off_square_deg)
{
    const double from_front_deg = axis == 0 ? off_square_deg : 90 - off_square_deg;
    return c->way[0] * (c->way[1] < 0 ? from_front_deg : 180 - from_front_deg);
}

static void cut_off(const ssio_wafer_scene *scene, const corner *c, int32_t kind,
                    ssio_viewpoint *view)
{
    double *box = view->cut.cut_away;
    bool leaves_some = false;
    for (int axis = 0; axis < 3; axis++) {
        box[axis] = -INFINITY;
        box[axis + 3] = INFINITY;
        if (axis == 2 || kind == (axis == 0 ? SURFSIM_CUTAWAY_Y : SURFSIM_CUTAWAY_X))
            continue;
        box[c->way[axis] > 0 ? axis : axis + 3] = ssio_stretched_um(view, axis, c->at_um[axis]);
        leaves_some |= (1 - share_beyond(scene, c, axis)) * span_um(scene, axis) >
                       scene->info.resolution_um / 2;
    }
    if (kind == SURFSIM_CUTAWAY_NONE || !leaves_some)
        box[0] = box[3] = 0;
}

/* Just inside the window, so that its sides are caps too. Where the sections leave out silicon, so
 * does this, but a slab keeps enough to look solid. */
static void choose_block(const ssio_wafer_scene *scene, ssio_viewpoint *view)
{
    const surfsim_wafer_info *info = &scene->info;
    const double longer_um = fmax(span_um(scene, 0), span_um(scene, 1));
    const double inset_um = 0.02 * info->resolution_um, *z_um = scene->z_range_um;
    double *keep = view->cut.keep;
    view->thin_axis = info->cells[1] < info->cells[0];
    view->stretch = 1;
    view->from_um = info->window_um[view->thin_axis];
    if (is_flat_slice(scene))
        view->stretch = fmax(
            slice_length * fmax(longer_um, z_um[1] - z_um[0]) / span_um(scene, view->thin_axis), 1);
    for (int axis = 0; axis < 2; axis++) {
        const double stretch = axis == view->thin_axis ? view->stretch : 1;
        keep[axis] = info->window_um[axis] + stretch * inset_um;
        keep[axis + 3] = info->window_um[axis] + stretch * (span_um(scene, axis) - inset_um);
    }
    const double slab_um = least_slab * longer_um;
    const double low_um = fmin(z_um[0], -slab_um),
                 high_um = fmax(z_um[1], slab_um - info->thickness_um);
    keep[2] = low_um > -info->thickness_um ? low_um : -INFINITY;
    keep[5] = high_um < 0 ? high_um : INFINITY;
}

static double tallness(const ssio_wafer_scene *scene)
{
    return (scene->z_range_um[1] - scene->z_range_um[0]) /
           fmax(span_um(scene, 0), span_um(scene, 1));
}

/* A notch in a tall block would be too narrow to look into, so half of that goes. The plane that
 * stays is the one with more relief. */
static int32_t choose_cut(const ssio_wafer_scene *scene, const corner *c)
{
    const int64_t *cells = scene->info.cells;
    if (is_flat_slice(scene))
        return SURFSIM_CUTAWAY_NONE;
    if (scene->is_slice)
        return cells[0] < cells[1] ? SURFSIM_CUTAWAY_X : SURFSIM_CUTAWAY_Y;
    if (tallness(scene) < 1.2 || is_on_side(scene, c, 0) || is_on_side(scene, c, 1))
        return SURFSIM_CUTAWAY_CORNER;
    double along_um[2];
    for (int axis = 0; axis < 2; axis++)
        along_um[axis] = relief_um(scene, c->at_um, axis, 1) + relief_um(scene, c->at_um, axis, -1);
    return along_um[1] > 1.2 * along_um[0] ? SURFSIM_CUTAWAY_X : SURFSIM_CUTAWAY_Y;
}

static double choose_azimuth(const ssio_wafer_scene *scene, const corner *c, int32_t cut)
{
    const bool is_plane = cut == SURFSIM_CUTAWAY_X || cut == SURFSIM_CUTAWAY_Y;
    const int along =
        is_plane ? cut == SURFSIM_CUTAWAY_X : span_um(scene, 1) > 1.2 * span_um(scene, 0);
    return azimuth_facing(c, along, is_plane || scene->is_slice ? section_turn_deg : turn_deg);
}

/* A flat block is seen from higher up, for its plan, and a tall one from lower, for its section. */
static void choose_elevation(const ssio_wafer_scene *scene, ssio_viewpoint *view)
{
    const bool is_top_etched =
        scene->deepest_um[SSIO_TOP_FACE] > scene->info.resolution_um || scene->has_holes;
    view->elevation_deg = scene->is_slice ? 20 : round(21 + 22 / (1 + 2.5 * tallness(scene)));
    view->suits_other_face = scene->shows_bottom && is_top_etched && !scene->is_slice;
    if (scene->shows_bottom && !is_top_etched)
        view->elevation_deg = -view->elevation_deg;
}

/* Two shallow etches of a thick wafer would be specks on a pillar, so the far one is left out. */
static ssio_wafer_scene near_part(const ssio_wafer_scene *whole, bool from_below)
{
    ssio_wafer_scene part = *whole;
    const double *deepest_um = whole->deepest_um, thickness_um = whole->info.thickness_um;
    const double shown_um =
        ssio_scene_shown_um(whole, from_below ? SSIO_BOTTOM_FACE : SSIO_TOP_FACE);
    if (whole->has_holes || fmin(deepest_um[0], deepest_um[1]) <= whole->info.resolution_um ||
        shown_um + deepest_um[0] + deepest_um[1] > thickness_um / 2)
        return part;
    part.z_range_um[from_below] = from_below ? shown_um - thickness_um : -shown_um;
    return part;
}

surfsim_status ssio_choose_viewpoint(const ssio_wafer_scene *whole,
                                     const surfsim_cutaway_params *params, ssio_viewpoint *out)
{
    *out = (ssio_viewpoint){.azimuth_deg = params->azimuth_deg,
                            .elevation_deg = params->elevation_deg};
    const ssio_wafer_scene part = near_part(whole, params->elevation_deg < 0), *scene = &part;
    surfsim_scene_params_init(&out->cut, sizeof out->cut);
    choose_block(scene, out);
    corner c = {{1, -1}, {scene->sections_um[0], scene->sections_um[1]}};
    for (int axis = 0; axis < 2; axis++)
        c.at_um[axis] = isnan(params->at_um[axis]) ? c.at_um[axis] : params->at_um[axis];
    if (!isnan(params->azimuth_deg)) {
        /* Square on to a side, the corner is the one on the right. */
        const double azimuth = params->azimuth_deg * SS_RADIANS_PER_DEGREE + 1e-6;
        c.way[0] = sin(azimuth) > 0 ? 1 : -1;
        c.way[1] = cos(azimuth) > 0 ? -1 : 1;
    } else if (is_flat_slice(scene))
        c.way[1] = out->thin_axis == 0 ? 1 : -1;
    else if (params->cut != SURFSIM_CUTAWAY_NONE)
        SS_TRY(choose_corner(scene, &c));

    const int32_t cut = params->cut == SURFSIM_CUTAWAY_AUTO ? choose_cut(scene, &c) : params->cut;
    cut_off(scene, &c, cut, out);
    if (isnan(params->azimuth_deg))
        out->azimuth_deg = choose_azimuth(scene, &c, cut);
    if (isnan(params->elevation_deg))
        choose_elevation(scene, out);
    return SURFSIM_OK;
}
