#include "io/tectonics/paint.h"

#include "io/report.h"

#include <math.h>
#include <stdlib.h>
#include <surfsim/tectonics.h>

/* What is interpolated over a triangle. */
enum {
    ACROSS,
    UP,
    NEARNESS,
    STRAIN,
    TEMPERATURE,
    VALUE_COUNT
};

enum {
    ITEMS_BETWEEN_REPORTS = 1 << 18
};

typedef struct vertex {
    double at[VALUE_COUNT];
} vertex;

static double dot(const double *a, const double *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static vertex view_node(const ssio_solid *solid, const ssio_eye *eye, size_t node)
{
    const double *xyz = solid->xyz_m + 3 * node;
    return (vertex){{dot(xyz, eye->right), dot(xyz, eye->up), dot(xyz, eye->towards),
                     solid->strain ? solid->strain[node] : 0,
                     solid->temperature_k ? solid->temperature_k[node] : 0}};
}

ssio_chart ssio_solid_extent(const ssio_solid *solid, const ssio_eye *eye)
{
    ssio_chart extent = {
        .left = INFINITY, .bottom = INFINITY, .right = -INFINITY, .top = -INFINITY};
    for (size_t node = 0; node < solid->node_count; node++) {
        const vertex seen = view_node(solid, eye, node);
        extent.left = fmin(extent.left, seen.at[ACROSS]);
        extent.right = fmax(extent.right, seen.at[ACROSS]);
        extent.bottom = fmin(extent.bottom, seen.at[UP]);
        extent.top = fmax(extent.top, seen.at[UP]);
    }
    return extent;
}

static surfsim_status clear(surfsim_context *ctx, ssio_sheet *sheet)
{
    const size_t count = (size_t)sheet->chart.box.width * (size_t)sheet->chart.box.height;
    SS_TRY(SSIO_ALLOC(ctx, sheet->samples, count));
    for (size_t i = 0; i < count; i++)
        sheet->samples[i].nearness_m = -INFINITY;
    return SURFSIM_OK;
}

/* A cancel leaves the caller nothing to free. */
static surfsim_status report(surfsim_context *ctx, size_t done, ssio_sheet *sheet)
{
    const surfsim_status status =
        done % ITEMS_BETWEEN_REPORTS ? SURFSIM_OK : surfsim_context_progress(ctx, 1);
    if (status != SURFSIM_OK) {
        free(sheet->samples);
        sheet->samples = NULL;
    }
    return status;
}

/* The pixels whose centres lie between the least and the most of three places. */
static void find_pixels(const double place[3], int count, int range[2])
{
    range[0] = (int)fmax(ceil(fmin(place[0], fmin(place[1], place[2])) - 0.5001), 0);
    range[1] = (int)fmin(floor(fmax(place[0], fmax(place[1], place[2])) - 0.4999), count - 1);
}

static void paint_triangle(ssio_sheet *sheet, const vertex corner[3], ssio_sample sample)
{
    const double slack = 1e-9; /* so that a centre on a shared edge is not missed */
    double x[3], y[3];
    for (int k = 0; k < 3; k++) {
        x[k] = ssio_chart_column(&sheet->chart, corner[k].at[ACROSS]);
        y[k] = ssio_chart_row(&sheet->chart, corner[k].at[UP]);
    }
    const double area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]);
    if (!(fabs(area) > slack))
        return;
    const double per_area = 1 / area;
    int columns[2], rows[2];
    find_pixels(x, sheet->chart.box.width, columns);
    find_pixels(y, sheet->chart.box.height, rows);
    for (int row = rows[0]; row <= rows[1]; row++) {
        for (int column = columns[0]; column <= columns[1]; column++) {
            const double dx = column + 0.5 - x[0], dy = row + 0.5 - y[0];
            const double u = (dx * (y[2] - y[0]) - dy * (x[2] - x[0])) * per_area;
            const double v = (dy * (x[1] - x[0]) - dx * (y[1] - y[0])) * per_area;
            if (u < -slack || v < -slack || u + v > 1 + slack)
                continue;
            double at[VALUE_COUNT];
            for (int i = NEARNESS; i < VALUE_COUNT; i++)
                at[i] = corner[0].at[i] + u * (corner[1].at[i] - corner[0].at[i]) +
                        v * (corner[2].at[i] - corner[0].at[i]);
            ssio_sample *old = &sheet->samples[(size_t)row * sheet->chart.box.width + column];
            if (at[NEARNESS] > old->nearness_m)
                *old = (ssio_sample){at[NEARNESS], (float)at[STRAIN], (float)at[TEMPERATURE],
                                     sample.light, sample.part};
        }
    }
}

