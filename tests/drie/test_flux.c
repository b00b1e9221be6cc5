/* Fluxes in fixed holes and trenches, 40 cells across, against known answers. The walls are a thick
 * mask, so that they and the floor can have different stickings. */
#include "drie/plasma.h"

static const double radius = 20;

/* Mean flux on the floor at depth over width: with no re-emission; Clausing's transmission; with a
 * floor of sticking 0.2; and with walls of 0.02 too. The first is a closed form, and the others
 * come from a radiosity solver of 1400 rings or strips. */
typedef struct known_row {
    double aspect, fluxes[2][4];
} known_row;

static const known_row rows[] = {
    {0.5, {{0.61803, 0.8047, 0.9530, 0.9426}, {0.38197, 0.67198, 0.9100, 0.8871}}},
    {1, {{0.41421, 0.6844, 0.9151, 0.8927}, {0.17157, 0.51423, 0.8404, 0.7895}}},
    {2, {{0.23607, 0.5421, 0.8552, 0.8061}, {0.05573, 0.35657, 0.7343, 0.6250}}},
    {5, {{0.09902, 0.3564, 0.7345, 0.6052}, {0.00980, 0.19094, 0.5411, 0.3060}}},
    {10, {{0.04988, 0.2406, 0.6129, 0.3855}, {0.00249, 0.10932, 0.3802, 0.0940}}},
    {20, {{0.02498, 0.1539, 0.4762, 0.1736}, {0.00062, 0.05945, 0.2401, 0.0108}}},
};
static const float wall_and_floor[4][2] = {{1, 1}, {0, 1}, {0, 0.2F}, {0.02F, 0.2F}};
static const double allowances[4] = {0.05, 0.03, 0.015, 0.015};

static surfsim_wafer *make_pit(feature kind, double aspect)
{
    return make_sample((sample){kind, 1, 2 * radius, 2 * radius + 8, 2 * radius * aspect});
}

/* How much of an element's cell is floor inside the window. */
static double floor_area(const ss_element *element, feature kind)
{
    int inside = 0;
    for (int at = 0; at < 64; at++) {
        const double x = round((double)element->x) + (at % 8 - 3.5) / 8;
        const double y = round((double)element->y) + ((at >> 3) - 3.5) / 8;
        inside += x > 0 && y > 0 && (kind == HOLE ? hypot(x, y) < radius : x < radius && y < 2);
    }
    return element->layer == 0 ? inside / 64.0 : 0;
}

static ss_coat *solve(ss_etcher *etcher, const float stickings[2])
{
    const ss_rate rates[3] = {{.sticking = stickings[1]}, {.sticking = stickings[0]}};
    assert_ok(ss_buffer_write(ctx, &etcher->rates_buffer, 0, sizeof rates, rates));
    assert_ok(ss_flux_solve(ctx, &etcher->flux, &etcher->shape, &etcher->layers,
                            &etcher->rates_buffer, FLUX_COVERED));
    assert_false(etcher->flux.stalled);
    return read_all(&etcher->shape.coats, etcher->shape.element_count * sizeof(ss_coat));
}

static void floor_means(feature kind, double aspect, uint32_t rays, double means[4])
{
    surfsim_wafer *wafer = make_pit(kind, aspect);
    recipe given;
    bench run;
    default_recipe(&given, 1);
    given.params.rays = rays;
    begin_bench(&run, wafer, &given);
    const ss_shape *shape = &run.etcher.shape;
    ss_element *elements = read_all(&shape->elements, shape->element_count * sizeof *elements);
    assert_ok(ss_flux_cast_neutrals(ctx, &run.etcher.flux, shape, 1));
    for (int column = 0; column < 4; column++) {
        ss_coat *coats = solve(&run.etcher, wall_and_floor[column]);
        double sum = 0, area = 0;
        for (uint32_t e = 0; e < shape->element_count; e++) {
            sum += floor_area(&elements[e], kind) * coats[e].flux[FLUX_COVERED];
            area += floor_area(&elements[e], kind);
        }
        means[column] = sum / area;
        test_free(coats);
    }
    test_free(elements);
    end_bench(&run);
    surfsim_wafer_destroy(wafer);
}

/* The rows deeper than 5 have no allowance; they are printed, and must go on falling. */
static void check_rows(feature kind)
{
    double shallower[4] = {1, 1, 1, 1};
    for (size_t row = 0; row < SS_COUNT(rows); row++) {
        const double *known = rows[row].fluxes[kind];
        double means[4];
        floor_means(kind, rows[row].aspect, kind == HOLE ? 256 : 1024, means);
        print_message("    A = %-4g", rows[row].aspect);
        for (int column = 0; column < 4; column++)
            print_message("  %.5f (%+5.1f %%)", means[column],
                          100 * (means[column] / known[column] - 1));
        print_message("\n");
        for (int column = 0; column < 4; column++) {
            if (rows[row].aspect <= 5)
                assert_near(means[column] / known[column], 1, allowances[column]);
            assert_true(means[column] < shallower[column]);
            shallower[column] = means[column];
        }
    }
}

static void neutrals_in_trenches(void **state)
{
    (void)state;
    check_rows(TRENCH);
}

static void neutrals_in_holes(void **state)
{
    (void)state;
    check_rows(HOLE);
}

/* The same wafer, as meshes. Photons go forwards from the sky, and share no code with the solver.
 */
