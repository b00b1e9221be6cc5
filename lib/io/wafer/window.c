/* The default window, and its slice. */
#include "io/layout.h"
#include "io/wafer/plan.h"

#include <math.h>

/* Of the masks' longer side. A square opening along <100> widens by 0.21 of it on every side. */
#define MARGIN_SHARE 0.25

/* x0, y0, x1, y1 */
static void widen(double bounds_um[4], double x_um, double y_um)
{
    bounds_um[0] = fmin(bounds_um[0], x_um);
    bounds_um[1] = fmin(bounds_um[1], y_um);
    bounds_um[2] = fmax(bounds_um[2], x_um);
    bounds_um[3] = fmax(bounds_um[3], y_um);
}

void ssio_place_point(const surfsim_mask_params *mask, const double centre_um[2],
                      const double drawn_um[2], double placed_um[2])
{
    const double cosine = cos(mask->rotate_deg * SS_RADIANS_PER_DEGREE);
    const double sine = sin(mask->rotate_deg * SS_RADIANS_PER_DEGREE);
    const double dx_um = drawn_um[0] - centre_um[0], dy_um = drawn_um[1] - centre_um[1];
    placed_um[0] = centre_um[0] + cosine * dx_um - sine * dy_um + mask->offset_um[0];
    placed_um[1] = centre_um[1] + sine * dx_um + cosine * dy_um + mask->offset_um[1];
}

/* Adds the shapes as they will lie: turned about `centre_um`, shifted and grown. */
static void widen_by_mask(double bounds_um[4], const ssio_shapes *shapes,
                          const surfsim_mask_params *mask, const double centre_um[2])
{
    const double grow_um = fmax(mask->bias_um, 0);
    /* Unturned, the extent will do, and for a PNG it holds the blank border too. */
    const bool is_turned = mask->rotate_deg != 0;
    const double *xy_um = is_turned ? shapes->xy_um : shapes->extent_um;
    for (size_t i = 0; i < (is_turned ? shapes->vertex_count : 2); i++) {
        double at_um[2];
        ssio_place_point(mask, centre_um, xy_um + 2 * i, at_um);
        widen(bounds_um, at_um[0] - grow_um, at_um[1] - grow_um);
        widen(bounds_um, at_um[0] + grow_um, at_um[1] + grow_um);
    }
}

static void bound_masks(const ssio_wafer_plan *plan, const double centre_um[2], bool as_drawn,
                        double bounds_um[4])
{
    static const surfsim_mask_params unmoved;
    bounds_um[0] = bounds_um[1] = INFINITY;
    bounds_um[2] = bounds_um[3] = -INFINITY;
    for (size_t i = 0; i < plan->step_count; i++) {
        const ssio_step *step = &plan->steps[i];
        if (step->layout && step->layout->shapes.count > 0)
            widen_by_mask(bounds_um, &step->layout->shapes, as_drawn ? &unmoved : &step->mask,
                          centre_um);
    }
}

static bool turns_a_mask(const ssio_wafer_plan *plan)
{
    for (size_t i = 0; i < plan->step_count; i++)
        if (plan->steps[i].mask.rotate_deg != 0)
            return true;
    return false;
}

surfsim_status ssio_fit_window(surfsim_context *ctx, ssio_wafer_plan *plan)
{
    double centre_um[2] = {0, 0}, bounds_um[4], half_um[2];
    /* Masks turn about the window's centre, which is then put in their middle as they are drawn. */
    bound_masks(plan, centre_um, turns_a_mask(plan), bounds_um);
    if (!(bounds_um[2] > bounds_um[0] || bounds_um[3] > bounds_um[1]))
        return ssio_node_fail(ctx, plan->wafer_node,
                              "no mask has shapes to size the window by; give the wafer a "
                              "\"window: [x0, y0, x1, y1]\"");
    for (int axis = 0; axis < 2; axis++)
        centre_um[axis] = (bounds_um[axis] + bounds_um[axis + 2]) / 2;
    bound_masks(plan, centre_um, false, bounds_um);
    for (int axis = 0; axis < 2; axis++)
        half_um[axis] =
            fmax(centre_um[axis] - bounds_um[axis], bounds_um[axis + 2] - centre_um[axis]);
    /* The length of a trench is nothing to a slice across it. */
    const double margin_um =
        MARGIN_SHARE * 2 *
        (plan->slice_node ? half_um[!plan->slice_axis] : fmax(half_um[0], half_um[1]));
    const double cell_um = plan->wafer.resolution_um;
    for (int axis = 0; axis < 2; axis++) {
        double reach_um = half_um[axis] + margin_um;
        /* In whole cells, so that the wafer does not move the far edge, and with it the centre. */
        if (cell_um > 0)
            reach_um = cell_um * ceil(reach_um / cell_um - 1e-9);
        plan->wafer.window_um[axis] = centre_um[axis] - reach_um;
        plan->wafer.window_um[axis + 2] = centre_um[axis] + reach_um;
    }
    return SURFSIM_OK;
}

surfsim_status ssio_slice_window(surfsim_context *ctx, ssio_wafer_plan *plan)
{
    const int axis = plan->slice_axis;
    double *window_um = plan->wafer.window_um;
    if (plan->slice_um < window_um[axis] || plan->slice_um > window_um[axis + 2])
        return ssio_node_fail(ctx, plan->slice_node,
                              "the slice is at %s = %g; it must lie in the window, from %g to %g",
                              plan->slice_node->key, plan->slice_um, window_um[axis],
                              window_um[axis + 2]);
    /* Masks turn about the window's centre, which moves to the slice; a shift makes up for that. */
    const double centre_um[2] = {(window_um[0] + window_um[2]) / 2,
                                 (window_um[1] + window_um[3]) / 2};
    double new_centre_um[2] = {centre_um[0], centre_um[1]};
    window_um[axis] = window_um[axis + 2] = new_centre_um[axis] = plan->slice_um;
    for (size_t i = 0; i < plan->step_count; i++) {
        surfsim_mask_params *mask = &plan->steps[i].mask;
        double placed_um[2];
        ssio_place_point(mask, centre_um, new_centre_um, placed_um);
        for (int way = 0; way < 2 && mask->rotate_deg != 0; way++)
            mask->offset_um[way] = placed_um[way] - new_centre_um[way];
    }
    return SURFSIM_OK;
}
