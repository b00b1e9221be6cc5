#include "core/clock.h"
#include "io/file.h"
#include "io/folder.h"
#include "io/recipe/model.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static double compile_s(const ssio_job *job)
{
    surfsim_counters counters = {.size = sizeof counters};
    surfsim_context_counters(job->ctx, &counters);
    return counters.compile_s;
}

void ssio_job_start_clock(ssio_job *job)
{
    job->simulation.compile_at_start_s = compile_s(job);
    job->simulation.started_s = ss_clock_s();
    job->simulation.is_running = true;
}

void ssio_job_stop_clock(ssio_job *job)
{
    ssio_stopwatch *watch = &job->simulation;
    watch->is_running = false;
    watch->total_s +=
        (ss_clock_s() - watch->started_s) - (compile_s(job) - watch->compile_at_start_s);
}

surfsim_status ssio_job_stage(ssio_job *job, const char *format, ...)
{
    char name[128];
    va_list arguments;
    va_start(arguments, format);
    ssio_vformat(name, sizeof name, format, arguments);
    va_end(arguments);
    if (job->stage)
        job->stage(job->host.user, name);
    if (job->host.progress && !job->host.progress(job->host.user, 0))
        return ssio_fail(job->ctx, SURFSIM_CANCELLED, "cancelled");
    return SURFSIM_OK;
}

void ssio_job_release_warnings(ssio_job *job, const ssio_held_warnings *held)
{
    for (size_t i = 0; i < held->count; i++)
        ssio_warn(job->ctx, "%s", held->texts[i]);
}

surfsim_status ssio_job_make_folder(ssio_job *job)
{
    if (!ssio_job_is_first_rank(job) || job->wants_figures_only)
        return SURFSIM_OK;
    SS_TRY(ssio_make_folder(job->ctx, job->folder));
    if (access(job->folder, W_OK | X_OK) != 0)
        return ssio_fail(job->ctx, SURFSIM_ERR_IO, "cannot write in the folder %s", job->folder);
    return SURFSIM_OK;
}

surfsim_status ssio_job_prepare_folder(ssio_job *job)
{
    if (job->has_lock || !ssio_job_is_first_rank(job) || job->wants_figures_only)
        return SURFSIM_OK;
    SS_TRY(ssio_job_make_folder(job));
    SS_TRY(ssio_folder_lock(job->ctx, job->folder, &job->lock));
    job->has_lock = true;
    return SURFSIM_OK;
}

void ssio_job_unlock_folder(ssio_job *job)
{
    if (job->has_lock)
        ssio_folder_unlock(job->lock);
    job->has_lock = false;
}

char *ssio_job_path(const ssio_job *job, const char *name)
{
    const size_t capacity = strlen(job->folder) + strlen(name) + 2;
    char *path = ssio_alloc(job->ctx, capacity, 1);
    if (path)
        ssio_format(path, capacity, "%s/%s", job->folder, name);
    return path;
}

bool ssio_job_remove(const ssio_job *job, const char *name)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", job->folder, name) < PATH_MAX && unlink(path) == 0;
}

void ssio_job_remove_summary(ssio_job *job)
{
    if (!job->has_removed_summary)
        ssio_job_remove(job, SSIO_SUMMARY_NAME);
    job->has_removed_summary = true;
}

surfsim_status ssio_job_write(ssio_job *job, const char *name, ssio_result_fn *write,
                              const void *content)
{
    if (!ssio_job_is_first_rank(job) || job->wants_figures_only)
        return SURFSIM_OK;
    ssio_job_remove_summary(job);
    char *path = ssio_job_path(job, name);
    if (!path)
        return SURFSIM_ERR_MEMORY;
    char *last_slash = strrchr(path, '/');
    *last_slash = '\0';
    surfsim_status status = ssio_make_folder(job->ctx, path);
    *last_slash = '/';
    if (status == SURFSIM_OK)
        status = write(job->ctx, path, content);
    if (status == SURFSIM_OK && strcmp(name, SSIO_SUMMARY_NAME) != 0)
        ssio_json_text_once(&job->files, name);
    free(path);
    return status;
}
