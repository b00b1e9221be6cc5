/* Errors, warnings, progress, host memory and growable structs: what every module needs. */
#ifndef SS_CORE_ERROR_H
#define SS_CORE_ERROR_H

#include <surfsim/context.h>

/* Passes on any status but SURFSIM_OK, a cancellation too. */
#define SS_TRY(call)                                                                               \
    do {                                                                                           \
        const surfsim_status ss_try_status = (call);                                               \
        if (ss_try_status != SURFSIM_OK)                                                           \
            return ss_try_status;                                                                  \
    } while (0)

#define SS_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define SS_MIN(a, b) ((a) < (b) ? (a) : (b))
#define SS_MAX(a, b) ((a) > (b) ? (a) : (b))
#define SS_PI 3.14159265358979323846

/* Sets the context's message and yields `status`. A macro, so that analysers see the value. */
#define ss_fail(ctx, status, ...) (ss_set_message(ctx, __VA_ARGS__), (status))
__attribute__((format(printf, 2, 3))) void ss_set_message(surfsim_context *ctx, const char *format,
                                                          ...);
__attribute__((format(printf, 2, 3))) void ss_warn(surfsim_context *ctx, const char *format, ...);

/* Like snprintf, with decimal points whatever the host's locale. */
__attribute__((format(printf, 4, 5))) void ss_print(const surfsim_context *ctx, char *text,
                                                    size_t room, const char *format, ...);

/* Calls the host's callback; SURFSIM_CANCELLED if it asks to stop. */
surfsim_status ss_progress(surfsim_context *ctx, double fraction);
/* From here on, a fraction is of the stage that lies between these fractions of the whole call. So
 * a call can make others that report their own progress. It must restore 0 and 1 when it ends. */
void ss_progress_stage(surfsim_context *ctx, double from, double to);

/* Both refuse NaN and infinity, and name the value in the message. */
surfsim_status ss_require_positive(surfsim_context *ctx, const char *name, double value);
surfsim_status ss_require_finite(surfsim_context *ctx, const char *name, double value);

/* Zeroed memory for `count` items, released by free(). NULL, with the message set, on failure. */
void *ss_alloc(surfsim_context *ctx, size_t count, size_t item_bytes);
/* Like realloc: on failure gives NULL, sets the message and leaves `memory` as it was. */
void *ss_realloc(surfsim_context *ctx, void *memory, size_t count, size_t item_bytes);
#define SS_ALLOC(ctx, pointer, count)                                                              \
    (((pointer) = ss_alloc(ctx, count, sizeof *(pointer))) ? SURFSIM_OK : SURFSIM_ERR_MEMORY)

/* For fresh memory that is about to be written whole: spares it most of its page faults. */
#define SS_HUGE_PAGE_BYTES ((size_t)2 << 20)
void ss_prefer_huge_pages(void *memory, size_t bytes);

/* Copies as much of `full` as the caller's struct of `size` bytes holds, and sets its size. */
void ss_struct_write(void *caller, size_t size, const void *full, size_t full_size);
/* Lays the caller's parameters (or NULL) over `full`, which holds the defaults. */
surfsim_status ss_params_read(surfsim_context *ctx, void *full, size_t full_size,
                              const void *caller);

/* Seconds on a monotonic clock. */
double ss_clock_s(void);

#endif
