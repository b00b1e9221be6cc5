/* Tables of plane rates, and etchant files. */
#include "etchant/reference.h"
#include "io/file.h"
#include "support/scratch.h"

#include <locale.h>
#include <stdlib.h>
#include <surfsim/calibration.h>

static const char CSV[] = "rates.csv", YAML[] = "etchant.yaml";
static const char STORED[] = TEST_DATA "/format-1.yaml";

static void assert_reads_as_clean(const char *table)
{
    const surfsim_plane_rate clean[] = {
        {1, 0, 0, 0.8}, {1, 1, 0, 1.455}, {1, 1, 1, 0.005}, {3, 1, 1, 1.5}};
    surfsim_etchant *etchant;
    scratch_text(CSV, table);
    assert_ok(surfsim_etchant_calibrate(ctx, CSV, &etchant));
    const surfsim_etchant_info info = describe(etchant);
    assert_int_equal(info.plane_count, SS_COUNT(clean));
    for (size_t i = 0; i < SS_COUNT(clean); i++) {
        assert_ptr_equal(ss_planes_find(info.planes, info.plane_count, clean[i]), &info.planes[i]);
        assert_relative(info.planes[i].rate_um_per_min, clean[i].rate_um_per_min, 1e-12);
    }
    surfsim_etchant_destroy(etchant);
}

static void tables_are_read_as_people_save_them(void **state)
{
    (void)state;
    static const char *const tables[] = {
        "plane,rate\n100,0.8\n110,1.455\n111,0.005\n311,1.5",
        "100,\uFF10\uFF0E\uFF18\n110,1.455\n111,0.005\n311,1.5\n",
        "\xEF\xBB\xBFsep=;\r\nPLANE;Rate "
        "(µm/min);\r\n100;0,8;\r\n;;\r\n110;1,455;\r\n111;5,0E-03;\r\n311;1,5;\r\n",
        "Plane rates,etch rate study\n\nRate error,Etch Rate,Crystal "
        "plane,Notes\n0.1,0.8,(100),\"two\nlines, \"\"quoted\"\"\"\n0.1,1.455,{1-10},5\" "
        "wafer\n0.1,.005,\"1 1 1\"\n0.1,1.5,(3,1,1)\n,0.94,Mean\nMeasured in May\n",
        "plane\trate\n=\"001\"\t\"0,8\"\n1 \u22121 0\t1,455\n\u00A011\u03051\t0,005\n-311\t1,5\n",
        "# plane, rate_um_per_h\n100.0, 48\n# 210, 90\n220.0, 87.3\nSi(111), 0.3\n113, 90\n",
        "h,k,l,rate\n,,,nm/min\n1,0,0,800\n-1,1,0,1455\n1,1,1,5\n3,1,1,1500\n",
        "plane|rate|unit\n100|48|um/h\n110|1455|nm/min\nplane|rate|unit\n111|0.3 µm/h|\n311|25|nm "
        "s-1\n",
        "plane,rate\n100,0.8\n010,0.8\n110,1.455\n111,0.005\n311,1.5\n",
    };
    for (size_t i = 0; i < SS_COUNT(tables); i++)
        assert_reads_as_clean(tables[i]);
    assert_string_equal(test_take_warnings(), "");
}

static void repeated_planes_are_averaged(void **state)
{
    (void)state;
    assert_reads_as_clean(
        "plane,rate\n100,0.78\n110,1.455\n111,0.005\n311,1.5\n001,0.79\n200,0.83\n");
    assert_contains(test_take_warnings(),
                    "rates.csv:6: (0 0 1) is the same plane as that on line 2");
}

