/* The figures of a profile, on shapes with closed forms. */
#include "profile/carving.h"

#include "wafer/state.h"

enum {
    TRIALS = 12
};

/* A trench or a hole, turned and shifted at random, on either face. */
static feature random_feature(uint64_t *seed, int trial)
{
    feature shape = {.is_hole = trial % 2,
                     .side = trial % 3 == 2 ? SURFSIM_SIDE_BOTTOM : SURFSIM_SIDE_TOP};
    shape.centre[0] = test_random(seed);
    shape.centre[1] = test_random(seed);
    shape.across_deg = 180 * test_random(seed);
    shape.mask_half_width = 6 + test_random(seed);
    shape.top_half_width = shape.mask_half_width + 2 * test_random(seed);
    shape.depth = 45 + test_random(seed);
    return shape;
}

static surfsim_profile measure(const feature *shape)
{
    return carved_profile(wafer_params(44, 44, shape->depth + 5.3), shape);
}

typedef struct worst {
    const char *name;
    double allowance, error;
} worst;

static void note(worst *figure, double value, double expected)
{
    if (!(fabs(value - expected) <= figure->allowance))
        fail_msg("%s is %g, not %g within %g", figure->name, value, expected, figure->allowance);
    figure->error = fmax(figure->error, fabs(value - expected));
}

static void report(const worst *figures, size_t count)
{
    for (size_t n = 0; n < count; n++)
        check_figure(figures[n].name, figures[n].error, 0, figures[n].allowance);
}

static void tapered_and_bowed_walls(void **state)
{
    (void)state;
    worst errors[] = {{"depth", 0.02, 0}, {"widths", 0.2, 0},   {"angle", 0.2, 0},
                      {"bow", 0.1, 0},    {"undercut", 0.1, 0}, {"mask", 0.05, 0}};
    uint64_t seed = 1;
    for (int trial = 0; trial < TRIALS; trial++) {
        feature shape = random_feature(&seed, trial);
        shape.taper = 0.12 * test_random(&seed) - 0.06;
        shape.bow = trial < 4 ? 0 : 3 * test_random(&seed) - 1;
        const surfsim_profile p = measure(&shape);
        note(&errors[0], p.depth_um, shape.depth);
        note(&errors[1], p.top_width_um, 2 * shape.top_half_width);
        note(&errors[1], p.bottom_width_um, 2 * (shape.top_half_width - shape.taper * shape.depth));
        note(&errors[2], p.wall_angle_deg, 90 - atan(shape.taper) / DEGREE);
        note(&errors[3], p.bow_um, shape.bow);
        note(&errors[4], p.undercut_um, shape.top_half_width - shape.mask_half_width);
        note(&errors[5], p.mask_width_um, 2 * shape.mask_half_width);
        note(&errors[5], p.mask_left_um, 4);
        assert_true(p.side == (int32_t)shape.side && !p.through && p.step == 1);
        assert_unknown(p.scallop_depth_um);
        assert_unknown(p.scallop_pitch_um);
    }
    report(errors, SS_COUNT(errors));
}

static void scalloped_walls(void **state)
{
    (void)state;
    worst errors[] = {{"scallop depth", 0.1, 0}, {"pitch", 0.05, 0}, {"widths", 0.2, 0},
                      {"angle", 0.2, 0},         {"bow", 0.15, 0},   {"undercut", 0.1, 0}};
    uint64_t seed = 2;
    for (int trial = 0; trial < 2 * TRIALS; trial++) {
        feature shape = random_feature(&seed, trial);
        shape.pitch = trial < 2 ? 6 : 5 + 15 * pow(test_random(&seed), 2);
        shape.radius = 0.9 * shape.pitch;
        shape.depth = 0.6 + (fmax(ceil(40 / shape.pitch), 3) + 1.3) * shape.pitch;
        shape.taper = 0.04 * test_random(&seed) - 0.02;
        const surfsim_profile p = measure(&shape);
        const double half_pitch = shape.pitch / 2, top = shape.top_half_width - 0.6 * shape.taper;
        note(&errors[0], p.scallop_depth_um,
             shape.radius - sqrt(shape.radius * shape.radius - half_pitch * half_pitch));
        note(&errors[1], p.scallop_pitch_um, shape.pitch);
        note(&errors[2], p.top_width_um, 2 * top);
        note(&errors[2], p.bottom_width_um,
             2 * (shape.top_half_width - shape.taper * (shape.depth - 0.3 * shape.pitch)));
        note(&errors[3], p.wall_angle_deg, 90 - atan(shape.taper) / DEGREE);
        note(&errors[4], p.bow_um, 0);
        note(&errors[5], p.undercut_um, top - shape.mask_half_width);
    }
    report(errors, SS_COUNT(errors));
}

