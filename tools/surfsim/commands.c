#include "commands.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
    const char *name, *purpose;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"run", "run a recipe and write its results into a folder", command_run},
    {"sweep", "run a recipe over lists of values, into one table", command_sweep},
    {"fit", "fit numbers of a recipe to measurements", command_fit},
    {"calibrate", "fit an etchant to measured plane rates", command_calibrate},
    {"compare", "measure the distance between two surfaces, and map it", command_compare},
    {"reconstruct", "make a watertight mesh from scanned points", command_reconstruct},
    {"pass", "run your own kernel on arrays in .npy files", command_pass},
    {"devices", "list the OpenCL devices", command_devices},
};

enum {
    COMMAND_COUNT = sizeof commands / sizeof commands[0]
};

int exit_status_of(surfsim_status status)
{
    if (status == SURFSIM_OK)
        return EXIT_SUCCESS;
    const bool is_bad_input = status == SURFSIM_ERR_ARGUMENT || status == SURFSIM_ERR_NO_DEVICE ||
                              status == SURFSIM_ERR_TOO_LARGE;
    return is_bad_input ? EXIT_BAD_INPUT : EXIT_FAILURE;
}

int finish(surfsim_status status, const char *message)
{
    if (status != SURFSIM_OK)
        fprintf(stderr, "surfsim: %s%s\n", status < 0 ? "error: " : "", message);
    return exit_status_of(status);
}

int refuse_usage(const char *command, const char *format, ...)
{
    fputs("surfsim: error: ", stderr);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\nSee 'surfsim %s%s--help'.\n", command ? command : "", command ? " " : "");
    return EXIT_BAD_INPUT;
}

int refuse_option(const char *command, int flag, char **argv)
{
    if (flag == ':')
        return refuse_usage(command, "%s needs a value", argv[optind - 1]);
    if (optopt)
        return refuse_usage(command, "there is no option -%c", optopt);
    return refuse_usage(command, "there is no option %s", argv[optind - 1]);
}

bool read_time(const char *text, double *time_s)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"s", 1}, {"min", 60}, {"h", 3600}, {"d", 86400}};
    char *end;
    *time_s = strtod(text, &end);
    if (end == text || strspn(text, "0123456789.e-") < (size_t)(end - text) || *time_s < 0)
        return false;
    const char *unit = end + strspn(end, " ");
    for (size_t i = 0; i < sizeof units / sizeof units[0]; i++) {
        if (strcmp(unit, units[i].name) == 0) {
            *time_s *= units[i].seconds;
            return true;
        }
    }
    return *time_s == 0 && !*unit;
}

bool is_help_flag(const char *argument)
{
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static void print_help(FILE *stream)
{
    fputs("Usage: surfsim COMMAND [ARGUMENTS]\n\nCommands:\n", stream);
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        fprintf(stream, "  %-11s %s\n", commands[i].name, commands[i].purpose);
    fputs("\n'surfsim COMMAND --help' describes one, and 'surfsim --version' gives the version.\n"
          "The exit status is 0 for success, 2 for bad input and 1 for any other failure.\n",
          stream);
}

int run_command_line(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return EXIT_BAD_INPUT;
    }
    if (is_help_flag(argv[1]) || strcmp(argv[1], "help") == 0) {
        print_help(stdout);
        return EXIT_SUCCESS;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("surfsim %s\n", surfsim_version());
        return EXIT_SUCCESS;
    }
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        if (strcmp(argv[1], commands[i].name) == 0)
            return commands[i].run(argc - 1, argv + 1);
    return refuse_usage(NULL, "there is no command \"%s\"", argv[1]);
}
