#include "recipe_command.h"

#include "cluster.h"
#include "commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool read_count(const char *text, uint64_t *count)
{
    const size_t digits = strspn(text, "0123456789");
    *count = strtoull(text, NULL, 10);
    return digits > 0 && digits <= 15 && !text[digits];
}

/* Both give EXIT_SUCCESS if the command can go on. */
static int read_flag(const char *name, int flag, char **argv, recipe_options *options)
{
    if (flag == 'n')
        return read_count(optarg, &options->runs) && options->runs > 0
                   ? EXIT_SUCCESS
                   : refuse_usage(name, "--runs needs a whole number from 2, not \"%s\"", optarg);
    if (flag == 'e')
        return read_count(optarg, &options->seed) && options->seed <= UINT32_MAX
                   ? EXIT_SUCCESS
                   : refuse_usage(name, "--seed needs a whole number below 2^32, not \"%s\"",
                                  optarg);
    if (flag == 'c')
        return read_time(optarg, &options->checkpoint_every_s)
                   ? EXIT_SUCCESS
                   : refuse_usage(name,
                                  "--checkpoint-every needs a time in s, min, h or d, such as "
                                  "10min, or 0; not \"%s\"",
                                  optarg);
    if (flag == 'o')
        options->folder = optarg;
    else if (flag == 'd')
        options->device = optarg;
    else if (flag == 's')
        options->overrides[options->override_count++] = optarg;
    else if (flag == 't')
        options->measurements = optarg;
    else if (flag == 'v')
        options->varied[options->varied_count++] = optarg;
    else if (flag == 'r')
        options->resumes = true;
    else if (flag == 'p')
        options->allows_passes = true;
    else if (flag == 'k')
        options->keeps_files = true;
    else if (flag == 'h')
        options->wants_help = true;
    else
        return refuse_option(name, flag, argv);
    return EXIT_SUCCESS;
}

static int read_options(const recipe_command *command, int argc, char **argv,
                        recipe_options *options)
{
    const char *name = command->name;
    for (int flag; (flag = getopt_long(argc, argv, ":h", command->flags, NULL)) != -1;) {
        const int exit_status = read_flag(name, flag, argv, options);
        if (exit_status != EXIT_SUCCESS)
            return exit_status;
    }
    if (options->wants_help)
        return EXIT_SUCCESS;
    if (optind == argc)
        return refuse_usage(name, "give a recipe, as in: surfsim %s %s", name, command->example);
    if (optind + 1 < argc)
        return refuse_usage(name, "give one recipe, not both \"%s\" and \"%s\"", argv[optind],
                            argv[optind + 1]);
    if (!options->folder)
        return refuse_usage(name, "give a folder for the results with --out DIR");
    options->recipe = argv[optind];
    return EXIT_SUCCESS;
}

static int load_and_act(const recipe_command *command, const recipe_options *options)
{
    progress_display display = progress_start();
    surfsim_cluster cluster;
    const int join_status = cluster_join(&cluster);
    if (join_status != EXIT_SUCCESS)
        return join_status;
    /* Rank 0 speaks for all. */
    const bool speaks = cluster.rank == 0;
    display.is_terminal &= speaks;
    surfsim_context_params context = progress_context_params(&display, options->device);
    if (!speaks)
        context.warning = NULL;
    surfsim_recipe_params params;
    surfsim_recipe_params_init(&params, sizeof params);
    params.context = &context;
    params.stage = speaks ? progress_stage : NULL;
    params.cluster = cluster.rank_count > 0 ? &cluster : NULL;
    params.resume = options->resumes;
    params.allow_passes = options->allows_passes;
    if (options->checkpoint_every_s >= 0)
        params.checkpoint_every_s = options->checkpoint_every_s;
    params.overrides = options->overrides;
    params.override_count = options->override_count;

    surfsim_recipe *recipe;
    surfsim_status status = surfsim_recipe_load(options->recipe, &params, &recipe);
    if (status == SURFSIM_OK)
        status = command->act(recipe, options, &display);
    progress_clear(&display);
    const int exit_status = cluster_finish(&cluster, status, surfsim_recipe_message(recipe));
    surfsim_recipe_destroy(recipe);
    return exit_status;
}

int run_recipe_command(const recipe_command *command, int argc, char **argv)
{
    recipe_options options = {.overrides = calloc(2 * (size_t)argc, sizeof *options.overrides),
                              .checkpoint_every_s = -1};
    if (!options.overrides)
        return finish(SURFSIM_ERR_MEMORY, "out of memory");
    options.varied = options.overrides + argc;
    int exit_status = read_options(command, argc, argv, &options);
    if (exit_status == EXIT_SUCCESS && options.wants_help)
        puts(command->help);
    else if (exit_status == EXIT_SUCCESS)
        exit_status = load_and_act(command, &options);
    free(options.overrides);
    return exit_status;
}
