#include "commands.h"
#include "recipe_command.h"

#include <math.h>
#include <stdio.h>
#include <surfsim/fit.h>

static const char help[] =
    "Usage: surfsim fit FILE --to DATA --out DIR [--vary KEY[=LOW..HIGH]]... [--runs N]\n"
    "                   [--seed N] [--device NAME] [--set KEY=VALUE]... [--resume] "
    "[--allow-passes]\n\n"
    "Fits numbers of the recipe FILE to measurements, prints measured against simulated, and\n"
    "writes fitted.yaml, picture.png and summary.json.\n\n"
    "  --to DATA        for a wafer, a CSV file with the columns width and depth (µm), and if\n"
    "                   need be shape (trench or hole) and fit (no: the row is only predicted);\n"
    "                   for lava, a mapped flow as a raster or GeoJSON, by default the recipe's\n"
    "  --vary KEY       a number to fit, as in --vary steps.2.sticking=0.05..0.5; by default\n"
    "                   the bosch step's depth per cycle and its sticking, or the lava's\n"
    "                   relaxations, critical heights and cooling\n"
    "  --runs N         for lava, how many eruptions the search takes; default 500\n"
    "  --seed N         for lava, the seed of the search; default 0\n" RECIPE_FLAGS_HELP;

typedef struct printer {
    progress_display *display;
    size_t points, values;
    bool is_of_flow;
} printer;

/* printf pads by bytes, and µ has two. */
static void print_padded(const char *text, int columns)
{
    for (const char *at = text; *at; at++)
        columns -= ((unsigned char)*at & 0xC0) != 0x80;
    printf("%s%*s", text, columns > 0 ? columns : 0, "");
}

static void print_start_and_fit(printer *out, const surfsim_fit_point *point)
{
    if (out->points++ == 0)
        printf("%-18s %9s %9s %9s\n", "", "mapped", "start", "fitted");
    print_padded(point->name, 18);
    printf(" %#9.3g %#9.3g %#9.3g%s%s\n", point->measured, point->start, point->simulated,
           point->unit[0] ? " " : "", point->unit);
}

static void print_error(printer *out, const surfsim_fit_point *point)
{
    if (out->points++ == 0)
        printf("%-18s %9s %10s %13s\n", "", "measured", "simulated", "error");
    print_padded(point->name, 18);
    if (isnan(point->measured))
        printf(" %9s", "-");
    else
        printf(" %#9.4g", point->measured);
    printf(" %#10.4g ", point->simulated);
    print_padded(point->unit, 4);
    /* Adding 0 turns a negative zero into a plain one. */
    if (isnan(point->measured))
        printf("%9s", "");
    else
        printf("%+7.1f %%", round(1000 * (point->simulated / point->measured - 1)) / 10 + 0.0);
    puts(point->fitted ? "  fitted" : "  predicted");
}

static void print_point(void *user, const surfsim_fit_point *point)
{
    printer *out = user;
    progress_clear(out->display);
    out->is_of_flow = !isnan(point->start);
    (out->is_of_flow ? print_start_and_fit : print_error)(out, point);
}

static void print_value(void *user, const surfsim_fit_value *value)
{
    printer *out = user;
    printf("%s%s = %g%s%s", out->values++ == 0 ? "\n" : "", value->key, value->value,
           value->unit[0] ? " " : "", value->unit);
    if (value->determined)
        printf(" ± %.*f %%", value->relative_error < 0.1, 100 * value->relative_error);
    const bool is_open = !value->determined && !isnan(value->relative_error);
    printf(" (from %g%s%s)\n", value->start, is_open ? "; not determined" : "",
           value->on_bound ? "; on its bound" : "");
}

static surfsim_status fit(surfsim_recipe *recipe, const recipe_options *options,
                          progress_display *display)
{
    printer out = {.display = display};
    surfsim_fit_params params;
    surfsim_fit_params_init(&params, sizeof params);
    params.measurements = options->measurements;
    params.vary = options->varied;
    params.vary_count = options->varied_count;
    params.point = print_point;
    params.value = print_value;
    params.user = &out;
    params.runs = options->runs;
    params.seed = (uint32_t)options->seed;
    const surfsim_status status = surfsim_recipe_fit(recipe, &params, options->folder);
    if (status == SURFSIM_OK && out.is_of_flow)
        puts("\nThis is a fit, not a forecast: the values were chosen to match this one flow, and\n"
             "hold for its cell size and time step.");
    if (status == SURFSIM_OK)
        printf("\nThe results are in %s: see fitted.yaml, picture.png and summary.json\n",
               options->folder);
    return status;
}

int command_fit(int argc, char **argv)
{
    static const struct option flags[] = {RECIPE_FLAGS,
                                          {"to", required_argument, NULL, 't'},
                                          {"vary", required_argument, NULL, 'v'},
                                          {"runs", required_argument, NULL, 'n'},
                                          {"seed", required_argument, NULL, 'e'},
                                          {NULL, 0, NULL, 0}};
    static const recipe_command command = {"fit", help, "etch.yaml --to depths.csv --out results",
                                           flags, .act = fit};
    return run_recipe_command(&command, argc, argv);
}
