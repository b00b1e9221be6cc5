/* Passes: the user's own kernels, written as sequential lines with barriers and compiled at run
 * time. docs/pass-reference.md describes the language. A pass is code and is trusted as code.
 *
 *     surfsim_module_create(ctx, &params, text, strlen(text), &module);
 *     surfsim_pass_create(module, "pit_depths", &pass);
 *     surfsim_pass_bind_array(pass, "height_m", &heights);
 *     surfsim_pass_set(pass, "floor_m", &floor_m, 1);
 *     surfsim_pass_run(pass, NULL);
 *     surfsim_pass_map(pass, "sorted_m", &view);
 *
 * A mistake in a pass, found when it is compiled or run, is SURFSIM_ERR_ARGUMENT, with a message
 * that starts "FILE:LINE:COLUMN: ". */
#ifndef SURFSIM_PASS_H
#define SURFSIM_PASS_H

#include <surfsim/field.h>
#include <surfsim/tree.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A compiled text, which holds one or more passes. Destroy its passes first. */
typedef struct surfsim_module surfsim_module;
/** One of them, with what is bound to its parameters. Bindings last from run to run. */
typedef struct surfsim_pass surfsim_pass;

typedef struct surfsim_module_params {
    size_t size;
    const char *file; /**< the name in messages; "pass" by default */
    /** Nonzero turns on assert, printf, watch, the dataflow record and the search for races, unset
     * reads and endless loops. Indices and divisors are tested in every mode. */
    int32_t checked;
    int32_t reserved; /**< 0 */
} surfsim_module_params;

SURFSIM_API void surfsim_module_params_init(surfsim_module_params *params, size_t size);
/** Translates `bytes` bytes of text, without a device. `params` may be NULL. */
SURFSIM_API surfsim_status surfsim_module_create(surfsim_context *ctx,
                                                 const surfsim_module_params *params,
                                                 const char *text, size_t bytes,
                                                 surfsim_module **out);
SURFSIM_API void surfsim_module_destroy(surfsim_module *module);
/** The name of a pass, from 0; NULL after the last. These texts live as long as the module. */
SURFSIM_API const char *surfsim_module_pass_name(const surfsim_module *module, size_t index);
/** The generated OpenCL C, which compiles alone given -DLANES=1 (a CPU) or 64 (a GPU). */
SURFSIM_API const char *surfsim_module_source(const surfsim_module *module);
/** What the host does for each pass, and which variables share which buffers. For people. */
SURFSIM_API const char *surfsim_module_plan(const surfsim_module *module);

/** `name` may be NULL if the module has one pass. The module's first pass has the driver compile
 * it, so type errors appear here. */
SURFSIM_API surfsim_status surfsim_pass_create(surfsim_module *module, const char *name,
                                               surfsim_pass **out);
SURFSIM_API void surfsim_pass_destroy(surfsim_pass *pass);

typedef enum surfsim_pass_role {
    SURFSIM_PASS_SCALAR = 1,
    SURFSIM_PASS_ARRAY = 2,
    SURFSIM_PASS_TREE = 3,
    SURFSIM_PASS_FUNCTION = 4, /**< called as `host name(...)` */
    SURFSIM_PASS_WATCH = 5     /**< in checked mode: a float for each thread, NaN where not set */
} surfsim_pass_role;

typedef struct surfsim_pass_symbol_info {
    size_t size;
    char name[64];
    int32_t role;       /**< a surfsim_pass_role */
    int32_t type;       /**< a surfsim_type; 0 for a tree or a function */
    int32_t components; /**< 3 for a float3 */
    int32_t is_input;   /**< nonzero: it must be bound or set before a run */
    int32_t is_output;  /**< nonzero: a run writes it */
    int32_t line;
} surfsim_pass_symbol_info;

/** The pass's parameters in order, then the host functions that it calls, then the watches. */
SURFSIM_API size_t surfsim_pass_symbol_count(const surfsim_pass *pass);
SURFSIM_API surfsim_status surfsim_pass_symbol(const surfsim_pass *pass, size_t index,
                                               surfsim_pass_symbol_info *out);

/** A scalar parameter: `count` is 1, or a vector's components. Its type must hold the values. */
SURFSIM_API surfsim_status surfsim_pass_set(surfsim_pass *pass, const char *name,
                                            const double *values, size_t count);
/** A scalar parameter as the last run left it. */
SURFSIM_API surfsim_status surfsim_pass_get(const surfsim_pass *pass, const char *name,
                                            double *values, size_t count);

/** Copies the caller's array to the device; NULL `data` stands for zeros. The type must be the
 * parameter's, and numbers are packed, three to a float3. In `shape`, 0 counts as 1 after the first
 * entry, as it does in `components`. The pass sees `shape`, `origin` and `spacing`.
 *
 * An `out` array need not be bound: each run then starts it as zeros, of the length that the pass
 * declares or else shaped as the first input array. A bound one keeps its values between runs. */
