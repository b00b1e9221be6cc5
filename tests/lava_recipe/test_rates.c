/* Effusion rates in CSV files. */
#include "io/lava/keys.h"
#include "support/scratch.h"

static surfsim_status parse(const char *text, ssio_lava_rates *rates)
{
    *rates = (ssio_lava_rates){0};
    return ssio_lava_read_rates_file(ctx, scratch_text("rates.csv", text), NULL, rates);
}

static void every_spelling_gives_one_table(void **state)
{
    (void)state;
    const char *const texts[] = {
        "time (h),rate (m3/s)\n0,1.5\n36,2\n",
        "0 d,1.5\n1.5 d,2",
        "\uFEFFEtna 2006;;\r\nTADR [m³/s];Days;Note\r\n1,5;0;start\r\n;;\r\n2;1,5;\r\n",
        "# from MODIS\ntime\trate\nmin\tm3/h\n0\t5400\n2160\t7200\nTotal\t12600\n",
        "date,rate\n2004-02-28 12:00,1.5\n2004-03-01,2\n",
        "time,rate\n2006-12-31T12:00:00.000Z,1.5\n2007-01-02T01:30:00+01:30,2\n",
        "date,rate\n12/07/2006 0:00,1.5\n13/07/2006 12:00,2\n",
        "date,rate\n7/12/2006,1.5\n7/13/2006 12:00:00,2\n",
        "date,rate\n7/12/2006 12:30 AM,1.5\n7/13/2006 12:30 pm,2\n",
        "date;rate\n04.07.2006;1,5\n05.07.2006 12:00;2\n",
        "date,rate\n30-Sep-2006,1.5\n1 October 2006 12:00,2\n"};
    for (size_t i = 0; i < SS_COUNT(texts); i++) {
        ssio_lava_rates rates;
        assert_ok(parse(texts[i], &rates));
        assert_int_equal(rates.count, 2);
        assert_near(rates.times_s[0], 0, 0);
        assert_near(rates.times_s[1], 36 * 3600, 0);
        assert_near(rates.rates_m3_per_s[0], 1.5, 1e-15);
        assert_near(rates.rates_m3_per_s[1], 2, 1e-15);
        ssio_lava_rates_release(&rates);
    }
}

static void mistakes_are_named(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"time,rate\n0,1\n5,2\n", ":2: the time 0 has no unit"},
        {"hours,rate\n5,1\n4,2\n", ":3: the time 4 is earlier"},
        {"hours,rate\n0,1\n4,\n", ":3: the rate is \"\""},
        {"hours,rate\n0,1\n4,2,5\n", ":3: the row has more cells"},
        {"hours,rate (kg/s)\n0,1\n4,2\n", ":1: the unit in \"rate (kg/s)\""},
        {"hours,east,west\n0,1,1\n4,2,2\n", "as \"column\""},
        {"hours,rate\n0,1\n", "two or more rows"},
        {"date,rate\n04/07/2006,1\n05/07/2006,2\n", ":2: the dates do not show whether 04/07/2006"},
        {"date,rate\n2006-02-28,1\n2006-02-29,2\n", ":3: the time is \"2006-02-29\""},
        {"date,rate\n2006-07-14 13:00 PM,1\n2006-07-15,2\n", ":2: the time is"}};
    for (size_t i = 0; i < SS_COUNT(cases); i++) {
        ssio_lava_rates rates;
        assert_int_equal(parse(cases[i][0], &rates), SURFSIM_ERR_ARGUMENT);
        assert_contains(surfsim_context_message(ctx), cases[i][1]);
        ssio_lava_rates_release(&rates);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_gives_one_table),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