static double photon_floor_mean(double aspect, const float stickings[2])
{
    surfsim_wafer *wafer = make_pit(HOLE, aspect);
    surfsim_scene *scene;
    assert_ok(surfsim_scene_create(ctx, NULL, &scene));
    for (int is_floor = 0; is_floor < 2; is_floor++) {
        surfsim_mesh *mesh;
        surfsim_material_params material;
        surfsim_material_params_init(&material, sizeof material);
        material.reflectance = 1 - stickings[is_floor];
        assert_ok(surfsim_wafer_mesh(wafer, is_floor ? "silicon" : "resist", NULL, &mesh));
        assert_ok(surfsim_scene_add(scene, mesh, &material));
        surfsim_mesh_destroy(mesh);
    }
    surfsim_photon_params params;
    surfsim_photon_params_init(&params, sizeof params);
    params.photons = stickings[0] == 1 ? 300000 : 50000;
    surfsim_photon_map *map;
    assert_ok(surfsim_photon_map_create(scene, &params, &map));
    enum {
        POINTS = 2000
    };
    static double xyz[POINTS][3], normals[POINTS][3], flux[POINTS];
    for (int i = 0; i < POINTS; i++) {
        const double r = radius * sqrt((i + 0.5) / POINTS),
                     turn = 90 * DEGREE * fmod(0.618034 * i, 1);
        xyz[i][0] = r * cos(turn);
        xyz[i][1] = r * sin(turn);
        normals[i][2] = 1;
    }
    assert_ok(surfsim_photon_map_flux(map, xyz[0], normals[0], POINTS, flux));
    double mean = 0;
    for (int i = 0; i < POINTS; i++)
        mean += flux[i] / POINTS;
    surfsim_photon_map_destroy(map);
    surfsim_scene_destroy(scene);
    surfsim_wafer_destroy(wafer);
    return mean;
}

static void photons_find_the_same_flux_in_a_hole(void **state)
{
    (void)state;
    const known_row *row = &rows[2];
    double means[4];
    floor_means(HOLE, row->aspect, 256, means);
    for (int column = 0; column < 4; column++) {
        const double photons = photon_floor_mean(row->aspect, wall_and_floor[column]);
        print_message("    photons %.5f, solver %.5f (%+.1f %%), known %.5f\n", photons,
                      means[column], 100 * (photons / means[column] - 1),
                      row->fluxes[HOLE][column]);
        assert_near(photons / means[column], 1, 0.05);
    }
}

static void nothing_sticks_so_all_is_one(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_sample((sample){HOLE, 0.1, 1, 2, 0.6});
    recipe given;
    bench run;
    default_recipe(&given, 12);
    bosch(wafer, &given);
    begin_bench(&run, wafer, &given);
    assert_ok(ss_flux_cast_neutrals(ctx, &run.etcher.flux, &run.etcher.shape, 1));
    ss_coat *coats = solve(&run.etcher, (float[]){0, 0});
    for (uint32_t e = 0; e < run.etcher.shape.element_count; e++)
        assert_near(coats[e].flux[FLUX_COVERED], 1, 2e-3);
    test_free(coats);
    end_bench(&run);
    surfsim_wafer_destroy(wafer);
}

/* Of ions with the given exponent, or of neutrals without re-emission if that is 0. */
static double flux_on_axis(feature kind, double aspect, surfsim_transport transport,
                           double exponent)
{
    surfsim_wafer *wafer = make_pit(kind, aspect);
    recipe given;
    bench run;
    default_recipe(&given, 1);
    given.params.rays = exponent > 0 ? 1024 : 4096;
    given.params.transport = transport;
    begin_bench(&run, wafer, &given);
    ss_etcher *etcher = &run.etcher;
    const uint32_t count = etcher->shape.element_count;
    assert_ok(exponent > 0 ? ss_flux_cast_ions(ctx, &etcher->flux, &etcher->shape, &etcher->layers,
                                               exponent, 1)
                           : ss_flux_cast_neutrals(ctx, &etcher->flux, &etcher->shape, 1));
    ss_element *elements = read_all(&etcher->shape.elements, count * sizeof *elements);
    float *fluxes =
        read_all(exponent > 0 ? &etcher->flux.ions : &etcher->flux.open, count * sizeof *fluxes);
    double flux = NAN;
    for (uint32_t e = 0; e < count; e++)
        if (elements[e].layer == 0 && fabsf(elements[e].x) + fabsf(elements[e].y) < 0.1)
            flux = fluxes[e];
    test_free(elements);
    test_free(fluxes);
    end_bench(&run);
    surfsim_wafer_destroy(wafer);
    return flux;
}

static void shadow_tests_on_the_axis(void **state)
{
    (void)state;
    check_figure("trench, view factor",
                 flux_on_axis(TRENCH, 1, SURFSIM_TRANSPORT_DIRECT, 0) * sqrt(5), 1, 0.05);
    check_figure("hole, view factor", flux_on_axis(HOLE, 1, SURFSIM_TRANSPORT_DIRECT, 0) * 5, 1,
                 0.05);
    check_figure("hole, solid angle",
                 flux_on_axis(HOLE, 1, SURFSIM_TRANSPORT_SOLID_ANGLE, 0) / (1 - 2 / sqrt(5)), 1,
                 0.05);
    const double ions = 1 - pow(1 + 1 / 400.0, -1001 / 2.0);
    check_figure("hole, ions", flux_on_axis(HOLE, 10, SURFSIM_TRANSPORT_DIRECT, 1000), ions,
                 0.01 * ions);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neutrals_in_trenches),
        cmocka_unit_test(neutrals_in_holes),
        cmocka_unit_test(photons_find_the_same_flux_in_a_hole),
        cmocka_unit_test(nothing_sticks_so_all_is_one),
        cmocka_unit_test(shadow_tests_on_the_axis),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
