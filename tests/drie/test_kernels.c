/* Each stage of the voxel simulator against its plain version, on a seeded pit with an undercut
 * mask and a floor that partly shows a buried layer. */
#include "drie/plain.h"
#include "support/field_from_function.h"
#include "support/probes.h"

typedef struct scene {
    surfsim_wafer *wafer;
    bench run;
    ss_etcher *etcher;
    uint32_t count;
    ss_element *elements;
    dense solid;
} scene;

static double round_the_pit(const void *user, double x, double y, double z)
{
    const double *ball = user;
    return fmax(ball[3] - hypot(hypot(x - ball[0], y - ball[1]), z - ball[2]), fmax(z, -6.3 - z));
}

static void begin_scene(scene *made, int number)
{
    uint64_t seed = (uint64_t)number + 1;
    const bool periodic = number % 2;
    const double width = periodic ? 19 : 34;
    made->wafer =
        make_sample((sample){HOLE, 1, 9 + 2 * test_random(&seed), width, 3.3, .thickness = 24,
                             .oxide_depth = 6.3, .oxide = 3, .periodic = periodic});
    const double middle = periodic ? width / 2 : 0;
    const double ball[4] = {middle + test_random(&seed), middle, -test_random(&seed), 7.6};
    ss_distance *silicon = &made->wafer->layers[0].field;
    const ss_extent extent = silicon->extent;
    ss_distance_release(ctx, silicon);
    assert_ok(field_from_function(ctx, extent, round_the_pit, ball, silicon));
    recipe given;
    default_recipe(&given, 1);
    begin_bench(&made->run, made->wafer, &given);
    made->etcher = &made->run.etcher;
    made->count = made->etcher->shape.element_count;
    made->elements = read_all(&made->etcher->shape.elements, made->count * sizeof(ss_element));
    made->solid = dense_of(&made->etcher->solid.field, &made->etcher->shape.slab);
}

static void end_scene(scene *made)
{
    test_free(made->elements);
    test_free(made->solid.voxels);
    end_bench(&made->run);
    surfsim_wafer_destroy(made->wafer);
}

#define POINT(element)                                                                             \
    {                                                                                              \
        (element)->x, (element)->y, (element)->z                                                   \
    }

static void check_element(const scene *made, const ss_element *element)
{
    const double point[3] = POINT(element);
    const double normal[3] = {element->normal_x, element->normal_y, element->normal_z};
    assert_true(is_surface_voxel(&made->solid, (int)lround(point[0]), (int)lround(point[1]),
                                 (int)lround(point[2])));
    /* Where two layers meet, the point is a mean of one layer's crossings alone. */
    assert_near(dense_at(&made->solid, point), 0, element->radius == 0.52F ? 0.02 : 0.15);
    double ahead[3], behind[3];
    for (int axis = 0; axis < 3; axis++) {
        ahead[axis] = point[axis] + 0.3 * normal[axis];
        behind[axis] = point[axis] - 0.3 * normal[axis];
    }
    assert_true(dense_at(&made->solid, ahead) > 0 && dense_at(&made->solid, behind) < 0);
    /* Away from where layers meet, height alone tells them apart. */
    const size_t layer = made->etcher->layers.wafer_layers[element->layer];
    if (point[2] > 0.3 || (point[2] < -0.6 && point[2] > -5.4))
        assert_int_equal(layer, point[2] > 0 ? 3 : 0);
}

static void every_surface_voxel_is_listed_once(void **state)
{
    (void)state;
    for (int number = 0; number < 4; number++) {
        scene made;
        begin_scene(&made, number);
        const ss_slab *slab = &made.etcher->shape.slab;
        const int cells = slab->cells_x * slab->cells_y * 8 * slab->bricks_z;
        unsigned char *seen = test_calloc((size_t)cells, 1);
        for (uint32_t e = 0; e < made.count; e++) {
            const ss_element *element = &made.elements[e];
            check_element(&made, element);
            seen[((lroundf(element->z) - slab->k0) * slab->cells_y + lroundf(element->y)) *
                     slab->cells_x +
                 lroundf(element->x)]++;
        }
        for (int n = 0; n < cells; n++)
            assert_int_equal(seen[n],
                             is_surface_voxel(&made.solid, n % slab->cells_x,
                                              n / slab->cells_x % slab->cells_y,
                                              n / slab->cells_x / slab->cells_y + slab->k0));
        test_free(seen);
        end_scene(&made);
    }
}

/* From just in front of an element. Gives z of the end, or NaN for the sky. */
static double follow_ray(const scene *made, const ss_element *element, const double direction[3])
{
    double point[3] = {element->x + 0.03 * element->normal_x, element->y + 0.03 * element->normal_y,
                       element->z + 0.03 * element->normal_z};
    return plain_trace(&made->solid, 1, point, direction) ? NAN : point[2];
}

