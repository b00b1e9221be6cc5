/* Every text format as people save it: the clean file's values, or a message with the cause. */
#include "samples.h"

#include "io/file.h"
#include "io/report.h"
#include "support/scratch.h"
#include "wafer/state.h"

#include <iconv.h>
#include <locale.h>
#include <stdlib.h>

typedef struct habit {
    const char *name;
    int accepted; /* the formats that must give the clean file's values */
    int refused;  /* those that must fail, with one of these parts in the message */
    const char *causes[3];
    const char *first, *decimal, *thousands, *minus, *cell_break, *line_end, *blank, *quotes[2];
    char first_letter; /* 'A' or 'a': all letters take its case */
    const char *encoding;
} habit;

#define TABLES (CSV | GRID | SCIARA)
#define NO_COMMA                                                                                   \
    .refused = YAML | DYNEARTHSOL | GEOJSON, .causes = {"decimal point", "not valid GeoJSON"}

static const habit habits[] = {
    {"a byte-order mark", ALL, .first = "\uFEFF"},
    {"CRLF", ALL, .line_end = "\r\n"},
    {"bare CR", ALL, .line_end = "\r"},
    {"UTF-16LE with a mark", ALL, .first = "\uFEFF", .line_end = "\r\n", .encoding = "UTF-16LE"},
    {"UTF-16BE with a mark", ALL, .first = "\uFEFF", .encoding = "UTF-16BE"},
    {"UTF-16LE", ALL, .encoding = "UTF-16LE"},
    {"UTF-16BE", ALL, .encoding = "UTF-16BE"},
    {"Windows-1252", ALL, .minus = "\u2013", .blank = "\u00A0", .encoding = "WINDOWS-1252"},
    {"capitals", ALL, .first_letter = 'A'},
    {"small letters", ALL, .first_letter = 'a'},
    {"semicolons and decimal commas", TABLES | PRJ, NO_COMMA, .decimal = ",", .cell_break = ";"},
    {"tabs and decimal commas", TABLES, .decimal = ",", .cell_break = "\t"},
    {"commas between cells", CSV | GRID, .cell_break = ","},
    {"empty cells after the last", TABLES, .cell_break = ";", .line_end = ";;\r\n"},
    {"1,234.5 among 1,234",
     GRID,
     TABLES | YAML | DYNEARTHSOL,
     {"thousands"},
     .thousands = ",",
     .cell_break = "\t"},
    {"1.234,5 among 1.234",
     GRID,
     TABLES | YAML | DYNEARTHSOL,
     {"thousands"},
     .decimal = ",",
     .thousands = ".",
     .cell_break = ";"},
    {"1 234.5",
     CSV,
     ALL & ~(CSV | PRJ),
     {"thousands", "the header ends", "not valid GeoJSON"},
     .thousands = "\u00A0"},
    {"1'234.5", TABLES, YAML | DYNEARTHSOL, {"thousands"}, .thousands = "'"},
    {"a title", TABLES | PRJ, YAML | DYNEARTHSOL, {"with #"}, .first = "Etna in July 2006\n\n"},
    {"a comment", ALL & ~GEOJSON, .first = "# 12 runs, by Jürgen\n"},
    {"empty rows", ALL, .first = "\n", .line_end = "\n\n \n"},
    {"no-break spaces", ALL, .blank = "\u00A0", .line_end = "\u00A0\n"},
    {"spaces without a width", ALL, .line_end = "\u200B\n"},
    {"minus signs", ALL, .minus = "\u2212"},
    {"dashes", ALL, .minus = "\u2013"},
    {"curly quotes", ALL, .quotes = {"\u201C", "\u201D"}},
    {"quoted cells", CSV | GRID | SCIARA, .first = "\"", .cell_break = "\";\"",
     .line_end = "\"\n\"", .quotes = {"", ""}}};

static const char *or_else(const char *given, const char *usual)
{
    return given ? given : usual;
}

