#include "clouds.h"

static cloud the_cloud;
static surfsim_reconstruction *last_result;

double to_sphere(ss_vec3 point)
{
    return sqrt(ss_norm2(point)) - 1;
}

double to_torus(ss_vec3 point)
{
    return hypot(hypot(point.x, point.y) - 0.7, point.z) - 0.3;
}

/* A tilted disc, 0.1 thick. */
double to_plate(ss_vec3 point)
{
    const double across = ss_dot(point, (ss_vec3){0.36, 0.48, 0.8});
    const double radius = sqrt(fmax(ss_norm2(point) - across * across, 0));
    return hypot(fmax(radius - 0.95, 0), across) - 0.05;
}

static double pit_height(double x, double y)
{
    return sqrt(2) * fmin(fmax(fabs(x), fabs(y)) - 0.6, 0);
}

double to_pit(ss_vec3 point)
{
    const double height = pit_height(point.x, point.y);
    return (point.z - height) / (height < 0 ? sqrt(3) : 1);
}

static ss_vec3 normal_at(distance_fn *distance, ss_vec3 p)
{
    const double step = 1e-7, here = distance(p);
    return ss_unit((ss_vec3){distance((ss_vec3){p.x + step, p.y, p.z}) - here,
                             distance((ss_vec3){p.x, p.y + step, p.z}) - here,
                             distance((ss_vec3){p.x, p.y, p.z + step}) - here});
}

cloud *sample_shape(distance_fn *distance, size_t count)
{
    uint64_t seed = 7;
    for (the_cloud.count = 0; the_cloud.count < count;) {
        double at[3];
        for (int axis = 0; axis < 3; axis++)
            at[axis] = 2.2 * test_random(&seed) - 1.1;
        const ss_vec3 p = {at[0], at[1], at[2]};
        if (fabs(distance(p)) > 0.04)
            continue;
        const ss_vec3 normal = normal_at(distance, p);
        the_cloud.normals[the_cloud.count] = normal;
        the_cloud.points[the_cloud.count] = ss_sub(p, ss_scale(normal, distance(p)));
        /* Near a crease the step may miss the surface. */
        the_cloud.count += fabs(distance(the_cloud.points[the_cloud.count])) < 1e-6;
    }
    return &the_cloud;
}

cloud *scan_pit(int columns, int rows)
{
    the_cloud.count = 0;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            const double x = 2.0 * column / (columns - 1) - 1, y = 2.0 * row / (rows - 1) - 1;
            const ss_vec3 p = {x, y, pit_height(x, y)};
            the_cloud.normals[the_cloud.count] = normal_at(to_pit, p);
            the_cloud.points[the_cloud.count++] = p;
        }
    return &the_cloud;
}

surfsim_reconstruction_params at_depth(int depth)
{
    surfsim_reconstruction_params params;
    surfsim_reconstruction_params_init(&params, sizeof params);
    params.depth = depth;
    return params;
}

int release_outcome(void **state)
{
    (void)state;
    surfsim_reconstruction_destroy(last_result);
    last_result = NULL;
    return 0;
}

outcome reconstructed(const cloud *given, bool with_normals, surfsim_reconstruction_params params)
{
    release_outcome(NULL);
    assert_ok(surfsim_reconstruction_create(ctx, &params, (const double *)given->points,
                                            with_normals ? (const double *)given->normals : NULL,
                                            given->count, &last_result));
    outcome made = {
        last_result, surfsim_reconstruction_mesh(last_result), {.size = sizeof made.info}};
    surfsim_reconstruction_describe(last_result, &made.info);
    assert_true(is_closed_manifold(made.mesh));
    assert_true(mesh_volume(made.mesh) > 0);
    return made;
}

ss_box bounds_of(const surfsim_mesh *mesh)
{
    ss_box box = SS_EMPTY_BOX;
    for (uint32_t i = 0; i < mesh->point_count; i++)
        box = ss_box_with(box, mesh->points[i]);
    return box;
}

double rms_error(const outcome *made, distance_fn *distance)
{
    const ss_box box = bounds_of(made->mesh);
    double sum = 0, count = 0;
    for (uint32_t i = 0; i < made->mesh->point_count; i++) {
        const ss_vec3 p = made->mesh->points[i];
        if (made->info.shape == SURFSIM_CLOUD_SCAN &&
            (p.x == box.low.x || p.x == box.high.x || p.y == box.low.y || p.y == box.high.y ||
             p.z == box.low.z))
            continue;
        sum += pow(distance(p) / made->info.cell, 2);
        count++;
    }
    return sqrt(sum / count);
}
