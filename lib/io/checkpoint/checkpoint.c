#include "io/checkpoint/checkpoint.h"

#include "core/clock.h"
#include "io/checkpoint/inputs.h"
#include "io/folder.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define RUN_TAG "RUN "
#define INPUTS_TAG "INPT"
#define SUMMARY_TAG "SUMM"
#define PLACE_TAG "PLAC"
#define PASSES_TAG "PASS"

enum {
    PLACE_BYTES = 96
};

struct ssio_checkpoint {
    ssio_job *job;
    const ssio_checkpoint_kind *kind;
    void *run;
    char *path;
    ssio_inputs inputs;
    ssio_container earlier; /* open while the run is being put back */
    surfsim_checkpoint state;
    ssio_passes *passes;
    bool has_begun, has_file, is_at_end;
    char other_version[32]; /* that wrote the earlier one; empty if it was this */
    char saved_place[PLACE_BYTES];
    double due_s, patience_s;
    time_t synced; /* the results from before this are on the disk */
};

typedef struct run_facts {
    char *model, *version;
    bool is_at_end;
} run_facts;

static void store_facts(ssio_container *file, run_facts *facts)
{
    ssio_container_section(file, RUN_TAG);
    ssio_container_text(file, &facts->model);
    ssio_container_text(file, &facts->version);
    ssio_container_flag(file, &facts->is_at_end);
}

static void store_progress(ssio_container *file, const ssio_checkpoint *checkpoint)
{
    ssio_job *job = checkpoint->job;
    double run_s = job->earlier_s + ss_clock_s() - job->started_s;
    ssio_container_section(file, SUMMARY_TAG);
    SSIO_STORE(file, job->resume_count);
    SSIO_STORE(file, run_s);
    SSIO_STORE(file, job->simulation.total_s);
    ssio_container_json(file, &job->warnings, 0);
    ssio_container_json(file, &job->files, 0);
    if (file->is_reading)
        job->earlier_s = run_s;
    ssio_container_section(file, PLACE_TAG);
    checkpoint->kind->store_place(file, checkpoint->run);
    ssio_container_section(file, PASSES_TAG);
    ssio_passes_store(file, checkpoint->passes);
}

static void fill(ssio_container *file, const void *content)
{
    ssio_checkpoint *checkpoint = *(ssio_checkpoint *const *)content;
    ssio_store_simulator(file, &checkpoint->state);
    store_facts(file, &(run_facts){(char *)checkpoint->job->model_name, (char *)surfsim_version(),
                                   checkpoint->is_at_end});
    ssio_container_section(file, INPUTS_TAG);
    ssio_inputs_store(file, &checkpoint->inputs);
    store_progress(file, checkpoint);
}

static bool has_summary(const ssio_job *job)
{
    char *path = ssio_job_path(job, SSIO_SUMMARY_NAME);
    const bool is_there = path && access(path, F_OK) == 0;
    free(path);
    return is_there;
}

static surfsim_status refuse_other_inputs(ssio_checkpoint *checkpoint)
{
    ssio_container *file = &checkpoint->earlier;
    ssio_inputs then = {0};
    char difference[SSIO_MESSAGE_BYTES / 2];
    ssio_container_section(file, INPUTS_TAG);
    ssio_inputs_store(file, &then);
    if (file->status == SURFSIM_OK &&
        ssio_inputs_differ(&then, &checkpoint->inputs, difference, sizeof difference))
        file->status =
            ssio_fail(file->ctx, SURFSIM_ERR_ARGUMENT,
                      "cannot resume from %s: %s. Undo that change", file->path, difference);
    ssio_inputs_release(&then);
    return file->status;
}

static surfsim_status judge(ssio_checkpoint *checkpoint, const run_facts *facts)
{
    const ssio_job *job = checkpoint->job;
    if (!job->resume)
        return facts->is_at_end && has_summary(job)
                   ? SURFSIM_OK
                   : ssio_fail(job->ctx, SURFSIM_ERR_ARGUMENT,
                               "%s holds an unfinished run: go on with --resume", job->folder);
    if (strcmp(facts->model, job->model_name) != 0)
        return ssio_fail(job->ctx, SURFSIM_ERR_ARGUMENT,
                         "%s is of a %.40s recipe, and this is a %s recipe. Choose another folder",
                         checkpoint->path, facts->model, job->model_name);
    return refuse_other_inputs(checkpoint);
}

