/* Seeded random flows on random wafers, held to what must be true of any of them. */
#include "wafer/etching.h"
#include "wafer/state.h"

static int pick(uint64_t *seed, int count)
{
    return (int)(count * test_random(seed));
}

static surfsim_wafer *random_wafer(uint64_t *seed)
{
    static const int32_t faces[][3] = {{1, 0, 0}, {0, 0, -1}, {1, 1, 0},
                                       {1, 1, 1}, {1, -1, 3}, {2, 1, 0}};
    const surfsim_buried_layer oxide = {"oxide", 3 + 3 * test_random(seed),
                                        0.1 + 1.5 * test_random(seed)};
    const double width = 14 + pick(seed, 20), height = 14 + pick(seed, 20);
    surfsim_wafer_params params = wafer_params(width, height, 12 + 8 * test_random(seed));
    memcpy(params.orientation, faces[pick(seed, 6)], sizeof params.orientation);
    params.sides = pick(seed, 2);
    params.layers = &oxide;
    params.layer_count = pick(seed, 4) == 0;
    return make_wafer(params);
}

static void random_mask(surfsim_wafer *wafer, uint64_t *seed)
{
    double xy[10];
    for (int n = 0; n < 10; n++)
        xy[n] = 44 * test_random(seed) - 22;
    surfsim_mask_params mask = mask_params(xy, &(size_t){5});
    mask.drawn = pick(seed, 2);
    mask.side = 1 + pick(seed, 3);
    mask.thickness_um = 0.05 + 3 * test_random(seed);
    assert_ok(surfsim_wafer_mask(wafer, &mask));
}

/* Silicon only goes, and a twin that is paused and reloaded ends the same. */
static void random_etch(surfsim_wafer *wafer, uint64_t *seed)
{
    saved_state start = save_wafer(wafer);
    surfsim_wafer *twin;
    assert_ok(load_wafer(&start, &twin));
    test_free(start.bytes);
    const int k_low = -(int)(wafer->thickness_um / wafer->grid.cell_um) - 2,
              count = wafer->grid.nx * wafer->grid.ny * (2 - k_low);
    float *before = read_voxels(&wafer->layers[0].field, k_low, 2);

    const double minutes = 1 + 6 * test_random(seed);
    surfsim_wet_etch_params params = etch_params(minutes, (surfsim_side)(1 + pick(seed, 3)));
    assert_ok(surfsim_wafer_wet_etch(wafer, &params));
    float *after = read_voxels(&wafer->layers[0].field, k_low, 2);
    for (int n = 0; n < count; n++)
        assert_true(after[n] > 0 || before[n] < 0);

    params.pause_every_s = params.time_s * (0.2 + test_random(seed));
    surfsim_status status = surfsim_wafer_wet_etch(twin, &params);
    while (status == SURFSIM_PAUSED)
        status = surfsim_wafer_resume(twin);
    assert_ok(status);
    assert_same_bits(wafer, twin);
    surfsim_wafer_destroy(twin);
    test_free(before);
    test_free(after);
}

/* Whatever its shape, a wafer that is coated all over loses nothing. */
static void check_sealed(surfsim_wafer *wafer)
{
    surfsim_mask_params coat = mask_params(NULL, NULL);
    coat.side = SURFSIM_SIDE_BOTH;
    assert_ok(surfsim_wafer_mask(wafer, &coat));
    etch(wafer, 10, SURFSIM_SIDE_BOTH);
    assert_int_equal(etch_report(wafer).atoms_removed, 0);
}

static void any_flow_keeps_its_promises(void **state)
{
    (void)state;
    for (uint64_t flow = 1; flow <= 24; flow++) {
        uint64_t seed = flow;
        surfsim_wafer *wafer = random_wafer(&seed);
        for (int round = 0; round < 3; round++) {
            random_mask(wafer, &seed);
            if (pick(&seed, 5) == 0)
                assert_ok(surfsim_wafer_set_resolution(wafer, 0.7 + 0.7 * test_random(&seed)));
            random_etch(wafer, &seed);
            if (pick(&seed, 2))
                assert_ok(surfsim_wafer_strip(wafer, "nitride"));
        }
        check_sealed(wafer);
        surfsim_wafer_destroy(wafer);
        test_take_warnings();
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_flow_keeps_its_promises)};
    return cmocka_run_group_tests(tests, etching_setup, etching_teardown);
}
