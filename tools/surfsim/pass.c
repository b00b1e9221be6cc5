#include "commands.h"
#include "progress.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <surfsim/pass_files.h>

static const char help[] =
    "Usage: surfsim pass FILE --array NAME=FILE.npy... --out DIR [--set NAME=VALUE]... "
    "[--checked]\n"
    "                    [--why NAME[INDEX]] [--pass NAME] [--device NAME]\n"
    "       surfsim pass FILE --source | --plan [--checked]\n\n"
    "Runs the pass in FILE, and writes DIR/NAME.npy for each of its results. A pass is code: run\n"
    "only those that you trust.\n\n"
    "  --array NAME=FILE  an array from a .npy file, or a mesh's vertices or triangles\n"
    "  --set NAME=VALUE   a number, or a vector as 1,0,0\n"
    "  --out DIR          the folder for the results; it is made if need be\n"
    "  --checked          turns on assert, printf, watch, and the search for races and unset "
    "reads\n"
    "  --why NAME[INDEX]  writes DIR/why.html: who wrote this element, and from what\n"
    "  --pass NAME        chooses among the passes of FILE\n"
    "  --device NAME      cpu, gpu, gpu:1 or part of a name from 'surfsim devices'\n"
    "  --source           prints the generated OpenCL C, and runs nothing\n"
    "  --plan             prints the supersteps and the variables' buffers, and runs nothing";

typedef struct options {
    surfsim_pass_files_params params;
    const char **arrays, **values;
    const char *path, *folder, *device;
    bool prints_source, prints_plan, wants_help;
} options;

/* Both give EXIT_SUCCESS if the command can go on. */
static int read_flag(int flag, char **argv, options *given)
{
    surfsim_pass_files_params *params = &given->params;
    /* Several arrays may follow one --array. */
    if (flag == 'a' || (flag == 1 && given->path && params->array_count && strchr(optarg, '=')))
        given->arrays[params->array_count++] = optarg;
    else if (flag == 1 && given->path)
        return refuse_usage("pass", "give one file, not both \"%s\" and \"%s\"", given->path,
                            optarg);
    else if (flag == 1)
        given->path = optarg;
    else if (flag == 's')
        given->values[params->value_count++] = optarg;
    else if (flag == 'o')
        given->folder = optarg;
    else if (flag == 'd')
        given->device = optarg;
    else if (flag == 'n')
        params->pass = optarg;
    else if (flag == 'w' && params->why)
        return refuse_usage("pass", "give --why once");
    else if (flag == 'w')
        params->why = optarg;
    else if (flag == ':' || flag == '?')
        return refuse_option("pass", flag, argv);
    params->checked |= flag == 'c';
    given->prints_source |= flag == 'S';
    given->prints_plan |= flag == 'P';
    given->wants_help |= flag == 'h';
    return EXIT_SUCCESS;
}

static int read_options(int argc, char **argv, options *given)
{
    static const struct option flags[] = {{"array", required_argument, NULL, 'a'},
                                          {"set", required_argument, NULL, 's'},
                                          {"out", required_argument, NULL, 'o'},
                                          {"checked", no_argument, NULL, 'c'},
                                          {"why", required_argument, NULL, 'w'},
                                          {"pass", required_argument, NULL, 'n'},
                                          {"device", required_argument, NULL, 'd'},
                                          {"source", no_argument, NULL, 'S'},
                                          {"plan", no_argument, NULL, 'P'},
                                          {"help", no_argument, NULL, 'h'},
                                          {NULL, 0, NULL, 0}};
    for (int flag; (flag = getopt_long(argc, argv, "-:h", flags, NULL)) != -1;)
        if (read_flag(flag, argv, given) != EXIT_SUCCESS)
            return EXIT_BAD_INPUT;
    for (; optind < argc; optind++) { /* those after "--" */
        optarg = argv[optind];
        if (read_flag(1, argv, given) != EXIT_SUCCESS)
            return EXIT_BAD_INPUT;
    }
    if (given->wants_help)
        return EXIT_SUCCESS;
    if (!given->path)
        return refuse_usage(
            "pass", "give a file, as in: surfsim pass mean.pass --array z=z.npy --out results");
    if (!given->folder && !given->prints_source && !given->prints_plan)
        return refuse_usage("pass", "give a folder for the results with --out DIR");
    return EXIT_SUCCESS;
}

static surfsim_status print_translation(surfsim_context *ctx, const options *given)
{
    surfsim_module_params params;
    surfsim_module_params_init(&params, sizeof params);
    params.checked = given->params.checked;
    surfsim_module *module;
    const surfsim_status status = surfsim_module_read(ctx, given->path, &params, &module);
    if (status == SURFSIM_OK && given->prints_source)
        fputs(surfsim_module_source(module), stdout);
    if (status == SURFSIM_OK && given->prints_plan)
        fputs(surfsim_module_plan(module), stdout);
    surfsim_module_destroy(module);
    return status;
}

static void print_event(void *display, const surfsim_pass_event *event)
{
    if (event->kind != SURFSIM_PASS_PRINTED)
        return;
    progress_clear(display);
    fputs(event->text, stdout);
}

static void print_file(void *display, const char *path, const char *name, const char *value)
{
    progress_clear(display);
    if (value)
        printf("%s = %s\n", name, value);
    else
        printf("Wrote %s\n", path);
}

static int run(const options *given)
{
    progress_display display = progress_start();
    const surfsim_context_params params = progress_context_params(&display, given->device);
    surfsim_pass_files_params files = given->params;
    files.event = print_event;
    files.written = print_file;
    files.user = &display;
    surfsim_context *ctx;
    surfsim_status status = surfsim_context_create(&params, &ctx);
    if (status == SURFSIM_OK)
        status = given->prints_source || given->prints_plan
                     ? print_translation(ctx, given)
                     : surfsim_pass_run_files(ctx, given->path, &files, given->folder);
    progress_clear(&display);
    const int exit_status = finish(status, ctx ? surfsim_context_message(ctx) : "out of memory");
    surfsim_context_destroy(ctx);
    return exit_status;
}

int command_pass(int argc, char **argv)
{
    options given = {.arrays = calloc(2 * (size_t)argc, sizeof *given.arrays)};
    if (!given.arrays)
        return finish(SURFSIM_ERR_MEMORY, "out of memory");
    surfsim_pass_files_params_init(&given.params, sizeof given.params);
    given.params.arrays = given.arrays;
    given.params.values = given.values = given.arrays + argc;
    int exit_status = read_options(argc, argv, &given);
    if (exit_status == EXIT_SUCCESS && given.wants_help)
        puts(help);
    else if (exit_status == EXIT_SUCCESS)
        exit_status = run(&given);
    free(given.arrays);
    return exit_status;
}
