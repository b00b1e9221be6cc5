/* Etches that take more than one mask, face or material. */
#include "wafer/etching.h"

#define TOP SURFSIM_SIDE_TOP
#define BOTTOM SURFSIM_SIDE_BOTTOM
#define BOTH SURFSIM_SIDE_BOTH

/* A {111} wall on a (100) wafer can only stand at multiples of this, sideways, in cells. */
#define BILAYER 0.71

static const double up[3] = {0, 0, 1};

static void etch_through(surfsim_wafer *wafer, surfsim_side side)
{
    surfsim_wet_etch_params params = etch_params(0, side);
    params.until = SURFSIM_UNTIL_THROUGH;
    assert_ok(surfsim_wafer_wet_etch(wafer, &params));
}

static void bottom_mask_is_not_mirrored(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_wafer(wafer_params(80, 60, 30.4));
    mask_box(wafer, 5, -5, 35, 25, SURFSIM_DRAWN_OPEN, BOTTOM);
    etch(wafer, 10 / R100, BOTTOM);
    check_figure("depth", distance_to_silicon(wafer, 20, 10, -30.4, up, 30), 10, 0.5);
    check_figure("wall", reach_at(wafer, 20, 10, -25.4, 0, 20), 15 - 5 / TAN_111, BILAYER);
    assert_int_equal(layer_at(wafer, -20, 10, -30), 0);
    const height_summary top = summarise_heights(wafer, "height");
    assert_true(top.lowest == 0 && top.highest == 0);
    surfsim_wafer_destroy(wafer);
}

static void both_faces_etch_alike_and_meet(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_wafer(wafer_params(70, 70, 40));
    open_square(wafer, 44, BOTH);
    etch(wafer, 12 / R100, BOTH);
    check_figure("top depth", depth_at(wafer, 0, 0), 12, 0.5);
    check_figure("bottom depth", distance_to_silicon(wafer, 0, 0, -40, up, 30), 12, 0.5);
    etch_through(wafer, BOTH);
    assert_true(etch_report(wafer).through);
    check_figure("minutes to meet", etch_report(wafer).time_s / 60, 8 / R100, 1 / R100);
    assert_true(isnan(depth_at(wafer, 0, 0)));
    /* The ridge where the pits met is convex, so it goes, until the walls lean outwards. */
    etch(wafer, 8, BOTH);
    check_figure("waist", reach_at(wafer, 0, 0, -20, 0, 35), 22 - 20 / TAN_111 + 8.6 * 1.455, 2);
    surfsim_wafer_destroy(wafer);
}

/* Walls that lean out under a mask are held by it like any others. */
static void long_etch_of_both_faces_ends_on_111_planes(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_wafer(wafer_params(80, 80, 20));
    open_square(wafer, 30, BOTH);
    etch(wafer, 50, BOTH);
    for (int depth = 2; depth < 20; depth += 4)
        check_figure("wall", reach_at(wafer, 0, 0, -depth, 0, 40),
                     15 + fmin(depth, 20 - depth) / TAN_111, 1);
    surfsim_wafer_destroy(wafer);
}

static void pit_stops_under_a_membrane(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_wafer(wafer_params(70, 70, 15));
    open_square(wafer, 50, BOTTOM);
    const surfsim_mask_params membrane = mask_params(NULL, NULL);
    assert_ok(surfsim_wafer_mask(wafer, &membrane));
    for (int part = 0; part < 2; part++) {
        etch(wafer, 35, BOTH);
        check_figure("wall", reach_at(wafer, 0, 0, -1, 0, 35), 25 - 14 / TAN_111, BILAYER);
    }
    surfsim_wafer_destroy(wafer);
}

/* A round groove ends as the four {111} planes that enclose it, two of them from the mask's edge.
 */
