#include "flows/flows.h"

#include "support/field_from_function.h"
#include "wafer/shaping.h"
#include "wafer/state.h"

typedef struct hollow_on_grid {
    hollow_fn *hollow;
    const ss_grid *grid;
} hollow_on_grid;

static double hollow_in_cells(const void *user, double x, double y, double z)
{
    const hollow_on_grid *shape = user;
    const double cell = shape->grid->cell_um;
    return shape->hollow(shape->grid->x0_um + x * cell, shape->grid->y0_um + y * cell, z * cell) /
           cell;
}

void hollow_out(surfsim_wafer *wafer, size_t layer, hollow_fn *hollow)
{
    ss_distance *body = &wafer->layers[layer].field, removed, left;
    assert_ok(field_from_function(ctx, body->extent, hollow_in_cells,
                                  &(hollow_on_grid){hollow, &wafer->grid}, &removed));
    assert_ok(ss_distance_subtract(ctx, body, &removed, &left));
    ss_distance_release(ctx, &removed);
    ss_distance_release(ctx, body);
    *body = left;
}

void open_trench(surfsim_wafer *wafer, const char *material, double thickness, double x0, double x1,
                 surfsim_side side)
{
    const double xy[] = {x0, -1000, x1, -1000, x1, 1000, x0, 1000};
    const size_t corners = 4;
    surfsim_mask_params params = mask_params(xy, &corners);
    params.material = material;
    params.thickness_um = thickness;
    params.side = side;
    assert_ok(surfsim_wafer_mask(wafer, &params));
}

void deposit(surfsim_wafer *wafer, const char *material, double thickness, surfsim_side side)
{
    surfsim_deposit_params params;
    surfsim_deposit_params_init(&params, sizeof params);
    params.material = material;
    params.thickness_um = thickness;
    params.side = side;
    assert_ok(surfsim_wafer_deposit(wafer, &params));
}

void bosch(surfsim_wafer *wafer, double depth, surfsim_side side)
{
    surfsim_bosch_cycle cycle;
    surfsim_bosch_cycle_init(&cycle, sizeof cycle);
    cycle.depth_um = 2;
    cycle.undercut_um = 1;
    cycle.sticking = 0;
    cycle.selectivities = &(surfsim_selectivity){NULL, INFINITY};
    cycle.selectivity_count = 1;
    surfsim_bosch_params params;
    surfsim_bosch_params_init(&params, sizeof params);
    params.cycle = &cycle;
    params.cycles = (uint32_t)lround(depth / cycle.depth_um);
    params.strip_film = true;
    params.side = side;
    assert_ok(surfsim_wafer_bosch(wafer, &params));
}

void etch_all_round(surfsim_wafer *wafer, const char *material, double depth, surfsim_side side)
{
    const surfsim_etch_rate rate = {material, 0.02};
    const surfsim_isotropic_etch_params params = {
        sizeof params, &rate, 1, depth / rate.rate_um_per_s, side, 0};
    assert_ok(surfsim_wafer_isotropic_etch(wafer, &params));
}

void etch_straight(surfsim_wafer *wafer, const char *material, double depth, surfsim_side side)
{
    const surfsim_etch_rate rate = {material, 0.02};
    const surfsim_directional_etch_params params = {
        sizeof params, &rate, 1, depth / rate.rate_um_per_s, INFINITY, side, 0};
    assert_ok(surfsim_wafer_directional_etch(wafer, &params));
}

double distance_to_change(surfsim_wafer *wafer, const double from[3], const double direction[3],
                          double limit)
{
    enum {
        POINTS = 4000
    };
    double(*points)[3] = test_malloc(POINTS * sizeof *points);
    for (int n = 0; n < POINTS; n++)
        for (int axis = 0; axis < 3; axis++)
            points[n][axis] = from[axis] + limit * n / POINTS * direction[axis];
    int32_t layers[POINTS];
    assert_ok(surfsim_wafer_probe(wafer, points[0], POINTS, layers));
    test_free(points);
    for (int n = 1; n < POINTS; n++)
        if (layers[n] != layers[0])
            return limit * (n - 0.5) / POINTS;
    return NAN;
}

double change_along_x(surfsim_wafer *wafer, double x, double z, double limit)
{
    return fabs(distance_to_change(wafer, (double[]){x, 0, z}, (double[]){1, 0, 0}, limit));
}

double change_along_z(surfsim_wafer *wafer, double x, double z, double limit)
{
    return fabs(distance_to_change(wafer, (double[]){x, 0, z}, (double[]){0, 0, 1}, limit));
}

typedef struct tally {
    void *first;
    size_t count;
} tally;

static void count_opening(void *user, const surfsim_opening *opening)
{
    tally *seen = user;
    if (seen->count++ == 0)
        *(surfsim_opening *)seen->first = *opening;
}

static void count_piece(void *user, const surfsim_piece *piece)
{
    tally *seen = user;
    if (seen->count++ == 0)
        *(surfsim_piece *)seen->first = *piece;
}

size_t count_openings(surfsim_wafer *wafer, surfsim_opening *first)
{
    tally seen = {first, 0};
    assert_ok(surfsim_wafer_openings(wafer, count_opening, &seen));
    return seen.count;
}

size_t count_pieces(surfsim_wafer *wafer, surfsim_piece *first)
{
    tally seen = {first, 0};
    assert_ok(surfsim_wafer_pieces(wafer, count_piece, &seen));
    return seen.count;
}
