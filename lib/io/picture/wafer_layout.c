#include "io/picture/wafer_layout.h"

#include <math.h>

/* In pixels. */
enum {
    HEADER_HEIGHT = 140,
    ROW_GAP = 92,
    THIRD_WIDTH = (FULL_WIDTH - 2 * COLUMN_GAP) / 3,
    FACE_HEIGHT = 620,
    STACKED_SECTION_HEIGHT = (FACE_HEIGHT - ROW_GAP) / 2,
    SECTION_HEIGHT = 460,
    TALL_SECTION_HEIGHT = 2 * THIRD_WIDTH + ROW_GAP,
    LEAST_SECTION_HEIGHT = 36, /* a flatter or narrower section is stretched */
    LEAST_SECTION_WIDTH = 60,
    LEAST_SIDE = 8
};

/* A detail must enlarge its section by this much to be worth showing. */
static const double least_zoom = 1.5;

static ssio_chart sized_chart(double left, double bottom, double right, double top,
                              double columns_per_um, double rows_per_um)
{
    const ssio_box box = {.width = (int)fmax(round((right - left) * columns_per_um), LEAST_SIDE),
                          .height = (int)fmax(round((top - bottom) * rows_per_um), LEAST_SIDE)};
    return (ssio_chart){box, left, bottom, right, top};
}

/* Returns the row below the chart and its gap. */
static int put_chart(ssio_chart *chart, int x, int y)
{
    chart->box.x = x;
    chart->box.y = y;
    return y + chart->box.height + ROW_GAP;
}

static void size_faces(const ssio_wafer_scene *scene, int room, ssio_picture_layout *layout)
{
    const double *window = scene->info.window_um;
    const double scale =
        fmin(room / (window[2] - window[0]), FACE_HEIGHT / (window[3] - window[1]));
    layout->faces[0] = layout->faces[1] =
        sized_chart(window[0], window[1], window[2], window[3], scale, scale);
}

/* Both are at one scale, unless that would shrink the short one to a sliver. */
static void size_sections(const ssio_wafer_scene *scene, int room, int height,
                          ssio_picture_layout *layout)
{
    const double *window = scene->info.window_um, *z = scene->z_range_um;
    const double longer_um = fmax(window[2] - window[0], window[3] - window[1]);
    for (int axis = 0; axis < 2; axis++) {
        const double left = window[1 - axis], right = window[3 - axis];
        const double span_um = right - left < longer_um / 3 ? right - left : longer_um;
        const double scale = fmin(room / span_um, height / (z[1] - z[0]));
        const double true_height = scale * (z[1] - z[0]), true_width = scale * (right - left);
        const double taller =
            true_height < LEAST_SECTION_HEIGHT ? ceil(3 * LEAST_SECTION_HEIGHT / true_height) : 1;
        const double wider = true_width < LEAST_SECTION_WIDTH && taller == 1
                                 ? ceil(2 * LEAST_SECTION_WIDTH / true_width)
                                 : 1;
        layout->z_stretch[axis] = taller / wider;
        layout->sections[axis] =
            sized_chart(left, z[0], right, z[1], scale * wider, scale * taller);
    }
}

/* The arrangements each return the row below all their charts. */

static int lay_out_two_faces(const ssio_wafer_scene *scene, ssio_picture_layout *layout)
{
    size_faces(scene, PANEL_WIDTH, layout);
    size_sections(scene, PANEL_WIDTH, SECTION_HEIGHT, layout);
    put_chart(&layout->faces[SSIO_TOP_FACE], LEFT_MARGIN, HEADER_HEIGHT);
    const int y = put_chart(&layout->faces[SSIO_BOTTOM_FACE], SECOND_COLUMN, HEADER_HEIGHT);
    return (int)fmax(put_chart(&layout->sections[1], LEFT_MARGIN, y),
                     put_chart(&layout->sections[0], SECOND_COLUMN, y));
}

static int lay_out_sections_below(const ssio_wafer_scene *scene, ssio_picture_layout *layout)
{
    size_faces(scene, FULL_WIDTH, layout);
    size_sections(scene, layout->faces[SSIO_TOP_FACE].box.width, SECTION_HEIGHT, layout);
    const int y = put_chart(&layout->faces[SSIO_TOP_FACE], LEFT_MARGIN, HEADER_HEIGHT);
    return put_chart(&layout->sections[0], LEFT_MARGIN,
                     put_chart(&layout->sections[1], LEFT_MARGIN, y));
}