static feature plain_trench(double depth)
{
    return (feature){
        .centre = {0.3, 0}, .mask_half_width = 10, .top_half_width = 11.2, .depth = depth};
}

static surfsim_wafer_params slice(double thickness)
{
    return wafer_params(96, 2, thickness);
}

static void scallops_do_not_hide_a_bow(void **state)
{
    (void)state;
    feature shape = plain_trench(120.9);
    shape.pitch = 7.5;
    shape.radius = 6;
    shape.bow = 3;
    const surfsim_profile p = carved_profile(slice(130), &shape);
    assert_near(p.scallop_pitch_um, 7.5, 0.05);
    assert_near(p.scallop_depth_um, 6 - sqrt(36 - 3.75 * 3.75), 0.1);
    assert_near(p.bow_um, 3, 0.25);
}

static void scallops_too_fine_for_the_grid_are_not_reported(void **state)
{
    (void)state;
    for (int tenths = 7; tenths < 36; tenths++) {
        feature shape = plain_trench(60);
        shape.pitch = tenths / 10.0;
        shape.radius = 0.9 * shape.pitch;
        const surfsim_profile p = carved_profile(slice(70), &shape);
        assert_unknown(p.scallop_pitch_um);
        assert_near(p.wall_angle_deg, 90, 0.3);
    }
}

static double roughness[300];

static void roughen(uint64_t *seed)
{
    for (size_t n = 0; n < SS_COUNT(roughness); n++)
        roughness[n] = test_random(seed) - 0.5;
}

static double rough_wall(const feature *shape, double depth)
{
    const double radius = shape->corner_radius, below = fmax(depth - shape->depth + radius, 0);
    return shape->top_half_width + roughness[(size_t)(depth / 1.5)] - radius +
           sqrt(fmax(radius * radius - below * below, 0));
}

static void roughness_is_not_taken_for_scallops(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int trial = 0; trial < 40; trial++) {
        roughen(&seed);
        feature shape = plain_trench(60 + trial);
        shape.half_width = rough_wall;
        assert_unknown(carved_profile(slice(104), &shape).scallop_pitch_um);
    }
}

static void a_round_floor_is_no_part_of_the_wall(void **state)
{
    (void)state;
    for (int radius = 5; radius <= 11; radius += 3) {
        feature shape = plain_trench(60.4);
        shape.corner_radius = radius;
        const surfsim_profile p = carved_profile(slice(70), &shape);
        assert_near(p.depth_um, 60.4, 0.05);
        assert_near(p.bottom_width_um, 22.4, 0.2);
        assert_near(p.wall_depths_um[1], 60.4 - radius, 2.5);
        assert_near(p.wall_angle_deg, 90, 0.1);
        assert_near(p.bow_um, 0, 0.1);
    }
}

static void nor_is_a_rough_one(void **state)
{
    (void)state;
    uint64_t seed = 4;
    for (int trial = 0; trial < 8; trial++) {
        roughen(&seed);
        feature shape = plain_trench(200);
        shape.top_half_width = 40;
        shape.corner_radius = 35;
        shape.half_width = rough_wall;
        const surfsim_profile p = carved_profile(slice(210), &shape);
        assert_near(p.bottom_width_um, 80, 1.5);
        assert_near(p.bow_um, 0, 0.7);
    }
}

