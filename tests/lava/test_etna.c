/* Etna in July 2006 against the results of the model's authors (Spataro et al. 2010). The data are
 * not ours to ship: SURFSIM_DATA names the folder that holds etna-2006. */
#include "lava/flow.h"

#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

enum {
    COLUMNS = 517,
    ROWS = 378,
    CELLS = COLUMNS * ROWS,
    VENT_ROW = 114,
    VENT_COLUMN = 71,
    DAYS = 15
};

/* The numbers of a file, plain or gzipped, after some words. Release with test_free. */
static double *read_numbers(const char *stem, const char *ending, int skipped_words, size_t count)
{
    const char *folder = getenv("SURFSIM_DATA");
    char path[4096];
    snprintf(path, sizeof path, "%s/etna-2006/%s%s", folder ? folder : DEFAULT_DATA, stem, ending);
    gzFile file = gzopen(path, "rb");
    if (!file) {
        print_message("    skipped: there is no %s\n", path);
        skip();
    }
    const unsigned room = 16 * CELLS;
    char *text = test_calloc(room + 1, 1), *at = text;
    assert_true(gzread(file, text, room) > 0);
    gzclose(file);
    for (int word = 0; word < skipped_words; word++) {
        at += strspn(at, " \t\r\n");
        at += strcspn(at, " \t\r\n");
    }
    double *numbers = test_malloc(count * sizeof *numbers);
    for (size_t n = 0; n < count; n++) {
        const char *start = at;
        numbers[n] = strtod(start, &at);
        assert_true(at > start);
    }
    test_free(text);
    return numbers;
}

static double *read_grid(const char *stem, const char *ending)
{
    return read_numbers(stem, ending, 12, CELLS);
}

static surfsim_lava *etna(const surfsim_lava_model *model, surfsim_precision precision,
                          bool whole_space)
{
    double *height = read_grid("2006_000000000000", "_Morphology.asc");
    double *daily = read_numbers("2006_000000000000", "_EmissionRate.txt", 5, DAYS);
    surfsim_lava_params params =
        lava_params((surfsim_terrain){height, COLUMNS, ROWS, {0, 0}, 10}, model);
    params.precision = precision;
    params.whole_space = whole_space;
    surfsim_lava *lava = make_lava(params);
    double times[2 * DAYS], rates[2 * DAYS];
    for (int n = 0; n < 2 * DAYS; n++) {
        times[n] = 86400.0 * ((n + 1) >> 1);
        rates[n] = daily[n / 2];
    }
    for (int column = VENT_COLUMN; column <= VENT_COLUMN + 6; column += 6) {
        const double xy[2] = {10 * column + 5, 10 * (ROWS - VENT_ROW) - 5};
        assert_ok(
            surfsim_lava_add_vent(lava, &(surfsim_vent){xy, 1, times, rates, (size_t)2 * DAYS}));
    }
    test_free(height);
    test_free(daily);
    return lava;
}

static surfsim_lava_model model_of_2010(void)
{
    surfsim_lava_model model = default_model();
    model.clock_offset_s = model.time_step_s;
    return model;
}

static void check_cells(surfsim_lava *lava, const char *field, const char *stem, const char *ending)
{
    double *found = read_field(lava, field), *expected = read_grid(stem, ending), largest = 0;
    for (int n = 0; n < CELLS; n++)
        largest = fmax(largest, fabs((isnan(found[n]) ? 0 : found[n]) - expected[n]));
    print_message("    %s, %s: within %.2g\n", stem, field, largest);
    assert_true(largest <= 1e-6);
    test_free(found);
    test_free(expected);
}

static void double_precision_agrees_cell_by_cell(void **state)
{
    (void)state;
    const surfsim_lava_model model = model_of_2010();
    surfsim_lava *lava = etna(&model, SURFSIM_PRECISION_DOUBLE, false);
    const int steps[] = {100, 1000, 4000}, covered[] = {409, 2586, 6836};
    for (int n = 0; n < 3; n++) {
        char stem[64];
        snprintf(stem, sizeof stem, "expected/2006_%012d", steps[n]);
        assert_ok(surfsim_lava_advance(lava, 120.0 * steps[n]));
        check_cells(lava, "liquid", stem, "_Thickness.asc.gz");
        check_cells(lava, "solid", stem, "_SolidifiedLavaThickness.asc.gz");
        check_cells(lava, "temperature", stem, "_Temperature.asc.gz");
        assert_int_equal(info_of(lava).covered_cells, covered[n]);
    }
    surfsim_lava_destroy(lava);
}

