/* Decides which wrapped call fails. The linker's --wrap sends our code's calls to the wrappers. */
#ifndef TEST_FAULTS_INJECT_H
#define TEST_FAULTS_INJECT_H

#include "faults/ledger.h"

/* Declares real_NAME, and begins the function that stands in for NAME. */
#define WRAPPER(type, name, ...)                                                                   \
    type real_##name(__VA_ARGS__) __asm__("__real_" #name);                                        \
    type wrap_##name(__VA_ARGS__) __asm__("__wrap_" #name);                                        \
    type wrap_##name(__VA_ARGS__)

#define SHRINKING "realloc to a smaller size"

typedef enum fault_kind {
    FAULT_MEMORY,
    FAULT_RESOURCE, /* an allocator that may also fail for a bad file */
    FAULT_OPENCL,
    FAULT_RELEASE, /* of an OpenCL object, about which a caller can do nothing */
    FAULT_CANCEL   /* the progress callback says stop */
} fault_kind;

/* One wrapped call of an unbroken run. */
typedef struct fault_point {
    const char *function;
    fault_kind kind;
    size_t call, within; /* the number of the scenario's call, and of the point within that */
    uint64_t path;       /* the same for two points that the same chain of calls led to */
    trace chain;
    bool precedes_release; /* of a point that was failed: its thread's next is a release */
} fault_point;

typedef struct fault_points {
    fault_point *items;
    size_t count, room;
} fault_points;

typedef struct fault_order {
    size_t call;
    fault_points *record;      /* optional: gets every point */
    const fault_point *target; /* optional: the one to fail */
    bool lasts;                /* from the target on, memory stays short or the device stays lost */
} fault_order;

void inject_begin(fault_order order);
/* The point that was failed, or NULL. It is the one with the target's number, which need not be the
 * target where threads share the work or launches are sized by the clock. */
const fault_point *inject_end(void);
void inject_fail_releases(void);
/* Ends a lasting fault, and the failing of releases. */
void inject_heal(void);

/* For the wrappers: whether this call is to fail. */
bool inject_fails(fault_kind kind, const char *function);
bool inject_device_is_lost(void);
/* False until a scenario has run unbroken once. */
extern bool inject_expects_known_programs;

/* A wrapper's complaint; the harness takes it at the end of the round. */
extern const char *_Atomic inject_misuse;

#endif
