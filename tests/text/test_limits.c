/* Files past the limits are refused with little work and memory, and long reads can be cancelled.
 */
#include "readers.h"

#include "io/file.h"
#include "io/report.h"
#include "io/sweep/axes.h"
#include "io/tiff.h"
#include "support/scratch.h"

#include <fcntl.h>
#include <malloc.h>
#include <stdlib.h>
#include <surfsim/io.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define __SANITIZE_ADDRESS__ 1
#endif
#endif

enum {
    MOST_KIB = 200000000 / 1024,
    MOST_REPORTS = 200 /* each stands for some milliseconds of work */
};

/* The file is `start`, `count` times `piece`, in which %d is the count so far, and `end`. */
typedef struct long_file {
    reader_fn *show;
    const char *name, *start, *piece;
    int count;
    const char *end, *cause;
} long_file;

#define GRID(columns, rows)                                                                        \
    "ncols " columns "\nnrows " rows "\nxllcorner 0\nyllcorner 0\ncellsize 10\n"
#define WAFER "model: wafer\nwafer: {window: [0, 0, 9, 9]}\nsteps:\n"
#define LAVA "model: lava\nterrain: hill.asc\nvents:\n"
#define POINTS "{\"type\": \"MultiPoint\", \"coordinates\": ["
#define RATES "[TIME]\n60\n[VENT_ID]\n1\n[EMISSION_RATE]\n"
#define PARAMETERS                                                                                 \
    "Pclock 60\nPTsol 1143\nPTvent 1360\nPr(Tsol) 0.4\nPr(Tvent) 0.9\nPhc(Tsol) 30\n"              \
    "Phc(Tvent) 1\nPcool 3\nPrho 2600\nPepsilon 0.9\nPsigma 5e-8\nPcv 1150\n"

static void write_long(const long_file *file)
{
    FILE *out = fopen(file->name, "w");
    assert_non_null(out);
    fputs(file->start, out);
    const char *number = strstr(file->piece, "%d");
    for (int i = 1; i <= file->count; i++)
        if (number)
            fprintf(out, "%.*s%d%s", (int)(number - file->piece), file->piece, i, number + 2);
        else
            fputs(file->piece, out);
    fputs(file->end, out);
    assert_int_equal(fclose(out), 0);
}

static surfsim_status read_quietly(reader_fn *show, const char *path, int most_reports)
{
    char values[64];
    FILE *out = fmemopen(values, sizeof values, "w");
    test_cancel_after(most_reports);
    const surfsim_status status = show(ctx, path, out);
    test_cancel_after(0);
    fclose(out);
    return status;
}

static void assert_little_memory(void)
{
#ifndef __SANITIZE_ADDRESS__
    struct rusage usage;
    assert_int_equal(getrusage(RUSAGE_SELF, &usage), 0);
    assert_in_range(usage.ru_maxrss, 0, MOST_KIB);
#endif
}

static void assert_refused(reader_fn *show, const char *path, const char *cause)
{
    const surfsim_status status = read_quietly(show, path, MOST_REPORTS);
    assert_contains(surfsim_context_message(ctx), cause);
    assert_int_equal(status, SURFSIM_ERR_ARGUMENT);
    assert_little_memory();
}

static surfsim_status show_project(surfsim_context *context, const char *rates, FILE *out)
{
    (void)rates;
    return show_recipe(context, scratch_text("run.cfg", PARAMETERS), out);
}