static void type_out(const sample *file, const habit *way, FILE *out)
{
    const char *cell_break = or_else(way->cell_break, file->format == CSV ? "," : way->blank);
    const char *const pieces[] = {or_else(way->decimal, "."),
                                  or_else(way->thousands, ""),
                                  or_else(way->minus, "-"),
                                  or_else(cell_break, " "),
                                  or_else(way->line_end, "\n"),
                                  or_else(way->blank, " "),
                                  ""};
    static const char marks[] = "^`~|\n $";
    fputs(or_else(way->first, ""), out);
    bool keeps_case = !way->first_letter, is_quoted = false;
    for (const char *at = file->text; *at; at++) {
        const bool is_letter = (*at | ' ') >= 'a' && (*at | ' ') <= 'z';
        keeps_case ^= *at == '$' && way->first_letter;
        if (*at == '\n' && !at[1] && way->first && way->first[0] == '"')
            fputc('"', out);
        else if (strchr(marks, *at))
            fputs(pieces[strchr(marks, *at) - marks], out);
        else if (*at == '"')
            fputs(or_else(way->quotes[is_quoted], "\""), out);
        else
            fputc(is_letter && !keeps_case ? way->first_letter + ((*at | ' ') - 'a') : *at, out);
        is_quoted ^= *at == '"';
    }
}

static const char *path_of(const char *name)
{
    static char path[256];
    snprintf(path, sizeof path, FOLDER "%s", name);
    return path;
}

static void save(const sample *file, const habit *way)
{
    char text[2048], bytes[4096], *from = text, *to = bytes;
    FILE *out = fmemopen(text, sizeof text, "w");
    type_out(file, way, out);
    fclose(out);
    size_t left = strlen(text), room = sizeof bytes;
    iconv_t converter = iconv_open(or_else(way->encoding, "UTF-8"), "UTF-8");
    assert_int_equal(iconv(converter, &from, &left, &to, &room), 0);
    iconv_close(converter);
    scratch_bytes(path_of(file->name), bytes, (size_t)(to - bytes));
}

typedef struct outcome {
    surfsim_status status;
    char text[4096]; /* the values, or the message */
} outcome;

static outcome read_with(reader_fn *show, const char *path)
{
    outcome result = {.text = ""};
    FILE *out = fmemopen(result.text, sizeof result.text, "w");
    result.status = show(ctx, path, out);
    if (result.status != SURFSIM_OK)
        fputs(surfsim_context_message(ctx), out);
    fclose(out);
    test_take_warnings();
    return result;
}

static outcome read_sample(const sample *file)
{
    return read_with(file->show, path_of(or_else(file->opened, file->name)));
}

static void save_all_clean(void)
{
    assert_ok(ssio_make_folder(ctx, FOLDER));
    for (size_t i = 0; i < SS_COUNT(samples); i++)
        save(&samples[i], &(habit){0});
}

static bool is_as_expected(const sample *file, const habit *way, const outcome *clean)
{
    save(file, way);
    const outcome got = read_sample(file);
    bool is_right = (way->accepted & file->format) && strcmp(got.text, clean->text) == 0;
    for (size_t i = 0; (way->refused & file->format) && i < 3 && way->causes[i]; i++)
        is_right |= got.status == SURFSIM_ERR_ARGUMENT && strstr(got.text, way->causes[i]) &&
                    strstr(got.text, file->name);
    if (!is_right)
        print_error("%s with %s gave: %s\n", file->name, way->name, got.text);
    return is_right;
}

static void try_every_habit(const char *locale)
{
    save_all_clean();
    int failures = 0;
    for (const sample *file = samples; file < samples + SS_COUNT(samples); file++) {
        const outcome clean = read_sample(file);
        if (clean.status != SURFSIM_OK)
            fail_msg("%s", clean.text);
        assert_non_null(setlocale(LC_ALL, locale));
        for (const habit *way = habits; way < habits + SS_COUNT(habits); way++)
            if ((way->accepted | way->refused) & file->format)
                failures += !is_as_expected(file, way, &clean);
        setlocale(LC_ALL, "C");
        save(file, &(habit){0});
    }
    assert_int_equal(failures, 0);
}

