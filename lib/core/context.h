/* The inside of the context, for lib/core alone. */
#ifndef SS_CORE_CONTEXT_H
#define SS_CORE_CONTEXT_H

#include "core/compute.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <locale.h>

enum {
    SS_MESSAGE_BYTES = 2048
};

typedef struct ss_built_program ss_built_program;

struct surfsim_context {
    char message[SS_MESSAGE_BYTES];
    locale_t c_locale;
    surfsim_progress_fn *progress;
    double before_stage, after_stage; /* shares of the call; see ss_progress_stage */
    surfsim_warning_fn *warning;
    void *user;
    char wanted_device[256];
    surfsim_counters counters;

    /* Set once the device is open, which `queue` shows. */
    cl_device_id cl_device;
    cl_context cl;
    cl_command_queue queue;
    surfsim_device_info device_info;
    ss_device device;
    bool rounds_division; /* of floats, correctly, if asked to */
    cl_int lost;          /* the error of an unmapping that could not be done */
    ss_built_program *programs;
};

/* Turns an OpenCL error code into a status and a message that says what was being done. */
surfsim_status ss_cl_check(surfsim_context *ctx, cl_int code, const char *doing);
/* Call before using the open queue: fails after a fork, or once the device is lost. */
surfsim_status ss_queue_ready(surfsim_context *ctx);
void ss_programs_release(surfsim_context *ctx);

#endif
