/* ESRI ASCII grids as programs and people write them. */
#include "io/gis/raster.h"
#include "io/gis/scanner.h"
#include "io/report.h"
#include "support/scratch.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define SIZE "ncols 3\nnrows 2\n"
#define PLACE "xllcorner 1000\nyllcorner -2000\ncellsize 10\n"
#define CELLS "1.5 -2 0\n4 -9999 600\n"

static surfsim_status read_as(const char *path, ssio_raster_kind kind)
{
    ssio_raster raster;
    const surfsim_status status = ssio_raster_read(ctx, path, kind, &raster);
    assert_true((status == SURFSIM_OK) == (raster.values != NULL));
    ssio_raster_release(&raster);
    return status;
}

static void assert_is_the_grid(const char *path)
{
    ssio_raster raster;
    assert_ok(ssio_raster_read(ctx, path, SSIO_RASTER_TERRAIN, &raster));
    const surfsim_terrain *grid = &raster.grid;
    assert_true(grid->columns == 3 && grid->rows == 2 && grid->cell_m == 10);
    assert_true(grid->corner_m[0] == 1000 && grid->corner_m[1] == -2000);
    const double *z = grid->height_m;
    assert_true(z[0] == 1.5 && z[1] == -2 && z[2] == 0 && z[3] == 4 && isnan(z[4]) && z[5] == 600);
    assert_int_equal(ssio_raster_cell_at(&raster, 1029, -1981), 2);
    assert_int_equal(ssio_raster_cell_at(&raster, 1000, -2000), 3);
    assert_int_equal(ssio_raster_cell_at(&raster, 999, -1990), -1);
    assert_int_equal(ssio_raster_cell_at(&raster, 1010, NAN), -1);
    ssio_raster_release(&raster);
}

static void every_spelling_gives_one_grid(void **state)
{
    (void)state;
    static const char *const texts[] = {
        SIZE PLACE "NODATA_value -9999\n" CELLS,
        SIZE PLACE CELLS,
        "NROWS\t2\r\nNCOLS\t3\r\nXLLCENTER 1005\r\nYLLCENTER -1995\r\nCELLSIZE 10.0\r\n" CELLS
        "\x1A",
        "\xEF\xBB\xBF" SIZE "xllcorner 1e3\ryllcorner -2000\rdx 10\rdy 10\r1.5 -2\r0 4\rnan 600",
        SIZE PLACE "nodata_value nan\n +1.5 -2. .0 \n\n 4e0 -nan 6E+2 \n\n",
        SIZE PLACE "NODATA_value -1,5\n1,5 -2,0 0\n4 -1,5 600\n",
        SIZE PLACE "NODATA_value -1.79769313486232e+308\n1.5 -2 0 4 -1.79769313486232e+308 600",
        SIZE PLACE "1.5 -2 0 4 -1.#IND 600",
    };
    for (int pass = 0; pass < 2; pass++) {
        assert_non_null(setlocale(LC_ALL, pass == 0 ? "de_DE.UTF-8" : "C"));
        for (size_t i = 0; i < SS_COUNT(texts); i++)
            assert_is_the_grid(scratch_text("grid.txt", texts[i]));
    }
    char wide[256] = "\xFF\xFE";
    for (size_t i = 0; texts[0][i]; i++)
        wide[2 + 2 * i] = texts[0][i];
    assert_is_the_grid(scratch_bytes("wide.asc", wide, 2 + 2 * strlen(texts[0])));
    assert_string_equal(test_take_warnings(), "");
}

static void no_data_can_be_read_as_zero(void **state)
{
    (void)state;
    const char *path = scratch_text("vents.asc", SIZE PLACE "NODATA_value 0.0\n0 0 2 nan 0 0");
    ssio_raster raster;
    assert_ok(ssio_raster_read(ctx, path, SSIO_RASTER_AMOUNTS, &raster));
    assert_memory_equal(raster.values, ((double[]){0, 0, 2, 0, 0, 0}), 6 * sizeof(double));
    ssio_raster_release(&raster);
    assert_ok(ssio_raster_read(ctx, path, SSIO_RASTER_VALUES, &raster));
    assert_true(isnan(raster.values[0]) && raster.values[2] == 2);
    ssio_raster_release(&raster);
    assert_is_the_grid(scratch_text("lost.asc", SIZE PLACE "1.5 -2 0 4 -32768 600"));
    assert_contains(test_take_warnings(), "-32768 in 1 cell(s)");
}

static void mistakes_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {" \n", "is empty"},
        {"x,y,z\n", "neither a GeoTIFF nor"},
        {"ncols", "bad.asc:1: the file is cut off after ncols"},
        {SIZE PLACE "1 2 3\n4 5", "bad.asc:7: the grid is short or cut off: it ends in row 2"},
        {SIZE PLACE CELLS "7\n", "bad.asc:8: \"7\" follows the 6 values"},
        {SIZE PLACE "1 2 3\r\n4 5x 6", "bad.asc:7: \"5x\" (row 2, column 2) is not a number"},
        {SIZE PLACE "1,2,3\n4,5,6", "is not a number"},
        {SIZE "ncols 3\n", "bad.asc:3: ncols is given twice"},
        {"ncols 2.5\n", "a whole number above 0"},
        {SIZE "cellsize -1\n", "must be above 0"},
        {SIZE "xllcorner nan\n", "must be a number"},
        {SIZE "cellsise 10\n", "did you mean \"cellsize\""},
        {SIZE "xllcorner 0\ncellsize 1\n" CELLS, "without yllcorner"},
        {SIZE PLACE "xllcenter 5\n" CELLS, "both xllcorner and xllcenter"},
        {SIZE "xllcorner 0 yllcorner 0 dx 10 dy 12\n" CELLS, "10 by 12 m, and they must be square"},
        {SIZE "xllcorner 0 yllcorner 1e300 cellsize 1\n" CELLS, "which no map has"},
        {SIZE "xllcorner -155.3 yllcorner 19.4 cellsize 0.000277778\n" CELLS,
         "gdalwarp -s_srs EPSG:4326 -t_srs EPSG:32605 -tr 31 31"},
        {"ncols 1e9\nnrows 1e9\n" PLACE CELLS, "too small to hold"},
        {SIZE PLACE "nan nan nan nan nan nan", "every cell is NODATA"},
    };
    for (size_t i = 0; i < SS_COUNT(cases); i++)
        assert_fails(read_as(scratch_text("bad.asc", cases[i][0]), SSIO_RASTER_TERRAIN),
                     SURFSIM_ERR_ARGUMENT, cases[i][1]);
    assert_fails(read_as("absent.asc", SSIO_RASTER_TERRAIN), SURFSIM_ERR_ARGUMENT, "No such file");
    assert_fails(read_as(".", SSIO_RASTER_TERRAIN), SURFSIM_ERR_ARGUMENT, "Is a directory");
}

