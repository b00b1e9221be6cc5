/* Blanket wafers against the rates that an independent fit to the same measurements gave. */
#include "wafer/etching.h"

#include <stdlib.h>

typedef struct plane {
    int32_t face[3];
    double um_per_min[4]; /* KOH 30, 40 and 50 % at 70 °C; TMAH 20 % at 80 °C */
} plane;

static const plane planes[] = {
    {{1, 0, 0}, {0.797, 0.599, 0.539, 0.603}}, {{1, 1, 0}, {1.455, 1.293, 0.870, 1.114}},
    {{2, 1, 0}, {1.561, 1.233, 0.959, 1.154}}, {{2, 1, 1}, {1.285, 0.950, 0.631, 1.132}},
    {{2, 2, 1}, {0.775, 0.614, 0.415, 1.142}}, {{3, 1, 0}, {1.456, 1.088, 0.757, 1.184}},
    {{3, 1, 1}, {1.436, 1.067, 0.746, 1.223}}, {{3, 2, 0}, {1.543, 1.287, 1.006, 1.150}},
    {{3, 3, 1}, {1.060, 0.841, 0.567, 1.147}}, {{5, 3, 0}, {1.556, 1.278, 1.033, 1.152}},
    {{5, 4, 0}, {1.512, 1.296, 0.951, 1.140}}, {{1, 1, 1}, {0.005, 0.009, 0.009, 0.017}},
};

/* Timed from a fifth of the way, once the steps on the face have settled into their pattern. */
static double blanket_rate(surfsim_wafer_params params, const surfsim_etchant *etchant,
                           double expected)
{
    /* Low-index faces sink a whole layer at a time, which takes more depth to average out. */
    const int32_t *face = params.orientation;
    const int largest = (int)fmax(abs(face[0]), fmax(abs(face[1]), abs(face[2])));
    const bool low_index =
        face[0] % largest == 0 && face[1] % largest == 0 && face[2] % largest == 0;
    const double depth = low_index ? 125 : 30;
    params.thickness_um = depth + 10;
    surfsim_wafer *wafer = make_wafer(params);
    surfsim_wet_etch_params step = etch_params(depth / expected, SURFSIM_SIDE_TOP);
    step.etchant = etchant;
    step.pause_every_s = step.time_s / 5;
    assert_int_equal(surfsim_wafer_wet_etch(wafer, &step), SURFSIM_PAUSED);
    const double first_height = summarise_heights(wafer, "height").mean,
                 first_s = etch_report(wafer).time_s;
    surfsim_status status;
    do
        status = surfsim_wafer_resume(wafer);
    while (status == SURFSIM_PAUSED);
    assert_ok(status);
    const height_summary last = summarise_heights(wafer, "height");
    assert_near(last.highest, last.lowest, 0.5);
    const double rate = 60 * (first_height - last.mean) / (etch_report(wafer).time_s - first_s);
    surfsim_wafer_destroy(wafer);
    return rate;
}

static void check_etchant(size_t column, const char *name, double concentration,
                          double temperature_c)
{
    surfsim_etchant_params bath;
    surfsim_etchant_params_init(&bath, sizeof bath);
    bath.name = name;
    bath.concentration_wt_percent = concentration;
    bath.temperature_c = temperature_c;
    surfsim_etchant *etchant;
    assert_ok(surfsim_etchant_create(ctx, &bath, &etchant));
    double worst = 0;
    for (size_t p = 0; p < sizeof planes / sizeof *planes; p++) {
        surfsim_wafer_params params = wafer_params(13, 13, 1);
        memcpy(params.orientation, planes[p].face, sizeof params.orientation);
        params.sides = (int32_t)((p + column) % 2);
        const double expected = planes[p].um_per_min[column];
        const double error = 100 * (blanket_rate(params, etchant, expected) / expected - 1);
        if (!(fabs(error) <= 1))
            fail_msg("(%d%d%d) is %.2f %% off", planes[p].face[0], planes[p].face[1],
                     planes[p].face[2], error);
        worst = fabs(error) > fabs(worst) ? error : worst;
    }
    check_figure("worst error, %", worst, 0, 1);
    surfsim_etchant_destroy(etchant);
}

static void koh_30(void **state)
{
    (void)state;
    check_etchant(0, "KOH", 30, 70);
}

static void koh_40(void **state)
{
    (void)state;
    check_etchant(1, "KOH", 40, 70);
}

static void koh_50(void **state)
{
    (void)state;
    check_etchant(2, "KOH", 50, 70);
}

static void tmah_20(void **state)
{
    (void)state;
    check_etchant(3, "TMAH", 20, NAN);
}

/* Any signs, any order of indices and any turn of the layout, with both kinds of side. */
static void any_face_sinks_at_its_closed_form_rate(void **state)
{
    (void)state;
    uint64_t seed = 7;
    for (int trial = 0; trial < 8; trial++) {
        surfsim_wafer_params params = wafer_params(24, 22, 1);
        double normal[3], other[3];
        for (int i = 0; i < 3; i++) {
            normal[i] = params.orientation[i] = (int32_t)(13 * test_random(&seed)) - 6;
            other[i] = test_random(&seed) - 0.5;
        }
        for (int i = 0; i < 3; i++)
            params.x_axis[i] =
                normal[(i + 1) % 3] * other[(i + 2) % 3] - normal[(i + 2) % 3] * other[(i + 1) % 3];
        params.sides = trial % 2;
        const double expected = surfsim_etchant_plane_rate(koh, normal);
        check_figure("rate", blanket_rate(params, koh, expected), expected, 0.01 * expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(koh_30),
        cmocka_unit_test(koh_40),
        cmocka_unit_test(koh_50),
        cmocka_unit_test(tmah_20),
        cmocka_unit_test(any_face_sinks_at_its_closed_form_rate),
    };
    return cmocka_run_group_tests(tests, etching_setup, etching_teardown);
}
