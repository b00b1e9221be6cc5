/* Photon maps against closed forms. tests/drie/test_flux.c compares them with the etch's solver. */
#include "core/error.h"
#include "render/stage.h"

enum {
    POINTS = 1500
};

typedef struct probes {
    double xyz[POINTS][3], normals[POINTS][3], flux[POINTS];
} probes;

static probes at;

static surfsim_material_params reflecting(double reflectance)
{
    surfsim_material_params material = matt(1, 1, 1);
    material.reflectance = reflectance;
    return material;
}

static surfsim_photon_params emitting(size_t photons, surfsim_photon_source source)
{
    surfsim_photon_params params;
    surfsim_photon_params_init(&params, sizeof params);
    params.photons = photons;
    params.source = source;
    return params;
}

/* At the points of `at`. Destroys the scene first, since a map does not need it. */
static double mean_flux(surfsim_scene *scene, surfsim_photon_params params)
{
    surfsim_photon_map *map;
    assert_ok(surfsim_photon_map_create(scene, &params, &map));
    surfsim_scene_destroy(scene);
    assert_ok(surfsim_photon_map_flux(map, at.xyz[0], at.normals[0], POINTS, at.flux));
    surfsim_photon_map_destroy(map);
    double mean = 0;
    for (int i = 0; i < POINTS; i++)
        mean += at.flux[i] / POINTS;
    return mean;
}

static void place(int i, double x, double y, double z, double up)
{
    memcpy(at.xyz[i], (double[]){x, y, z}, sizeof at.xyz[i]);
    memcpy(at.normals[i], (double[]){0, 0, up}, sizeof at.normals[i]);
}

static double golden_turn(int i)
{
    return 2 * SS_PI * fmod(0.618034 * i, 1);
}

static void check_ratio(const char *name, double found, double known, double allowance)
{
    print_message("    %s: %.5g, known %.5g (%+.1f %%)\n", name, found, known,
                  100 * (found / known - 1));
    assert_near(found / known, 1, allowance);
}

/* The flux is even to 1 % within a quarter of the radius, and some 3,000 photons land there. */
static void the_floor_of_a_black_hole(void **state)
{
    (void)state;
    const double radius = 3, depth = 4;
    const double outline[][2] = {{radius, 0}, {radius, -depth}, {0, -depth}};
    surfsim_scene *scene = new_scene(NULL, NULL);
    add_mesh(scene, turned_mesh(outline, 3, 96), reflecting(0));
    for (int i = 0; i < POINTS; i++) {
        const double r = radius / 4 * sqrt((i + 0.5) / POINTS);
        place(i, r * cos(golden_turn(i)), r * sin(golden_turn(i)), -depth, 1);
    }
    surfsim_photon_params params = emitting(300000, SURFSIM_PHOTONS_FROM_SKY);
    params.mirror_sides = 0;
    check_ratio("hole", mean_flux(scene, params),
                radius * radius / (radius * radius + depth * depth), 0.04);
}

static void the_inside_of_a_sphere(void **state)
{
    (void)state;
    const double radius = 7;
    for (int i = 0; i < POINTS; i++) {
        const double z = 2 * (i + 0.5) / POINTS - 1, r = sqrt(1 - z * z);
        const double way[3] = {r * cos(golden_turn(i)), r * sin(golden_turn(i)), z};
        for (int k = 0; k < 3; k++) {
            at.xyz[i][k] = radius * way[k];
            at.normals[i][k] = -3 * way[k];
        }
    }
    for (int i = 0; i < 3; i++) {
        const double reflectance = (double[]){0, 0.5, 0.8}[i];
        surfsim_scene *scene = new_scene(NULL, NULL);
        add_mesh(scene, ball_mesh(radius, 32), reflecting(reflectance));
        surfsim_photon_params params = emitting(20000, SURFSIM_PHOTONS_FROM_POINT);
        params.position[0] = i; /* the mean is the same from anywhere inside */
        check_ratio("sphere", mean_flux(scene, params),
                    1 / (4 * SS_PI * radius * radius * (1 - reflectance)), 0.02);
    }
}

/* The strip is narrower than the disc that a flux comes from. Clausing's transmission at a depth of
 * one width is from a radiosity solver. */