static void an_isotropic_etch_is_undercut_by_its_radius(void **state)
{
    (void)state;
    feature shape = plain_trench(28);
    shape.top_half_width = 38;
    shape.corner_radius = 28;
    const surfsim_profile p = carved_profile(slice(40), &shape);
    assert_near(p.depth_um, 28, 0.02);
    assert_near(p.undercut_um, 28, 0.1);
}

static void a_groove_ends_at_its_tip(void **state)
{
    (void)state;
    for (int trial = 0; trial < 5; trial++) {
        feature shape = plain_trench(11.2 * TAN_111);
        shape.centre[0] = 0.2 * trial;
        shape.taper = 1 / TAN_111;
        const surfsim_profile p = carved_profile(slice(30), &shape);
        assert_near(p.depth_um, shape.depth, 0.1);
        assert_near(p.bottom_width_um, 0, 1e-9);
        assert_near(p.wall_angle_deg, 54.74, 0.3);
    }
}

static void a_hole_through_the_wafer(void **state)
{
    (void)state;
    for (int side = SURFSIM_SIDE_TOP; side <= SURFSIM_SIDE_BOTTOM; side++) {
        feature shape = plain_trench(40);
        shape.is_hole = true;
        shape.side = (surfsim_side)side;
        shape.taper = 0.2;
        const surfsim_profile p = carved_profile(wafer_params(40, 40, 30.3), &shape);
        assert_true(p.through);
        assert_near(p.depth_um, 30.3, 1e-9);
        assert_near(p.wall_depths_um[1], 30.3, 1e-9);
        assert_near(p.bottom_width_um, 2 * (11.2 - 0.2 * 30.3), 0.1);
        assert_near(p.mask_left_um, 4, 0.02);
    }
}

static double nothing(const void *user, double x, double y, double z)
{
    (void)user, (void)x, (void)y, (void)z;
    return 9;
}

static void a_buried_layer_is_a_floor_until_it_is_removed(void **state)
{
    (void)state;
    const double thicknesses[] = {0.2, 3.3};
    for (size_t n = 0; n < SS_COUNT(thicknesses); n++) {
        const surfsim_buried_layer oxide = {"oxide", 20.4, thicknesses[n]};
        surfsim_wafer_params params = slice(40);
        params.layers = &oxide;
        params.layer_count = 1;
        surfsim_wafer *wafer = make_wafer(params);
        feature shape = plain_trench(24);
        shape.taper = 0.1;
        carve(wafer, &shape);
        surfsim_profile p = only_profile(wafer);
        assert_near(p.depth_um, 20.4, 0.02);
        assert_near(p.bottom_width_um, 2 * (11.2 - 2.04), 0.05);
        set_layer(wafer, 2, nothing, NULL);
        p = only_profile(wafer);
        assert_near(p.depth_um, 24, 0.02);
        if (oxide.thickness_um > 1)
            assert_near(p.wall_depths_um[1], 20.4, 1e-6);
        surfsim_wafer_destroy(wafer);
    }
}

static double released_wall(const feature *shape, double depth)
{
    (void)shape;
    return depth < 20.2 ? 11.2 - 0.05 * depth : 99;
}

static void the_wall_of_a_released_beam_ends_at_its_underside(void **state)
{
    (void)state;
    feature shape = plain_trench(31.7);
    shape.half_width = released_wall;
    const surfsim_profile p = carved_profile(slice(40), &shape);
    assert_near(p.depth_um, 31.7, 0.02);
    assert_near(p.wall_depths_um[1], 20.2, 0.5);
    assert_near(p.bottom_width_um, 2 * (11.2 - 0.05 * 20.2), 0.1);
    assert_near(p.wall_angle_deg, 90 - atan(0.05) / DEGREE, 0.1);
}

