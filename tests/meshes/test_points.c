/* Tables of points as scanners, scripts and spreadsheets save them, and the numbers in them. */
#include "reading.h"

#include "io/decimal.h"
#include "io/report.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#define POINTS 1.5, -2, 3.25, 4, 5.5, -6
#define NORMALS 0.6, 0, -0.8, 0, 1, 0

static void read_the_points(const char *text)
{
    if (read_text("a.xyz", text) != SURFSIM_OK)
        fail_msg("%s\ngave: %s", text, surfsim_context_message(ctx));
    assert_triples(got.xyz, POINTS);
    assert_int_equal(got.triangles, 0);
    assert_string_equal(test_take_warnings(), "");
}

static void every_dialect_gives_the_same_points(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "1.5 -2 3.25\n4 5.5 -6",
        "\xEF\xBB\xBF  1.5\t-2   3.25 \r\n\r\n+4. 0.55E+01 -.6D1\r\n\x1A",
        "1.5,-2,3.25\r4,5.5,-6\r",
        "1.5, -2, 3.25,\n4, 5.5, -6,\n,,,\n",
        "1,5;-2;3,25\n4;5,5;-6\n",
        "1,5 -2 3,25\n4 5,5 -6\n",
        "1,5\t-2\t3,25\n4 5,5 -6\n",
        "\"1,5\",-2,\"3,25\"\n4,\"5,5\",\"-6\"\n",
        "1.5|-2|3.25\n4|5.5|-6\n",
        "# by hand\n1.5 -2 3.25 # first\n// more\n% and more\n4 5.5 -6\n",
        ("Scan of wafer 7\nDate: 2024-05-01\n\nX (\xB5m) Y (\xB5m) Z (\xC2\xB5m)\n1.5 -2 3.25\n4 "
         "5.5 -6"),
        "sep=;\nid;Z;x error;Y;X;remark\nP1;3.25;9;-2;1.5;a b\nP2;-6;9;5.5;4\n",
        ",x,y,z\n0,1.5,-2,3.25\n1,4,5.5,-6\n",
        "Origin,0,0,0\nPixel,0.5,0.5\nX,Y,Z\n1.5,-2,3.25\n4,5.5,-6\n",
        "x y z\n1.5,-2,3.25\n4,5.5,-6\n",
        "x,y,z\n1.5,-2,3.25\nx,y,z\n4,5.5,-6\n",
        "# x y z in metres\n1.5 -2 3.25\n4 5.5 -6\n",
        "Northing,Easting,Elevation\n-2,1.5,3.25\n5.5,4,-6\n",
        "2\nsalt, relaxed\nNa 1.5 -2 3.25\nCl 4 5.5 -6\n",
        "1\n1.5 -2 3.25 -1200 10 20 30\n1\n4 5.5 -6 -900 0 0 1\n",
        "1.5 -2 3.25 0.7\n4 5.5 -6 0.1\n",
        "1.5 -2 3.25 255 128 0\n4 5.5 -6 0 0 1\n",
        "1.5 -2 3.25 0.6 0.8 0\n4 5.5 -6 0.2 0.3 0.1\n",
        "x y z r g b\n1.5 -2 3.25 0.6 0.8 0\n4 5.5 -6 0 1 0\n",
    };
    for (size_t i = 0; i < SS_COUNT(texts); i++) {
        read_the_points(texts[i]);
        assert_null(got.normals);
    }
}

static void normals_are_found_by_name_or_by_length(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "1.5 -2 3.25 0.6 0 -0.8\n4 5.5 -6 0 1 0\n",
        "1.5 -2 3.25 255 0 0 0.6 0 -0.8\n4 5.5 -6 0 9 0 0 1 0\n",
        "1.5 -2 3.25 0.6 0 -0.8 255 0 0\n4 5.5 -6 0 1 0 0 9 0\n",
        "1,5;-2;3,25;0,3;0,6;0;-0,8\n4;5,5;-6;0,1;0;1;0\n",
        "//X,Y,Z,R,G,B,Nx,Ny,Nz\n2\n1.5,-2,3.25,1,2,3,0.6,0,-0.8\n4,5.5,-6,1,2,3,0,1,0\n",
        ("\"Normals:0\",\"Normals:1\",\"Normals:2\",\"Points:0\",\"Points:1\",\"Points:2\"\n"
         "0.6,0,-0.8,1.5,-2,3.25\n0,1,0,4,5.5,-6\n"),
        "# columns: normal_x normal_y normal_z x y z\n0.6 0 -0.8 1.5 -2 3.25\n0 1 0 4 5.5 -6\n",
    };
    for (size_t i = 0; i < SS_COUNT(texts); i++) {
        read_the_points(texts[i]);
        assert_triples(got.normals, NORMALS);
    }
}

static void doubtful_columns_get_a_warning(void **state)
{
    (void)state;
    const char *painted = "0 0 0 1 0 0\n1 1 1 0 0 1\n";
    assert_ok(read_text("a.xyz", painted));
    assert_null(got.normals);
    assert_contains(test_take_warnings(), "could be colours");
    assert_ok(read_text("a.xyzn", painted));
    assert_triples(got.normals, 1, 0, 0, 0, 0, 1);
    assert_ok(read_text("a.xyzrgb", "0 0 0 0.6 0.8 0\n"));
    assert_null(got.normals);
    assert_ok(read_text("a.xyz", "0 0 0 -3 0 4\n"));
    assert_null(got.normals);
    assert_contains(test_take_warnings(), "not of unit length");

    assert_ok(read_text("a.csv", "1,7,8,9\n2,7,8,5\n3,7,2,9\n4,1,8,9\n"));
    assert_triples(got.xyz, 7, 8, 9, 7, 8, 5, 7, 2, 9, 1, 8, 9);
    assert_contains(test_take_warnings(), "the point's number");
    assert_ok(read_text("a.csv", "0,0,8,9\n1,0,8,5\n0,1,2,9\n1,1,8,9\n"));
    assert_triples(got.xyz, 0, 0, 8, 1, 0, 8, 0, 1, 2, 1, 1, 8);

    assert_ok(read_text("a.csv", "x [mm],y [mm],z [\xC2\xB5m]\n1,2,500\n"));
    assert_near(got.xyz[2], 0.5, 1e-15);
    assert_contains(test_take_warnings(), "different units");
}

