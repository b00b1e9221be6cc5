/* The inside of a tectonic run. */
#ifndef SS_TECTONICS_STATE_H
#define SS_TECTONICS_STATE_H

#include "cl/tectonics/layout.h"
#include "core/loans.h"
#include "tectonics/solver.h"

/* In the order of BUFFERS in cl/tectonics/state.h, and then those that kernels never see. */
enum {
    BUFFER_RULES,
    BUFFER_CLOCK,
    BUFFER_NODES,
    BUFFER_ELEMENTS,
    BUFFER_MEANS,
    BUFFER_SUMS,
    BUFFER_LISTS,
    KERNEL_BUFFERS,
    BUFFER_BACKUP = KERNEL_BUFFERS,
    ALL_BUFFERS
};

/* A mesh and its fields on the device. */
typedef struct ss_engine {
    surfsim_context *ctx;
    ss_buffer buffers[ALL_BUFFERS];
    uint32_t element_count, padded_count, slot_count, chunk_count, top_count;
    uint32_t kinds_at;    /* in BUFFER_LISTS */
    size_t claims_at;     /* in BUFFER_SUMS */
    uint32_t *element_at; /* the caller's number of each element */
    uint32_t *slot_of;    /* a slot of each of the caller's nodes */
    bool has_packs;       /* as in the CPU form */
    bool merged, diffuses_surface;
} ss_engine;

/* For benchmarks, which measure what each of these costs; they take effect at the next put. */
typedef struct ss_handicaps {
    bool keeps_order, unmerged;
} ss_handicaps;

struct surfsim_tectonics {
    surfsim_context *ctx;
    ss_tectonic_setting setting;
    /* The clock, and the arrays that no kernel changes; those that live on the device are NULL. */
    ss_snapshot host;
    ss_engine engine;
    bool has_backup; /* nothing but steps has changed the state since BUFFER_BACKUP was filled */
    ss_tectonic_clock backup_clock;
    bool is_torn; /* steps broke off, so the device does not hold the state of `host.clock` */
    ss_loans loans;
    ss_handicaps handicaps;
};

/* rules.c. Fills all but the mesh's counts and lists. */
void ss_rules_from(const ss_tectonic_setting *setting, ss_tectonic_rules *rules);
double ss_typical_speed(const surfsim_tectonics_model *model);

/* upload.c. Release the engine even after a failure. */
surfsim_status ss_engine_create(surfsim_tectonics *tectonics, const ss_snapshot *state,
                                ss_engine *out);
void ss_engine_release(ss_engine *engine);

/* engine.c. Launches a kernel that takes BUFFERS and then `arguments`. */
surfsim_status ss_engine_launch(const ss_engine *engine, const char *name, uint32_t count,
                                const ss_argument *arguments, size_t argument_count);
/* How many items a kernel over packs of elements has. */
uint32_t ss_engine_packs(const ss_engine *engine);
/* Sets the clock and makes the sums, for a state that the host has set or changed. `failure` gets
 * a failure as in layout.h, or NO_FAILURE. */
surfsim_status ss_engine_prime(const ss_engine *engine, ss_tectonic_clock *clock,
                               uint64_t *failure);
/* Runs up to step `last`, but stops once the time has reached `goal_s`, or soon after a failure. */
surfsim_status ss_engine_run(const ss_engine *engine, uint64_t last, double goal_s,
                             ss_tectonic_clock *clock, uint64_t *failure);
/* The caller's number of the element that failed. */
uint32_t ss_engine_culprit(const ss_engine *engine, uint64_t failure);

/* steps.c. A run of steps short enough for a cancel to wait for, that ends by step `last`, or once
 * the time has reached `goal_s`. */
surfsim_status ss_run_batch(surfsim_tectonics *tectonics, uint64_t last, double goal_s);
/* Repairs a torn state. Call it before anything reads the device's. A reader does not let it
 * be cancelled, for a host that has cancelled a run will want to save it. */
surfsim_status ss_tectonics_settle(surfsim_tectonics *tectonics, bool can_cancel);

/* surface_markers.c. Lets the markers follow erosion and deposition. */
surfsim_status ss_update_surface_markers(surfsim_tectonics *tectonics);

/* fields.c */
size_t ss_tectonics_field_count(const surfsim_tectonics *tectonics);

/* Where component `c` of element `e` lies in a field of `components`. */
static inline size_t ss_in_field(const ss_engine *engine, size_t e, size_t components, size_t c)
{
    return engine->has_packs ? (e / CPU_PACK * components + c) * CPU_PACK + e % CPU_PACK
                             : c * engine->padded_count + e;
}

/* Where value `c` of element `e` lies in BUFFER_MEANS. */
static inline size_t ss_mean_at(const ss_engine *engine, size_t e, size_t c)
{
    return c < 6 ? ss_in_field(engine, e, 6, c) : c * engine->padded_count + e;
}

#endif