/* From the upper left of the view; negative for a face that is turned away. */
static float light_on(const vertex corner[3])
{
    static const double lamp[3] = {-0.40, 0.72, 0.57};
    double a[3], b[3], normal[3];
    for (int i = 0; i < 3; i++) {
        a[i] = corner[1].at[i] - corner[0].at[i];
        b[i] = corner[2].at[i] - corner[0].at[i];
    }
    for (int i = 0; i < 3; i++)
        normal[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
    if (!(normal[NEARNESS] > 0))
        return -1;
    return (float)fmax(dot(normal, lamp) / sqrt(dot(normal, normal)), 0);
}

/* Some inner faces have all their nodes on the sides too, but outer ones hide them. */
static surfsim_status paint_sides(surfsim_context *ctx, const ssio_solid *solid, uint32_t sides,
                                  ssio_sheet *sheet)
{
    static const int outward_faces[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
    SS_TRY(clear(ctx, sheet));
    for (size_t face = 0; face < 4 * solid->element_count; face++) {
        SS_TRY(report(ctx, face, sheet));
        uint32_t nodes[3], shared = sides;
        bool is_outer = true;
        for (int k = 0; k < 3; k++) {
            nodes[k] = solid->corners[face / 4 * 4 + outward_faces[face % 4][k]];
            shared &= solid->boundary[nodes[k]];
            is_outer &= (solid->boundary[nodes[k]] & sides) != 0;
        }
        if (!is_outer)
            continue;
        vertex corner[3];
        for (int k = 0; k < 3; k++)
            corner[k] = view_node(solid, &sheet->eye, nodes[k]);
        const float light = light_on(corner);
        if (light >= 0)
            paint_triangle(sheet, corner, (ssio_sample){.light = light, .part = shared});
    }
    return SURFSIM_OK;
}

surfsim_status ssio_paint_outside(surfsim_context *ctx, const ssio_solid *solid, ssio_sheet *sheet)
{
    return paint_sides(ctx, solid, UINT32_MAX, sheet);
}

surfsim_status ssio_paint_top(surfsim_context *ctx, const ssio_solid *solid, ssio_sheet *sheet)
{
    return paint_sides(ctx, solid, 1U << SURFSIM_WALL_TOP, sheet);
}

static vertex crossing(const vertex *near, const vertex *far, double at_m)
{
    const double share = (at_m - far->at[NEARNESS]) / (near->at[NEARNESS] - far->at[NEARNESS]);
    vertex between;
    for (int i = 0; i < VALUE_COUNT; i++)
        between.at[i] = far->at[i] + share * (near->at[i] - far->at[i]);
    return between;
}

surfsim_status ssio_paint_cut(surfsim_context *ctx, const ssio_solid *solid, double at_m,
                              ssio_sheet *sheet)
{
    SS_TRY(clear(ctx, sheet));
    for (size_t element = 0; element < solid->element_count; element++) {
        SS_TRY(report(ctx, element, sheet));
        vertex corner[4], strip[4];
        for (size_t k = 0; k < 4; k++)
            corner[k] = view_node(solid, &sheet->eye, solid->corners[4 * element + k]);
        /* In this order the crossings of the edges make a strip of triangles. */
        int count = 0;
        for (int near = 0; near < 4; near++)
            for (int far = 0; far < 4 && corner[near].at[NEARNESS] > at_m; far++)
                if (corner[far].at[NEARNESS] <= at_m)
                    strip[count++] = crossing(&corner[near], &corner[far], at_m);
        for (int first = 0; first + 3 <= count; first++)
            paint_triangle(sheet, strip + first,
                           (ssio_sample){.light = 1, .part = solid->rocks[element]});
    }
    return SURFSIM_OK;
}
