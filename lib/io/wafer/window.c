/* The default window. */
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

/* Adds the shapes as they will lie: turned about `centre_um`, shifted and grown. */
static void widen_by_mask(double bounds_um[4], const ssio_shapes *shapes,
                          const surfsim_mask_params *mask, const double centre_um[2])
{
    const double cosine = cos(mask->rotate_deg * SSIO_RADIANS_PER_DEGREE);
    const double sine = sin(mask->rotate_deg * SSIO_RADIANS_PER_DEGREE);
    const double grow_um = fmax(mask->bias_um, 0);
    /* Unturned, the extent will do, and for a PNG it holds the blank border too. */
    const bool is_turned = mask->rotate_deg != 0;
    const double *xy_um = is_turned ? shapes->xy_um : shapes->extent_um;
    for (size_t i = 0; i < (is_turned ? shapes->vertex_count : 2); i++) {
        const double dx_um = xy_um[2 * i] - centre_um[0], dy_um = xy_um[2 * i + 1] - centre_um[1];
        const double x_um = centre_um[0] + cosine * dx_um - sine * dy_um + mask->offset_um[0];
        const double y_um = centre_um[1] + sine * dx_um + cosine * dy_um + mask->offset_um[1];
        widen(bounds_um, x_um - grow_um, y_um - grow_um);
        widen(bounds_um, x_um + grow_um, y_um + grow_um);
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
    const double margin_um = MARGIN_SHARE * 2 * fmax(half_um[0], half_um[1]);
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
