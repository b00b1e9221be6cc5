/* What a model gives the recipe runner, and what the runner offers it. */
#ifndef SSIO_RECIPE_MODEL_H
#define SSIO_RECIPE_MODEL_H

#include "io/json.h"
#include "io/recipe/tree.h"

#include <surfsim/io.h>

#define SSIO_SUMMARY_NAME "summary.json"

typedef struct ssio_checkpoint ssio_checkpoint;

typedef struct ssio_stopwatch {
    double total_s; /* kernel compilation aside */
    double started_s, compile_at_start_s;
    bool is_running;
} ssio_stopwatch;

/* The first few warnings of work that may yet be thrown away. */
typedef struct ssio_held_warnings {
    char texts[8][SSIO_MESSAGE_BYTES / 2];
    size_t count;
} ssio_held_warnings;

/* One recipe being read or run. */
typedef struct ssio_job {
    surfsim_context *ctx;
    const char *path;         /* of the recipe */
    const ssio_node *place;   /* if set, warnings start with it */
    ssio_held_warnings *held; /* if set, they go here and no further */

    const char *folder;
    bool wants_figures_only; /* no files are written, as for a case of a sweep */
    bool is_sweep_case;      /* so it is run again whole if the sweep is stopped */
    ssio_stopwatch simulation;
    uint64_t steps;    /* done so far; what a step is depends on the model */
    ssio_json results; /* the model's own members of summary.json */

    surfsim_context_params host; /* the caller's callbacks */
    surfsim_stage_fn *stage;
    bool names_device, resume, allows_passes;
    surfsim_cluster cluster;   /* zeroed if the process works alone */
    bool ranks_know_failure;   /* so none of them waits for a message any more */
    surfsim_counters workers;  /* the most that any of the job runner's contexts counted */
    ssio_json warnings, files; /* each text once, since a resumed run may repeat some work */
    bool has_removed_summary, has_lock;
    int lock; /* on the folder */

    /* For checkpoints. */
    const char *model_name;
    const ssio_node *root;
    double checkpoint_every_s;
    ssio_checkpoint *checkpoint; /* NULL unless a model has opened one */
    double stop_at_s;            /* if above 0, the context cancels from this time of the clock */
    bool is_cancelled;           /* by the host */
    bool holds_cancellation;     /* during work that could not be taken up again */
    double started_s, earlier_s; /* the clock at this run's start; what those before it took */
    uint64_t resume_count;
} ssio_job;

typedef struct ssio_model {
    const char *name;
    /* Checks the whole recipe and reads its files. The plan may point into the tree, and is
     * destroyed even if this fails. */
    surfsim_status (*read)(ssio_job *job, const ssio_node *root, void **plan);
    /* Writes every result but summary.json, and runs the stopwatch while it simulates. */
    surfsim_status (*run)(ssio_job *job, const void *plan);
    void (*destroy)(void *plan);
    const struct ssio_fit_model *fit; /* NULL if there is none */
    bool uses_runner;                 /* if not, `run` is called on rank 0 alone */
    bool uses_one_core;               /* so that a sweep runs cases side by side on a CPU */
} ssio_model;

extern const ssio_model ssio_wafer_model;

static inline bool ssio_job_is_first_rank(const ssio_job *job)
{
    return job->cluster.rank == 0;
}

/* Tells the host what comes next, and lets it cancel. */
__attribute__((format(printf, 2, 3))) surfsim_status ssio_job_stage(ssio_job *job,
                                                                    const char *format, ...);

void ssio_job_release_warnings(ssio_job *job, const ssio_held_warnings *held);

void ssio_job_start_clock(ssio_job *job);
void ssio_job_stop_clock(ssio_job *job);

/* Makes the folder for the results and checks that it can be written to. */
surfsim_status ssio_job_make_folder(ssio_job *job);
/* Also locks it, until the summary has been written. */
surfsim_status ssio_job_prepare_folder(ssio_job *job);
void ssio_job_unlock_folder(ssio_job *job);

/* Of `name` in the folder. free() releases it; NULL if memory ran out. */
char *ssio_job_path(const ssio_job *job, const char *name);
/* Removes what an earlier run left, and says whether there was such a file. */
bool ssio_job_remove(const ssio_job *job, const char *name);
/* An earlier run's summary must not outlive the files that it describes. */
void ssio_job_remove_summary(ssio_job *job);

typedef surfsim_status ssio_result_fn(surfsim_context *ctx, const char *path, const void *content);
/* Has `write` make the file `name` in the folder, and lists it in the summary. Like the
 * function above, it does nothing on any rank but 0. */
surfsim_status ssio_job_write(ssio_job *job, const char *name, ssio_result_fn *write,
                              const void *content);

#endif
