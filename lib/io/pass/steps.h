/* The passes of a recipe: what it asks for, and running them as a model advances. */
#ifndef SSIO_PASS_STEPS_H
#define SSIO_PASS_STEPS_H

#include "io/checkpoint/container.h"
#include "io/pass/setup.h"
#include "io/recipe/fields.h"
#include "io/recipe/model.h"

#include <surfsim/pass_fields.h>

/* The `owner` of a pass is the number of the wafer's step that holds it, or else this. */
enum {
    SSIO_WHOLE_RUN = 0
};

typedef struct ssio_recipe_pass {
    const ssio_node *node;
    const ssio_node *fields, *when; /* each may be NULL */
    size_t owner;
    char name[SSIO_PASS_NAME_BYTES + 24]; /* of its results */
    ssio_pass_setup setup;
    double first;      /* INFINITY: only at the end */
    bool repeats;      /* at each multiple of `first`, and at the end */
    bool counts_steps; /* or else seconds */
    bool keeps_all;
} ssio_recipe_pass;

/* Starts zeroed, and is to be released even after a failure. */
typedef struct ssio_pass_list {
    ssio_recipe_pass *items;
    size_t count;
} ssio_pass_list;

/* What `every` and `at` may be in some place. With neither unit they are no keys there. */
typedef struct ssio_pass_clock {
    const char *steps;  /* what is counted, such as "cycles"; NULL if nothing is */
    ssio_quantity time; /* SSIO_PLAIN_NUMBER if there is no time */
    double least_s;
} ssio_pass_clock;

/* Both refuse a pass unless the user has allowed them. `list` may be NULL. */
surfsim_status ssio_read_pass(ssio_job *job, const ssio_node *map, size_t owner,
                              ssio_pass_clock clock, ssio_pass_list *passes);
surfsim_status ssio_read_passes(ssio_job *job, const ssio_node *list, size_t owner,
                                ssio_pass_clock clock, ssio_pass_list *passes);
void ssio_pass_list_release(ssio_pass_list *passes);

typedef struct ssio_moment {
    uint64_t steps;
    double time_s; /* NaN if there is no clock */
} ssio_moment;

/* A zeroed struct has no passes. */
typedef struct ssio_passes {
    ssio_job *job;
    surfsim_fields *fields;
    bool leaves_results; /* set by the caller; without it passes only act on the fields */
    struct ssio_pass_step *steps;
    size_t count;
} ssio_passes;

/* Compiles them and checks what they are bound to. Close them even if this fails. */
surfsim_status ssio_passes_open(ssio_job *job, const ssio_pass_list *list, surfsim_fields *fields,
                                ssio_passes *passes);
/* The step and the time at which one is next due: UINT64_MAX and INFINITY if none is. */
ssio_moment ssio_passes_next(const ssio_passes *passes, size_t owner);
/* `goal_s` is the time that was asked for, which `now` may have missed by part of a step. */
surfsim_status ssio_passes_run_due(ssio_passes *passes, size_t owner, ssio_moment now,
                                   double goal_s);
/* At the end of the owner's work. */
surfsim_status ssio_passes_run_last(ssio_passes *passes, size_t owner, ssio_moment now);
bool ssio_passes_write_field(const ssio_passes *passes);

/* For a checkpoint: writes the tables and the latest arrays, and lists none in the summary. */
surfsim_status ssio_passes_write_so_far(ssio_passes *passes);
/* Their part of a checkpoint. After reading it, the calls above skip what has been done. */
void ssio_passes_store(ssio_container *file, ssio_passes *passes);

/* Writes the tables and what was printed, even after a failure, and otherwise adds "passes" to the
 * summary. Yields `status`, unless that is SURFSIM_OK and this fails. */
surfsim_status ssio_passes_close(ssio_passes *passes, surfsim_status status);

#endif
