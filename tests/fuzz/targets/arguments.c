/* The command line, one argument to a line. Each command stops where its work would begin. */
#include "../../../tools/surfsim/cluster.h"
#include "../../../tools/surfsim/commands.h"
#include "../../../tools/surfsim/progress.h"
#include "../../../tools/surfsim/self_test/self_test.h"
#include "../recipe_input.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_ARGUMENTS = 40
};

static bool is_in_command;

/* The linker puts the second in the place of surfsim_context_create. */
typedef surfsim_status create_fn(const surfsim_context_params *params, surfsim_context **out);
create_fn create_context __asm__("__real_surfsim_context_create");
create_fn create_context_outside_command __asm__("__wrap_surfsim_context_create");

surfsim_status create_context_outside_command(const surfsim_context_params *params,
                                              surfsim_context **out)
{
    *out = NULL;
    return is_in_command ? SURFSIM_ERR_MEMORY : create_context(params, out);
}

/* These stand in for the parts of the command that take signals, start MPI or fork. */

progress_display start_without_signals(void) __asm__("__wrap_progress_start");

progress_display start_without_signals(void)
{
    return (progress_display){.shown_percent = -1};
}

int cluster_join(surfsim_cluster *cluster)
{
    *cluster = (surfsim_cluster){0};
    return EXIT_FAILURE;
}

int cluster_finish(const surfsim_cluster *cluster, surfsim_status status, const char *message)
{
    (void)cluster;
    return finish(status, message);
}

int run_self_test(const self_test_options *options)
{
    FUZZ_REQUIRE(options->limit_s > 0);
    return EXIT_SUCCESS;
}

static int run_quietly(int argc, char **argv, char *printed, size_t capacity)
{
    FILE *const output = stdout, *const errors = stderr;
    FILE *memory = fmemopen(printed, capacity, "w");
    FUZZ_REQUIRE(memory);
    stdout = stderr = memory;
    optind = 0; /* which resets getopt */
    is_in_command = true;
    const int exit_status = run_command_line(argc, argv);
    is_in_command = false;
    stdout = output;
    stderr = errors;
    fclose(memory);
    return exit_status;
}

static surfsim_status run(surfsim_context *ctx, const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size), *argv[MOST_ARGUMENTS + 1] = {"surfsim"};
    int argc = 1;
    for (char *line = text; line && argc < MOST_ARGUMENTS; line = fuzz_cut(line, "\n"))
        argv[argc++] = line;
    char printed[8192] = "";
    const int exit_status = run_quietly(argc, argv, printed, sizeof printed - 1);
    free(text);
    return exit_status == EXIT_BAD_INPUT
               ? surfsim_context_report(ctx, SURFSIM_ERR_ARGUMENT, printed)
               : SURFSIM_OK;
}

const fuzz_target fuzz_arguments = {.run = run, .most_bytes = 256};
