#include "commands.h"
#include "progress.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <surfsim/io.h>

static const char help[] =
    "Usage: surfsim run FILE --out DIR [--device NAME] [--set KEY=VALUE]...\n\n"
    "Runs the recipe FILE, and writes picture.png, summary.json and the model's own results.\n\n"
    "  --out DIR        the folder for the results; it is made if need be\n"
    "  --device NAME    cpu, gpu, gpu:1 or part of a name from 'surfsim devices'\n"
    "  --set KEY=VALUE  changes the recipe, as in --set steps.2.time=30min; lists count from 1";

typedef struct run_options {
    const char *recipe, *folder, *device;
    const char **overrides;
    size_t override_count;
    bool wants_help;
} run_options;

/* Gives EXIT_SUCCESS if the command can go on. */
static int read_options(int argc, char **argv, run_options *options)
{
    static const struct option flags[] = {{"out", required_argument, NULL, 'o'},
                                          {"device", required_argument, NULL, 'd'},
                                          {"set", required_argument, NULL, 's'},
                                          {"help", no_argument, NULL, 'h'},
                                          {NULL, 0, NULL, 0}};
    for (int flag; (flag = getopt_long(argc, argv, ":h", flags, NULL)) != -1;) {
        if (flag == 'o')
            options->folder = optarg;
        else if (flag == 'd')
            options->device = optarg;
        else if (flag == 's')
            options->overrides[options->override_count++] = optarg;
        else if (flag == 'h')
            options->wants_help = true;
        else if (flag == ':')
            return refuse_usage("run", "%s needs a value", argv[optind - 1]);
        else if (optopt)
            return refuse_usage("run", "there is no option -%c", optopt);
        else
            return refuse_usage("run", "there is no option %s", argv[optind - 1]);
    }
    if (options->wants_help)
        return EXIT_SUCCESS;
    if (optind == argc)
        return refuse_usage("run", "give a recipe, as in: surfsim run pit.yaml --out results");
    if (optind + 1 < argc)
        return refuse_usage("run", "give one recipe, not both \"%s\" and \"%s\"", argv[optind],
                            argv[optind + 1]);
    if (!options->folder)
        return refuse_usage("run", "give a folder for the results with --out DIR");
    options->recipe = argv[optind];
    return EXIT_SUCCESS;
}

static int run_recipe(const run_options *options)
{
    progress_display display = progress_start();
    surfsim_context_params context;
    surfsim_context_params_init(&context, sizeof context);
    context.device = options->device;
    context.progress = progress_update;
    context.warning = progress_warning;
    context.user = &display;
    surfsim_recipe_params params;
    surfsim_recipe_params_init(&params, sizeof params);
    params.context = &context;
    params.stage = progress_stage;
    params.overrides = options->overrides;
    params.override_count = options->override_count;

    surfsim_recipe *recipe;
    surfsim_status status = surfsim_recipe_load(options->recipe, &params, &recipe);
    if (status == SURFSIM_OK)
        status = surfsim_recipe_run(recipe, options->folder);
    progress_clear(&display);
    if (status == SURFSIM_OK)
        printf("The results are in %s: see picture.png and summary.json\n", options->folder);
    const int exit_status = finish(status, surfsim_recipe_message(recipe));
    surfsim_recipe_destroy(recipe);
    return exit_status;
}

int command_run(int argc, char **argv)
{
    run_options options = {.overrides = calloc((size_t)argc, sizeof *options.overrides)};
    if (!options.overrides)
        return finish(SURFSIM_ERR_MEMORY, "out of memory");
    int exit_status = read_options(argc, argv, &options);
    if (exit_status == EXIT_SUCCESS && options.wants_help)
        puts(help);
    else if (exit_status == EXIT_SUCCESS)
        exit_status = run_recipe(&options);
    free(options.overrides);
    return exit_status;
}
