#include "io/sweep/cases.h"

#include "io/runner/ranks.h"

#include <stdlib.h>
#include <string.h>

/* One context for case after case, so that the kernels are compiled once. */
typedef struct bench {
    const ssio_sweep *sweep;
    surfsim_recipe *variant;
    surfsim_context_params host;
    char warnings[SSIO_MESSAGE_BYTES]; /* of the case at hand */
} bench;

static bool pass_progress(void *user, double fraction)
{
    const bench *own = user;
    return !own->host.progress || own->host.progress(own->host.user, fraction);
}

static void keep_warning(void *user, const char *text)
{
    bench *own = user;
    const size_t used = strlen(own->warnings);
    if (used + strlen(text) + sizeof " | " < sizeof own->warnings)
        ssio_format(own->warnings + used, sizeof own->warnings - used, "%s%s", used ? " | " : "",
                    text);
}

static surfsim_status open_bench(bench *own, surfsim_context *ctx)
{
    const surfsim_context_params context = {sizeof context, own->host.device, pass_progress,
                                            keep_warning, own};
    const surfsim_recipe_params params = {.size = sizeof params, .context = &context};
    const surfsim_status status = ssio_recipe_create(&params, &own->variant);
    if (status != SURFSIM_OK)
        return ssio_fail(ctx, status, "%s", surfsim_recipe_message(own->variant));
    return SURFSIM_OK;
}

static surfsim_status load_case(bench *own, size_t index)
{
    const ssio_axes *axes = &own->sweep->table.axes;
    const char *overrides[SSIO_MAX_AXES];
    for (size_t i = 0; i < axes->count; i++)
        overrides[i] = ssio_axes_value(axes, index, i)->assignment;
    own->warnings[0] = '\0';
    return ssio_recipe_load_variant(own->variant, own->sweep->recipe, overrides, axes->count);
}

surfsim_status ssio_case_fail(const ssio_sweep *sweep, size_t index, surfsim_status status,
                              const char *cause)
{
    const ssio_axes *axes = &sweep->table.axes;
    char values[SSIO_MESSAGE_BYTES / 4] = "";
    for (size_t i = 0; i < axes->count; i++) {
        const char *assignment = ssio_axes_value(axes, index, i)->assignment;
        const size_t used = strlen(values);
        ssio_format(values + used, sizeof values - used, "%s%s", i ? ", " : "", assignment);
        /* The value was never given with --set, and is named already. */
        char place[SSIO_MESSAGE_BYTES];
        ssio_node_place(&(ssio_node){.origin = assignment}, place, sizeof place);
        const size_t length = strlen(place);
        if (strncmp(cause, place, length) == 0 && strncmp(cause + length, ": ", 2) == 0)
            cause += length + 2;
    }
    return ssio_fail(sweep->recipe->job.ctx, status, "case %zu (%s): %s", index + 1, values, cause);
}

static surfsim_status check_share(bench *own)
{
    const ssio_job *job = &own->sweep->recipe->job;
    const size_t count = own->sweep->table.axes.case_count;
    const size_t ranks = ssio_rank_count(job);
    for (size_t index = (size_t)job->cluster.rank; index < count; index += ranks) {
        if (job->host.progress &&
            !job->host.progress(job->host.user, (double)index / (double)count))
            return ssio_fail(job->ctx, SURFSIM_CANCELLED, "cancelled");
        const surfsim_status status = load_case(own, index);
        if (status != SURFSIM_OK)
            return ssio_case_fail(own->sweep, index, status, surfsim_recipe_message(own->variant));
    }
    return SURFSIM_OK;
}

surfsim_status ssio_check_cases(const ssio_sweep *sweep)
{
    bench own = {.sweep = sweep};
    surfsim_status status = open_bench(&own, sweep->recipe->job.ctx);
    if (status == SURFSIM_OK)
        status = check_share(&own);
    surfsim_recipe_destroy(own.variant);
    return status;
}

/* A model of many runs has its journal in its folder, so it keeps its files in any case. */
static surfsim_status run_case(bench *own, size_t index)
{
    const ssio_job *whole = &own->sweep->recipe->job;
    ssio_job *job = &own->variant->job;
    SS_TRY(load_case(own, index));
    const bool has_journal = own->variant->model->uses_runner;
    job->names_device = true;
    job->is_sweep_case = true;
    job->resume = whole->resume && has_journal;
    job->wants_figures_only = !own->sweep->keeps_files && !has_journal;

    char last[24], *folder;
    ssio_format(last, sizeof last, "%zu", own->sweep->table.axes.case_count);
    const size_t capacity = strlen(whole->folder) + sizeof "/cases/" + sizeof last;
    SS_TRY(SSIO_ALLOC(job->ctx, folder, capacity));
    ssio_format(folder, capacity, "%s/cases/%0*zu", whole->folder, (int)strlen(last), index + 1);
    const surfsim_status status = surfsim_recipe_run(own->variant, folder);
    free(folder);
    return status;
}

static surfsim_status send_record(const bench *own, ssio_worker *worker, size_t index,
                                  surfsim_status outcome)
{
    surfsim_context *ctx = ssio_worker_context(worker);
    const ssio_job *job = &own->variant->job;
    const char *message =
        outcome == SURFSIM_OK ? own->warnings : surfsim_recipe_message(own->variant);
    ssio_json figures = {0};
    if (outcome == SURFSIM_OK) {
        ssio_json_count(&figures, "steps", job->steps);
        ssio_json_splice(&figures, &job->results);
    }
    const size_t bytes = 1 + strlen(message) + 1 + figures.length + 1;
    char *record = figures.out_of_memory ? NULL : ssio_alloc(ctx, bytes, 1);
    surfsim_status status;
    if (record) {
        record[0] = (char)-outcome;
        stpcpy(stpcpy(record + 1, message) + 1, figures.text ? figures.text : "");
        status = ssio_worker_finish(worker, index, record, bytes);
    } else {
        status = ssio_fail(ctx, SURFSIM_ERR_MEMORY, "out of memory for a case's figures");
    }
    free(record);
    free(figures.text);
    return status;
}

surfsim_status ssio_run_cases(ssio_worker *worker, const void *sweep)
{
    bench own = {.sweep = sweep, .host = *ssio_worker_context_params(worker)};
    surfsim_status status = open_bench(&own, ssio_worker_context(worker));
    for (uint64_t index; status == SURFSIM_OK && ssio_worker_next(worker, &index);) {
        const surfsim_status outcome = run_case(&own, index);
        status = outcome > SURFSIM_OK ? outcome : send_record(&own, worker, index, outcome);
        ssio_worker_count_context(worker, own.variant->job.ctx);
    }
    surfsim_recipe_destroy(own.variant);
    return status;
}