static void habits_change_nothing(void **state)
{
    (void)state;
    try_every_habit("C");
}

/* It has decimal commas, and its capital of i is not I. */
static void habits_change_nothing_in_a_turkish_locale(void **state)
{
    (void)state;
#ifdef LOCALE_FOLDER
    setenv("LOCPATH", LOCALE_FOLDER, 1);
#endif
    try_every_habit("tr_TR.ISO-8859-9");
    assert_non_null(setlocale(LC_ALL, "tr_TR.ISO-8859-9"));
    assert_true(ss_same_material("NITRIDE", "nitride"));
    setlocale(LC_ALL, "C");
}

#define CELLS(cells) "ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 10\n" cells
#define FLOW(terrain, steps)                                                                       \
    "model: lava\nterrain: " terrain                                                               \
    "\nvents: [{at: [499560, -5], rate: {every: 1 h, steps: " steps "}}]"
#define LINE(points) "{\"type\": \"LineString\", \"coordinates\": [" points "]}"
#define GROUND FOLDER "run_Morphology.asc"

static void these_pairs_mean_the_same(void **state)
{
    (void)state;
    static const struct {
        reader_fn *show;
        const char *texts[2];
    } pairs[] = {
        {show_raster, {CELLS("1234.5 1234567"), CELLS("1,234.5 1,234,567")}},
        {show_raster, {CELLS("1234.5 1.455"), CELLS("1.234,5 1,455")}},
        {show_raster, {CELLS("1.455 0.125"), "IIa\n" CELLS("1,455 0,125")}},
        {show_raster, {CELLS("1.455 2"), CELLS("NODATA_value -0,5\n1,455 2")}},
        {show_points, {"1200 2 1", "\"1200\",\"2\",\"1\""}},
        {show_points, {"1.2 2 0.125", "1,200;2;0,125"}},
        {show_points, {"1.2 2 1", "1.200,2,1"}},
        {show_recipe, {FLOW(GROUND, "[1]"), FLOW(GROUND, "[1]") "\nbarriers: NULL"}},
        {show_depths, {"1234.5,2", "width;depth\n1.234,5;2"}},
        {show_depths, {"1234.5,1.455", "width;depth\n1,234.5;1.455"}},
        {show_recipe, {FLOW(GROUND, "[1, 5]"), FLOW("Mes données\\run_Morphology.asc", "[1,5]")}},
        {show_recipe, {FLOW(GROUND, "[1, 5]"), FLOW("\u2018" GROUND "\u2019", "[1, 5]")}},
        {show_recipe,
         {"model: wafer\nwafer: {window: [0, 0, 9, 9]}\nsteps:\n- wet_etch: {etchant: KOH, depth: "
          "2}",
          "model: wafer\nwafer: {window: [0, 0, 9, 9]}\nsteps:\n\u2013 wet_etch: {etchant: KOH, "
          "depth: 2}"}}};
    save_all_clean();
    for (size_t i = 0; i < SS_COUNT(pairs); i++) {
        const outcome clean = read_with(pairs[i].show, scratch_text("one", pairs[i].texts[0]));
        const outcome other = read_with(pairs[i].show, scratch_text("one", pairs[i].texts[1]));
        assert_string_equal(clean.text, other.text);
        assert_int_equal(clean.status, SURFSIM_OK);
    }
}