static void isotropic_groove_becomes_a_sigma_in_koh(void **state)
{
    (void)state;
    surfsim_etchant_params bath;
    surfsim_etchant_params_init(&bath, sizeof bath);
    bath.name = "isotropic";
    surfsim_etchant *isotropic;
    assert_ok(surfsim_etchant_create(ctx, &bath, &isotropic));
    surfsim_wafer *wafer = make_wafer(wafer_params(8, 90, 50));
    mask_box(wafer, -9, -4, 9, 4, SURFSIM_DRAWN_OPEN, TOP);
    surfsim_wet_etch_params params = etch_params(0, TOP);
    params.etchant = isotropic;
    params.until = SURFSIM_UNTIL_DEPTH;
    params.depth_um = 16;
    assert_ok(surfsim_wafer_wet_etch(wafer, &params));
    for (int degrees = 5; degrees <= 90; degrees += 17) {
        const double direction[3] = {0, cos(degrees * DEGREE), -sin(degrees * DEGREE)};
        assert_near(distance_to_silicon(wafer, 0, 4, 0, direction, 30), 16, 2);
    }
    const double rim = reach_at(wafer, 0, 0, -0.5, 90, 45);
    etch(wafer, 40, TOP);
    check_figure("upper wall", reach_at(wafer, 0, 0, -1.5, 90, 45), rim + 1 / TAN_111, BILAYER);
    check_figure("lower wall", reach_at(wafer, 0, 0, -20, 90, 45),
                 4 + 16 * sqrt(1.5) - 20 / TAN_111, 2);
    surfsim_wafer_destroy(wafer);
    surfsim_etchant_destroy(isotropic);
}

static void far_face_is_sealed(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_wafer(wafer_params(60, 60, 15));
    open_square(wafer, 40, TOP);
    etch(wafer, 40, TOP);
    check_figure("wall near the bottom", reach_at(wafer, 0, 0, -14, 0, 30), 20 - 14 / TAN_111,
                 BILAYER);
    assert_near(summarise_heights(wafer, "bottom_height").highest, -15, 0.5);
    assert_near(sqrt((double)summarise_heights(wafer, "height").holes), 40 - 30 / TAN_111, 1.5);
    surfsim_wet_etch_params again = etch_params(0, TOP);
    again.until = SURFSIM_UNTIL_THROUGH;
    assert_fails(surfsim_wafer_wet_etch(wafer, &again), SURFSIM_ERR_ARGUMENT,
                 "already etched through");
    surfsim_wafer_destroy(wafer);
}

static void pit_too_small_to_go_through_warns(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_wafer(wafer_params(30, 30, 30));
    open_square(wafer, 20, TOP);
    test_take_warnings();
    etch_through(wafer, TOP);
    assert_false(etch_report(wafer).through);
    assert_contains(test_take_warnings(), "did not go through");
    surfsim_wafer_destroy(wafer);
}

/* A trench in the back is dry while the front is etched, until the front pit breaks into it. */
static void cavity_floods_when_broken_into(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_wafer(wafer_params(120, 50, 30));
    mask_box(wafer, -55, -18, 55, 18, SURFSIM_DRAWN_OPEN, BOTTOM);
    etch(wafer, 10 / R100, BOTTOM);
    mask_box(wafer, -55, -20, -15, 20, SURFSIM_DRAWN_OPEN, TOP);
    surfsim_wet_etch_params params = etch_params(26 / R100, TOP);
    params.pause_every_s = 60 * 19 / R100;
    assert_int_equal(surfsim_wafer_wet_etch(wafer, &params), SURFSIM_PAUSED);
    check_figure("far end before", distance_to_silicon(wafer, 35, 0, -30, up, 30), 10, 0.5);
    assert_ok(surfsim_wafer_resume(wafer));
    check_figure("far end after", distance_to_silicon(wafer, 35, 0, -30, up, 30), 16, 0.75);
    surfsim_wafer_destroy(wafer);
}

static void two_etches_equal_one(void **state)
{
    (void)state;
    surfsim_wafer *whole = make_wafer(wafer_params(60, 60, 40)),
                  *parts = make_wafer(wafer_params(60, 60, 40));
    open_square(whole, 45.3, TOP);
    open_square(parts, 45.3, TOP);
    surfsim_wet_etch_params params = etch_params(0, TOP);
    params.until = SURFSIM_UNTIL_DEPTH;
    params.depth_um = 20.4;
    assert_ok(surfsim_wafer_wet_etch(whole, &params));
    params.depth_um = 5.1;
    for (int part = 0; part < 4; part++)
        assert_ok(surfsim_wafer_wet_etch(parts, &params));
    check_figure("depth", depth_at(whole, 0, 0), 20.4, 0.25);
    check_figure("largest difference", height_difference(whole, parts), 0, 0.5);
    surfsim_wafer_destroy(whole);
    surfsim_wafer_destroy(parts);
}