static surfsim_status read_earlier(ssio_checkpoint *checkpoint, surfsim_checkpoint *state)
{
    ssio_job *job = checkpoint->job;
    ssio_container *file = &checkpoint->earlier;
    run_facts facts = {0};
    SS_TRY(ssio_container_open(job->ctx, checkpoint->path, file));
    store_facts(file, &facts);
    const surfsim_status status =
        file->status == SURFSIM_OK ? judge(checkpoint, &facts) : file->status;
    if (status == SURFSIM_OK && job->resume && strcmp(facts.version, surfsim_version()) != 0)
        ssio_format(checkpoint->other_version, sizeof checkpoint->other_version, "%s",
                    facts.version);
    free(facts.model);
    free(facts.version);
    SS_TRY(status);
    if (job->resume &&
        ssio_container_require(file, ssio_container_has(file, checkpoint->kind->simulator_tag),
                               "its simulator"))
        ssio_store_simulator(file, state);
    return file->status;
}

static surfsim_status add_way_out(const ssio_checkpoint *checkpoint, surfsim_status status)
{
    surfsim_context *ctx = checkpoint->job->ctx;
    if (status != SURFSIM_ERR_ARGUMENT)
        return status;
    return ssio_fail(ctx, status, "%s; to start again, remove %s", surfsim_context_message(ctx),
                     checkpoint->path);
}

surfsim_status ssio_checkpoint_open(ssio_job *job, const ssio_checkpoint_kind *kind, void *run,
                                    surfsim_checkpoint *state)
{
    if (job->wants_figures_only || job->is_sweep_case)
        return SURFSIM_OK;
    SS_TRY(SSIO_ALLOC(job->ctx, job->checkpoint, 1));
    ssio_checkpoint *checkpoint = job->checkpoint;
    *checkpoint = (ssio_checkpoint){job, kind, run, ssio_job_path(job, SSIO_CHECKPOINT_NAME),
                                    .synced = time(NULL)};
    if (!checkpoint->path)
        return SURFSIM_ERR_MEMORY;
    /* Now and not at the first checkpoint, by when the user may have edited a file. */
    for (const ssio_node *node = job->root->first; node; node = node->next)
        if (!kind->may_change || !kind->may_change(node->key))
            SS_TRY(ssio_inputs_add(job->ctx, &checkpoint->inputs, job->path, node));
    if (access(checkpoint->path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR))
        return SURFSIM_OK;
    SS_TRY(ssio_job_prepare_folder(job));
    return add_way_out(checkpoint, read_earlier(checkpoint, state));
}

static void wind_clock(ssio_checkpoint *checkpoint, double patience_s)
{
    checkpoint->patience_s = patience_s;
    checkpoint->due_s = patience_s > 0 ? ss_clock_s() + patience_s : INFINITY;
}

static surfsim_status put_back(ssio_checkpoint *checkpoint)
{
    ssio_job *job = checkpoint->job;
    store_progress(&checkpoint->earlier, checkpoint);
    SS_TRY(add_way_out(checkpoint, checkpoint->earlier.status));
    checkpoint->has_file = true;
    job->resume_count++;
    if (checkpoint->other_version[0])
        ssio_warn(job->ctx,
                  "the run was stopped in version %s and goes on in %s, so it may differ from an "
                  "unbroken run of either",
                  checkpoint->other_version, surfsim_version());
    SS_TRY(checkpoint->kind->locate(checkpoint->run, checkpoint->saved_place, PLACE_BYTES));
    return ssio_job_stage(job, "resuming at %s", checkpoint->saved_place);
}

surfsim_status ssio_checkpoint_begin(ssio_job *job, surfsim_checkpoint state, ssio_passes *passes)
{
    ssio_checkpoint *checkpoint = job->checkpoint;
    SS_TRY(ssio_job_prepare_folder(job));
    if (!checkpoint)
        return SURFSIM_OK;
    checkpoint->state = state;
    checkpoint->passes = passes;
    if (checkpoint->earlier.file && job->resume)
        SS_TRY(put_back(checkpoint));
    else if (checkpoint->earlier.file)
        ssio_checkpoint_discard(job);
    else if (access(checkpoint->path, F_OK) == 0)
        return ssio_fail(job->ctx, SURFSIM_ERR_ARGUMENT,
                         "another run has just left a checkpoint in %s", job->folder);
    ssio_container_close(&checkpoint->earlier);
    checkpoint->has_begun = true;
    wind_clock(checkpoint, job->checkpoint_every_s);
    return SURFSIM_OK;
}

