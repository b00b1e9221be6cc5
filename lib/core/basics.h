/* Macros and constants that every part needs. */
#ifndef SS_CORE_BASICS_H
#define SS_CORE_BASICS_H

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
#define SS_RADIANS_PER_DEGREE (SS_PI / 180)

/* -1, 0 or 1, as qsort wants. */
#define SS_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static inline int ss_compare_doubles(const void *a, const void *b)
{
    return SS_ORDER(*(const double *)a, *(const double *)b);
}

#endif