static void too_much_is_refused(void **state)
{
    (void)state;
    static const long_file files[] = {
        {show_recipe, "a.yaml", "", "[", 10000, "", "nested too deeply; the limit is 32"},
        {show_recipe, "a.yaml", "", "{a: ", 10000, "", "nested too deeply"},
        {show_etchant, "a.yaml", "", "- ", 10000, "", "nested too deeply"},
        {show_recipe, "a.yaml", "a: &a [x]\n", "k%d: &a [*a, *a, *a, *a]\n", 30, "", "aliases"},
        {show_recipe, "a.yaml", "", "%TAG !t%d! x\n", 100000, "", "directives"},
        {show_recipe, "a.yaml", "a: [", "1,1,1,1,1,", 100001, "]", "more than 500000 values"},
        {show_recipe, "a.yaml", "", "k%d: 1\n", 1001, "", "more than 1000 keys"},
        {show_recipe, "a.yaml", "", "k", 300, ": 1", "longer than 256 bytes"},
        {show_recipe, "a.yaml", WAFER, "- strip: a\n", 10001, "", "the limit is 10000"},
        {show_recipe, "a.yaml", LAVA "- {file: a.json, rate: {every: 1 s, steps: [", "1, ", 1000,
         "]}}", "4194304 points and times"},
        {show_recipe, "a.yaml", "model: lava_hazard\nterrain: hill.asc\nclasses: []\n", "", 0,
         "vents: [{grid: hill.asc, spacing: 0.0003}]", "makes 1e+10 vents"},
        {show_recipe, "a.cfg", "[sim]\n", "k%d = 1\n", 2000, "", "more than 2000 keys"},
        {show_project, "run_EmissionRate.txt", RATES, "1\n1\n1\n1\n1\n", 100001, "",
         "500000 values"},
        {show_project, "run_EmissionRate.txt", "[TIME] 60\n", "[VENT_ID] %d\n[EMISSION_RATE] 1\n",
         1001, "", "1000 vents"},
        {show_geojson, "b.json", "", "[", 10000, "", "nested too deeply; the limit is 32"},
        {show_geojson, "b.json", "[", "{},{},{},{},{},", 200001, "{}]", "2000000 values"},
        {show_raster, "a.asc", GRID("100000", "100000"), "1 ", 100, "", "too small to hold"},
        {show_raster, "a.asc", GRID("1", "1"), "1111111111", 100000, "", "is not a number"},
        {show_raster, "a.asc", GRID("1", "1"), "          ", 200000, "1", "nothing but blanks"},
        {show_raster, "a.asc", "", "title ", 100000, "", "neither a GeoTIFF nor"},
        {show_depths, "a.csv", "width,depth\n", ",,,,,,,,,,", 7000, "", "of at most 65536 bytes"},
        {show_plane_rates, "a.csv", "", "\n\n\n\n\n\n\n\n\n\n", 220000, "",
         "at most 2097152 lines"},
        {show_effusion_rates, "a.csv", "", "a,b,c,d\n", 10000, "hours,rate", "names the columns"}};
    scratch_text("hill.asc", GRID("3", "3") "1 1 1 1 1 1 1 1 1");
    write_long(&(long_file){.name = "a.json", POINTS, "[15, 15],", 3000, "[15, 15]]}"});
    for (size_t i = 0; i < SS_COUNT(files); i++) {
        write_long(&files[i]);
        assert_refused(files[i].show, files[i].name, files[i].cause);
    }
}

static const struct {
    reader_fn *show;
    const char *name, *limit;
} readers[] = {{show_recipe, "odd.yaml", "16 MiB"},
               {show_recipe, "odd.cfg", "1 MiB"},
               {show_etchant, "odd.yaml", "16 MiB"},
               {show_plane_rates, "odd.csv", "4 MiB"},
               {show_effusion_rates, "odd.csv", "16 MiB"},
               {show_depths, "odd.csv", "4 MiB"},
               {show_geojson, "odd.json", "64 MiB"},
               {show_prj, "odd.prj", "0.0625 MiB"},
               {show_raster, "odd.asc", NULL}};

static void folders_and_huge_files_are_refused(void **state)
{
    (void)state;
    for (size_t i = 0; i < SS_COUNT(readers); i++) {
        const char *name = readers[i].name, *limit = readers[i].limit;
        assert_int_equal(mkdir(name, 0700), 0);
        assert_refused(readers[i].show, name, "Is a directory");
        assert_int_equal(rmdir(name), 0);
        assert_int_equal(truncate(scratch_text(name, ""), INT64_C(1) << 33), 0);
        assert_refused(readers[i].show, name, limit ? limit : "zero bytes");
        assert_int_equal(unlink(name), 0);
        assert_int_equal(symlink("/dev/zero", name), 0);
        assert_refused(readers[i].show, name, limit ? limit : "zero bytes");
        assert_int_equal(unlink(name), 0);
    }
}

static void pipes_are_read_and_never_waited_for_in_vain(void **state)
{
    (void)state;
    assert_int_equal(mkfifo("pipe", 0600), 0);
    assert_refused(show_recipe, "pipe", "a pipe that no program writes to");
    assert_refused(show_raster, "pipe", "a pipe that no program writes to");
    unsigned char *data;
    size_t size;
    assert_fails(ssio_read_file(ctx, "pipe", 100, &data, &size), SURFSIM_ERR_ARGUMENT,
                 "a pipe that no program writes to");
    const int writer = open("pipe", O_RDWR);
    assert_int_equal(write(writer, "ncols 1", 7), 7);
    assert_int_equal(read_quietly(show_raster, "pipe", 2), SURFSIM_CANCELLED);
    close(writer);

    static const char grid[] = GRID("1", "1") "5";
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], grid, strlen(grid)), strlen(grid));
    close(ends[1]);
    char path[32];
    ssio_format(path, sizeof path, "/dev/fd/%d", ends[0]);
    assert_ok(read_quietly(show_raster, path, 0));
    close(ends[0]);
}

static void a_packed_grid_that_claims_too_much_is_refused(void **state)
{
    (void)state;
    gzFile file = gzopen("a.gz", "wb");
    gzputs(file, GRID("100000", "100000"));
    assert_int_equal(gzclose(file), Z_OK);
    assert_int_equal(truncate("a.gz", 1 << 24), 0);
    assert_refused(show_raster, "a.gz", "more than the limit of 536870912");
}

