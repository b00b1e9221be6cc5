/* The lists of a sweep, and its table. */
#include "io/file.h"
#include "io/json.h"
#include "io/sweep/table.h"
#include "support/scratch.h"

#include <locale.h>
#include <stdlib.h>

/* `expected` has a bar after each value. */
static void assert_values(const char *request, const char *expected)
{
    ssio_axes axes = {.count = 0};
    assert_ok(ssio_axes_read(ctx, &request, 1, &axes));
    char found[256] = "", *end = found;
    for (size_t i = 0; i < axes.case_count; i++)
        end = stpcpy(stpcpy(end, ssio_axes_value(&axes, i, 0)->text), "|");
    assert_string_equal(found, expected);
    ssio_axes_release(&axes);
}

static void commas_in_brackets_and_quotes_do_not_split(void **state)
{
    (void)state;
    assert_values("k=1, 2 min ,3", "1|2 min|3|");
    assert_values("k=[1,0,0], [[1,1],[0,2]],{a: 1, b: 2}", "[1,0,0]|[[1,1],[0,2]]|{a: 1, b: 2}|");
    assert_values("k=\"a,b\",'it''s, so',\"say \\\",\\\"\"", "a,b|it's, so|say \",\"|");
    assert_values("k=[\"],\", it's],{a: '},'},x", "[\"],\", it's]|{a: '},'}|x|");
    assert_values("k=o'clock,a[1,b=c", "o'clock|a[1|b=c|");
    assert_values("k=../a.gds,1/../b.gds,'1..2'", "../a.gds|1/../b.gds|1..2|");
}

static void ranges_include_their_ends_in_any_locale(void **state)
{
    (void)state;
    setlocale(LC_ALL, "de_DE.UTF-8");
    assert_values("k=10..30:10min,1 h", "10 min|20 min|30 min|1 h|");
    assert_values("k=1 um/s .. 2 um/s : 0.5", "1 um/s|1.5 um/s|2 um/s|");
    assert_values("k=-0.3..0.3:0.1", "-0.3|-0.2|-0.1|0|0.1|0.2|0.3|");
    assert_values("k=5..1:2,5..1:-3,7..7:1", "5|3|1|5|2|7|");
    assert_values("k=1e-3..1:x10,8..1:x2,1..5:x2", "0.001|0.01|0.1|1|8|4|2|1|1|2|4|");
    setlocale(LC_ALL, "C");
}

static void bad_lists_are_refused(void **state)
{
    (void)state;
    static const char *const faults[][3] = {
        {"k", NULL, "--vary k: write KEY=VALUES"},
        {"k=1,,2", NULL, "a value is empty"},
        {"k=1,", NULL, "a value is empty"},
        {"k=1..5", NULL, "needs a step"},
        {"k=1..5:0", NULL, "cannot be 0"},
        {"k=0..5:x2", NULL, "numbers above 0"},
        {"k=1..5:x1", NULL, "other than 1"},
        {"k=30min..1h:10min", NULL, "not both \"min\" and \"h\""},
        {"k=\"open,2", NULL, "not one whole quoted text"},
        {"k=0..1:1e-300", NULL, "at most 100000"},
        {"j=1..400:1", "k=1..400:1", "160000 cases"},
        {"k=1", "k =2", "already varied"},
    };
    for (size_t i = 0; i < SS_COUNT(faults); i++) {
        ssio_axes axes = {.count = 0};
        assert_fails(ssio_axes_read(ctx, faults[i], faults[i][1] ? 2 : 1, &axes),
                     SURFSIM_ERR_ARGUMENT, faults[i][2]);
        ssio_axes_release(&axes);
    }
}

static char *figures_with_pits(int count)
{
    ssio_json json = {0};
    ssio_json_count(&json, "steps", 2);
    ssio_json_text(&json, "name", "\\\"}], \"x\": 1\\");
    ssio_json_open(&json, "pits", '[');
    for (int i = 0; i < count; i++) {
        ssio_json_open(&json, NULL, '{');
        ssio_json_numbers(&json, "at", (const double[]){-1.5 - i, NAN}, 2);
        ssio_json_close(&json, '}');
    }
    ssio_json_close(&json, ']');
    ssio_json_flag(&json, "through", count > 1);
    return json.text;
}

static void the_table_merges_columns_and_keeps_text_as_text(void **state)
{
    (void)state;
    char *none = figures_with_pits(0), *two = figures_with_pits(2);
    ssio_outcome outcomes[] = {{SURFSIM_OK, "", none},
                               {SURFSIM_ERR_ARGUMENT, "no \"x\",\nnor y", ""},
                               {SURFSIM_OK, "@home", two},
                               {SURFSIM_OK, "", none}};
    ssio_sweep_table table = {.outcomes = outcomes};
    assert_ok(
        ssio_axes_read(ctx, (const char *[]){"steps=-5,-5 m", "-k==1+1,[1,2]"}, 2, &table.axes));
    assert_ok(ssio_write_sweep_table(ctx, "results.csv", &table));
    char *text;
    assert_ok(ssio_read_text(ctx, "results.csv", 1000, &text));
    assert_string_equal(text, "case,steps,\"'-k\",status,result.steps,"
                              "pits.1.at.1,pits.1.at.2,pits.2.at.1,pits.2.at.2,through,message\n"
                              "1,-5,\"'=1+1\",ok,2,,,,,false,\n"
                              "2,-5,\"[1,2]\",failed,,,,,,,\"no \"\"x\"\",\nnor y\"\n"
                              "3,\"'-5 m\",\"'=1+1\",ok,2,-1.5,,-2.5,,true,\"'@home\"\n"
                              "4,\"'-5 m\",\"[1,2]\",ok,2,,,,,false,\n");
    ssio_axes_release(&table.axes);
    free(text);
    free(none);
    free(two);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commas_in_brackets_and_quotes_do_not_split),
        cmocka_unit_test(ranges_include_their_ends_in_any_locale),
        cmocka_unit_test(bad_lists_are_refused),
        cmocka_unit_test(the_table_merges_columns_and_keeps_text_as_text),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