static void bad_tables_name_the_line_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "rates.csv:1: the file is empty"},
        {"\nplane,speed\n100,1\n", "rates.csv:2: neither \"plane,speed\" nor any later row"},
        {"plane,rate 70C,rate 80C\n100,1,2\n", "rates.csv:1: both \"rate 70C\" and \"rate 80C\""},
        {"plane,rate (mil/h)\n100,1\n", "rates.csv:1: the unit in \"rate (mil/h)\""},
        {"plane,rate (um/10 min)\n100,1\n", "rates.csv:1: the unit in"},
        {"plane,rate\n,mil/h\n100,1\n", "rates.csv:2: the unit \"mil/h\""},
        {"plane,rate,note\n100,1,\"a\nb\"\n110,fast\n", "rates.csv:4: the rate \"fast\" is not"},
        {"plane,rate\n100,NaN\n", "rates.csv:2: the rate \"NaN\" is not"},
        {"plane,rate\n100,1e999\n", "rates.csv:2: the rate \"1e999\" is not"},
        {"plane,rate\n100,-1\n", "rates.csv:2: the rate is -1"},
        {"plane,rate\n111,0\n", "rates.csv:2: the rate is 0"},
        {"plane,rate\n100,\n", "rates.csv:2: the rate is empty"},
        {"plane,rate\n1511,1\n", "rates.csv:2: \"1511\" is not a plane"},
        {"plane,rate\n100,1\n10 1,1\n", "rates.csv:3: \"10 1\" is not a plane"},
        {"plane,rate\n100,1\nabc,1\n", "rates.csv:3: \"abc\" is not a plane"},
        {"plane,rate\n100,1\n311;1.4\n", "rates.csv:3: \"311;1.4\" is not a plane"},
        {"plane,rate\n000,1\n", "rates.csv:2: \"000\" is not a plane"},
        {"plane,rate\n110,1,455\n", "rates.csv:2: the row has 3 cells where 2 are expected"},
        {"plane;rate\n100;797\n110;1,455\n", "rates.csv:3: the ',' in the rate 1,455 could mark"},
        {"plane;rate\n100;797,5\n110;1.455\n", "rates.csv:3: the '.' in the rate 1.455 could mark"},
        {"plane,rate\n100,1\n010,2\n", "rates.csv:3: (0 1 0) is the same plane as that on line 2"},
        {"plane,rate\n100,1\n110,2\n", "rates.csv: an etchant needs the rates of 3 to 1000"},
    };
    for (size_t i = 0; i < SS_COUNT(cases); i++) {
        surfsim_etchant *etchant;
        scratch_text(CSV, cases[i][0]);
        assert_fails(surfsim_etchant_calibrate(ctx, CSV, &etchant), SURFSIM_ERR_ARGUMENT,
                     cases[i][1]);
        assert_null(etchant);
    }
}

/* The fixture is as the first release wrote it. Never change it: add one for each new format. */
static void format_1_still_opens(void **state)
{
    (void)state;
    surfsim_etchant *etchant;
    assert_ok(surfsim_etchant_read(ctx, STORED, NULL, &etchant));
    const surfsim_etchant_info info = describe(etchant);
    assert_string_equal(info.name, "bench 2");
    assert_true(info.concentration_wt_percent == 33 && info.temperature_c == 80);
    assert_int_equal(info.plane_count, 4);
    assert_near(info.rate_100_um_per_min, 1.1, 1e-5);
    assert_near(info.oxide_rate_um_per_min, 1.1 / 180, 1e-7);
    assert_near(rate_of(etchant, (surfsim_plane_rate){4, 1, 1, 0}), 1.52, 1e-4);
    /* This one was not measured, so only the stored site rates fix it. */
    assert_near(standard_rate(etchant, SS_320), 2.10176, 1e-5);
    assert_string_equal(test_take_warnings(), "");
    surfsim_etchant_destroy(etchant);
}

static void a_written_etchant_reads_back(void **state)
{
    (void)state;
    surfsim_etchant_params params = default_params();
    params.concentration_wt_percent = 35;
    params.corner_undercut = 1.46;
    surfsim_etchant *original = make_etchant(params), *copy;
    assert_ok(surfsim_etchant_write(ctx, original, YAML));
    assert_ok(surfsim_etchant_read(ctx, YAML, NULL, &copy));
    for (int i = 0; i < SS_STANDARD_PLANES; i++)
        assert_relative(standard_rate(copy, i), standard_rate(original, i), 1e-7);
    assert_string_equal(describe(copy).source, describe(original).source);
    assert_relative(describe(copy).oxide_rate_um_per_min, describe(original).oxide_rate_um_per_min,
                    1e-7);
    assert_string_equal(test_take_warnings(), "");
    surfsim_etchant_destroy(original);
    surfsim_etchant_destroy(copy);
}

static void names_stay_text(void **state)
{
    (void)state;
    surfsim_etchant_params params = default_params();
    params.planes = (const surfsim_plane_rate[]){{1, 0, 0, 1}, {1, 1, 0, 2}, {1, 1, 1, 0.01}};
    params.plane_count = 3;
    params.name = "a\": [b]\nsites: \\n #\t\u2028 µ \U0001F9EA";
    params.source = "caf\xE9";
    surfsim_etchant *original = make_etchant(params), *copy;
    assert_ok(surfsim_etchant_write(ctx, original, YAML));
    assert_ok(surfsim_etchant_read(ctx, YAML, NULL, &copy));
    assert_string_equal(describe(copy).name, params.name);
    assert_string_equal(describe(copy).source, "caf\uFFFD");
    surfsim_etchant_destroy(original);
    surfsim_etchant_destroy(copy);
}

