#include "commands.h"
#include "recipe_command.h"

#include <stdio.h>
#include <surfsim/sweep.h>

static const char help[] =
    "Usage: surfsim sweep FILE --vary KEY=V1,V2,... [--vary ...] --out DIR [--keep-files]\n"
    "                     [--device NAME] [--set KEY=VALUE]... [--resume] [--allow-passes]\n\n"
    "Runs the recipe FILE for every combination of the values, and writes results.csv, with a row\n"
    "for each case. Every case is checked before any runs.\n\n"
    "  --vary KEY=LIST  a key as for --set, and values between commas: 10min,30min or\n"
    "                   [1,0,0],[1,1,0]; 10..50:10min is a range, and 1..16:x2 one by a factor\n"
    "  --keep-files     also writes each case's own results, into DIR/cases\n" RECIPE_FLAGS_HELP;

static surfsim_status sweep(surfsim_recipe *recipe, const recipe_options *options,
                            progress_display *display)
{
    surfsim_sweep_params params;
    surfsim_sweep_params_init(&params, sizeof params);
    params.vary = options->varied;
    params.vary_count = options->varied_count;
    params.keep_files = options->keeps_files;
    const surfsim_status status = surfsim_recipe_sweep(recipe, &params, options->folder);
    progress_clear(display);
    if (status == SURFSIM_OK)
        printf("The results are in %s: see results.csv\n", options->folder);
    return status;
}

int command_sweep(int argc, char **argv)
{
    static const struct option flags[] = {RECIPE_FLAGS,
                                          {"vary", required_argument, NULL, 'v'},
                                          {"keep-files", no_argument, NULL, 'k'},
                                          {NULL, 0, NULL, 0}};
    static const recipe_command command = {"sweep", help,
                                           "pit.yaml --vary steps.2.time=10min,30min --out results",
                                           flags, .act = sweep};
    return run_recipe_command(&command, argc, argv);
}
