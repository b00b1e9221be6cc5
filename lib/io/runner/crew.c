#include "io/runner/crew.h"

#include "core/clock.h"
#include "io/runner/devices.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct ssio_worker {
    ssio_crew *crew;
    surfsim_device_info device;
    surfsim_context_params params;
    surfsim_context *ctx;
    surfsim_counters other; /* of a context that its work made */
    uint64_t finished;      /* jobs, in all rounds */
    pthread_t thread;
    bool has_thread;
    /* Under the crew's lock. */
    bool is_asking;
    uint64_t answer;
    surfsim_status status;
};

struct ssio_crew {
    ssio_job *job;
    const ssio_jobs *jobs;
    ssio_worker *workers;
    size_t count;
    uint64_t share; /* of the round's jobs, for each worker */
    atomic_bool is_stopping;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    /* Under the lock. */
    ssio_message *outbox, **outbox_end;
    size_t running;
    bool has_news;
};

static void announce_and_unlock(ssio_crew *crew)
{
    crew->has_news = true;
    pthread_cond_broadcast(&crew->changed);
    pthread_mutex_unlock(&crew->lock);
}

static surfsim_status post(ssio_worker *worker, ssio_message_head head, const void *data,
                           size_t bytes)
{
    ssio_crew *crew = worker->crew;
    ssio_message *message = ssio_message_create(worker->ctx, head, data, bytes);
    if (!message)
        return SURFSIM_ERR_MEMORY;
    pthread_mutex_lock(&crew->lock);
    *crew->outbox_end = message;
    crew->outbox_end = &message->next;
    announce_and_unlock(crew);
    return SURFSIM_OK;
}

surfsim_status ssio_worker_finish(ssio_worker *worker, uint64_t index, const void *record,
                                  size_t bytes)
{
    worker->finished++;
    return post(worker, (ssio_message_head){SSIO_MESSAGE_RECORD, .number = index}, record, bytes);
}

uint64_t ssio_worker_share(const ssio_worker *worker)
{
    return worker->crew->share;
}

bool ssio_worker_next(ssio_worker *worker, uint64_t *index)
{
    ssio_crew *crew = worker->crew;
    pthread_mutex_lock(&crew->lock);
    worker->is_asking = crew->has_news = true;
    pthread_cond_broadcast(&crew->changed);
    while (worker->is_asking)
        pthread_cond_wait(&crew->changed, &crew->lock);
    *index = worker->answer;
    pthread_mutex_unlock(&crew->lock);
    return *index != SSIO_NO_JOB;
}

surfsim_context *ssio_worker_context(const ssio_worker *worker)
{
    return worker->ctx;
}

const surfsim_context_params *ssio_worker_context_params(const ssio_worker *worker)
{
    return &worker->params;
}

void ssio_worker_count_context(ssio_worker *worker, const surfsim_context *other)
{
    worker->other.size = sizeof worker->other;
    surfsim_context_counters(other, &worker->other);
}

static bool may_go_on(void *user, double fraction)
{
    (void)fraction;
    const ssio_worker *worker = user;
    return !worker->crew->is_stopping;
}

static void post_warning(void *user, const char *text)
{
    post(user, (ssio_message_head){.kind = SSIO_MESSAGE_WARNING}, text, strlen(text));
}

static surfsim_status hire(ssio_crew *crew, ssio_worker *worker, const surfsim_device_info *device)
{
    *worker = (ssio_worker){.crew = crew, .device = *device};
    worker->params = (surfsim_context_params){sizeof worker->params, worker->device.id, may_go_on,
                                              post_warning, worker};
    const surfsim_status status = surfsim_context_create(&worker->params, &worker->ctx);
    if (status != SURFSIM_OK)
        ssio_set_message(crew->job->ctx, "%s", surfsim_context_message(worker->ctx));
    return status;
}

static size_t workers_on(const ssio_crew *crew, const surfsim_device_info *device)
{
    const size_t most = crew->jobs->most_cpu_workers, cores = (size_t)device->compute_units;
    return most == 0 || ssio_is_gpu(device) ? 1 : most < cores ? most : cores;
}

static surfsim_status hire_all(ssio_crew *crew, const surfsim_device_info *devices, size_t count)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += workers_on(crew, &devices[i]);
    SS_TRY(SSIO_ALLOC(crew->job->ctx, crew->workers, total));
    for (size_t i = 0; i < count; i++)
        for (size_t n = workers_on(crew, &devices[i]); n > 0; n--)
            SS_TRY(hire(crew, &crew->workers[crew->count++], &devices[i]));
    return SURFSIM_OK;
}

static surfsim_status hire_for_devices(ssio_crew *crew)
{
    surfsim_device_info *devices = NULL;
    size_t count = 0;
    surfsim_status status = ssio_find_devices(crew->job, &devices, &count);
    if (status == SURFSIM_OK)
        status = hire_all(crew, devices, count);
    free(devices);
    return status;
}

static bool make_lock(ssio_crew *crew)
{
    pthread_condattr_t attributes;
    if (pthread_condattr_init(&attributes) != 0)
        return false;
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    const bool has_condition = pthread_cond_init(&crew->changed, &attributes) == 0;
    pthread_condattr_destroy(&attributes);
    if (has_condition && pthread_mutex_init(&crew->lock, NULL) == 0)
        return true;
    if (has_condition)
        pthread_cond_destroy(&crew->changed);
    return false;
}

