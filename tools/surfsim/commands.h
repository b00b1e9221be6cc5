/* The tool's commands. Each takes its own name as argv[0] and returns the exit status. */
#ifndef SURFSIM_TOOL_COMMANDS_H
#define SURFSIM_TOOL_COMMANDS_H

#include <surfsim/context.h>

enum {
    EXIT_BAD_INPUT = 2
};

int command_calibrate(int argc, char **argv);
int command_compare(int argc, char **argv);
int command_devices(int argc, char **argv);
int command_fit(int argc, char **argv);
int command_pass(int argc, char **argv);
int command_reconstruct(int argc, char **argv);
int command_run(int argc, char **argv);
int command_sweep(int argc, char **argv);

/* Runs the one that argv[1] names. */
int run_command_line(int argc, char **argv);

int exit_status_of(surfsim_status status);
/* Prints `message` unless the status is SURFSIM_OK, and gives the exit status. */
int finish(surfsim_status status, const char *message);

/* Prints what is wrong with the command line and where help is, and gives EXIT_BAD_INPUT. */
__attribute__((format(printf, 2, 3))) int refuse_usage(const char *command, const char *format,
                                                       ...);

/* The same for getopt_long's ':' or '?'. */
int refuse_option(const char *command, int flag, char **argv);

/* A time with its unit, as in 10min, or a bare 0. */
bool read_time(const char *text, double *time_s);
bool is_help_flag(const char *argument);
bool is_same_file(const char *a, const char *b);

#endif