static void utf16_and_a_comma_locale_change_nothing(void **state)
{
    (void)state;
    const char text[] = "x\ty\tz\r\n1.5\t-2\t3.25\r\n4\t5.5\t-6.000000000000000000000000000000\r\n";
    setlocale(LC_ALL, "de_DE.UTF-8");
    for (size_t big = 0; big < 2; big++) {
        unsigned char wide[2 * sizeof text] = {big ? 0xFE : 0xFF, big ? 0xFF : 0xFE};
        for (size_t at = 0; text[at]; at++)
            wide[2 + 2 * at + big] = (unsigned char)text[at];
        assert_ok(read_bytes("a.txt", wide, sizeof wide));
        assert_triples(got.xyz, POINTS);
    }
    assert_ok(read_text("a.xyz", "1.5e-70 0 0"));
    assert_near(got.xyz[0], 1.5e-70, 0);
    setlocale(LC_ALL, "C");
}

static void void_points_are_dropped_and_counted(void **state)
{
    (void)state;
    assert_ok(read_text("a.csv",
                        "9,9,,1,0,0\n1.5,-2,3.25,0.6,0,-0.8\nNaN,9,9,1,0,0\n9,-inf,9,1,0,0\n"
                        "#N/A,9,9,1,0,0\n9,9,-1.#IND00,1,0,0\n4,5.5,-6,0,1,0\n9,9,1e999,1,0,0"));
    assert_triples(got.xyz, POINTS);
    assert_triples(got.normals, NORMALS);
    assert_int_equal(got.dropped, 6);
    assert_contains(test_take_warnings(), "dropped 6 of its 8 points");
    assert_ok(read_text("a.csv", "9;9;\n1.5;-2;3.25\n4;5.5;-6\n"));
    assert_int_equal(got.dropped, 1);
    assert_ok(read_text("a.csv", ",9,9,9,\n1.5,-2,3.25,7,7\n#DIV/0!,9,9,7,7\n4,5.5,-6,7,7\n"));
    assert_triples(got.xyz, POINTS);
    assert_int_equal(got.dropped, 2);
}

static void bad_tables_name_the_line_and_the_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "the file is empty"},
        {"x y z\n", "found no row"},
        {"1 2\n3 4\n", "found no row"},
        {"nan 1 2\n", "none of its 1 points"},
        {"1 2 3\n4 5\n", "a.xyz:2: this row has 2 cells, but line 1 has 3"},
        {"1 2 3\n\n4 5 6 7\n", "a.xyz:3: this row has 4 cells"},
        {"1 2 3\n4 5 six\n", "a.xyz:2: \"six\" in column 3 is not a number"},
        {"1 2 3x\n4 5 6\n", "a.xyz:1: \"3x\""},
        {"l,2,3,4\n5,6,7,8\n", "a.xyz:1: \"l\" in column 1"},
        {"x,y,z\n1,5,2,5,3,5\n", "a.xyz:2: this row has 6 cells, but the header on line 1 names 3"},
        {"1.5;2;3\n4,200;5;6\n", "a.xyz:2: \"4,200\" has another decimal mark"},
        {"1;2;3\n4.200,5;5;6\n", "\"4.200,5\" in column 1 is not a number"},
        {"4000000000\n1 2 3\n", "a.xyz:1: this line claims 3999999999 more points"},
        {"lon,lat,h\n15.0,37.7,3300\n", "project the points"},
        {"OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n", "OFF"},
        {"LASF", "LAS"},
    };
    for (size_t i = 0; i < SS_COUNT(cases); i++)
        assert_fails(read_text("a.xyz", cases[i][0]), SURFSIM_ERR_ARGUMENT, cases[i][1]);
    assert_fails(read_bytes("a.xyz", "1 2 3\n\0\1", 8), SURFSIM_ERR_ARGUMENT, "neither text");
    assert_fails(read_path("absent.xyz"), SURFSIM_ERR_ARGUMENT, "absent.xyz");
}

static void numbers_are_rounded_as_strtod_rounds_them(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int trial = 0; trial < 100000; trial++) {
        const double value = (test_random(&seed) - 0.5) * pow(10, 90 * test_random(&seed) - 45);
        char text[128];
        /* Between doubles too, where rounding is hardest. */
        snprintf(text, sizeof text, trial % 2 ? "%.*Le" : "%.*Lf", trial / 2 % 24,
                 value * (1 + (trial % 3) * 0x1p-54L));
        double found;
        assert_ptr_equal(ssio_scan_decimal(text, '.', &found), text + strlen(text));
        if (found != strtod(text, NULL))
            fail_msg("%s gave %.17g", text, found);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_dialect_gives_the_same_points),
        cmocka_unit_test(normals_are_found_by_name_or_by_length),
        cmocka_unit_test(doubtful_columns_get_a_warning),
        cmocka_unit_test(utf16_and_a_comma_locale_change_nothing),
        cmocka_unit_test(void_points_are_dropped_and_counted),
        cmocka_unit_test(bad_tables_name_the_line_and_the_cause),
        cmocka_unit_test(numbers_are_rounded_as_strtod_rounds_them),
    };
    return cmocka_run_group_tests(tests, scratch_setup, reading_teardown);
}