static int lay_out_sections_beside(const ssio_wafer_scene *scene, ssio_picture_layout *layout)
{
    ssio_chart *face = &layout->faces[SSIO_TOP_FACE];
    size_faces(scene, PANEL_WIDTH, layout);
    const int x = LEFT_MARGIN + (int)fmax(face->box.width, LEAST_FACE_COLUMN) + COLUMN_GAP;
    size_sections(scene, PICTURE_WIDTH - RIGHT_MARGIN - x, STACKED_SECTION_HEIGHT, layout);
    const int y = put_chart(&layout->sections[1], x, HEADER_HEIGHT);
    return (int)fmax(put_chart(&layout->sections[0], x, y),
                     put_chart(face, LEFT_MARGIN, HEADER_HEIGHT));
}

static int third_column(int index)
{
    return LEFT_MARGIN + index * (THIRD_WIDTH + COLUMN_GAP);
}

static int lay_out_tall_sections(const ssio_wafer_scene *scene, ssio_picture_layout *layout)
{
    size_faces(scene, THIRD_WIDTH, layout);
    size_sections(scene, THIRD_WIDTH, FACE_HEIGHT, layout);
    const int y = put_chart(&layout->faces[SSIO_TOP_FACE], LEFT_MARGIN, HEADER_HEIGHT);
    return (int)fmax(fmax(y, put_chart(&layout->sections[1], third_column(1), HEADER_HEIGHT)),
                     put_chart(&layout->sections[0], third_column(2), HEADER_HEIGHT));
}

static int lay_out_slice(const ssio_wafer_scene *scene, ssio_picture_layout *layout)
{
    const int thin_axis = scene->info.cells[1] < scene->info.cells[0];
    layout->face_count = 0;
    size_sections(scene, FULL_WIDTH, TALL_SECTION_HEIGHT, layout);
    layout->sections[!thin_axis].box.width = 0;
    return put_chart(&layout->sections[thin_axis], LEFT_MARGIN, HEADER_HEIGHT);
}

/* Beside a narrow slice, and otherwise from row `y` on. */
static int add_details(const ssio_wafer_scene *scene, int y, ssio_picture_layout *layout)
{
    const ssio_wall_view *wall = &scene->wall;
    const ssio_chart *section = &layout->sections[wall->axis];
    const double scale = THIRD_WIDTH / wall->span_um, half_um = wall->span_um / 2;
    if (scale < least_zoom * section->box.height / (section->top - section->bottom))
        return y;
    layout->has_details = true;
    for (int end = 0; end < 2; end++) {
        const double *centre = wall->centres_um[end];
        layout->details[end] = sized_chart(centre[0] - half_um, centre[1] - half_um,
                                           centre[0] + half_um, centre[1] + half_um, scale, scale);
    }
    if (scene->is_slice && section->box.width <= THIRD_WIDTH) {
        const int upper = wall->profile.side == SURFSIM_SIDE_BOTTOM;
        const int lower_y = put_chart(&layout->details[upper], third_column(1), HEADER_HEIGHT);
        layout->figures = (ssio_box){third_column(2), HEADER_HEIGHT, THIRD_WIDTH, THIRD_WIDTH};
        return (int)fmax(y, put_chart(&layout->details[!upper], third_column(1), lower_y));
    }
    layout->figures = (ssio_box){third_column(2), y, THIRD_WIDTH, THIRD_WIDTH};
    put_chart(&layout->details[0], third_column(0), y);
    return put_chart(&layout->details[1], third_column(1), y);
}

ssio_picture_layout ssio_lay_out(const ssio_wafer_scene *scene, int spare_rows)
{
    const int64_t *cells = scene->info.cells;
    const double longer_um = fmax((double)cells[0], (double)cells[1]) * scene->info.resolution_um;
    ssio_picture_layout layout = {.face_count = scene->shows_bottom ? 2 : 1};
    int end;
    if (scene->is_slice)
        end = lay_out_slice(scene, &layout);
    else if (scene->shows_bottom)
        end = lay_out_two_faces(scene, &layout);
    else if (scene->z_range_um[1] - scene->z_range_um[0] > longer_um)
        end = lay_out_tall_sections(scene, &layout);
    else if (2 * cells[0] > 3 * cells[1])
        end = lay_out_sections_below(scene, &layout);
    else
        end = lay_out_sections_beside(scene, &layout);
    if (scene->wall.span_um > 0)
        end = add_details(scene, end, &layout);
    layout.key_y = end - ROW_GAP / 3 + spare_rows;
    layout.figures.y += spare_rows;
    for (int i = 0; i < 2; i++) {
        layout.faces[i].box.y += spare_rows;
        layout.sections[i].box.y += spare_rows;
        layout.details[i].box.y += spare_rows;
    }
    return layout;
}
