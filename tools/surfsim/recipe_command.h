/* What the commands that take a recipe share: their options, and loading it. */
#ifndef SURFSIM_TOOL_RECIPE_COMMAND_H
#define SURFSIM_TOOL_RECIPE_COMMAND_H

#include "progress.h"

#include <getopt.h>
#include <surfsim/io.h>

/* The start of every such command's flags, and their help. */
#define RECIPE_FLAGS                                                                               \
    {"out", required_argument, NULL, 'o'}, {"device", required_argument, NULL, 'd'},               \
        {"set", required_argument, NULL, 's'}, {"resume", no_argument, NULL, 'r'},                 \
        {"allow-passes", no_argument, NULL, 'p'},                                                  \
    {                                                                                              \
        "help", no_argument, NULL, 'h'                                                             \
    }
#define RECIPE_FLAGS_HELP                                                                          \
    "  --out DIR        the folder for the results; it is made if need be\n"                       \
    "  --device NAME    cpu, gpu, gpu:1 or part of a name from 'surfsim devices'\n"                \
    "  --resume         goes on with work that was stopped, if DIR holds any\n"                    \
    "  --allow-passes   lets the recipe run its passes, which are code: only if you trust it\n"    \
    "  --set KEY=VALUE  changes the recipe, as in --set steps.2.time=30min; lists count from 1"

typedef struct recipe_options {
    const char *recipe, *folder, *device;
    const char *measurements;         /* flag 't' */
    const char **overrides, **varied; /* flags 's' and 'v' */
    size_t override_count, varied_count;
    uint64_t runs, seed;       /* flags 'n' and 'e' */
    double checkpoint_every_s; /* flag 'c'; negative if it is not given */
    bool resumes, allows_passes, keeps_files, wants_help;
} recipe_options;

typedef struct recipe_command {
    const char *name, *help;
    const char *example; /* its arguments */
    const struct option *flags;
    /* Clears the display before it prints. */
    surfsim_status (*act)(surfsim_recipe *recipe, const recipe_options *options,
                          progress_display *display);
} recipe_command;

/* Gives the exit status. */
int run_recipe_command(const recipe_command *command, int argc, char **argv);

#endif