static void a_prj_file_is_heeded(void **state)
{
    (void)state;
    const char *path = scratch_text("old.asc", SIZE PLACE CELLS);
    ssio_raster raster;
    scratch_text("old.prj", "Projection    UTM\r\nZone          33\r\nDatum         WGS84\r\n"
                            "Zunits        NO\r\nUnits         METERS\r\nParameters\r\n");
    assert_ok(ssio_raster_read(ctx, path, SSIO_RASTER_TERRAIN, &raster));
    assert_int_equal(raster.crs.epsg, 32633);
    ssio_raster_release(&raster);
    scratch_text("old.prj", "Projection STATEPLANE\nZunits NO\nUnits FEET\n");
    assert_fails(read_as(path, SSIO_RASTER_TERRAIN), SURFSIM_ERR_ARGUMENT, "in feet");
    assert_contains(test_take_warnings(), "old.prj is not understood");
    scratch_text("old.asc", SIZE "xllcorner 1670000 yllcorner 4540000 cellsize 10 " CELLS);
    scratch_text("old.prj", "PROJCS[\"WGS_1984_Web_Mercator_Auxiliary_Sphere\",UNIT[\"Meter\",1]]");
    assert_ok(read_as(path, SSIO_RASTER_TERRAIN));
    assert_contains(test_take_warnings(),
                    "26% too long. Project it with: gdalwarp -t_srs EPSG:32633");
    scratch_text("old.asc", SIZE "xllcorner 0 yllcorner 0 cellsize 0.01 " CELLS);
    scratch_text("old.prj", "LOCAL_CS[\"tank\",UNIT[\"metre\",1]]");
    assert_ok(read_as(path, SSIO_RASTER_TERRAIN));
}

/* The text is many times the scanner's buffer, so words fall across its refills. */
static void a_gzipped_grid_is_rounded_as_strtod_rounds(void **state)
{
    (void)state;
    enum {
        COUNT = 200 * 500
    };
    double *expected = ssio_alloc(ctx, COUNT, sizeof *expected);
    gzFile file = gzopen("large.asc.gz", "wb1");
    assert_true(expected && file);
    gzputs(file, "ncols 200\nnrows 500\n" PLACE);
    uint64_t seed = 4;
    for (size_t i = 0; i < COUNT; i++) {
        char word[64];
        const double value = (test_random(&seed) - 0.3) * pow(10, 28 * test_random(&seed) - 8);
        snprintf(word, sizeof word, i % 2 ? "%.*f\n" : "%.*g ", 1 + (int)(i / 2 % 24), value);
        expected[i] = strtod(word, NULL);
        gzputs(file, word);
    }
    assert_int_equal(gzclose(file), Z_OK);
    ssio_raster raster;
    assert_ok(ssio_raster_read(ctx, "large.asc.gz", SSIO_RASTER_VALUES, &raster));
    assert_memory_equal(raster.values, expected, COUNT * sizeof *expected);
    ssio_raster_release(&raster);
    free(expected);
    assert_int_equal(truncate("large.asc.gz", 100000), 0);
    assert_fails(read_as("large.asc.gz", SSIO_RASTER_VALUES), SURFSIM_ERR_ARGUMENT, "cut off");
}

static void grids_must_match(void **state)
{
    (void)state;
    const ssio_raster terrain = {.grid = {NULL, 30, 20, {1000, 2000}, 10}};
    const surfsim_terrain others[] = {{NULL, 20, 30, {1000, 2000}, 10},
                                      {NULL, 30, 20, {1010, 2000}, 10},
                                      {NULL, 30, 20, {1000, 1990}, 10},
                                      {NULL, 30, 20, {1000, 2000}, 10.1}};
    for (size_t i = 0; i < SS_COUNT(others); i++)
        assert_fails(
            ssio_raster_check_grid(ctx, "a b.tif", &(ssio_raster){.grid = others[i]}, &terrain),
            SURFSIM_ERR_ARGUMENT, "gdalwarp -te 1000 2000 1300 2200 -ts 30 20 'a b.tif'");
    const ssio_raster near = {.grid = {NULL, 30, 20, {1005, 1995}, 10.000001}};
    assert_ok(ssio_raster_check_grid(ctx, "near.tif", &near, &terrain));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_gives_one_grid),
        cmocka_unit_test(no_data_can_be_read_as_zero),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(a_prj_file_is_heeded),
        cmocka_unit_test(a_gzipped_grid_is_rounded_as_strtod_rounds),
        cmocka_unit_test(grids_must_match),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
