/* A pass from a file with the arrays and numbers that the user gave it, as recipes and the command
 * line share it. Both structs start zeroed, and are to be released even after a failure. */
#ifndef SSIO_PASS_SETUP_H
#define SSIO_PASS_SETUP_H

#include "io/pass/array.h"

#include <surfsim/io.h>
#include <surfsim/pass.h>

enum {
    SSIO_PASS_NAME_BYTES = 64
};

/* What is given for one parameter: a file, or else numbers. */
typedef struct ssio_pass_input {
    char name[SSIO_PASS_NAME_BYTES];
    char *path;
    surfsim_mesh_file *mesh; /* NULL for a .npy file */
    ssio_array array;
    void *memory;
    double numbers[SSIO_MAX_COMPONENTS];
    size_t number_count;
} ssio_pass_input;

/* Making one needs no device. */
typedef struct ssio_pass_setup {
    char *path, *text;
    char name[SSIO_PASS_NAME_BYTES]; /* of the pass */
    bool is_checked;
    ssio_pass_input *inputs;
    size_t input_count;
} ssio_pass_setup;

/* Reads and translates the file. `name` may be NULL if it holds one pass. */
surfsim_status ssio_pass_setup_read(surfsim_context *ctx, const char *path, const char *name,
                                    bool is_checked, ssio_pass_setup *out);
surfsim_status ssio_pass_translate(surfsim_context *ctx, const ssio_pass_setup *setup,
                                   surfsim_module **out);
/* A .npy file, or a mesh or points. */
surfsim_status ssio_pass_setup_add_file(surfsim_context *ctx, ssio_pass_setup *setup,
                                        const char *name, const char *path);
/* Adds the numbers of `text`, such as "2.5" or "[1, 0, 0]", to a new input, which replaces any of
 * that name, or else to the latest. */
surfsim_status ssio_pass_setup_add_numbers(surfsim_context *ctx, ssio_pass_setup *setup,
                                           const char *name, const char *text, bool is_new);
void ssio_pass_setup_release(ssio_pass_setup *setup);

typedef struct ssio_pass_parameter {
    surfsim_pass_symbol_info info;
    const ssio_pass_input *given; /* or NULL */
    const char *field;            /* that the caller binds it to, or NULL */
    ssio_shape shape;             /* of a file's elements */
    surfsim_tree *tree;
} ssio_pass_parameter;

typedef struct ssio_open_pass {
    surfsim_context *ctx;
    const ssio_pass_setup *setup;
    surfsim_module *module;
    surfsim_pass *pass;
    ssio_pass_parameter *parameters;
    size_t parameter_count;
} ssio_open_pass;

/* Compiles the pass and binds what was given. */
surfsim_status ssio_pass_open(surfsim_context *ctx, const ssio_pass_setup *setup,
                              ssio_open_pass *out);
/* Puts back what a run has written over. */
surfsim_status ssio_pass_bind_inputs(ssio_open_pass *open);
/* Fails, with the nearest name, unless there is one of this role. */
surfsim_status ssio_pass_find_parameter(const ssio_open_pass *open, const char *name, int32_t role,
                                        ssio_pass_parameter **out);
void ssio_pass_close(ssio_open_pass *open);

/* Whether a run leaves numbers in it that are not a simulator's. */
bool ssio_is_pass_result(const ssio_pass_parameter *parameter);
/* NumPy's shape for the elements of an array as `view` maps it. */
ssio_shape ssio_pass_result_shape(const ssio_open_pass *open, const ssio_pass_parameter *parameter,
                                  const surfsim_view *view);

typedef struct ssio_pass_result {
    const ssio_open_pass *open;
    const ssio_pass_parameter *parameter;
} ssio_pass_result;

/* Writes an ssio_pass_result as .npy. */
surfsim_status ssio_write_pass_result(surfsim_context *ctx, const char *path, const void *result);

#endif