#ifdef WITH_LIBTIFF
/* One strip of bytes, in which a run of 128 cells takes two. */
static const char *write_tiff(uint32_t side, uint32_t runs)
{
    const uint16_t packbits = 32773;
    const uint32_t offset = SSIO_TIFF_PIXELS_OFFSET, bytes = 2 * runs;
    const ssio_tiff tiff = {side,
                            side,
                            32,
                            {0, 0},
                            {10, 10},
                            bytes,
                            {{259, SSIO_TIFF_SHORT, 1, &packbits},
                             {273, SSIO_TIFF_LONG, 1, &offset},
                             {278, SSIO_TIFF_LONG, 1, &side},
                             {279, SSIO_TIFF_LONG, 1, &bytes}}};
    FILE *out = fopen("a.tif", "w");
    ssio_tiff_put_header(out, &tiff);
    for (uint32_t i = 0; i < runs; i++)
        fputs("\x81\x42", out);
    ssio_tiff_put_tags(out, &tiff);
    assert_int_equal(fclose(out), 0);
    return "a.tif";
}

static void a_geotiff_is_believed_only_as_far_as_it_goes(void **state)
{
    (void)state;
    assert_refused(show_raster, write_tiff(100000, 2), "more than the limit of 536870912");
    assert_refused(show_raster, write_tiff(8192, 2), "damaged or cut off");
    assert_int_equal(read_quietly(show_raster, write_tiff(2048, 2048 * 64), 2), SURFSIM_CANCELLED);
}
#endif

static void a_sweep_of_too_many_cases_is_refused(void **state)
{
    (void)state;
    const char *const lists[][3] = {{"a=1..1e12:1", "b=1", "c=1"},
                                    {"a=1..1e4:1", "b=1..1e4:1", "c=1..1e4:1"}};
    for (size_t i = 0; i < SS_COUNT(lists); i++) {
        ssio_axes axes = {0};
        assert_fails(ssio_axes_read(ctx, lists[i], 3, &axes), SURFSIM_ERR_ARGUMENT,
                     "at most 100000");
        ssio_axes_release(&axes);
    }
    assert_little_memory();
}

static void long_reads_can_be_cancelled(void **state)
{
    (void)state;
    static const long_file files[] = {
        {.show = show_recipe, "a.yaml", WAFER "- mask: {polygons: [[", "[%d, 1], ", 150000, "]]}"},
        {.show = show_recipe, "a.yaml", WAFER, "- deposit: {material: a, thickness: 1}\n", 100, ""},
        {.show = show_project, "run_EmissionRate.txt", RATES, "1\n", 400000, "[END]"},
        {.show = show_effusion_rates, "a.csv", "hours,rate\n", "%d,1\n", 200000, ""},
        {.show = show_plane_rates, "a.csv", "plane,rate\n", "100,1\n", 200000, ""},
        {.show = show_geojson, "a.json", POINTS, "[%d, 1],", 200000, "[1, 1]]}"},
        {.show = show_raster, "a.asc", GRID("10", "100000"), "1 2 3 4 5 6 7 8 9 0\n", 100000, ""}};
    for (size_t i = 0; i < SS_COUNT(files); i++) {
        write_long(&files[i]);
        for (int reports = 1; reports <= 3; reports += 2)
            assert_int_equal(read_quietly(files[i].show, files[i].name, reports),
                             SURFSIM_CANCELLED);
    }
}

/* It comes last, since the device's driver takes memory of its own. */
static void models_of_too_many_elements_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"a.cfg",
         "sim.max_steps = 1\nsim.output_step_interval = 1\nmat.rheology_type = elastic\n[mesh]\n"
         "xlength = 2e3\nylength = 1e3\nzlength = 1e3\nresolution = 1\n",
         "1e+10 elements"},
        {"a.yaml",
         "{model: tectonics, box: {size: [2000, 1000, 1000], resolution: 1}, rheology: elastic, "
         "rocks: {a: }, steps: 1}",
         "1e+10 elements"},
        {"a.yaml",
         "{model: wafer, wafer: {window: [0, 0, 1e4, 1e4], thickness: 1e4, resolution: 0.5}, "
         "steps: [{wet_etch: {etchant: KOH, depth: 5}}]}",
         "GiB"}};
    for (size_t i = 0; i < SS_COUNT(cases); i++) {
        surfsim_recipe *recipe;
        assert_ok(surfsim_recipe_load(scratch_text(cases[i][0], cases[i][1]), NULL, &recipe));
        assert_int_equal(surfsim_recipe_run(recipe, "out"), SURFSIM_ERR_TOO_LARGE);
        assert_contains(surfsim_recipe_message(recipe), cases[i][2]);
        surfsim_recipe_destroy(recipe);
    }
}

int main(void)
{
    /* Meson has the allocator fill all memory, even what a reader never touches. */
    mallopt(M_PERTURB, 0);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(too_much_is_refused),
        cmocka_unit_test(folders_and_huge_files_are_refused),
        cmocka_unit_test(pipes_are_read_and_never_waited_for_in_vain),
        cmocka_unit_test(a_packed_grid_that_claims_too_much_is_refused),
#ifdef WITH_LIBTIFF
        cmocka_unit_test(a_geotiff_is_believed_only_as_far_as_it_goes),
#endif
        cmocka_unit_test(a_sweep_of_too_many_cases_is_refused),
        cmocka_unit_test(long_reads_can_be_cancelled),
        cmocka_unit_test(models_of_too_many_elements_are_refused),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
