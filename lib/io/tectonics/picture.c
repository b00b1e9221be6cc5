#include "io/tectonics/picture.h"

#include "io/tectonics/panels.h"

#include <math.h>
#include <stdlib.h>

enum {
    WIDTH = 1200,
    LEFT = 80,
    RIGHT = WIDTH - 40,
    FIRST_PANEL_Y = 132,
    PANEL_GAP = 84,
    LEGEND_ROW = 28,
    MOST_BLOCK_HEIGHT = 440,
    MOST_CHART_HEIGHT = 340,
    LEAST_CHART_SIDE = 60
};

typedef struct panel {
    ssio_panel_kind kind;
    ssio_eye eye;
    ssio_chart chart; /* in metres */
    bool is_stretched;
} panel;

typedef struct layout {
    const ssio_tectonic_picture *picture;
    panel panels[4];
    size_t panel_count;
    int cut_axis; /* at right angles to the cut */
    double cut_m, unit_m;
    const char *unit;
    ssio_panel_scales scales;
    uint32_t rocks_present; /* a bit for each */
    int height;
} layout;

/* The first of ... 1, 1.5, 2, 3, 5, 7, 10 ... that is at least `least`. */
static double round_up(double least)
{
    static const double factors[] = {1, 1.5, 2, 3, 5, 7};
    const double decade = pow(10, floor(log10(least)));
    for (size_t i = 0; i < SS_COUNT(factors); i++)
        if (factors[i] * decade >= least * (1 - 1e-6))
            return factors[i] * decade;
    return 10 * decade;
}

/* A few nodes in the main fault must not make all other faults pale. */
static surfsim_status choose_strain_scale(surfsim_context *ctx, const ssio_solid *solid,
                                          double *most)
{
    double *strained;
    size_t count = 0;
    SS_TRY(SSIO_ALLOC(ctx, strained, solid->node_count));
    for (size_t node = 0; node < solid->node_count; node++)
        if (solid->strain[node] > 1e-12)
            strained[count++] = solid->strain[node];
    qsort(strained, count, sizeof *strained, ss_compare_doubles);
    *most = count > 0 ? round_up(strained[count - 1 - count / 40]) : 1;
    free(strained);
    return SURFSIM_OK;
}

static double choose_isotherm_step_k(const ssio_solid *solid)
{
    double least_k = INFINITY, most_k = -INFINITY;
    for (size_t node = 0; node < solid->node_count; node++) {
        least_k = fmin(least_k, solid->temperature_k[node]);
        most_k = fmax(most_k, solid->temperature_k[node]);
    }
    return most_k - least_k < 10 ? 0 : round_up((most_k - least_k) / 7);
}

/* The cut runs along the axis on which the walls part or close faster. */
static int choose_cut_axis(const surfsim_tectonics_model *model)
{
    double speed[2];
    for (size_t axis = 0; axis < 2; axis++)
        speed[axis] = fabs(model->walls[2 * axis + 1].velocity_m_per_s[axis] -
                           model->walls[2 * axis].velocity_m_per_s[axis]);
    return speed[1] > speed[0] ? 0 : 1;
}

static void add_panel(layout *page, ssio_panel_kind kind, ssio_eye eye)
{
    ssio_chart chart = ssio_solid_extent(&page->picture->solid, &eye);
    const double margin_m = kind == SSIO_PANEL_HEIGHT ? 0 : 0.02 * (chart.top - chart.bottom);
    chart.top += margin_m;
    chart.bottom -= margin_m;
    const double wide_m = chart.right - chart.left, high_m = chart.top - chart.bottom;
    const double per_m =
        fmin((RIGHT - LEFT) / wide_m,
             (kind == SSIO_PANEL_BLOCK ? MOST_BLOCK_HEIGHT : MOST_CHART_HEIGHT) / high_m);
    chart.box = (ssio_box){LEFT, page->height, (int)lround(fmax(wide_m * per_m, LEAST_CHART_SIDE)),
                           (int)lround(fmax(high_m * per_m, LEAST_CHART_SIDE))};
    if (kind == SSIO_PANEL_BLOCK)
        chart.box.x += (RIGHT - LEFT - chart.box.width) / 2;
    page->panels[page->panel_count++] =
        (panel){kind, eye, chart, fmin(wide_m, high_m) * per_m < LEAST_CHART_SIDE};
    page->height += chart.box.height + PANEL_GAP - (kind == SSIO_PANEL_BLOCK ? LEGEND_ROW : 0) +
                    (kind == SSIO_PANEL_ROCKS ? LEGEND_ROW : 0);
}

static surfsim_status lay_out(surfsim_context *ctx, layout *page)
{
    const ssio_tectonic_picture *picture = page->picture;
    const ssio_solid *solid = &picture->solid;
    SS_TRY(choose_strain_scale(ctx, solid, &page->scales.most_strain));
    page->scales.isotherm_step_k = choose_isotherm_step_k(solid);
    page->scales.height_m[0] = picture->height_m[0];
    page->scales.height_m[1] = picture->height_m[1];
    for (size_t element = 0; element < solid->element_count; element++)
        page->rocks_present |= 1U << solid->rocks[element];

    const ssio_chart map = ssio_solid_extent(solid, &SSIO_FROM_ABOVE);
    const bool in_km = fmax(map.right - map.left, map.top - map.bottom) >= 2e3;
    page->unit = in_km ? "km" : "m";
    page->unit_m = in_km ? 1e3 : 1;
    page->cut_axis = choose_cut_axis(&picture->plan->model);
    page->cut_m = page->cut_axis == 0 ? (map.left + map.right) / 2 : (map.bottom + map.top) / 2;
    ssio_eye level = {.up = {0, 0, 1}};
    level.right[1 - page->cut_axis] = level.towards[page->cut_axis] = 1;

    page->height = FIRST_PANEL_Y;
    add_panel(page, SSIO_PANEL_BLOCK, ssio_oblique_eye(page->cut_axis == 0 ? 108 : 18, 28));
    add_panel(page, SSIO_PANEL_STRAIN, level);
    if (page->scales.isotherm_step_k > 0 || (page->rocks_present & (page->rocks_present - 1)))
        add_panel(page, SSIO_PANEL_ROCKS, level);
    add_panel(page, SSIO_PANEL_HEIGHT, SSIO_FROM_ABOVE);
    page->height -= PANEL_GAP / 2;
    return SURFSIM_OK;
}

