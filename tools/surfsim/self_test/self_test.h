/* `surfsim devices --test`. */
#ifndef SURFSIM_TOOL_SELF_TEST_H
#define SURFSIM_TOOL_SELF_TEST_H

typedef struct self_test_options {
    const char *device, *only_case; /* NULL: all */
    double limit_s;                 /* for each case */
} self_test_options;

/* Prints the report, and gives the exit status. */
int run_self_test(const self_test_options *options);

#endif