static void random_unit(uint64_t *seed, double unit[3])
{
    const double z = 2 * test_random(seed) - 1, angle = 360 * DEGREE * test_random(seed);
    unit[0] = sqrt(1 - z * z) * cos(angle);
    unit[1] = sqrt(1 - z * z) * sin(angle);
    unit[2] = z;
}

/* Element by element, whatever the form. */
static uint32_t *read_hits(const ss_flux *flux, uint32_t count)
{
    const uint32_t lanes = ss_device_of(ctx)->lanes;
    uint32_t *kept = read_all(&flux->hits, flux->hits.bytes);
    uint32_t *hits = test_calloc((size_t)count * flux->rays, sizeof *hits);
    for (size_t e = 0; e < count; e++)
        for (size_t ray = 0; ray < flux->rays; ray++)
            hits[e * flux->rays + ray] = kept[HIT_PLACE(e, ray, flux->rays, lanes)];
    test_free(kept);
    return hits;
}

/* The rays differ, so the share that escapes and the mean height of the hits are compared. */
static void neutral_rays_end_where_marching_ends(void **state)
{
    (void)state;
    const uint32_t rays = 1024;
    for (int number = 0; number < 2; number++) {
        scene made;
        begin_scene(&made, number);
        ss_flux *flux = &made.etcher->flux;
        flux->rays = rays;
        assert_ok(ss_flux_cast_neutrals(ctx, flux, &made.etcher->shape, 5));
        float *open = read_all(&flux->open, made.count * sizeof *open);
        uint32_t *hits = read_hits(flux, made.count);
        uint64_t seed = 9;
        double open_error = 0, height_error = 0, compared = 0;
        for (uint32_t e = 0; e < made.count; e += 7) {
            const ss_element *element = &made.elements[e];
            if (open[e] == 1 || element->z < -20)
                continue;
            double escaped = 0, heights = 0;
            for (uint32_t ray = 0; ray < rays; ray++) {
                /* The normal plus a random unit vector follows the cosine law. */
                double to[3];
                random_unit(&seed, to);
                to[0] += element->normal_x;
                to[1] += element->normal_y;
                to[2] += element->normal_z;
                const double size = hypot(hypot(to[0], to[1]), to[2]);
                const double z = follow_ray(&made, element,
                                            (double[]){to[0] / size, to[1] / size, to[2] / size});
                const uint32_t hit = hits[(size_t)e * rays + ray];
                assert_true(hit <= made.count);
                escaped += isnan(z) != 0;
                heights += (isnan(z) ? 0 : z) - (hit < made.count ? made.elements[hit].z : 0);
            }
            assert_near(open[e], escaped / rays, 0.07);
            open_error += open[e] - escaped / rays;
            height_error += fabs(heights) / rays;
            compared++;
        }
        assert_true(compared > 20);
        check_figure("share that escapes", open_error / compared, 0, 0.01);
        check_figure("height of hits", height_error / compared, 0, 0.15);
        test_free(open);
        test_free(hits);
        end_scene(&made);
    }
}

static void rays_end_alike_on_other_cpus(void **state)
{
    (void)state;
    if (ss_device_of(ctx)->lanes > 1)
        skip();
    scene made;
    begin_scene(&made, 1);
    const ss_shape *shape = &made.etcher->shape;
    ss_flux *flux = &made.etcher->flux;
    uint32_t *hits[2];
    for (int other = 0; other < 2; other++) {
        ss_kernel *kernel;
        assert_ok(ss_kernel_get(ctx, &ss_program_drie, other ? "-DAS_ON_OTHER_CPUS=1" : "",
                                "cast_neutrals", &kernel));
        assert_ok(ss_flux_cast_neutrals(ctx, flux, shape, 0));
        assert_ok(
            ss_buffer_fill(ctx, &flux->hits, 0, sizeof(uint32_t) * made.count * flux->rays, 0));
        assert_ok(
            ss_launch(ctx, kernel, made.count,
                      SS_ARGUMENTS(SS_UINT(0), SS_BUFFER(shape->turns), SS_UINT(made.count),
                                   SS_SHAPE(*shape), SS_BUFFER(shape->peak), SS_UINT(flux->rays),
                                   SS_UINT(5), SS_UINT(TRANSPORT_REEMISSION), SS_BUFFER(flux->open),
                                   SS_BUFFER(flux->hits))));
        hits[other] = read_hits(flux, made.count);
    }
    uint32_t to_sky = 0;
    for (size_t ray = 0; ray < (size_t)made.count * flux->rays; ray++) {
        assert_int_equal(hits[1][ray], hits[0][ray]);
        to_sky += hits[1][ray] == made.count;
    }
    assert_true(to_sky > made.count);
    test_free(hits[0]);
    test_free(hits[1]);
    end_scene(&made);
}