static void so_do_the_parameters_of_2015(void **state)
{
    (void)state;
    surfsim_lava_model model = default_model();
    model.time_step_s = 60;
    model.solid_relaxation = 0.075;
    model.vent_relaxation = 0.9;
    model.solid_critical_height_m = 60;
    model.vent_critical_height_m = 0.4;
    model.cooling = 9;
    surfsim_lava *lava = etna(&model, SURFSIM_PRECISION_DOUBLE, false);
    assert_ok(surfsim_lava_advance(lava, 60 * 10000));
    check_cells(lava, "liquid", "expected/params2015_000000010000", "_Thickness.asc.gz");
    check_cells(lava, "solid", "expected/params2015_000000010000",
                "_SolidifiedLavaThickness.asc.gz");
    surfsim_lava_destroy(lava);
}

static void whole_space_gives_the_same_bits(void **state)
{
    (void)state;
    surfsim_lava *flows[2];
    for (int whole = 0; whole < 2; whole++) {
        flows[whole] = etna(NULL, SURFSIM_PRECISION_DOUBLE, whole);
        assert_ok(surfsim_lava_advance(flows[whole], 120 * 150));
    }
    assert_same_flow(flows[0], flows[1]);
    surfsim_lava_destroy(flows[0]);
    surfsim_lava_destroy(flows[1]);
}

static double overlap(const double *one, const double *other)
{
    double both = 0, either = 0;
    for (int n = 0; n < CELLS; n++) {
        both += one[n] > 0 && other[n] > 0;
        either += one[n] > 0 || other[n] > 0;
    }
    return both / either;
}

/* One flipped comparison rearranges the thickness everywhere, so the end is judged as a whole. */
static void both_precisions_end_alike(void **state)
{
    (void)state;
    const surfsim_lava_model model = model_of_2010();
    double *expected = read_grid("expected/2006_000000016000", "_SolidifiedLavaThickness.asc.gz");
    double *mapped = read_grid("2006_000000000000", "_RealEvent.asc");
    for (int precision = SURFSIM_PRECISION_SINGLE; precision <= SURFSIM_PRECISION_DOUBLE;
         precision++) {
        surfsim_lava *lava = etna(&model, (surfsim_precision)precision, false);
        assert_ok(surfsim_lava_advance(lava, INFINITY));
        const surfsim_lava_info info = info_of(lava);
        double *thickness = read_field(lava, "thickness"), run_out = 0;
        for (int row = 0; row < ROWS; row++)
            for (int column = 0; column < COLUMNS; column++)
                if (thickness[row * COLUMNS + column] > 0)
                    run_out = fmax(run_out, 10 * hypot(row - VENT_ROW, column - VENT_COLUMN));
        print_message("    precision %d: %d steps, %d cells, overlap %.3f, run-out %.0f m, mass "
                      "error %.1e, fitness %.3f\n",
                      precision, (int)info.time_steps, (int)info.covered_cells,
                      overlap(thickness, expected), run_out, mass_error(lava),
                      sqrt(overlap(thickness, mapped)));
        assert_true(info.finished && info.liquid_m3 == 0 && info.lost_m3 == 0);
        assert_near(info.emitted_m3, 4699780.6, 0.1);
        assert_true(overlap(thickness, expected) >= 0.9);
        assert_near((double)info.covered_cells, 9831, 0.03 * 9831);
        assert_near(run_out, 4330, 100);
        assert_true(mass_error(lava) <= (precision == SURFSIM_PRECISION_DOUBLE ? 1e-11 : 1e-6));
        test_free(thickness);
        surfsim_lava_destroy(lava);
    }
    test_free(expected);
    test_free(mapped);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(double_precision_agrees_cell_by_cell),
        cmocka_unit_test(so_do_the_parameters_of_2015),
        cmocka_unit_test(whole_space_gives_the_same_bits),
        cmocka_unit_test(both_precisions_end_alike),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
