/* Measures what the automaton really leaves, atomic steps and all. Cells are 1 µm. */
#include "masks/shapes.h"
#include "support/support.h"

#define CELLS 100

static surfsim_wafer *wafer;

static int make_wafer(void **state)
{
    (void)state;
    surfsim_wafer_params params;
    surfsim_wafer_params_init(&params, sizeof params);
    params.window_um[2] = params.window_um[3] = params.thickness_um = CELLS;
    params.resolution_um = 1;
    return surfsim_wafer_create(ctx, &params, &wafer);
}

static int destroy_wafer(void **state)
{
    (void)state;
    surfsim_wafer_destroy(wafer);
    return 0;
}

static void keep_last(void *user, const surfsim_opening *opening)
{
    *(surfsim_opening *)user = *opening;
}

static surfsim_opening etch_in_koh(const shapes *s, surfsim_drawn drawn, double depth_um)
{
    surfsim_mask_params mask;
    surfsim_mask_params_init(&mask, sizeof mask);
    mask.shapes = covered(s).shapes;
    mask.drawn = (int32_t)drawn;
    assert_ok(surfsim_wafer_mask(wafer, &mask));
    surfsim_etchant *koh;
    assert_ok(surfsim_etchant_create(ctx, NULL, &koh));
    surfsim_wet_etch_params etch;
    surfsim_wet_etch_params_init(&etch, sizeof etch);
    etch.etchant = koh;
    etch.until = SURFSIM_UNTIL_DEPTH;
    etch.depth_um = depth_um;
    assert_ok(surfsim_wafer_wet_etch(wafer, &etch));
    surfsim_etchant_destroy(koh);
    surfsim_opening opening = {0};
    assert_ok(surfsim_wafer_openings(wafer, keep_last, &opening));
    return opening;
}

/* Edges at 45° make upright {100} walls, which move as fast as the floor. */
static void a_diamond_is_underetched_by_its_depth(void **state)
{
    (void)state;
    shapes s = {0};
    add_regular(&s, 50, 50, 44, 4, 0);
    const surfsim_opening opening = etch_in_koh(&s, SURFSIM_DRAWN_OPEN, 6);
    assert_near(opening.depth_um, 6, 0.25);
    assert_near(opening.underetch_um, 6, 0.5);
}

static void a_mesa_retreats_most_along_its_diagonal(void **state)
{
    (void)state;
    shapes s = {0};
    add_box(&s, 15, 15, 85, 85);
    const surfsim_opening opening = etch_in_koh(&s, SURFSIM_DRAWN_COVERED, 6);
    surfsim_view view = {.size = sizeof view};
    assert_ok(surfsim_wafer_map(wafer, "height", &view));
    int first_unetched = 0;
    while (((const float *)view.data)[first_unetched * (CELLS + 1)] < -0.15)
        first_unetched++;
    surfsim_wafer_unmap(wafer, &view);
    assert_near(opening.max_underetch_um, (first_unetched - 15) * sqrt(2), 1);
}

static void a_pit_in_a_pit_is_not_underetched(void **state)
{
    (void)state;
    shapes outer = {0}, inner = {0};
    add_box(&outer, 10, 10, 90, 90);
    add_box(&inner, 35, 35, 65, 65);
    etch_in_koh(&outer, SURFSIM_DRAWN_OPEN, 10);
    assert_ok(surfsim_wafer_strip(wafer, "nitride"));
    const surfsim_opening opening = etch_in_koh(&inner, SURFSIM_DRAWN_OPEN, 8);
    assert_near(opening.depth_um, 18, 0.25);
    assert_near(opening.max_underetch_um, 0, 1);
    /* Each {111} wall lies within a bilayer or two of the mask's edge. */
    assert_near(opening.floor_size_um[0], 30 - 8 * sqrt(2), 1.5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_diamond_is_underetched_by_its_depth, make_wafer,
                                        destroy_wafer),
        cmocka_unit_test_setup_teardown(a_mesa_retreats_most_along_its_diagonal, make_wafer,
                                        destroy_wafer),
        cmocka_unit_test_setup_teardown(a_pit_in_a_pit_is_not_underetched, make_wafer,
                                        destroy_wafer),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
