/* What the wrappers of OpenCL share. */
#ifndef TEST_FAULTS_WRAP_OPENCL_H
#define TEST_FAULTS_WRAP_OPENCL_H

#include "faults/inject.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

cl_int opencl_error(void);
/* Sets the code of a call that creates something, and gives NULL. */
void *opencl_refuse(cl_int *code);
/* False, and a complaint, if it was not held. */
bool opencl_return(const char *kind, const void *handle);

#define FAILS(name) inject_fails(FAULT_OPENCL, #name)
#define CREATES(kind, name, ...)                                                                   \
    (FAILS(name) ? opencl_refuse(code) : ledger_hold(#kind, real_##name(__VA_ARGS__), 0))

#define WRAP_RETAIN(name, type)                                                                    \
    WRAPPER(cl_int, name, type object)                                                             \
    {                                                                                              \
        return FAILS(name) ? opencl_error() : real_##name(ledger_hold(#type, object, 0));          \
    }

/* A caller can do nothing about a release that fails, so the object goes in any case. */
#define WRAP_RELEASE(name, type)                                                                   \
    WRAPPER(cl_int, name, type object)                                                             \
    {                                                                                              \
        const cl_int code = opencl_return(#type, object) ? real_##name(object) : CL_INVALID_VALUE; \
        return inject_fails(FAULT_RELEASE, #name) ? opencl_error() : code;                         \
    }

#endif
