/* One pass of a recipe at work, and the results that it leaves under passes/. */
#ifndef SSIO_PASS_STEP_H
#define SSIO_PASS_STEP_H

#include "io/pass/steps.h"

/* Text that grows in memory. `bytes` and `length` hold once the stream is flushed. */
typedef struct ssio_memory_file {
    FILE *stream;
    char *bytes;
    size_t length;
} ssio_memory_file;

typedef struct ssio_pass_step {
    const ssio_recipe_pass *asked;
    ssio_open_pass open;
    surfsim_field_binding *bindings;
    size_t binding_count;
    double due; /* in the unit of `asked->first` */
    uint64_t runs;
    ssio_moment last;
    bool has_run_here; /* and not only before a resume, so that it holds its arrays */
    ssio_memory_file table, printed;
} ssio_pass_step;

/* Counts a run at `now`, and works out the next. */
void ssio_pass_step_count(ssio_pass_step *step, ssio_moment now, double goal_s);

surfsim_status ssio_pass_results_open(ssio_pass_step *step);
surfsim_status ssio_pass_add_row(ssio_pass_step *step);
/* `number` is that of the run, or 0 for the plain names. */
surfsim_status ssio_pass_write_arrays(const ssio_passes *passes, const ssio_pass_step *step,
                                      uint64_t number);

#endif
