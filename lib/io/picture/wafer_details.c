/* Enlarged views of the top and the foot of a steep wall, where a section cannot show scallops,
 * liners or a worn mask. */
#include "io/picture/wafer_layout.h"
#include "io/report.h"

#include <math.h>

/* Steeper than the {111} walls of a wet etch on (100) or (111) silicon. */
static const double most_lean_deg = 15;

enum {
    LEAST_DETAIL_CELLS = 32,
    SCALLOPS_IN_DETAIL = 5,
    FIGURE_ROW_HEIGHT = 30
};

/* Along a section, the middle of the narrowest run of cells that are etched deepest. */
static double deepest_place_um(const ssio_wafer_scene *scene, int face, int axis)
{
    const surfsim_wafer_info *info = &scene->info;
    const double across = (scene->sections_um[axis] - info->window_um[axis]) / info->resolution_um;
    const int64_t line = (int64_t)fmin(across, (double)info->cells[axis] - 1);
    const int64_t stride = axis == 0 ? info->cells[0] : 1;
    const float *depth_um = scene->depth_um[face] + line * (axis == 0 ? 1 : info->cells[0]);
    const int64_t count = info->cells[1 - axis];
    double deepest_um = 0, middle = (double)count / 2;
    for (int64_t i = 0; i < count; i++)
        deepest_um = fmax(deepest_um, fmin(depth_um[i * stride], info->thickness_um));
    for (int64_t first = 0, end = 0, narrowest = count; first < count; first = ++end) {
        while (end < count && !(depth_um[end * stride] < deepest_um - info->resolution_um))
            end++;
        if (end > first && end - first < narrowest) {
            narrowest = end - first;
            middle = (double)(first + end) / 2;
        }
    }
    return info->window_um[1 - axis] + info->resolution_um * middle;
}

static surfsim_status measure_section(const ssio_wafer_scene *scene, int face, int axis,
                                      surfsim_profile *profile)
{
    surfsim_profile_params cut;
    surfsim_profile_params_init(&cut, sizeof cut);
    cut.at_um[axis] = scene->sections_um[axis];
    cut.at_um[1 - axis] = deepest_place_um(scene, face, axis);
    cut.direction_deg = axis == 0 ? 90 : 0;
    cut.side = face == SSIO_TOP_FACE ? SURFSIM_SIDE_TOP : SURFSIM_SIDE_BOTTOM;
    return surfsim_wafer_profile(scene->wafer, &cut, profile);
}

static void frame_wall(const surfsim_wafer_info *info, ssio_wall_view *wall)
{
    const surfsim_profile *profile = &wall->profile;
    const int along = 1 - wall->axis;
    const double middle_um = profile->at_um[along];
    const double way = middle_um + profile->top_width_um / 2 < info->window_um[along + 2] ? 1 : -1;
    /* fmax passes over the figures that are NaN. */
    wall->span_um =
        fmax(fmax(LEAST_DETAIL_CELLS * info->resolution_um, 3 * fabs(profile->undercut_um)),
             SCALLOPS_IN_DETAIL * profile->scallop_pitch_um);
    const double mask_um = fmin(fmax(profile->mask_left_um, 0), wall->span_um);
    wall->span_um += mask_um;
    const double widths_um[2] = {profile->top_width_um, profile->bottom_width_um};
    const double below_foot_um =
        fmin(profile->depth_um - profile->wall_depths_um[1], wall->span_um / 2);
    const double depths_um[2] = {profile->wall_depths_um[0] - mask_um + 0.35 * wall->span_um,
                                 profile->wall_depths_um[1] + below_foot_um - 0.25 * wall->span_um};
    for (int end = 0; end < 2; end++) {
        wall->centres_um[end][0] = middle_um + way * (widths_um[end] / 2 - 0.1 * wall->span_um);
        wall->centres_um[end][1] = profile->side == SURFSIM_SIDE_TOP
                                       ? -depths_um[end]
                                       : depths_um[end] - info->thickness_um;
    }
}