static void second_mask_lies_on_the_etched_floor(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_wafer(wafer_params(90, 90, 50));
    open_square(wafer, 70, TOP);
    etch(wafer, 12 / R100, TOP);
    assert_ok(surfsim_wafer_strip(wafer, "nitride"));
    const double floor = depth_at(wafer, 20, 20), wall = reach_at(wafer, 0, 0, -6, 0, 45);
    open_square(wafer, 30, TOP);
    assert_int_equal(layer_at(wafer, 20, 20, 0.1 - floor), 1);
    assert_int_equal(layer_at(wafer, 20, 20, -5), -1);
    etch(wafer, 10 / R100, TOP);
    check_figure("inner floor", depth_at(wafer, 0, 0), 22, 0.5);
    check_figure("inner wall", reach_at(wafer, 0, 0, -17, 0, 45), 15 - 5 / TAN_111, BILAYER);
    assert_true(depth_at(wafer, 20, 20) == floor && reach_at(wafer, 0, 0, -6, 0, 45) == wall);
    surfsim_wafer_destroy(wafer);
}

/* A trench along <100> has upright {100} walls, which etch as fast as its floor unless coated. */
static void coated_wall_holds_while_the_floor_goes_on(void **state)
{
    (void)state;
    surfsim_wafer_params params = wafer_params(20, 80, 50);
    memcpy(params.x_axis, (double[]){0, 1, 0}, sizeof params.x_axis);
    surfsim_wafer *wafer = make_wafer(params);
    mask_box(wafer, -20, -5, 20, 5, SURFSIM_DRAWN_OPEN, TOP);
    etch(wafer, 15 / R100, TOP);
    const double wall = reach_at(wafer, 0, 0, -5, 90, 40);
    check_figure("bare wall", wall, 20, 1.5);
    assert_ok(surfsim_wafer_strip(wafer, "nitride"));
    mask_box(wafer, -20, -8, 20, 8, SURFSIM_DRAWN_OPEN, TOP);
    etch(wafer, 8 / R100, TOP);
    check_figure("floor", depth_at(wafer, 0, 0), 23, 0.5);
    for (int depth = 1; depth < 12; depth += 2)
        assert_near(reach_at(wafer, 0, 0, -depth, 90, 40), wall, 0.3);
    assert_true(reach_at(wafer, 0, 0, -5, 90, 40) == wall);
    assert_true(depth_at(wafer, 0, wall + 1) == 0);
    surfsim_wafer_destroy(wafer);
}

static void check_buried_oxide(double depth, double thickness)
{
    const surfsim_buried_layer oxide = {"oxide", depth, thickness};
    surfsim_wafer_params params = wafer_params(60, 60, 30);
    params.layers = &oxide;
    params.layer_count = 1;
    surfsim_wafer *wafer = make_wafer(params);
    open_square(wafer, 44, BOTH);
    etch_through(wafer, TOP);
    assert_near(etch_report(wafer).time_s / 60, depth / R100, 1.5 / R100);
    etch(wafer, 30, TOP);
    check_figure("silicon under the oxide", summarise_heights(wafer, "height").lowest,
                 -depth - thickness, 0.01);
    assert_int_equal(layer_at(wafer, 0, 0, -depth - thickness / 2), 2);
    check_figure("wall", reach_at(wafer, 0, 0, 1.5 - depth, 0, 30), 22 - (depth - 1.5) / TAN_111,
                 BILAYER);
    /* From below too, which leaves a window of oxide. */
    etch(wafer, 30, BOTTOM);
    assert_true(isnan(depth_at(wafer, 0, 0)));
    assert_int_equal(layer_at(wafer, 0, 0, -depth - thickness / 2), 2);
    surfsim_wafer_destroy(wafer);
}

