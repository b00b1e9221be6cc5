/* Passing the wafer between atoms and voxels moves no surface by more than half a cell. An etch of
 * next to no time does the passing and nothing else. */
#include "flows/flows.h"
#include "wafer/state.h"

enum {
    ACROSS = 32,
    K_LOW = -20,
    K_HIGH = 3,
    VOXELS = ACROSS * ACROSS * (K_HIGH - K_LOW)
};

static float *silicon_of(const surfsim_wafer *wafer)
{
    return read_voxels(&wafer->layers[0].field, K_LOW, K_HIGH);
}

/* The other field's largest distance where the one's surface crosses a line between two voxels. */
static double farthest_crossing(const float *one, const float *other)
{
    const int steps[3] = {1, ACROSS, ACROSS * ACROSS}, ends[3] = {ACROSS, ACROSS, K_HIGH - K_LOW};
    double farthest = 0;
    for (int n = 0; n < VOXELS; n++)
        for (int axis = 0; axis < 3; axis++) {
            const int next = n + steps[axis];
            if (n / steps[axis] % ends[axis] + 1 == ends[axis] || (one[n] < 0) == (one[next] < 0))
                continue;
            const double share = one[n] / (one[n] - one[next]);
            farthest = fmax(farthest, fabs(other[n] + share * (other[next] - other[n])));
        }
    return farthest;
}

static void check_movement(const char *name, float *before, const surfsim_wafer *wafer)
{
    float *after = silicon_of(wafer);
    check_figure(name, fmax(farthest_crossing(before, after), farthest_crossing(after, before)), 0,
                 0.5);
    test_free(before);
    test_free(after);
}

/* With a hexagonal opening, so that walls lie many ways. */
static surfsim_wafer *masked_wafer(int face)
{
    surfsim_wafer_params params = wafer_params(ACROSS, ACROSS, 30);
    memcpy(params.orientation, (int32_t[]){1, face > 0, face > 1}, sizeof params.orientation);
    surfsim_wafer *wafer = make_wafer(params);
    const double xy[] = {-11.3, -4, -3, -10.6, 9, -8, 11.2, 3, 4, 10.4, -8.5, 9};
    surfsim_mask_params mask = mask_params(xy, &(size_t){6});
    mask.thickness_um = 3;
    assert_ok(surfsim_wafer_mask(wafer, &mask));
    return wafer;
}

static void dry_etched_shapes_pass_to_atoms_and_back(void **state)
{
    (void)state;
    for (int face = 0; face < 3; face++) {
        surfsim_wafer *wafer = masked_wafer(face);
        bosch(wafer, 8, TOP);
        if (face == 1)
            etch_all_round(wafer, "silicon", 2.3, TOP);
        float *before = silicon_of(wafer);
        etch(wafer, 1e-6, TOP);
        assert_true(etch_report(wafer).surface_atoms > 1000);
        check_movement("through atoms", before, wafer);
        surfsim_wafer_destroy(wafer);
    }
}

static void wet_etched_shapes_pass_to_voxels_and_back(void **state)
{
    (void)state;
    for (int face = 0; face < 2; face++) {
        surfsim_wafer *wafer = masked_wafer(face);
        etch(wafer, 7, TOP);
        float *before = silicon_of(wafer);
        etch_all_round(wafer, "silicon", 1e-4, TOP);
        etch_straight(wafer, "silicon", 1e-4, TOP);
        check_movement("through voxels", before, wafer);
        surfsim_wafer_destroy(wafer);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dry_etched_shapes_pass_to_atoms_and_back),
        cmocka_unit_test(wet_etched_shapes_pass_to_voxels_and_back),
    };
    return cmocka_run_group_tests(tests, etching_setup, etching_teardown);
}
