#include "commands.h"
#include "recipe_command.h"

#include <stdio.h>

static const char help[] =
    "Usage: surfsim run FILE --out DIR [--device NAME] [--set KEY=VALUE]... [--resume]\n"
    "                   [--allow-passes] [--checkpoint-every TIME]\n\n"
    "Runs the recipe FILE, and writes picture.png, summary.json and the model's own "
    "results.\n\n" RECIPE_FLAGS_HELP "\n"
    "  --checkpoint-every TIME\n"
    "                   the wall time between checkpoints, as in 30s, 10min (the default) or 2h;\n"
    "                   Ctrl-C and SIGTERM save one too. 0 saves none at all";

static surfsim_status run(surfsim_recipe *recipe, const recipe_options *options,
                          progress_display *display)
{
    const surfsim_status status = surfsim_recipe_run(recipe, options->folder);
    progress_clear(display);
    if (status == SURFSIM_OK)
        printf("The results are in %s: see picture.png and summary.json\n", options->folder);
    return status;
}

int command_run(int argc, char **argv)
{
    static const struct option flags[] = {
        RECIPE_FLAGS, {"checkpoint-every", required_argument, NULL, 'c'}, {NULL, 0, NULL, 0}};
    static const recipe_command command = {"run", help, "pit.yaml --out results", flags,
                                           .act = run};
    return run_recipe_command(&command, argc, argv);
}
