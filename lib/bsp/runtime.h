/* A pass with its bindings, and one run of it. */
#ifndef SS_BSP_RUNTIME_H
#define SS_BSP_RUNTIME_H

#include "bsp/compiler.h"
#include "core/loans.h"

typedef struct bsp_bound_array {
    ss_buffer buffer;
    uint32_t length;
    surfsim_view layout;
    bool is_bound, is_borrowed;
    ss_buffer is_set; /* in checked mode: a byte for each element of a temporary */
} bsp_bound_array;

typedef struct bsp_bound_function {
    surfsim_pass_host_fn *function;
    void *user;
} bsp_bound_function;

struct surfsim_pass {
    surfsim_context *ctx;
    surfsim_module *module;
    const bsp_plan *plan;
    bool is_running;
    ss_loans loans;

    bsp_bound_array *arrays, watches[BSP_MAX_WATCHES];
    const surfsim_tree **trees;
    bsp_bound_function *functions;
    /* The uniforms up to the last parameter: as a run starts, and as the last one ended. */
    unsigned char *given, *left;
    size_t parameter_bytes;
    bool is_given[BSP_MAX_VARIABLES]; /* by the number of the parameter */

    /* Kept from run to run. */
    ss_buffer uniforms;
    ss_buffer *columns, *twins;
    ss_buffer spare, order;
    ss_buffer records, faults, watch_values;
    double *thread_s; /* for each operation: what a thread of its step last took, or 0 */
};

typedef struct bsp_run {
    surfsim_pass *pass;
    surfsim_context *ctx;
    surfsim_pass_run_params params;
    uint32_t size; /* of the spawn */
    bsp_status status;
    int64_t superstep;
    uint64_t trips, lost_events;
    double fraction;
    double queued_s; /* about how much work the device has been given since a wait */
} bsp_run;

/* pass.c. Each refuses a name that has not that role, and lists those that have. */
surfsim_status ss_bsp_find(const surfsim_pass *pass, const char *name, surfsim_pass_role role,
                           size_t *index);
surfsim_status ss_bsp_require_idle(const surfsim_pass *pass);

void ss_bsp_release_array(surfsim_context *ctx, bsp_bound_array *array);
/* Shapes it as the first input array if it is as long, and otherwise as a row. */
void ss_bsp_shape_like_input(const surfsim_pass *pass, bsp_bound_array *array);
surfsim_status ss_bsp_start_outputs(surfsim_pass *pass);
surfsim_status ss_bsp_allocate(surfsim_pass *pass, const bsp_operation *operation, uint32_t length);

/* run.c */
static inline ss_buffer *ss_bsp_column(const bsp_run *run, const bsp_variable *variable)
{
    return &run->pass->columns[variable->column];
}

/* Makes room for `count` of the variable's values. What was there may be lost. */
surfsim_status ss_bsp_reserve(const bsp_run *run, ss_buffer *buffer, const bsp_variable *variable,
                              uint32_t count);
/* Waits for the device, reads `run->status`, and reports what has failed. */
surfsim_status ss_bsp_wait(bsp_run *run);

/* launch.c */
surfsim_status ss_bsp_launch(bsp_run *run, const bsp_step *step, double *thread_s);

/* pace.c. Launches a step's threads in pieces that a cancel can wait for, and updates `thread_s`.
 * `first` is among the arguments. If a thread has failed it may stop short of `threads`. */
surfsim_status ss_bsp_launch_paced(bsp_run *run, ss_kernel *kernel, const ss_argument *arguments,
                                   size_t argument_count, uint32_t threads, uint32_t *first,
                                   double *thread_s);
#define BSP_MOVE_S 1e-8 /* about what it takes to move one value */
/* Waits for the device and reports, if enough is queued. */
surfsim_status ss_bsp_keep_pace(bsp_run *run);
/* Runs a kernel of pass_columns.cl in pieces. `arguments` are those after its `first`. */
surfsim_status ss_bsp_move(bsp_run *run, const char *name, uint32_t count,
                           const ss_argument *arguments, size_t argument_count);
#define BSP_MOVE(run, name, count, ...) ss_bsp_move(run, name, count, SS_ARGUMENTS(__VA_ARGS__))

/* folds.c */
surfsim_status ss_bsp_reduce(bsp_run *run, const bsp_operation *operation);
surfsim_status ss_bsp_scan(bsp_run *run, const bsp_operation *operation);

/* exchange.c */
surfsim_status ss_bsp_renumber(bsp_run *run, const bsp_operation *operation);
surfsim_status ss_bsp_deliver(bsp_run *run, const bsp_step *step);
surfsim_status ss_bsp_gather(bsp_run *run, const bsp_variable *variable, const ss_buffer *order,
                             uint32_t count, const ss_buffer *to);

/* interrupt.c */
surfsim_status ss_bsp_call_host(bsp_run *run, const bsp_operation *operation);

/* events.c */
surfsim_pass_event ss_bsp_event(const bsp_run *run, int kind, const bsp_token *at);
/* Tells the caller of a failure whose message is set, and gives `status`. */
surfsim_status ss_bsp_report(const bsp_run *run, surfsim_pass_event *event, surfsim_status status);
surfsim_status ss_bsp_report_failure(const bsp_run *run);
surfsim_status ss_bsp_report_records(bsp_run *run);
surfsim_status ss_bsp_report_order(bsp_run *run, const bsp_token *at, const ss_buffer *order);

/* races.c */
surfsim_status ss_bsp_find_race(bsp_run *run, const bsp_use *use, const ss_buffer *shadow);

#endif
