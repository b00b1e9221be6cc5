/* Runs a recipe for every combination of some values, each case a job of the runner. */
#include "core/params.h"
#include "io/report.h"
#include "io/sweep/cases.h"

#include <stdlib.h>
#include <string.h>
#include <surfsim/sweep.h>

static const surfsim_sweep_params defaults = {.size = sizeof defaults};

void surfsim_sweep_params_init(surfsim_sweep_params *params, size_t size)
{
    ss_struct_write(params, size, &defaults, sizeof defaults);
}

/* Through a tree of its own, so that any file that the value names counts too. */
static surfsim_status fingerprint_value(const ssio_job *job, const char *assignment,
                                        uint64_t *digest)
{
    ssio_node *root;
    SS_TRY(SSIO_ALLOC(job->ctx, root, 1));
    surfsim_status status = ssio_tree_override(job->ctx, root, assignment);
    if (status == SURFSIM_OK)
        status = ssio_fingerprint_tree(job->ctx, digest, job->path, root);
    ssio_tree_destroy(root);
    return status;
}

static surfsim_status take_fingerprint(const ssio_sweep *sweep, uint64_t *digest)
{
    const ssio_job *job = &sweep->recipe->job;
    const ssio_axes *axes = &sweep->table.axes;
    ssio_fingerprint_text(digest, sweep->keeps_files ? "sweep with files" : "sweep");
    for (const ssio_axis *axis = axes->axes; axis < axes->axes + axes->count; axis++)
        for (size_t i = 0; i < axis->count; i++)
            SS_TRY(fingerprint_value(job, axis->values[i].assignment, digest));
    return ssio_fingerprint_tree(job->ctx, digest, job->path, sweep->recipe->root);
}

/* The other ranks write no table, and need only the status and the message. */
static surfsim_status gather(void *user, uint64_t index, const void *record, size_t bytes)
{
    const ssio_sweep *sweep = user;
    const ssio_job *job = &sweep->recipe->job;
    const char *status = record, *message = status + 1;
    if (bytes < 3 || status[bytes - 1] != '\0' || strlen(message) + 3 > bytes)
        return ssio_fail(job->ctx, SURFSIM_ERR_ARGUMENT, "the record of a case is damaged");
    const size_t message_bytes = strlen(message) + 1;
    char *copy =
        ssio_copy_text(job->ctx, message, ssio_job_is_first_rank(job) ? bytes - 1 : message_bytes);
    if (!copy)
        return SURFSIM_ERR_MEMORY;
    sweep->table.outcomes[index] = (ssio_outcome){-*status, copy, copy + message_bytes};
    return SURFSIM_OK;
}

/* A case may get on another time if it was the memory, the device or the disk that failed it. */
static bool is_provisional(const void *record)
{
    const int status = -*(const char *)record;
    return status != SURFSIM_OK && status != SURFSIM_ERR_ARGUMENT && status != SURFSIM_ERR_DIVERGED;
}

typedef struct tally {
    size_t failed, warned;
    size_t first_failed;
} tally;

static tally count_outcomes(const ssio_sweep_table *table)
{
    tally counts = {0, 0, 0};
    for (size_t i = 0; i < table->axes.case_count; i++) {
        if (table->outcomes[i].status == SURFSIM_OK)
            counts.warned += table->outcomes[i].message[0] != '\0';
        else if (counts.failed++ == 0)
            counts.first_failed = i;
    }
    return counts;
}

static surfsim_status write_results(const ssio_sweep *sweep)
{
    ssio_job *job = &sweep->recipe->job;
    const ssio_axes *axes = &sweep->table.axes;
    const tally counts = count_outcomes(&sweep->table);
    if (counts.warned > 0)
        ssio_warn(job->ctx, "%zu of %zu cases gave warnings; see the last column of results.csv",
                  counts.warned, axes->case_count);
    job->steps = axes->case_count;
    ssio_json_open(&job->results, "varied", '[');
    for (size_t i = 0; i < axes->count; i++)
        ssio_json_text(&job->results, NULL, axes->axes[i].key);
    ssio_json_close(&job->results, ']');
    ssio_json_count(&job->results, "cases", axes->case_count);
    ssio_json_count(&job->results, "failed", counts.failed);
    return ssio_job_write(job, "results.csv", ssio_write_sweep_table, &sweep->table);
}