static void a_stored_etchant_can_be_adjusted(void **state)
{
    (void)state;
    surfsim_etchant_params adjustments = default_params();
    adjustments.rate_100_um_per_min = 2.2;
    adjustments.corner_undercut = 1.46;
    adjustments.temperature_c = 80;
    surfsim_etchant *etchant;
    assert_ok(surfsim_etchant_read(ctx, STORED, &adjustments, &etchant));
    assert_near(standard_rate(etchant, SS_100), 2.2, 1e-9);
    assert_relative(standard_rate(etchant, SS_110), 4, 0.003);
    assert_relative(describe(etchant).corner_undercut, 1.46, 1e-3);
    assert_string_equal(test_take_warnings(), "");
    surfsim_etchant_destroy(etchant);
    adjustments.temperature_c = 70;
    assert_fails(surfsim_etchant_read(ctx, STORED, &adjustments, &etchant), SURFSIM_ERR_ARGUMENT,
                 "temperature is 70, but the rates in");
}

#define PLANES                                                                                     \
    "planes: [{plane: [1, 0, 0], rate: 60 um/h}, {plane: [1, 1, 0], rate: 2}, {plane: [1, 1, 1], " \
    "rate: 0.01}]\n"

static void a_file_without_sites_is_fitted(void **state)
{
    (void)state;
    surfsim_etchant_params adjustments = default_params();
    adjustments.temperature_c = 80;
    surfsim_etchant *etchant;
    scratch_text(YAML, "etchant_format: 1\n" PLANES);
    assert_ok(surfsim_etchant_read(ctx, YAML, &adjustments, &etchant));
    assert_relative(standard_rate(etchant, SS_100), 1, 1e-4);
    assert_contains(test_take_warnings(), "temperature has no effect");
    surfsim_etchant_destroy(etchant);
}

static void an_edited_plane_warns(void **state)
{
    (void)state;
    char *text;
    surfsim_etchant *etchant;
    assert_ok(ssio_read_text(ctx, STORED, 1 << 20, &text));
    strstr(text, "rate: 1.52")[strlen("rate: 1.")] = '6';
    scratch_text(YAML, text);
    free(text);
    assert_ok(surfsim_etchant_read(ctx, YAML, NULL, &etchant));
    assert_contains(test_take_warnings(), "etchant.yaml:14: the site rates were not fitted");
    surfsim_etchant_destroy(etchant);
}

static void bad_files_name_the_line_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "this is not an etchant file"},
        {"plane,rate\n100,1\n", "this is not an etchant file"},
        {"etchant_format: 2\nnew_key: 1\n",
         "etchant.yaml:1: etchant_format is 2, but this release"},
        {"etchant_format: 1\n", "needs the key \"planes\""},
        {"etchant_format: 1\nplanes: []\n", "this one has 0"},
        {"etchant_format: 1\n" PLANES "site: []\n", "etchant.yaml:3: unknown key \"site\""},
        {"etchant_format: 1\nplanes:\n- {plane: [1, 0], rate: 1}\n",
         "etchant.yaml:3: plane is a list of 2"},
        {"etchant_format: 1\nplanes:\n- {plane: [1, 0, 0], rate: -1}\n",
         "etchant.yaml:3: rate is \"-1\""},
        {"etchant_format: 1\n" PLANES "sites: [{neighbours: [4, 0, 0, 0], rate: 1}]\n",
         "etchant.yaml: site (4, 0, 0, 0) cannot exist"},
    };
    for (size_t i = 0; i < SS_COUNT(cases); i++) {
        surfsim_etchant *etchant;
        scratch_text(YAML, cases[i][0]);
        assert_fails(surfsim_etchant_read(ctx, YAML, NULL, &etchant), SURFSIM_ERR_ARGUMENT,
                     cases[i][1]);
        assert_null(etchant);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_are_read_as_people_save_them),
        cmocka_unit_test(repeated_planes_are_averaged),
        cmocka_unit_test(bad_tables_name_the_line_and_cause),
        cmocka_unit_test(format_1_still_opens),
        cmocka_unit_test(a_written_etchant_reads_back),
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(a_stored_etchant_can_be_adjusted),
        cmocka_unit_test(a_file_without_sites_is_fitted),
        cmocka_unit_test(an_edited_plane_warns),
        cmocka_unit_test(bad_files_name_the_line_and_cause),
    };
    /* Every test runs with decimal commas, where that locale is at hand. */
    setlocale(LC_ALL, "de_DE.UTF-8");
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