surfsim_status ssio_crew_create(ssio_job *job, const ssio_jobs *jobs, ssio_crew **out)
{
    ssio_crew *crew;
    SS_TRY(SSIO_ALLOC(job->ctx, crew, 1));
    if (!make_lock(crew)) {
        free(crew);
        return ssio_fail(job->ctx, SURFSIM_ERR_MEMORY, "out of memory for the workers' lock");
    }
    crew->job = job;
    crew->jobs = jobs;
    crew->outbox_end = &crew->outbox;
    *out = crew;
    return hire_for_devices(crew);
}

void ssio_crew_destroy(ssio_crew *crew)
{
    if (!crew)
        return;
    for (size_t i = 0; i < crew->count; i++)
        surfsim_context_destroy(crew->workers[i].ctx);
    ssio_messages_free(crew->outbox);
    pthread_cond_destroy(&crew->changed);
    pthread_mutex_destroy(&crew->lock);
    free(crew->workers);
    free(crew);
}

static void *work(void *user)
{
    ssio_worker *worker = user;
    ssio_crew *crew = worker->crew;
    const surfsim_status status = crew->jobs->work(worker, crew->jobs->user);
    pthread_mutex_lock(&crew->lock);
    worker->status = status;
    crew->running--;
    announce_and_unlock(crew);
    return NULL;
}

surfsim_status ssio_crew_start(ssio_crew *crew, uint64_t job_count)
{
    const uint64_t everyone = crew->count * ssio_rank_count(crew->job);
    crew->share = (job_count + everyone - 1) / everyone;
    crew->is_stopping = false;
    pthread_mutex_lock(&crew->lock);
    for (size_t i = 0; i < crew->count; i++) {
        ssio_worker *worker = &crew->workers[i];
        worker->status = SURFSIM_OK;
        worker->has_thread = pthread_create(&worker->thread, NULL, work, worker) == 0;
        crew->running += worker->has_thread;
    }
    const bool all_run = crew->running == crew->count;
    announce_and_unlock(crew);
    return all_run ? SURFSIM_OK
                   : ssio_fail(crew->job->ctx, SURFSIM_ERR_MEMORY, "cannot start a thread");
}

static void keep_highest_counters(const ssio_worker *worker, surfsim_counters *highest)
{
    surfsim_counters own = {.size = sizeof own};
    surfsim_context_counters(worker->ctx, &own);
    own.compile_s += worker->other.compile_s;
    own.peak_device_bytes += worker->other.peak_device_bytes;
    if (own.compile_s > highest->compile_s)
        highest->compile_s = own.compile_s;
    if (own.peak_device_bytes > highest->peak_device_bytes)
        highest->peak_device_bytes = own.peak_device_bytes;
}

void ssio_crew_join(ssio_crew *crew, ssio_meeting *meeting)
{
    for (ssio_worker *worker = crew->workers; worker < crew->workers + crew->count; worker++) {
        if (worker->has_thread)
            pthread_join(worker->thread, NULL);
        worker->has_thread = false;
        keep_highest_counters(worker, &crew->job->workers);
        if (worker->status < 0)
            ssio_set_message(crew->job->ctx, "%s%s%s", crew->count > 1 ? worker->device.id : "",
                             crew->count > 1 ? ": " : "", surfsim_context_message(worker->ctx));
        ssio_meeting_note(meeting, worker->status);
    }
}

ssio_crew_news ssio_crew_wait(ssio_crew *crew, double limit_s)
{
    const double until_s = ss_clock_s() + limit_s;
    const struct timespec until = {(time_t)until_s,
                                   (long)(1e9 * (until_s - (double)(time_t)until_s))};
    pthread_mutex_lock(&crew->lock);
    while (!crew->has_news && pthread_cond_timedwait(&crew->changed, &crew->lock, &until) == 0)
        continue;
    ssio_crew_news news = {.messages = crew->outbox, .has_ended = crew->running == 0};
    crew->outbox = NULL;
    crew->outbox_end = &crew->outbox;
    size_t askers = 0;
    for (ssio_worker *worker = crew->workers; worker < crew->workers + crew->count; worker++) {
        news.has_failed |= worker->status != SURFSIM_OK;
        if (worker->is_asking && askers++ == 0)
            news.asker = worker;
    }
    crew->has_news = askers > 1;
    pthread_mutex_unlock(&crew->lock);
    return news;
}

void ssio_crew_answer(ssio_worker *asker, uint64_t index)
{
    ssio_crew *crew = asker->crew;
    pthread_mutex_lock(&crew->lock);
    asker->answer = index;
    asker->is_asking = false;
    pthread_cond_broadcast(&crew->changed);
    pthread_mutex_unlock(&crew->lock);
}

void ssio_crew_stop(ssio_crew *crew)
{
    crew->is_stopping = true;
}

void ssio_crew_describe(const ssio_crew *crew, ssio_json *json)
{
    ssio_json_open(json, "by_device", '[');
    for (size_t first = 0, end = 0; first < crew->count; first = end) {
        const surfsim_device_info *device = &crew->workers[first].device;
        uint64_t finished = 0;
        for (; end < crew->count && strcmp(crew->workers[end].device.id, device->id) == 0; end++)
            finished += crew->workers[end].finished;
        ssio_json_open(json, NULL, '{');
        ssio_json_text(json, "id", device->id);
        ssio_json_text(json, "name", device->name);
        ssio_json_count(json, "workers", end - first);
        ssio_json_count(json, "jobs", finished);
        ssio_json_close(json, '}');
    }
    ssio_json_close(json, ']');
}
