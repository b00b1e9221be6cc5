/* libsurfsim-io: recipes, which set a simulator up, run it and write its results. */
#ifndef SURFSIM_RECIPE_H
#define SURFSIM_RECIPE_H

#include <surfsim/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A checked recipe and all the files that it names. It makes a context of its own, so that the
 * warnings and counters in its summary are those of this recipe alone. */
typedef struct surfsim_recipe surfsim_recipe;

/** Names the work that the progress callback reports on next, such as "step 2 of 3, wet_etch". */
typedef void surfsim_stage_fn(void *user, const char *name);

/** Returns once `data` may be used again, which may be only when it is received; false if it cannot
 * be sent. Messages from one rank to another arrive in order. */
typedef bool surfsim_send_fn(void *user, int32_t to, const void *data, size_t bytes);
/** Does not wait. Returns true, with its sender and length, if a message has come. */
typedef bool surfsim_probe_fn(void *user, int32_t *from, size_t *bytes);
/** Takes the message that the probe has just found; false if it cannot. */
typedef bool surfsim_receive_fn(void *user, int32_t from, void *data, size_t bytes);

/** Processes that share the work of one recipe, as MPI's ranks do. Each loads and runs it with the
 * same calls, which then fail on all ranks or on none. Every rank reads the input, and rank 0 alone
 * writes. The callbacks run on the calling thread. This struct never grows. */
typedef struct surfsim_cluster {
    int32_t rank, rank_count;
    int32_t local_rank, local_rank_count; /**< among those on this machine, which share its GPUs */
    surfsim_send_fn *send;
    surfsim_probe_fn *probe;
    surfsim_receive_fn *receive;
    void *user;
} surfsim_cluster;

typedef struct surfsim_recipe_params {
    size_t size;
    const surfsim_context_params *context; /**< the device and callbacks; NULL: the defaults */
    surfsim_stage_fn *stage;               /**< optional; receives the `user` of `context` */
    const char *const *overrides;          /**< each like "steps.2.time=30min"; applied in order */
    size_t override_count;
    const surfsim_cluster *cluster; /**< default NULL: this process works alone */
    /** Nonzero goes on from the folder's checkpoint, or from the journal of a hazard map, a sweep
     * or a lava fit, and starts if there is none. With the default, 0, a folder that holds an
     * unfinished run is refused. */
    int32_t resume;
    /** Nonzero lets the recipe's passes run. A pass is code, so set it only for a recipe that you
     * trust. With the default, 0, a recipe that has one is refused. */
    int32_t allow_passes;
    /** The wall time between checkpoints; default 600. A run that is cancelled saves one too.
     * INFINITY: only then. 0: never. */
    double checkpoint_every_s;
} surfsim_recipe_params;

SURFSIM_API void surfsim_recipe_params_init(surfsim_recipe_params *params, size_t size);

/** `params` may be NULL. No device is opened. Unless memory ran out, `*out` is set even on
 * failure, to carry the message; destroy it. */
SURFSIM_API surfsim_status surfsim_recipe_load(const char *path,
                                               const surfsim_recipe_params *params,
                                               surfsim_recipe **out);
SURFSIM_API void surfsim_recipe_destroy(surfsim_recipe *recipe);

/** Runs the recipe and writes the results into `folder`, which is made if need be.
 * summary.json is written last, and only by a run that succeeds. */
SURFSIM_API surfsim_status surfsim_recipe_run(surfsim_recipe *recipe, const char *folder);

/** The cause of the last failure; never NULL, even for a NULL recipe. */
SURFSIM_API const char *surfsim_recipe_message(const surfsim_recipe *recipe);

#ifdef __cplusplus
}
#endif
#endif