static void ions_light_what_marching_lights(void **state)
{
    (void)state;
    const double exponent = 30;
    const int rays = 1024;
    scene made;
    begin_scene(&made, 1);
    ss_etcher *etcher = made.etcher;
    etcher->flux.rays = 256;
    assert_ok(ss_flux_cast_ions(ctx, &etcher->flux, &etcher->shape, &etcher->layers, exponent, 3));
    float *ions = read_all(&etcher->flux.ions, made.count * sizeof *ions);
    uint64_t seed = 4;
    double found = 0, expected = 0;
    for (uint32_t e = 0; e < made.count; e += 3) {
        const ss_element *element = &made.elements[e];
        if (element->z >= 0)
            continue;
        double lit = 0;
        for (int ray = 0; ray < rays; ray++) {
            const double z = pow(test_random(&seed), 1 / (exponent + 1));
            const double angle = 360 * DEGREE * test_random(&seed), aside = sqrt(1 - z * z);
            const double to[3] = {aside * cos(angle), aside * sin(angle), z};
            const double facing =
                to[0] * element->normal_x + to[1] * element->normal_y + z * element->normal_z;
            lit += facing > 0 && isnan(follow_ray(&made, element, to)) ? facing / z / rays : 0;
        }
        /* Only lit silicon gets more than 16 rays. */
        assert_near(ions[e], lit, 0.15);
        found += ions[e];
        expected += lit;
    }
    check_figure("ions, in all", found / expected, 1, 0.03);
    test_free(ions);
    end_scene(&made);
}

/* A CPU solves for few hits in one launch, and for many in stages. */
static void the_solver_agrees_with_sweeps(void **state)
{
    (void)state;
    const ss_rate rates[5] = {{.sticking = 0}, {.sticking = 0.3F}, {0}, {.sticking = 0.01F}, {0}};
    for (int number = 0; number < 2; number++) {
        scene made;
        begin_scene(&made, number);
        ss_etcher *etcher = made.etcher;
        const uint32_t rays = etcher->flux.rays = number == 0 ? 32 : 240;
        assert_ok(ss_buffer_write(ctx, &etcher->rates_buffer, 0, sizeof rates, rates));
        assert_ok(ss_flux_cast_neutrals(ctx, &etcher->flux, &etcher->shape, 1));
        const uint64_t before = test_counters().kernel_launches;
        assert_ok(ss_flux_solve(ctx, &etcher->flux, &etcher->shape, &etcher->layers,
                                &etcher->rates_buffer, FLUX_BARE));
        assert_int_equal(test_counters().kernel_launches - before == 1,
                         number == 0 && ss_device_of(ctx)->lanes == 1);
        assert_false(etcher->flux.stalled);
        float *open = read_all(&etcher->flux.open, made.count * sizeof *open);
        uint32_t *hits = read_hits(&etcher->flux, made.count);
        ss_coat *coats = read_all(&etcher->shape.coats, made.count * sizeof *coats);
        double *kept = test_calloc(made.count, sizeof *kept),
               *flux = test_calloc(made.count, sizeof *flux);
        for (uint32_t e = 0; e < made.count; e++)
            kept[e] = 1 - rates[made.elements[e].layer].sticking;
        plain_solve(hits, open, made.count, rays, kept, flux);
        for (uint32_t e = 0; e < made.count; e++)
            assert_near(coats[e].flux[FLUX_BARE], flux[e], 2e-3);
        void *arrays[] = {open, hits, coats, kept, flux};
        for (size_t a = 0; a < SS_COUNT(arrays); a++)
            test_free(arrays[a]);
        end_scene(&made);
    }
}