SURFSIM_API surfsim_status surfsim_pass_bind_array(surfsim_pass *pass, const char *name,
                                                   const surfsim_view *array);

/** The tree must outlive the runs that use it. */
SURFSIM_API surfsim_status surfsim_pass_bind_tree(surfsim_pass *pass, const char *name,
                                                  const surfsim_tree *tree);

/** All the requests of one interrupt, in order of rank. Valid during the call. A vector of three
 * has four `components` here, the last unused. */
typedef struct surfsim_pass_call {
    size_t size;
    size_t count;           /**< above 0 */
    const int32_t *threads; /**< the rank of each */
    size_t argument_count;
    const surfsim_view *const *arguments; /**< each has `count` elements */
    void *results;                        /**< `count` zeros to fill; NULL if none is wanted */
    int32_t result_type, result_components;
} surfsim_pass_call;

/** Runs on the calling thread, and must leave this pass alone. Return false to fail the run. */
typedef bool surfsim_pass_host_fn(void *user, const surfsim_pass_call *call);
SURFSIM_API surfsim_status surfsim_pass_bind_function(surfsim_pass *pass, const char *name,
                                                      surfsim_pass_host_fn *function, void *user);

typedef enum surfsim_pass_event_kind {
    SURFSIM_PASS_PRINTED = 1,
    /* The dataflow record. */
    SURFSIM_PASS_READ = 2,
    SURFSIM_PASS_WROTE = 3,
    SURFSIM_PASS_ATOMIC = 4,     /**< the value is the one before */
    SURFSIM_PASS_GOT = 5,        /**< thread.get: `name` is a variable and `index` its thread */
    SURFSIM_PASS_RENUMBERED = 6, /**< after this superstep, thread `index` became `thread` */
    /* Failures. A run reports one, last. */
    SURFSIM_PASS_OUT_OF_BOUNDS = 16,
    SURFSIM_PASS_RACE = 17,
    SURFSIM_PASS_UNSET = 18,
    SURFSIM_PASS_ASSERTION = 19,
    SURFSIM_PASS_ZERO_DIVISOR = 20,
    SURFSIM_PASS_ENDLESS_LOOP = 21,
    SURFSIM_PASS_BAD_COUNT = 22 /**< of threads, copies or elements; `index` is the count */
} surfsim_pass_event_kind;

/** Valid during the callback. Without checked mode a failure has no thread and no index. */
typedef struct surfsim_pass_event {
    size_t size;
    int32_t kind; /**< a surfsim_pass_event_kind */
    int32_t line, column;
    int32_t other_line; /**< a race: the other access; the first is a write */
    int64_t superstep;  /**< counts the run's launches of the user's code, from 1 */
    int64_t thread;     /**< its rank; -1 outside `spawn`, in `require`, or if unknown */
    int64_t other_thread;
    int64_t index;
    const char *file;
    const char *name;     /**< the array or variable, or "" */
    const char *text;     /**< what was printed, or the failure's message, or "" */
    const double *values; /**< the element that was read or written */
    size_t value_count;   /**< 0 for a struct */
} surfsim_pass_event;

/** Events come in order of superstep, then thread, then time. */
typedef void surfsim_pass_event_fn(void *user, const surfsim_pass_event *event);

typedef struct surfsim_pass_run_params {
    size_t size;
    surfsim_pass_event_fn *event; /**< optional */
    void *user;
    /* The rest is for checked mode. */
    /** Nonzero asks for the dataflow record: the accesses that pass all three filters below. Runs
     * repeat, so "who wrote this element?" is one run that filters by element, and "from what?" is
     * another, on the same inputs, that filters by the thread found. */
    int64_t record;
    int64_t first_thread, last_thread; /**< by default all, from -1 */
    const char *array;                 /**< by default NULL: all */
    int64_t first_index, last_index;   /**< by default all */
    /** Printed and recorded in one superstep; 65,536 by default. A warning counts those lost. */
    uint64_t max_events;
    /** Of one thread's loops in one superstep; 2^24 by default. A trip of a loop that holds a
     * barrier or a spawn counts as 100, against the whole run. */
    uint64_t max_trips;
} surfsim_pass_run_params;

SURFSIM_API void surfsim_pass_run_params_init(surfsim_pass_run_params *params, size_t size);
/** `params` may be NULL. Reports progress and can be cancelled. A run that stops early leaves its
 * arrays partly written, and the pass can run again. */
SURFSIM_API surfsim_status surfsim_pass_run(surfsim_pass *pass,
                                            const surfsim_pass_run_params *params);

/** Lends an array parameter or a watch. Until it is unmapped, binding an array or running gives
 * SURFSIM_ERR_BUSY. */
SURFSIM_API surfsim_status surfsim_pass_map(surfsim_pass *pass, const char *name,
                                            surfsim_view *out);
SURFSIM_API void surfsim_pass_unmap(surfsim_pass *pass, surfsim_view *view);

#ifdef __cplusplus
}
#endif
#endif
