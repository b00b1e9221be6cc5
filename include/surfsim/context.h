/* The context: a device, its compiled kernels, the last error and the host's callbacks.
 *
 * A context and the objects made from it serve one thread at a time. Different contexts may be
 * used from different threads at once. Destroy a context's objects before the context.
 *
 * Structs that start with `size` only ever grow at the end. Fill parameters with their `_init`
 * function, as in `surfsim_context_params_init(&params, sizeof params)`. In a struct that the
 * library fills, set `size` to its sizeof first; the library writes no further. */
#ifndef SURFSIM_CONTEXT_H
#define SURFSIM_CONTEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define SURFSIM_API __attribute__((visibility("default")))
#else
#define SURFSIM_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct surfsim_context surfsim_context;

/** Negative: the call failed and changed nothing. Positive: it stopped early and can go on. */
typedef enum surfsim_status {
    SURFSIM_OK = 0,
    SURFSIM_CANCELLED = 1,      /**< the progress callback returned false */
    SURFSIM_PAUSED = 2,         /**< a pause that the parameters asked for */
    SURFSIM_ERR_ARGUMENT = -1,  /**< a bad value, or a bad or missing input file */
    SURFSIM_ERR_MEMORY = -2,    /**< an allocation failed */
    SURFSIM_ERR_DEVICE = -3,    /**< the OpenCL driver failed */
    SURFSIM_ERR_BUSY = -4,      /**< a field is still mapped */
    SURFSIM_ERR_IO = -5,        /**< a write failed */
    SURFSIM_ERR_NO_DEVICE = -6, /**< no OpenCL driver, or no device of the name given */
    SURFSIM_ERR_TOO_LARGE = -7, /**< refused before allocating; the message says what it needs */
    SURFSIM_ERR_DIVERGED = -8   /**< a run became unstable; it stands at its last good step */
} surfsim_status;

/** Runs on the calling thread during long calls; `fraction` is 0 to 1. Return false to cancel. */
typedef bool surfsim_progress_fn(void *user, double fraction);
/** Receives one warning; `text` is valid during the call. */
typedef void surfsim_warning_fn(void *user, const char *text);

/** Takes all `bytes` bytes of a saved state; returns false if it cannot. */
typedef bool surfsim_write_fn(void *user, const void *data, size_t bytes);
/** Supplies exactly `bytes` bytes of a saved state; returns false if it cannot. */
typedef bool surfsim_read_fn(void *user, void *data, size_t bytes);

typedef struct surfsim_context_params {
    size_t size;
    /** "cpu", "gpu", either with ":N" (from 0), or part of a device's name. NULL: the best. */
    const char *device;
    surfsim_progress_fn *progress; /**< optional */
    surfsim_warning_fn *warning;   /**< optional */
    void *user;                    /**< passed to both callbacks */
} surfsim_context_params;

typedef struct surfsim_device_info {
    size_t size;
    char id[16]; /**< selects this device, such as "gpu:0" */
    char name[256];
    char platform[256];
    char driver[128];
    uint64_t memory_bytes;
    int32_t compute_units;
    int32_t shares_host_memory; /**< nonzero where mapping a field copies nothing */
} surfsim_device_info;

/** Totals since the context was made. */
typedef struct surfsim_counters {
    size_t size;
    uint64_t kernel_launches;
    uint64_t bytes_copied;      /**< between host and device */
    uint64_t device_bytes;      /**< held in buffers now */
    uint64_t peak_device_bytes; /**< the most held at once */
    double compile_s;           /**< wall time spent opening the device and compiling kernels */
} surfsim_counters;

/** The library's version, such as "0.1.0". */
SURFSIM_API const char *surfsim_version(void);

SURFSIM_API void surfsim_context_params_init(surfsim_context_params *params, size_t size);

/** `params` may be NULL. The device is opened by the first call that needs it. Unless memory ran
 * out, `*out` is set even on failure, to carry the message; destroy it. */
SURFSIM_API surfsim_status surfsim_context_create(const surfsim_context_params *params,
                                                  surfsim_context **out);
/** Accepts NULL, as every destroy function does. */
SURFSIM_API void surfsim_context_destroy(surfsim_context *ctx);

/** The cause of the last failure; never NULL. Valid until the next call that takes `ctx`. */
SURFSIM_API const char *surfsim_context_message(const surfsim_context *ctx);

/** For code layered on the library, such as file readers: a negative `status` makes `text` the
 * context's message, any other sends it to the warning callback. Returns `status`. */
SURFSIM_API surfsim_status surfsim_context_report(surfsim_context *ctx, surfsim_status status,
                                                  const char *text);
/** Likewise: calls the progress callback, and gives SURFSIM_CANCELLED if that asks to stop. */
SURFSIM_API surfsim_status surfsim_context_progress(surfsim_context *ctx, double fraction);

/** Opens the context's device if need be, and describes it. */
SURFSIM_API surfsim_status surfsim_context_device(surfsim_context *ctx, surfsim_device_info *out);
SURFSIM_API void surfsim_context_counters(const surfsim_context *ctx, surfsim_counters *out);

/** Counts the machine's usable devices. Having none is SURFSIM_ERR_NO_DEVICE. */
SURFSIM_API surfsim_status surfsim_device_count(surfsim_context *ctx, size_t *count);
/** Describes one of them. They are ranked, and index 0 is the default. */
SURFSIM_API surfsim_status surfsim_device_describe(surfsim_context *ctx, size_t index,
                                                   surfsim_device_info *out);

#ifdef __cplusplus
}
#endif
#endif