static void what_could_mean_two_things_is_refused(void **state)
{
    (void)state;
    static const struct {
        reader_fn *show;
        const char *text, *cause;
    } cases[] = {
        {show_raster, CELLS("987 1,455"),
         "one:6: the ',' in 1,455 could mark decimals or thousands"},
        {show_raster, CELLS("1.455 987,5"), "one:6: the '.' in 1.455 could mark"},
        {show_raster, CELLS("NODATA_value -0.5\n1.455,25 1.429"), "one:7: the '.' in 1.429"},
        {show_raster, CELLS("987 1 455"), "no number has a blank in it"},
        {show_raster, "ncols;2\nnrows;1\nxllcorner;0.5\nyllcorner;0\ncellsize;10\n987;1.050",
         "one:6: the '.' in 1.050 could mark"},
        {show_points, "x,y,z\n900,2,1\n\"1,200\",2,1\n", "the ',' in 1,200 could mark"},
        {show_points, "900;2;1\n1.200;2;1\n", "the '.' in 1.200 could mark"},
        {show_effusion_rates, "seconds;rate\n0;5\n3.600;4\n", "one:3: the '.' in the time 3.600"},
        {show_plane_rates, "plane,rate,note\n110,1,455,rough\n", "one:2: the row has 4 cells"},
        {show_depths, "width,depth,note\n2,32,5,rough\n", "one:2: the row has 4 cells"},
        {show_effusion_rates, "hours,rate,note\n0,1,5,start\n", "one:2: the row has more cells"},
        {show_geojson, LINE("[499500,5, 4175500,5], [499600,5, 4175600,5]"), "decimal points"},
        {show_geojson, LINE("[499500, 4175500], [499600,5, 4175600]"), "decimal points"},
        {show_recipe, FLOW(GROUND, "[2, 1,5]"), "one:3: 1,5 could be one rate or two"},
        {show_recipe, FLOW("\"data\\dem.asc\"", "[1]"), "one:2: a backslash between double quotes"},
        {show_recipe, FLOW("\"C:\\Users\"", "[1]"), "one:2: a backslash between double quotes"},
        {show_recipe, FLOW("\"data\\terrain.asc\"", "[1]"),
         "one:2: a backslash between double quotes"},
        {show_recipe, FLOW(GROUND, "[1 mm3/s]"), "\"1 mm3/s\"; it must be"},
        {show_recipe, "model: wafer\nModel: lava", "one:2: \"Model\" was already given"}};
    save_all_clean();
    for (size_t i = 0; i < SS_COUNT(cases); i++) {
        const outcome got = read_with(cases[i].show, scratch_text("one", cases[i].text));
        assert_contains(got.text, cases[i].cause);
        assert_int_equal(got.status, SURFSIM_ERR_ARGUMENT);
    }
}

static void a_sciara_time_that_could_mean_two_things_is_refused(void **state)
{
    (void)state;
    save_all_clean();
    scratch_text(FOLDER "run_EmissionRate.txt",
                 "[TIME];86.400\n[VENT_ID];1\n[EMISSION_RATE];5\n[END]");
    const outcome got = read_with(show_recipe, FOLDER "run.cfg");
    assert_contains(got.text, "run_EmissionRate.txt:1: the '.' in 86.400 could mark");
}

static void a_sciara_project_finds_its_files_in_any_letter_case(void **state)
{
    (void)state;
    save_all_clean();
    save(&(sample){GRID, "run_RealEvent.asc", .text = samples[2].text}, &(habit){0});
    const outcome clean = read_with(show_recipe, FOLDER "run.cfg");
    assert_int_equal(rename(FOLDER "run_RealEvent.asc", FOLDER "RUN_realevent.STT"), 0);
    assert_int_equal(rename(FOLDER "run_EmissionRate.txt", FOLDER "run_emissionrate.TXT"), 0);
    const outcome renamed = read_with(show_recipe, FOLDER "run.cfg");
    assert_string_equal(renamed.text, clean.text);
    assert_int_equal(remove(FOLDER "RUN_realevent.STT"), 0);
    const outcome unmapped = read_with(show_recipe, FOLDER "run.cfg");
    assert_int_equal(unmapped.status, SURFSIM_OK);
    assert_string_not_equal(unmapped.text, clean.text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(habits_change_nothing),
        cmocka_unit_test(habits_change_nothing_in_a_turkish_locale),
        cmocka_unit_test(these_pairs_mean_the_same),
        cmocka_unit_test(what_could_mean_two_things_is_refused),
        cmocka_unit_test(a_sciara_time_that_could_mean_two_things_is_refused),
        cmocka_unit_test(a_sciara_project_finds_its_files_in_any_letter_case),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
