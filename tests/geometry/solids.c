#include "solids.h"

#include "support/support.h"

/* From -1 to 1, and the same whenever the seed and the place are. */
static double noise(uint64_t seed, double x, double y, double z)
{
    const double place[3] = {x, y, z};
    for (int axis = 0; axis < 3; axis++) {
        seed = (seed ^ seed >> 29) + (uint64_t)(int64_t)floor(place[axis]);
        test_random(&seed);
    }
    seed ^= seed >> 32;
    return 2 * test_random(&seed) - 1;
}

/* The larger of two distances, with the edge between them rounded over about a cell. */
static double rounded_max(double a, double b)
{
    const double overlap = fmax(1 - fabs(a - b), 0);
    return fmax(a, b) + overlap * overlap / 4;
}

double blank_wafer(const void *user, double x, double y, double z)
{
    (void)x, (void)y;
    const solid *shape = user;
    return fmax(z, -shape->thickness - z);
}

static double etched(const solid *shape, double floor_depth, double x, double y, double z)
{
    const double sine = sqrt(2.0 / 3), cosine = sqrt(1.0 / 3);
    const double wall_x = (fabs(x - shape->nx / 2.0 - 0.3) - shape->size / 2) * sine - z * cosine;
    const double wall_y = (fabs(y - shape->ny / 2.0 + 0.1) - shape->size / 2) * sine - z * cosine;
    const double cavity = rounded_max(rounded_max(wall_x, wall_y), -floor_depth - z);
    const double blank = blank_wafer(shape, x, y, z);
    if (cavity > 4)
        return blank;
    return fmax(blank, shape->roughness * noise(shape->seed, x, y, z) - cavity);
}

double pyramid_pit(const void *user, double x, double y, double z)
{
    return etched(user, INFINITY, x, y, z);
}

double membrane(const void *user, double x, double y, double z)
{
    const solid *shape = user;
    return etched(shape, shape->thickness - 1, x, y, z);
}

double cantilever(const void *user, double x, double y, double z)
{
    const solid *shape = user;
    const double outline = rounded_max(x - shape->nx / 2.0, fabs(y - shape->ny / 2.0) - 4.2);
    return fmin(etched(shape, shape->size / 3, x, y, z), fmax(outline, fabs(z + 1) - 1));
}

double shell(const void *user, double x, double y, double z)
{
    const solid *shape = user;
    const ss_vec3 offset = {x - shape->nx / 2.0, y - shape->ny / 2.0, z + shape->thickness / 2};
    return fabs(sqrt(ss_norm2(offset)) - shape->size + 0.5) - 0.5;
}

double random_voxels(const void *user, double x, double y, double z)
{
    const solid *shape = user;
    const double value = noise(shape->seed, x, y, z), kind = noise(~shape->seed, x, y, z);
    if (blank_wafer(shape, x, y, z) > 0)
        return 1;
    return kind > 2.0 / 3 ? value * 1e6 : kind < -2.0 / 3 ? value * 1e-6 : value;
}

double random_boxes(const void *user, double x, double y, double z)
{
    const solid *shape = user;
    const double place[3] = {x, y, -z}, lengths[3] = {shape->nx, shape->ny, shape->thickness};
    uint64_t seed = shape->seed;
    double distance = blank_wafer(shape, x, y, z);
    for (int box = 0; box < 4; box++) {
        double to_box = -INFINITY;
        for (int axis = 0; axis < 3; axis++) {
            const double middle = lengths[axis] * test_random(&seed), share = test_random(&seed);
            to_box = fmax(to_box, fabs(place[axis] - middle) - lengths[axis] * share * share);
        }
        distance = fmax(distance, -to_box);
    }
    return distance;
}

ss_grid grid_of(const solid *shape)
{
    return (ss_grid){.cell_um = 1, .nx = shape->nx, .ny = shape->ny, .periodic = shape->periodic};
}

ss_distance field_of(const solid *shape)
{
    const ss_grid grid = grid_of(shape);
    ss_distance field;
    assert_ok(field_from_function(ctx, ss_extent_over(&grid, -shape->thickness, 0), shape->distance,
                                  shape, &field));
    return field;
}

surfsim_mesh *extracted_mesh(const solid *shape)
{
    ss_distance field = field_of(shape);
    surfsim_mesh *mesh;
    assert_ok(SS_ALLOC(ctx, mesh, 1));
    assert_ok(ss_surface_extract(ctx, &field, mesh));
    ss_distance_release(ctx, &field);
    return mesh;
}

surfsim_status merged_mesh(const solid *shape, const surfsim_mesh_params *params,
                           surfsim_mesh **out)
{
    const ss_grid grid = grid_of(shape);
    ss_distance field = field_of(shape);
    const surfsim_status status =
        ss_surface_mesh(ctx, &grid, (const ss_distance *[]){&field}, 1, params, out);
    ss_distance_release(ctx, &field);
    return status;
}
