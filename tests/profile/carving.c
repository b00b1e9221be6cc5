#include "profile/carving.h"

#include "wafer/state.h"

enum {
    POINTS_PER_CELL = 10,
    CIRCLE_CORNERS = 128
};

static double half_width(const feature *shape, double depth)
{
    if (shape->half_width)
        return shape->half_width(shape, depth);
    const double share = depth / shape->depth;
    double half =
        shape->top_half_width - shape->taper * depth + 4 * shape->bow * share * (1 - share);
    if (shape->pitch > 0) {
        const double away = remainder(depth - 0.6, shape->pitch);
        half += sqrt(shape->radius * shape->radius - away * away) - shape->radius;
    }
    const double radius = shape->corner_radius, below = depth - (shape->depth - radius);
    return below > 0 ? half - radius + sqrt(fmax(radius * radius - below * below, 0)) : half;
}

typedef struct outline {
    const feature *shape;
    double thickness, body[2]; /* the depths of the body's faces */
    double *halves;            /* at `count` + 1 even steps down the wall */
    int count;
} outline;

static double to_segment(double x, double y, double x0, double y0, double x1, double y1)
{
    const double dx = x1 - x0, dy = y1 - y0;
    const double share = ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy + 1e-30);
    const double t = SS_MIN(SS_MAX(share, 0), 1);
    const double away[2] = {x - x0 - t * dx, y - y0 - t * dy};
    return sqrt(away[0] * away[0] + away[1] * away[1]);
}

/* Positive in the cavity, which goes on upwards. */
static double cavity_distance(const outline *o, double r, double depth)
{
    const double bottom = o->shape->depth, step = bottom / o->count;
    double nearest = to_segment(r, depth, 0, bottom, o->halves[o->count], bottom);
    nearest = fmin(nearest, to_segment(r, depth, o->halves[0], -9, o->halves[0], 0));
    const int end = SS_MIN((int)((depth + 3) / step), o->count);
    for (int n = SS_MAX((int)((depth - 3) / step), 0); n < end; n++)
        if (r > SS_MIN(o->halves[n], o->halves[n + 1]) - 3 &&
            r < SS_MAX(o->halves[n], o->halves[n + 1]) + 3)
            nearest = fmin(nearest, to_segment(r, depth, o->halves[n], n * step, o->halves[n + 1],
                                               (n + 1) * step));
    return depth < bottom && r < half_width(o->shape, fmax(depth, 0)) ? nearest : -nearest;
}

static double body_distance(const void *user, double x, double y, double z)
{
    const outline *o = user;
    const feature *shape = o->shape;
    const double dx = x - shape->centre[0], dy = y - shape->centre[1];
    const double angle = shape->across_deg * DEGREE;
    const double r = shape->is_hole ? hypot(dx, dy) : fabs(dx * cos(angle) + dy * sin(angle));
    const double slab = fmax(o->body[0] + z, -z - o->body[1]);
    if (slab > 3)
        return slab;
    return fmax(slab,
                cavity_distance(o, r, shape->side == SURFSIM_SIDE_BOTTOM ? z + o->thickness : -z));
}

typedef struct placed_function {
    const ss_grid *grid;
    distance_fn *distance;
    const void *user;
} placed_function;

static double in_layout(const void *user, double x, double y, double z)
{
    const placed_function *placed = user;
    return placed->distance(placed->user, placed->grid->x0_um + x, placed->grid->y0_um + y, z);
}

void set_layer(surfsim_wafer *wafer, size_t layer, distance_fn *distance, const void *user)
{
    ss_distance *field = &wafer->layers[layer].field;
    const ss_extent extent = field->extent;
    ss_distance_release(ctx, field);
    assert_ok(field_from_function(ctx, extent, in_layout,
                                  &(placed_function){&wafer->grid, distance, user}, field));
}

double *add_circle(double *xy, double x, double y, double radius, size_t corners)
{
    for (size_t n = 0; n < corners; n++) {
        *xy++ = x + radius * cos(360 * DEGREE * (double)n / (double)corners);
        *xy++ = y + radius * sin(360 * DEGREE * (double)n / (double)corners);
    }
    return xy;
}

static void mask(surfsim_wafer *wafer, const feature *shape)
{
    double xy[2 * CIRCLE_CORNERS];
    const size_t corners = shape->is_hole ? CIRCLE_CORNERS : 4;
    add_circle(xy, shape->centre[0], shape->centre[1], shape->mask_half_width, corners);
    const double c = cos(shape->across_deg * DEGREE), s = sin(shape->across_deg * DEGREE);
    for (size_t n = 0; n < 4 && !shape->is_hole; n++) {
        const double across = (n == 1 || n == 2 ? 1 : -1) * shape->mask_half_width;
        const double along = n < 2 ? -500 : 500;
        xy[2 * n] = shape->centre[0] + c * across - s * along;
        xy[2 * n + 1] = shape->centre[1] + s * across + c * along;
    }
    surfsim_mask_params params = mask_params(xy, &corners);
    params.material = "resist";
    params.thickness_um = 4;
    params.side = shape->side ? shape->side : SURFSIM_SIDE_TOP;
    assert_ok(surfsim_wafer_mask(wafer, &params));
}

void carve(surfsim_wafer *wafer, const feature *shape)
{
    mask(wafer, shape);
    outline o = {shape, wafer->thickness_um, .count = (int)(shape->depth * POINTS_PER_CELL)};
    o.halves = test_malloc((o.count + 1) * sizeof *o.halves);
    for (int n = 0; n <= o.count; n++)
        o.halves[n] = half_width(shape, shape->depth * n / o.count);
    for (size_t b = 0; b < wafer->body_count; b++) {
        o.body[0] = -wafer->layers[b].top_um;
        o.body[1] = o.body[0] + wafer->layers[b].thickness_um;
        set_layer(wafer, b, body_distance, &o);
    }
    test_free(o.halves);
}

typedef struct profile_list {
    surfsim_profile *profiles;
    size_t count, capacity;
} profile_list;

static void keep(void *user, const surfsim_opening *opening, const surfsim_profile *profile)
{
    profile_list *list = user;
    assert_true(opening->step == profile->step && opening->side == profile->side);
    if (list->count < list->capacity)
        list->profiles[list->count] = *profile;
    list->count++;
}

void all_profiles(surfsim_wafer *wafer, surfsim_profile *profiles, size_t count)
{
    profile_list list = {profiles, 0, count};
    memset(profiles, 0, count * sizeof *profiles);
    assert_ok(surfsim_wafer_profiles(wafer, keep, &list));
    assert_int_equal(list.count, count);
}

surfsim_profile only_profile(surfsim_wafer *wafer)
{
    surfsim_profile profile;
    all_profiles(wafer, &profile, 1);
    return profile;
}

surfsim_profile carved_profile(surfsim_wafer_params params, const feature *shape)
{
    surfsim_wafer *wafer = make_wafer(params);
    carve(wafer, shape);
    const surfsim_profile profile = only_profile(wafer);
    surfsim_wafer_destroy(wafer);
    return profile;
}

surfsim_profile profile_at(surfsim_wafer *wafer, double x, double y, double direction_deg)
{
    surfsim_profile_params cut;
    surfsim_profile_params_init(&cut, sizeof cut);
    cut.at_um[0] = x;
    cut.at_um[1] = y;
    cut.direction_deg = direction_deg;
    surfsim_profile profile = {.size = sizeof profile};
    assert_ok(surfsim_wafer_profile(wafer, &cut, &profile));
    return profile;
}
