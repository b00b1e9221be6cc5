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

/* What one run hands to the next. It is copied, since a cancelled run leaves arrays half written.
 */
typedef struct ssio_carried_value {
    int64_t shape[3];
    void *data; /* a scalar's components are doubles */
    size_t bytes;
} ssio_carried_value;

typedef struct ssio_pass_step {
    const ssio_recipe_pass *asked;
    ssio_open_pass open;
    surfsim_field_binding *bindings;
    size_t binding_count;
    double due; /* in the unit of `asked->first` */
    uint64_t runs;
    ssio_moment last;
    bool has_unwritten_arrays; /* of its last run, which the files of the plain names lack */
    ssio_memory_file table, printed;
    size_t printed_bytes;     /* by the runs that came to their end */
    ssio_carried_value *kept; /* for each parameter; NULL until a run has left any */
} ssio_pass_step;

surfsim_status ssio_pass_keep_carried(ssio_pass_step *step);
void ssio_pass_release_carried(ssio_pass_step *step);

surfsim_status ssio_pass_results_open(ssio_pass_step *step);
surfsim_status ssio_pass_add_row(ssio_pass_step *step);
/* `number` is that of the run, or 0 for the plain names, which are only listed if they are there.
 */
surfsim_status ssio_pass_write_arrays(const ssio_passes *passes, ssio_pass_step *step,
                                      uint64_t number);

#endif