/* A checkpoint counts on the results before it, so they reach the disk first. */
static surfsim_status write_checkpoint(ssio_checkpoint *checkpoint)
{
    ssio_job *job = checkpoint->job;
    const time_t now = time(NULL);
    char place[PLACE_BYTES];
    SS_TRY(checkpoint->kind->locate(checkpoint->run, place, sizeof place));
    ssio_job_remove_summary(job);
    SS_TRY(ssio_passes_write_so_far(checkpoint->passes));
    SS_TRY(ssio_folder_sync(job->ctx, job->folder, checkpoint->synced));
    SS_TRY(ssio_container_write(job->ctx, checkpoint->path, fill, &checkpoint));
    checkpoint->synced = now;
    checkpoint->has_file = true;
    memcpy(checkpoint->saved_place, place, sizeof place);
    return SURFSIM_OK;
}

static surfsim_status save(ssio_checkpoint *checkpoint)
{
    ssio_job *job = checkpoint->job;
    const bool is_timing = job->simulation.is_running;
    if (is_timing)
        ssio_job_stop_clock(job);
    job->holds_cancellation = true;
    const surfsim_status status = write_checkpoint(checkpoint);
    job->holds_cancellation = false;
    wind_clock(checkpoint, job->checkpoint_every_s);
    if (is_timing)
        ssio_job_start_clock(job);
    return status;
}

static bool saves(const ssio_job *job)
{
    return job->checkpoint && job->checkpoint->has_begun && job->checkpoint_every_s > 0;
}

surfsim_status ssio_checkpoint_save(ssio_job *job)
{
    return saves(job) ? save(job->checkpoint) : SURFSIM_OK;
}

void ssio_checkpoint_arm(ssio_job *job)
{
    job->is_cancelled = false;
    job->stop_at_s = saves(job) ? job->checkpoint->due_s : 0;
}

surfsim_status ssio_checkpoint_poll(ssio_job *job, surfsim_status status)
{
    ssio_checkpoint *checkpoint = job->checkpoint;
    const bool was_timed = status == SURFSIM_CANCELLED && job->stop_at_s > 0 && !job->is_cancelled;
    job->stop_at_s = 0;
    if (status != SURFSIM_PAUSED && !was_timed)
        SS_TRY(status);
    if (!saves(job) || ss_clock_s() < checkpoint->due_s)
        return SURFSIM_OK;
    char place[PLACE_BYTES];
    SS_TRY(checkpoint->kind->locate(checkpoint->run, place, sizeof place));
    if (strcmp(place, checkpoint->saved_place) != 0)
        return save(checkpoint);
    /* Work that starts over when it is stopped, such as a remesh, may outlast the interval. */
    wind_clock(checkpoint, 2 * checkpoint->patience_s);
    return SURFSIM_OK;
}

surfsim_status ssio_checkpoint_end(ssio_job *job)
{
    ssio_checkpoint *checkpoint = job->checkpoint;
    if (!checkpoint)
        return SURFSIM_OK;
    checkpoint->is_at_end = true;
    return checkpoint->has_file || (checkpoint->kind->may_change && saves(job)) ? save(checkpoint)
                                                                                : SURFSIM_OK;
}

void ssio_checkpoint_discard(ssio_job *job)
{
    if (!job->checkpoint)
        return;
    unlink(job->checkpoint->path);
    job->checkpoint->has_file = false;
}

static surfsim_status stop_for_now(ssio_checkpoint *checkpoint)
{
    ssio_job *job = checkpoint->job;
    if (saves(job) && !(checkpoint->is_at_end && checkpoint->has_file)) {
        if (job->stage)
            job->stage(job->host.user, "saving a checkpoint");
        SS_TRY(save(checkpoint));
    }
    if (!checkpoint->has_file)
        return ssio_fail(job->ctx, SURFSIM_CANCELLED, "cancelled");
    return ssio_fail(job->ctx, SURFSIM_CANCELLED,
                     "cancelled; %s holds the run at %s. To go on, give the same command with "
                     "--resume",
                     checkpoint->path, checkpoint->saved_place);
}

surfsim_status ssio_checkpoint_close(ssio_job *job, surfsim_status status)
{
    ssio_checkpoint *checkpoint = job->checkpoint;
    if (!checkpoint)
        return status;
    if (status == SURFSIM_CANCELLED)
        status = stop_for_now(checkpoint);
    ssio_container_close(&checkpoint->earlier);
    ssio_inputs_release(&checkpoint->inputs);
    free(checkpoint->path);
    free(checkpoint);
    job->checkpoint = NULL;
    return status;
}