static void buried_oxide_stops_the_etch(void **state)
{
    (void)state;
    check_buried_oxide(12, 3);
    check_buried_oxide(12.1, 0.05);
    check_buried_oxide(12.6, 0.3);
}

/* Along <110>, a (311) wafer has {111} planes at 29.50° and 79.98° to its face. */
static void high_index_groove_has_unequal_walls(void **state)
{
    (void)state;
    surfsim_wafer_params params = wafer_params(16, 80, 50);
    memcpy(params.orientation, (int32_t[]){3, 1, 1}, sizeof params.orientation);
    surfsim_wafer *wafer = make_wafer(params);
    mask_box(wafer, -20, -30, 20, 30, SURFSIM_DRAWN_OPEN, TOP);
    etch(wafer, 40, TOP);
    surfsim_view view = {.size = sizeof view};
    assert_ok(surfsim_wafer_map(wafer, "height", &view));
    const float *height = view.data;
    const double gentle_side = height[20 * view.shape[0]] > height[60 * view.shape[0]] ? -1 : 1;
    surfsim_wafer_unmap(wafer, &view);
    const double y = -24 * gentle_side, towards = 90 * gentle_side;
    const double gentle_run =
        reach_at(wafer, 0, y, -4, towards, 70) - reach_at(wafer, 0, y, -24, towards, 70);
    const double steep_run =
        reach_at(wafer, 0, y, -4, -towards, 70) - reach_at(wafer, 0, y, -24, -towards, 70);
    check_figure("gentle wall", atan2(20, gentle_run) / DEGREE, 29.50, 0.3);
    check_figure("steep wall", atan2(20, steep_run) / DEGREE, 79.98, 0.3);
    check_figure("depth", -summarise_heights(wafer, "height").lowest,
                 60 / (1 / tan(29.50 * DEGREE) + 1 / tan(79.98 * DEGREE)), 2);
    surfsim_wafer_destroy(wafer);
}

/* On (111) the faces of a deep pit would lean out under the mask; a flat wafer just stays flat. */
static void mask_on_111_leaves_it_flat(void **state)
{
    (void)state;
    surfsim_wafer_params params = wafer_params(40, 40, 20);
    memcpy(params.orientation, (int32_t[]){1, 1, 1}, sizeof params.orientation);
    surfsim_wafer *wafer = make_wafer(params);
    open_square(wafer, 20, TOP);
    etch(wafer, 600, TOP);
    check_figure("depth", depth_at(wafer, 0, 0), 3, 0.6);
    assert_true(depth_at(wafer, 18, 18) == 0);
    surfsim_wafer_destroy(wafer);
}

static void keep_piece(void *user, const surfsim_piece *piece)
{
    surfsim_piece *kept = user;
    assert_true(kept->size == 0);
    *kept = *piece;
}

static void piece_cut_out_by_a_moat_is_reported(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_wafer(wafer_params(120, 120, 8));
    const double moat[] = {-55, -55, 55,  -55, 55, 55, -55, 55,  -55, -55,
                           -35, -35, -35, 35,  35, 35, 35,  -35, -35, -35};
    const surfsim_mask_params mask = mask_params(moat, &(size_t){10});
    assert_ok(surfsim_wafer_mask(wafer, &mask));
    const surfsim_mask_params membrane = {
        .size = sizeof membrane, .material = "oxide", .thickness_um = 1, .side = BOTTOM};
    assert_ok(surfsim_wafer_mask(wafer, &membrane));
    surfsim_piece piece = {0};
    etch(wafer, 5, TOP);
    assert_ok(surfsim_wafer_pieces(wafer, keep_piece, &piece));
    assert_true(piece.size == 0);
    test_take_warnings();
    etch_through(wafer, TOP);
    assert_contains(test_take_warnings(), "1 piece(s) of silicon came loose");
    assert_ok(surfsim_wafer_pieces(wafer, keep_piece, &piece));
    assert_true(piece.held);
    assert_ok(surfsim_wafer_strip(wafer, "oxide"));
    piece.size = 0;
    assert_ok(surfsim_wafer_pieces(wafer, keep_piece, &piece));
    assert_false(piece.held);
    assert_near(piece.bounds_um[3], 35 + 8 / TAN_111, 1.5);
    double volume = 0;
    for (int y = -42; y < 42; y += 2)
        for (int z = -8; z < 0; z++)
            volume += 2 * fmax(2 * (44 - reach_at(wafer, -44, y + 1, z + 0.5, 0, 44)), 0);
    assert_near(piece.volume_um3, volume, 0.02 * volume);
    surfsim_wafer_destroy(wafer);
}