static void write_heading(const layout *page, const panel *shown, char *text, size_t capacity)
{
    char cut[64], isotherms[64] = "";
    const char *note = shown->is_stretched ? ", not to scale" : "";
    ssio_format(cut, sizeof cut, "at %c = %.4g %s", "xy"[page->cut_axis],
                page -> cut_m / page -> unit_m, page -> unit);
    if (page->scales.isotherm_step_k > 0)
        ssio_format(isotherms, sizeof isotherms, ", and isotherms every %g °C",
                    page->scales.isotherm_step_k);
    if (shown->kind == SSIO_PANEL_BLOCK)
        ssio_format(text, capacity, "%s%s", page->picture->strain_name, note);
    else if (shown->kind == SSIO_PANEL_STRAIN)
        ssio_format(text, capacity, "%s %s%s", page->picture->strain_name, cut, note);
    else if (shown->kind == SSIO_PANEL_ROCKS)
        ssio_format(text, capacity, "Rocks %s%s%s", cut, isotherms, note);
    else
        ssio_format(text, capacity, "Topography, x and y in %s%s", page->unit, note);
}

static void draw_furniture(ssio_canvas *canvas, const layout *page, const panel *shown)
{
    char heading[192];
    write_heading(page, shown, heading, sizeof heading);
    const ssio_chart *in_m = &shown->chart;
    const ssio_chart chart = {in_m->box, in_m->left / page->unit_m, in_m->bottom / page->unit_m,
                              in_m->right / page->unit_m, in_m->top / page->unit_m};
    const int heading_y = chart.box.y - 21, below_y = chart.box.y + chart.box.height;
    if (shown->kind == SSIO_PANEL_BLOCK) {
        ssio_draw_text(canvas, LEFT - 2, heading_y, SSIO_ALIGN_LEFT, SSIO_HEADING_STYLE, heading);
        ssio_draw_strain_legend(canvas, RIGHT, heading_y, &page->scales);
        ssio_draw_scale_bar(canvas, &chart, RIGHT, below_y + 8, page->unit);
        return;
    }
    ssio_draw_axes(canvas, &chart, heading);
    if (shown->kind == SSIO_PANEL_HEIGHT)
        ssio_draw_height_legend(canvas, RIGHT, heading_y, &page->scales);
    int x = LEFT;
    for (uint32_t rock = 0; shown->kind == SSIO_PANEL_ROCKS && rock < SURFSIM_MAX_ROCKS; rock++)
        if (page->rocks_present >> rock & 1)
            x = ssio_draw_rock_legend(canvas, x, below_y + 46, rock,
                                      page->picture->plan->rock_names[rock]);
}

static surfsim_status draw_panel(surfsim_context *ctx, ssio_canvas *canvas, const layout *page,
                                 const panel *shown)
{
    const ssio_solid *solid = &page->picture->solid;
    const ssio_box box = shown->chart.box;
    ssio_sheet sheet = {shown->eye, shown->chart, NULL};
    sheet.chart.box =
        (ssio_box){0, 0, SSIO_SAMPLES_PER_PIXEL * box.width, SSIO_SAMPLES_PER_PIXEL * box.height};
    SS_TRY(shown->kind == SSIO_PANEL_BLOCK    ? ssio_paint_outside(ctx, solid, &sheet)
           : shown->kind == SSIO_PANEL_HEIGHT ? ssio_paint_top(ctx, solid, &sheet)
                                              : ssio_paint_cut(ctx, solid, page->cut_m, &sheet));
    ssio_draw_panel(canvas, box, &sheet, shown->kind, &page->scales);
    free(sheet.samples);
    draw_furniture(canvas, page, shown);
    return surfsim_context_progress(ctx, 1);
}

surfsim_status ssio_write_tectonic_picture(surfsim_context *ctx, const char *path,
                                           const void *content)
{
    layout page = {.picture = content};
    ssio_canvas canvas;
    SS_TRY(lay_out(ctx, &page));
    SS_TRY(ssio_canvas_create(ctx, WIDTH, page.height, &canvas));
    ssio_draw_text(&canvas, LEFT - 2, 36, SSIO_ALIGN_LEFT, SSIO_TITLE_STYLE, page.picture->title);
    ssio_draw_text(&canvas, LEFT - 2, 68, SSIO_ALIGN_LEFT, SSIO_LABEL_STYLE,
                   page.picture->subtitle);
    surfsim_status status = SURFSIM_OK;
    for (size_t i = 0; i < page.panel_count && status == SURFSIM_OK; i++)
        status = draw_panel(ctx, &canvas, &page, &page.panels[i]);
    if (status == SURFSIM_OK)
        status = ssio_canvas_write_png(ctx, path, &canvas);
    free(canvas.rgb);
    return status;
}