/* The narrowest, since that section is the most nearly square to its wall. */
surfsim_status ssio_scene_find_wall(ssio_wafer_scene *scene)
{
    const int64_t *cells = scene->info.cells;
    double narrowest_um = INFINITY;
    for (int face = 0; face < (scene->shows_bottom || scene->has_holes ? 2 : 1); face++)
        for (int axis = 1; axis >= 0; axis--) {
            if (scene->is_slice && cells[axis] > cells[1 - axis])
                continue;
            surfsim_profile profile = {.size = sizeof profile};
            SS_TRY(measure_section(scene, face, axis, &profile));
            if (profile.step > 0 && fabs(profile.wall_angle_deg - 90) < most_lean_deg &&
                profile.top_width_um < narrowest_um - scene->info.resolution_um) {
                narrowest_um = profile.top_width_um;
                scene->wall = (ssio_wall_view){.axis = axis, .profile = profile};
                frame_wall(&scene->info, &scene->wall);
            }
        }
    return SURFSIM_OK;
}

static void mark_detail(ssio_canvas *canvas, const ssio_chart *section, const ssio_chart *detail,
                        const char *tag)
{
    const int left = (int)ssio_chart_column(section, fmax(detail->left, section->left));
    const int right = (int)ssio_chart_column(section, fmin(detail->right, section->right));
    const int top = (int)ssio_chart_row(section, fmin(detail->top, section->top));
    const int bottom = (int)ssio_chart_row(section, fmax(detail->bottom, section->bottom));
    ssio_canvas_frame(canvas, (ssio_box){left, top, right - left, bottom - top}, SSIO_MARK);
    ssio_draw_tag(canvas, right + 12, (top + bottom) / 2, tag);
}

static void draw_figures(ssio_canvas *canvas, ssio_box box, const ssio_wafer_scene *scene)
{
    const surfsim_profile *p = &scene->wall.profile;
    const struct {
        const char *name;
        double value;
    } rows[] = {{p->through ? "Depth (through)" : "Depth", p->depth_um},
                {"Opening in the mask", p->mask_width_um},
                {"Width at the top", p->top_width_um},
                {"Width at the foot", p->bottom_width_um},
                {"Wall angle, in degrees", p->wall_angle_deg},
                {"Bow", p->bow_um},
                {"Undercut", p->undercut_um},
                {"Scallop depth", p->scallop_depth_um},
                {"Scallop pitch", p->scallop_pitch_um},
                {"Mask left", p->mask_left_um}};
    /* Down to about a tenth of a cell. */
    const int decimals = (int)fmax(ceil(1 - log10(scene->info.resolution_um) - 1e-9), 1);
    ssio_draw_text(canvas, box.x, box.y - 21, SSIO_ALIGN_LEFT, SSIO_HEADING_STYLE,
                   "This opening, along the section");
    for (size_t i = 0; i < SS_COUNT(rows); i++) {
        const double y = box.y + FIGURE_ROW_HEIGHT * ((double)i + 0.5), unit = pow(10, -decimals);
        char text[48] = "not measured";
        if (!isnan(rows[i].value))
            ssio_format(text, sizeof text, "%.*f", decimals,
                        round(rows[i].value / unit) * unit + 0.0);
        ssio_draw_text(canvas, box.x, y, SSIO_ALIGN_LEFT, SSIO_LABEL_STYLE, rows[i].name);
        ssio_draw_text(canvas, box.x + box.width, y, SSIO_ALIGN_RIGHT, SSIO_LABEL_STYLE, text);
    }
}

surfsim_status ssio_draw_details(ssio_canvas *canvas, const ssio_picture_layout *layout,
                                 const ssio_wafer_scene *scene)
{
    for (int end = 0; end < 2; end++) {
        const ssio_chart *chart = &layout->details[end];
        const char *tag = end ? "2" : "1";
        SS_TRY(ssio_draw_section(canvas, chart, scene, scene->wall.axis));
        ssio_draw_axes(canvas, chart, end ? "     Foot of the wall" : "     Top of the wall");
        ssio_draw_tag(canvas, chart->box.x + 10, chart->box.y - 21, tag);
        mark_detail(canvas, &layout->sections[scene->wall.axis], chart, tag);
    }
    draw_figures(canvas, layout->figures, scene);
    return SURFSIM_OK;
}