static void thin_oxide_masks_but_warns(void **state)
{
    (void)state;
    surfsim_etchant_info bath = {.size = sizeof bath};
    surfsim_etchant_describe(koh, &bath);
    surfsim_wafer *wafer = make_wafer(wafer_params(16, 16, 20));
    const surfsim_mask_params blanket = {.size = sizeof blanket,
                                         .material = "oxide",
                                         .thickness_um = 45 * bath.oxide_rate_um_per_min,
                                         .side = TOP};
    assert_ok(surfsim_wafer_mask(wafer, &blanket));
    test_take_warnings();
    etch(wafer, 30, TOP);
    assert_string_equal(test_take_warnings(), "");
    etch(wafer, 30, TOP);
    assert_contains(test_take_warnings(), "gone 15 min into this etch");
    surfsim_layer_info film = {.size = sizeof film};
    assert_ok(surfsim_wafer_layer(wafer, 1, &film));
    assert_near(film.consumed_um, 60 * bath.oxide_rate_um_per_min, 1e-6);
    assert_true(summarise_heights(wafer, "height").lowest == 0);
    surfsim_wafer_destroy(wafer);
}

/* A quarter of a mesa with mirror sides, and a mesa across periodic sides, against the whole. */
static void sides_stand_for_what_lies_beyond(void **state)
{
    (void)state;
    surfsim_wafer *whole = make_wafer(wafer_params(100, 100, 20)),
                  *quarter = make_wafer(wafer_params(50, 50, 20));
    surfsim_wafer_params wrapping = wafer_params(100, 100, 20);
    wrapping.sides = SURFSIM_BOUNDARY_PERIODIC;
    surfsim_wafer *wrapped = make_wafer(wrapping);
    mask_box(whole, -25, -25, 25, 25, SURFSIM_DRAWN_COVERED, TOP);
    mask_box(quarter, -25, -25, 0, 0, SURFSIM_DRAWN_COVERED, TOP);
    const double halves[] = {-50, -25, -10, -25, -10, 25, -50, 25,
                             40,  -25, 50,  -25, 50,  25, 40,  25};
    surfsim_mask_params mask = mask_params(halves, (size_t[]){4, 4});
    mask.shapes.count = 2;
    mask.drawn = SURFSIM_DRAWN_COVERED;
    assert_ok(surfsim_wafer_mask(wrapped, &mask));
    surfsim_wafer *all[] = {whole, quarter, wrapped};
    for (int w = 0; w < 3; w++)
        etch(all[w], 8, TOP);
    for (int y = 2; y < 22; y += 3) {
        const double expected = reach_at(whole, 40, y, -2, 180, 45);
        assert_near(reach_at(quarter, 15, y - 25, -2, 180, 45), expected, 1);
        assert_near(reach_at(wrapped, 25, y, -2, 0, 45), expected, 1);
    }
    for (int w = 0; w < 3; w++)
        surfsim_wafer_destroy(all[w]);
}