static void mirrors_make_a_slice_a_long_trench(void **state)
{
    (void)state;
    for (int sides = 0; sides < 2; sides++) {
        surfsim_scene *scene = new_scene(NULL, NULL);
        ADD_BOX(scene, reflecting(0), 0, 0, -3, 1.2, 0.02, -2);
        ADD_BOX(scene, reflecting(1), 1, 0, -2, 1.2, 0.02, 0);
        for (int i = 0; i < POINTS; i++)
            place(i, 0.98 * (i + 0.5) / POINTS, 0.02 * fmod(0.618034 * i, 1), -2, 1);
        surfsim_photon_params params = emitting(8000, SURFSIM_PHOTONS_FROM_SKY);
        params.mirror_sides = sides;
        const double mean = mean_flux(scene, params);
        if (sides)
            check_ratio("trench", mean, 0.6844, 0.04);
        else
            assert_true(mean < 0.05);
    }
}

static void only_the_lit_side_of_a_sheet_counts_and_the_seed_matters(void **state)
{
    (void)state;
    double means[4];
    for (int run = 0; run < 4; run++) {
        surfsim_scene *scene = new_scene(NULL, NULL);
        ADD_BOX(scene, reflecting(0), 0, 0, 0, 1, 1, 1e-3);
        for (int i = 0; i < POINTS; i++)
            place(i, (i + 0.5) / POINTS, fmod(0.618034 * i, 1), 1e-3, run == 3 ? -1 : 1);
        surfsim_photon_params params = emitting(4000, SURFSIM_PHOTONS_FROM_SKY);
        params.seed = run == 2;
        means[run] = mean_flux(scene, params);
    }
    check_ratio("open ground", means[0], 1, 0.02);
    assert_true(means[1] == means[0] && means[2] != means[0] && means[3] == 0);
}

static void bad_input_and_photons_that_never_stick(void **state)
{
    (void)state;
    surfsim_scene *scene = new_scene(NULL, NULL);
    ADD_BOX(scene, reflecting(1), -1, -1, -1, 1, 1, 1);
    surfsim_photon_map *map;
    surfsim_photon_params params = emitting(0, SURFSIM_PHOTONS_FROM_POINT);
    assert_fails(surfsim_photon_map_create(scene, &params, &map), SURFSIM_ERR_ARGUMENT,
                 "photons is 0");
    params.photons = 100000000;
    assert_fails(surfsim_photon_map_create(scene, &params, &map), SURFSIM_ERR_TOO_LARGE,
                 "emit fewer");
    params.position[0] = 5;
    assert_fails(surfsim_photon_map_create(scene, &params, &map), SURFSIM_ERR_ARGUMENT, "mirrors");
    params = emitting(1000, SURFSIM_PHOTONS_FROM_SKY);
    test_cancel_after(1);
    assert_int_equal(surfsim_photon_map_create(scene, &params, &map), SURFSIM_CANCELLED);
    test_cancel_after(0);
    assert_null(map);

    params = emitting(1, SURFSIM_PHOTONS_FROM_POINT);
    params.position[2] = 500;
    params.mirror_sides = 0;
    assert_ok(surfsim_photon_map_create(scene, &params, &map));
    const double top[3] = {0, 0, 1};
    double flux = 1;
    assert_ok(surfsim_photon_map_flux(map, top, top, 1, &flux));
    assert_true(flux == 0);
    assert_ok(surfsim_photon_map_flux(map, NULL, NULL, 0, NULL));
    assert_fails(surfsim_photon_map_flux(map, (double[]){0, NAN, 0}, top, 1, &flux),
                 SURFSIM_ERR_ARGUMENT, "point 0");
    assert_fails(surfsim_photon_map_flux(map, top, (double[3]){0}, 1, &flux), SURFSIM_ERR_ARGUMENT,
                 "normal 0");
    surfsim_photon_map_destroy(map);
    surfsim_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_floor_of_a_black_hole),
        cmocka_unit_test(the_inside_of_a_sphere),
        cmocka_unit_test(mirrors_make_a_slice_a_long_trench),
        cmocka_unit_test(only_the_lit_side_of_a_sheet_counts_and_the_seed_matters),
        cmocka_unit_test(bad_input_and_photons_that_never_stick),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
