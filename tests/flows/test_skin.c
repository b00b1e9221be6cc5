/* Upright <110> walls under a mask end as two {111} planes that lean out from the mask's edge and
 * from the floor's. A skin would let the upper one slide away under the mask. */
#include "flows/flows.h"
#include "wafer/wet/step.h"

static const double half_width = 8, height = 16;

static double trench(double x, double y, double z)
{
    (void)y;
    return fmax(fabs(x) - half_width, -height - z);
}

static void check_walls_lean_out(surfsim_wafer *wafer)
{
    etch(wafer, 15, TOP);
    for (int depth = 2; depth < height; depth += 3)
        check_figure("wall", reach_at(wafer, 0, 0, -depth, 0, 39),
                     half_width + fmin(depth, height - depth) / TAN_111, 1);
    surfsim_wafer_destroy(wafer);
}

static surfsim_wafer *soi_wafer(void)
{
    const surfsim_buried_layer oxide = {"oxide", height, 3};
    surfsim_wafer_params params = wafer_params(80, 8, 30);
    params.layers = &oxide;
    params.layer_count = 1;
    return make_wafer(params);
}

/* Deeper, by the thickness of a film. */
static double slot(double x, double y, double z)
{
    return trench(x, y, z + 2);
}

static void walls_that_stand_on_a_buried_oxide(void **state)
{
    (void)state;
    surfsim_wafer *wafer = soi_wafer();
    open_trench(wafer, "nitride", 2, -half_width, half_width, TOP);
    hollow_out(wafer, 0, slot);
    check_walls_lean_out(wafer);
}

static void walls_that_stand_on_a_coated_floor(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_wafer(wafer_params(80, 8, 30));
    hollow_out(wafer, 0, slot);
    deposit(wafer, "nitride", 2, TOP);
    hollow_out(wafer, 1, trench);
    check_walls_lean_out(wafer);
}

/* The faces that get a skin, as bits of surfsim_side. */
static int32_t skins_of_an_etch(surfsim_wafer *wafer)
{
    surfsim_wet_etch_params params = etch_params(1, BOTH);
    params.pause_every_s = 1;
    assert_int_equal(surfsim_wafer_wet_etch(wafer, &params), SURFSIM_PAUSED);
    return wafer->unfinished->leg.skins;
}

/* The mask roofs the cavity, and is open only over the oxide's bare middle. */
static double wide_slot(double x, double y, double z)
{
    return slot(fmax(fabs(x) - 4, 0), y, z);
}

static void cavity_under_a_mask(void **state)
{
    (void)state;
    surfsim_wafer *wafer = soi_wafer();
    open_trench(wafer, "nitride", 2, -3, 3, TOP);
    hollow_out(wafer, 0, wide_slot);
    assert_int_equal(skins_of_an_etch(wafer), BOTTOM);
    surfsim_wafer_destroy(wafer);
}

static double back_trench(double x, double y, double z)
{
    return trench(x, y, -40 - z);
}

/* Without a skin, the corner would lag by about 6 cells. */
static void bare_walls_of_the_other_face_do_not_count(void **state)
{
    (void)state;
    surfsim_wafer *wafers[2];
    for (int w = 0; w < 2; w++) {
        wafers[w] = make_wafer(wafer_params(60, 60, 40));
        if (w == 1)
            hollow_out(wafers[w], 0, back_trench);
        mask_box(wafers[w], -20, -20, 20, 20, SURFSIM_DRAWN_COVERED, TOP);
        etch(wafers[w], 8, TOP);
    }
    assert_true(height_difference(wafers[0], wafers[1]) == 0);
    surfsim_wafer_destroy(wafers[0]);
    surfsim_wafer_destroy(wafers[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walls_that_stand_on_a_buried_oxide),
        cmocka_unit_test(walls_that_stand_on_a_coated_floor),
        cmocka_unit_test(cavity_under_a_mask),
        cmocka_unit_test(bare_walls_of_the_other_face_do_not_count),
    };
    return cmocka_run_group_tests(tests, etching_setup, etching_teardown);
}