static void resolution_may_change_between_steps(void **state)
{
    (void)state;
    const surfsim_buried_layer oxide = {"oxide", 24, 0.2};
    surfsim_wafer_params params = wafer_params(96, 96, 48);
    params.layers = &oxide;
    params.layer_count = 1;
    params.resolution_um = 2;
    surfsim_wafer *wafer = make_wafer(params);
    open_square(wafer, 64, TOP);
    etch(wafer, 8 / R100, TOP);
    const double sizes[] = {0.6, 3, 1};
    for (size_t n = 0; n < 3; n++) {
        const double floor = depth_at(wafer, 0, 0), wall = reach_at(wafer, 0, 0, -4, 0, 45);
        assert_ok(surfsim_wafer_set_resolution(wafer, sizes[n]));
        assert_near(depth_at(wafer, 0, 0), floor, 0.1 * sizes[n]);
        assert_near(reach_at(wafer, 0, 0, -4, 0, 45), wall, 0.25 * sizes[n]);
        etch(wafer, 3 / R100, TOP);
        check_figure("floor", depth_at(wafer, 0, 0), floor + 3, 0.5 * sizes[n]);
    }
    etch(wafer, 30, TOP);
    check_figure("stop", depth_at(wafer, 0, 0), 24.2, 0.05);
    check_figure("wall", reach_at(wafer, 0, 0, -10, 0, 45), 32 - 10 / TAN_111, 3 * BILAYER);
    assert_near(depth_at(wafer, 42, 42), 0, 0.02);
    surfsim_wafer_destroy(wafer);
}

/* A film a fifth of a cell thick, drawn on fine cells, still masks on cells ten times as large. */
static void fine_mask_holds_on_coarse_cells(void **state)
{
    (void)state;
    surfsim_wafer_params params = wafer_params(30, 30, 20);
    params.resolution_um = 0.1;
    surfsim_wafer *wafer = make_wafer(params);
    open_square(wafer, 20, TOP);
    assert_ok(surfsim_wafer_set_resolution(wafer, 1));
    etch(wafer, 8 / R100, TOP);
    check_figure("floor", depth_at(wafer, 0, 0), 8, 0.5);
    check_figure("wall", reach_at(wafer, 0, 0, -4, 0, 15), 10 - 4 / TAN_111, BILAYER);
    assert_near(depth_at(wafer, 13, 13), 0, 0.02);
    surfsim_wafer_destroy(wafer);
}

static void narrowest_line_without_a_warning_survives(void **state)
{
    (void)state;
    for (int shift = 0; shift < 4; shift++) {
        surfsim_wafer *wafer = make_wafer(wafer_params(40, 12, 20));
        test_take_warnings();
        mask_box(wafer, 0.19 * shift, -10, 4.01 + 0.19 * shift, 10, SURFSIM_DRAWN_COVERED, TOP);
        assert_string_equal(test_take_warnings(), "");
        etch(wafer, 10 / R100, TOP);
        assert_near(depth_at(wafer, 2 + 0.19 * shift, 0), 0, 0.02);
        surfsim_wafer_destroy(wafer);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bottom_mask_is_not_mirrored),
        cmocka_unit_test(both_faces_etch_alike_and_meet),
        cmocka_unit_test(long_etch_of_both_faces_ends_on_111_planes),
        cmocka_unit_test(pit_stops_under_a_membrane),
        cmocka_unit_test(isotropic_groove_becomes_a_sigma_in_koh),
        cmocka_unit_test(far_face_is_sealed),
        cmocka_unit_test(pit_too_small_to_go_through_warns),
        cmocka_unit_test(cavity_floods_when_broken_into),
        cmocka_unit_test(two_etches_equal_one),
        cmocka_unit_test(second_mask_lies_on_the_etched_floor),
        cmocka_unit_test(coated_wall_holds_while_the_floor_goes_on),
        cmocka_unit_test(buried_oxide_stops_the_etch),
        cmocka_unit_test(high_index_groove_has_unequal_walls),
        cmocka_unit_test(mask_on_111_leaves_it_flat),
        cmocka_unit_test(piece_cut_out_by_a_moat_is_reported),
        cmocka_unit_test(thin_oxide_masks_but_warns),
        cmocka_unit_test(sides_stand_for_what_lies_beyond),
        cmocka_unit_test(resolution_may_change_between_steps),
        cmocka_unit_test(fine_mask_holds_on_coarse_cells),
        cmocka_unit_test(narrowest_line_without_a_warning_survives),
    };
    return cmocka_run_group_tests(tests, etching_setup, etching_teardown);
}