/* With no re-emission there is one flux a phase, and the rate law can be followed by hand. */
static void film_and_strokes_follow_the_rate_law(void **state)
{
    (void)state;
    scene made;
    begin_scene(&made, 0);
    ss_etcher *etcher = made.etcher;
    made.run.plan.transport = etcher->flux.transport = TRANSPORT_DIRECT;
    assert_ok(ss_etcher_advance(etcher));
    float *open = read_all(&etcher->flux.open, made.count * sizeof *open);
    float *ions = read_all(&etcher->flux.ions, made.count * sizeof *ions);
    assert_ok(ss_etcher_advance(etcher));
    ss_coat *coats = read_all(&etcher->next_shape.coats, made.count * sizeof *coats);
    ss_stroke *strokes = read_all(&etcher->erosion.strokes, made.count * sizeof *strokes);
    const double rates[4][2] = {{0, 0}, {0.054, 0.006}, {0.054, 0.006}, {0.0002, 0.0006}};
    for (uint32_t e = 0; e < made.count; e++) {
        const double *rate = rates[made.elements[e].layer];
        const double flux = open[e] == 1 ? 1 : plain_smooth(made.elements, made.count, open, e);
        assert_near(coats[e].flux[FLUX_COVERED], flux, 1e-5);
        const double film = 4 * 0.0025 * flux, speed = 0.001 * flux + 0.004 * ions[e];
        const double bare_s = film > 0 ? fmax(7 - film / speed, 0) : 7;
        assert_near(coats[e].film, fmax(film - 7 * speed, 0), 1e-7);
        assert_near(strokes[e].push, rate[1] * ions[e] * bare_s, 1e-6);
        assert_near(strokes[e].swell, rate[0] * flux * bare_s, 1e-5);
    }
    void *arrays[] = {open, ions, coats, strokes};
    for (size_t a = 0; a < SS_COUNT(arrays); a++)
        test_free(arrays[a]);
    end_scene(&made);
}

static void check_erosion(const scene *made, const ss_stroke *strokes, double allowance)
{
    const ss_etcher *etcher = made->etcher;
    dense layers[4], after = dense_of(&etcher->solid.field, &etcher->shape.slab);
    for (size_t row = 0; row < 4; row++)
        layers[row] =
            dense_of(etcher->fields[etcher->layers.wafer_layers[row]], &etcher->shape.slab);
    const int nx = after.extent.nx, ny = after.extent.ny;
    int changed = 0;
    double largest = 0;
    for (int n = 0; n < nx * ny * 20; n++) {
        const int voxel[3] = {n % nx, n / nx % ny, n / nx / ny - 14};
        const double found = dense_voxel(&after, voxel[0], voxel[1], voxel[2]);
        const double expected =
            plain_erode(&made->solid, layers, 4, made->elements, strokes, made->count, voxel);
        /* Farther out, values only have to stay far. */
        largest = fmax(largest, fabs(fmin(fmax(found, -1), 1) - fmin(fmax(expected, -1), 1)));
        changed += found != dense_voxel(&made->solid, voxel[0], voxel[1], voxel[2]);
    }
    assert_true(changed > 200);
    check_figure("largest difference", largest, 0, allowance);
    for (size_t row = 0; row < 4; row++)
        test_free(layers[row].voxels);
    test_free(after.voxels);
}

static void erosion_is_that_of_whole_spheres(void **state)
{
    (void)state;
    for (int number = 0; number < 4; number++) {
        scene made;
        begin_scene(&made, number);
        ss_etcher *etcher = made.etcher;
        ss_stroke *strokes = test_calloc(made.count, sizeof *strokes);
        const float lengths[4] = {0.4F, number < 2 ? 3.7F : 0.2F, 0, 0.3F};
        for (uint32_t e = 0; e < made.count; e++) {
            const ss_element *element = &made.elements[e];
            const float length = element->normal_z > 0.5 ? lengths[element->layer] : 0;
            strokes[e] =
                (ss_stroke){.swell = length * (0.8F + element->x / 200), .push = length / 5};
        }
        const size_t bytes = made.count * sizeof *strokes;
        assert_ok(ss_buffer_create_from(ctx, strokes, bytes, &etcher->erosion.strokes));
        assert_ok(
            ss_erode(ctx, &etcher->erosion, &etcher->shape, &etcher->layers, 0.5F, &etcher->solid));
        assert_ok(ss_buffer_read(ctx, &etcher->erosion.strokes, 0, bytes, strokes));
        check_erosion(&made, strokes, 0.02);

        assert_ok(ss_erosion_undo(ctx, &etcher->erosion, &etcher->solid));
        assert_ok(ss_solid_reserve(ctx, &etcher->solid, 1000));
        const dense undone = dense_of(&etcher->solid.field, &etcher->shape.slab);
        assert_memory_equal(undone.voxels, made.solid.voxels,
                            sizeof(float) * (size_t)(undone.extent.nx * undone.extent.ny *
                                                     (undone.k_high - undone.k_low)));
        test_free(undone.voxels);
        test_free(strokes);
        end_scene(&made);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_surface_voxel_is_listed_once),
        cmocka_unit_test(neutral_rays_end_where_marching_ends),
        cmocka_unit_test(rays_end_alike_on_other_cpus),
        cmocka_unit_test(ions_light_what_marching_lights),
        cmocka_unit_test(the_solver_agrees_with_sweeps),
        cmocka_unit_test(film_and_strokes_follow_the_rate_law),
        cmocka_unit_test(erosion_is_that_of_whole_spheres),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