static void a_coating_changes_no_figure(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_wafer(slice(40));
    const feature shape = plain_trench(30.2);
    carve(wafer, &shape);
    const surfsim_profile bare = only_profile(wafer);
    const surfsim_mask_params liner = mask_params(NULL, NULL);
    assert_ok(surfsim_wafer_mask(wafer, &liner));
    const surfsim_profile coated = only_profile(wafer);
    assert_int_equal(layer_at(wafer, 0, 0, -29.5), 2);
    assert_memory_equal(&bare, &coated, sizeof bare);
    surfsim_wafer_destroy(wafer);
}

/* A film of the given thickness, with a facet at its edge. */
static double worn_film(const void *user, double x, double y, double z)
{
    (void)y;
    const double top = *(const double *)user, beyond = fabs(x - 0.3) - 10;
    return fmax(fmax(z - top, -z), (z - beyond) / sqrt(2));
}

static void a_worn_mask_is_measured_clear_of_its_facet(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_wafer(slice(40));
    const feature shape = plain_trench(30);
    carve(wafer, &shape);
    const double thicknesses[] = {3.37, 1.6, 1.2, 0.7, 0};
    for (size_t n = 0; n < SS_COUNT(thicknesses); n++) {
        set_layer(wafer, 1, worn_film, &thicknesses[n]);
        assert_near(only_profile(wafer).mask_left_um, thicknesses[n], 0.01);
    }
    assert_ok(surfsim_wafer_strip(wafer, "resist"));
    assert_unknown(only_profile(wafer).mask_left_um);
    assert_near(only_profile(wafer).undercut_um, 1.2, 0.1);
    surfsim_wafer_destroy(wafer);
}

static void a_thin_mask_wears_in_proportion(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_wafer(slice(40));
    mask_box(wafer, -9.7, -9, 10.3, 9, SURFSIM_DRAWN_OPEN, SURFSIM_SIDE_TOP);
    assert_near(only_profile(wafer).mask_left_um, 0.2, 0.002);
    set_layer(wafer, 1, worn_film, &(double){1.5});
    assert_near(only_profile(wafer).mask_left_um, 0.15, 0.002);
    surfsim_wafer_destroy(wafer);
}

static void a_shallow_etch_has_a_depth_but_no_walls(void **state)
{
    (void)state;
    const feature shape = plain_trench(1.8);
    const surfsim_profile p = carved_profile(slice(20), &shape);
    assert_near(p.depth_um, 1.8, 0.01);
    assert_unknown(p.top_width_um);
    assert_unknown(p.bottom_width_um);
    assert_unknown(p.wall_angle_deg);
    assert_unknown(p.bow_um);
    assert_unknown(p.undercut_um);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tapered_and_bowed_walls),
        cmocka_unit_test(scalloped_walls),
        cmocka_unit_test(scallops_do_not_hide_a_bow),
        cmocka_unit_test(scallops_too_fine_for_the_grid_are_not_reported),
        cmocka_unit_test(roughness_is_not_taken_for_scallops),
        cmocka_unit_test(a_round_floor_is_no_part_of_the_wall),
        cmocka_unit_test(nor_is_a_rough_one),
        cmocka_unit_test(an_isotropic_etch_is_undercut_by_its_radius),
        cmocka_unit_test(a_groove_ends_at_its_tip),
        cmocka_unit_test(a_hole_through_the_wafer),
        cmocka_unit_test(a_buried_layer_is_a_floor_until_it_is_removed),
        cmocka_unit_test(the_wall_of_a_released_beam_ends_at_its_underside),
        cmocka_unit_test(a_coating_changes_no_figure),
        cmocka_unit_test(a_worn_mask_is_measured_clear_of_its_facet),
        cmocka_unit_test(a_thin_mask_wears_in_proportion),
        cmocka_unit_test(a_shallow_etch_has_a_depth_but_no_walls),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