typedef struct sweep_call {
    const surfsim_sweep_params *params;
    ssio_sweep sweep;
} sweep_call;

static surfsim_status prepare(ssio_sweep *sweep, const surfsim_sweep_params *params)
{
    ssio_job *job = &sweep->recipe->job;
    surfsim_sweep_params full = defaults;
    SS_TRY(ss_params_read(job->ctx, &full, sizeof full, params));
    sweep->keeps_files = full.keep_files != 0;
    SS_TRY(ssio_axes_read(job->ctx, full.vary, full.vary_count, &sweep->table.axes));
    const size_t count = sweep->table.axes.case_count;
    SS_TRY(SSIO_ALLOC(job->ctx, sweep->table.outcomes, count));
    SS_TRY(ssio_job_stage(job, "checking %zu case%s", count, count == 1 ? "" : "s"));
    SS_TRY(ssio_check_cases(sweep));
    return ssio_job_stage(job, "running %zu case%s", count, count == 1 ? "" : "s");
}

static surfsim_status run_sweep(surfsim_recipe *recipe, void *user)
{
    sweep_call *call = user;
    ssio_sweep *sweep = &call->sweep;
    ssio_jobs jobs = {.noun = "cases",
                      .work = ssio_run_cases,
                      .gather = gather,
                      .is_provisional = is_provisional,
                      .user = sweep,
                      .shares_records = true};
    SS_TRY(prepare(sweep, call->params));
    SS_TRY(take_fingerprint(sweep, &jobs.fingerprint));
    jobs.most_cpu_workers = recipe->model->uses_one_core ? sweep->table.axes.case_count : 0;
    ssio_runner *runner;
    surfsim_status status = ssio_runner_open(&recipe->job, &jobs, &runner);
    if (status == SURFSIM_OK)
        status = ssio_runner_run(runner, sweep->table.axes.case_count);
    if (status == SURFSIM_OK && ssio_job_is_first_rank(&recipe->job))
        status = write_results(sweep);
    return ssio_runner_close(runner, status);
}

static surfsim_status report_failures(const ssio_sweep *sweep, const char *folder)
{
    const tally counts = count_outcomes(&sweep->table);
    if (counts.failed == 0)
        return SURFSIM_OK;
    surfsim_context *ctx = sweep->recipe->job.ctx;
    const ssio_outcome *first = &sweep->table.outcomes[counts.first_failed];
    const surfsim_status status =
        ssio_case_fail(sweep, counts.first_failed, first->status, first->message);
    return ssio_fail(ctx, status, "%zu of %zu cases failed; %s/results.csv has every row. First %s",
                     counts.failed, sweep->table.axes.case_count, folder,
                     surfsim_context_message(ctx));
}

surfsim_status surfsim_recipe_sweep(surfsim_recipe *recipe, const surfsim_sweep_params *params,
                                    const char *folder)
{
    if (!recipe || !recipe->is_loaded)
        return SURFSIM_ERR_ARGUMENT;
    sweep_call call = {params, {.recipe = recipe}};
    surfsim_status status = ssio_recipe_act(recipe, run_sweep, &call, folder);
    if (status == SURFSIM_OK)
        status = report_failures(&call.sweep, folder);
    ssio_sweep_table *table = &call.sweep.table;
    for (size_t i = 0; table->outcomes && i < table->axes.case_count; i++)
        free(table->outcomes[i].message);
    free(table->outcomes);
    ssio_axes_release(&table->axes);
    return status;
}
