/* The calling thread goes between this process's workers and the ledger, which is its own on rank 0
 * and a message away on any other. */
#include "io/runner/runner.h"

#include "core/clock.h"
#include "io/runner/crew.h"
#include "io/runner/ledger.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_WARNINGS = 32
};

/* How often the host hears of progress, and a busy rank asks whether to stop. */
static const double tick_s = 0.1;
/* How often rank 0 looks for the other ranks' messages. */
static const double poll_s = 0.001;

struct ssio_runner {
    ssio_job *job;
    ssio_jobs jobs;
    ssio_crew *crew;
    ssio_ledger ledger; /* on rank 0 */
    ssio_meeting round;
    uint64_t total;
    uint64_t *by_rank;                /* on rank 0: how many records each has given */
    uint64_t warnings[MOST_WARNINGS]; /* the digests of those given */
    size_t warning_count;
};

static surfsim_status prepare(ssio_job *job, const ssio_jobs *jobs, ssio_runner **out)
{
    SS_TRY(SSIO_ALLOC(job->ctx, *out, 1));
    ssio_runner *runner = *out;
    runner->job = job;
    runner->jobs = *jobs;
    SS_TRY(SSIO_ALLOC(job->ctx, runner->by_rank, ssio_rank_count(job)));
    return ssio_crew_create(job, &runner->jobs, &runner->crew);
}

surfsim_status ssio_runner_open(ssio_job *job, const ssio_jobs *jobs, ssio_runner **out)
{
    *out = NULL;
    const surfsim_status status = prepare(job, jobs, out);
    /* Ranks must be of one version, but a later one may go on from the journal. */
    uint64_t fingerprint = jobs->fingerprint;
    ssio_fingerprint_text(&fingerprint, surfsim_version());
    SS_TRY(ssio_ranks_agree(job, status, fingerprint));
    SS_TRY(status);
    return ssio_job_is_first_rank(job) ? ssio_ledger_open(&(*out)->ledger, job, &(*out)->jobs)
                                       : SURFSIM_OK;
}

static void warn_once(ssio_runner *runner, const char *text)
{
    uint64_t digest = 0;
    ssio_fingerprint_text(&digest, text);
    for (size_t i = 0; i < runner->warning_count; i++)
        if (runner->warnings[i] == digest)
            return;
    if (runner->warning_count == MOST_WARNINGS)
        return;
    runner->warnings[runner->warning_count++] = digest;
    ssio_warn(runner->job->ctx, "%s%s", text,
              runner->warning_count == MOST_WARNINGS ? " (further warnings are left out)" : "");
}

/* Records that come while the run is stopping are kept too, for a later one. */
static surfsim_status deliver(ssio_runner *runner, const ssio_message *message)
{
    if (!ssio_job_is_first_rank(runner->job))
        return ssio_message_send(runner->job, 0, message);
    if (message->head.kind == SSIO_MESSAGE_WARNING) {
        warn_once(runner, message->data);
        return SURFSIM_OK;
    }
    runner->by_rank[message->from]++;
    const ssio_journal_entry record = {message->head.number, message->data, message->bytes};
    return ssio_ledger_enter(&runner->ledger, &record);
}

static surfsim_status ask_first_rank(ssio_job *job, bool wants_job, uint64_t *index)
{
    ssio_message *answer;
    const ssio_message_head question = {SSIO_MESSAGE_ASK, .number = wants_job};
    SS_TRY(ssio_message_signal(job, 0, question));
    SS_TRY(ssio_message_await(job, &answer));
    const bool is_stopping = answer->head.status != SURFSIM_OK;
    *index = answer->head.number;
    free(answer);
    return is_stopping ? SURFSIM_CANCELLED : SURFSIM_OK;
}

/* Even if it wants none, a rank learns by asking whether the run is stopping. */
static uint64_t find_job(ssio_runner *runner, bool wants_job)
{
    uint64_t index = SSIO_NO_JOB;
    if (runner->round.status != SURFSIM_OK)
        return index;
    if (!ssio_job_is_first_rank(runner->job))
        ssio_meeting_note(&runner->round, ask_first_rank(runner->job, wants_job, &index));
    else if (wants_job)
        index = ssio_ledger_next(&runner->ledger);
    return index;
}

static surfsim_status serve(ssio_runner *runner, const ssio_message *message)
{
    if (message->head.kind != SSIO_MESSAGE_ASK)
        return deliver(runner, message);
    const uint64_t index = find_job(runner, message->head.number > 0);
    const ssio_message_head answer = {SSIO_MESSAGE_ANSWER, runner->round.status, index};
    return ssio_message_signal(runner->job, message->from, answer);
}

static void tick(ssio_runner *runner)
{
    const surfsim_context_params *host = &runner->job->host;
    const ssio_ledger *ledger = &runner->ledger;
    const double fraction = ledger->count ? (double)ledger->done / (double)ledger->count : 0;
    if (host->progress && !host->progress(host->user, fraction))
        ssio_meeting_note(&runner->round, SURFSIM_CANCELLED);
    find_job(runner, false);
}

/* True once the workers have ended. */
static bool attend_to_crew(ssio_runner *runner)
{
    ssio_meeting *round = &runner->round;
    const ssio_crew_news news =
        ssio_crew_wait(runner->crew, ssio_meeting_is_full(round) ? tick_s : poll_s);
    for (const ssio_message *message = news.messages; message; message = message->next)
        ssio_meeting_note(round, deliver(runner, message));
    ssio_messages_free(news.messages);
    /* The failure itself is noted when the crew is joined. */
    if (news.has_failed)
        ssio_meeting_note(round, SURFSIM_CANCELLED);
    if (news.asker)
        ssio_crew_answer(news.asker, find_job(runner, true));
    return news.has_ended;
}

static void work_round(ssio_runner *runner, uint64_t count)
{
    ssio_meeting *round = &runner->round;
    ssio_meeting_note(round, ssio_crew_start(runner->crew, count));
    double next_tick_s = ss_clock_s() + tick_s;
    for (bool has_ended = false; !has_ended || !ssio_meeting_is_full(round);) {
        has_ended = attend_to_crew(runner);
        for (ssio_message *message; (message = ssio_meeting_poll(round)); free(message))
            ssio_meeting_note(round, serve(runner, message));
        if (ss_clock_s() >= next_tick_s) {
            tick(runner);
            next_tick_s = ss_clock_s() + tick_s;
        }
        if (round->status != SURFSIM_OK)
            ssio_crew_stop(runner->crew);
    }
    ssio_crew_join(runner->crew, round);
}

static surfsim_status send_records(const ssio_runner *runner)
{
    for (int32_t rank = 1; rank < runner->job->cluster.rank_count; rank++)
        for (const ssio_message *record = runner->ledger.to_share; record; record = record->next)
            SS_TRY(ssio_message_send(runner->job, rank, record));
    return SURFSIM_OK;
}

/* All are taken even after a failure, or rank 0 would wait for ever. */
static surfsim_status receive_records(const ssio_runner *runner, uint64_t count)
{
    const ssio_jobs *jobs = &runner->jobs;
    surfsim_status status = SURFSIM_OK;
    for (uint64_t i = 0; i < count; i++) {
        ssio_message *record;
        SS_TRY(ssio_message_await(runner->job, &record));
        if (status == SURFSIM_OK)
            status = jobs->gather(jobs->user, record->head.number, record->data, record->bytes);
        free(record);
    }
    return status;
}

static surfsim_status check_all_done(const ssio_runner *runner)
{
    const ssio_ledger *ledger = &runner->ledger;
    if (ledger->done == ledger->count)
        return SURFSIM_OK;
    return ssio_fail(runner->job->ctx, SURFSIM_ERR_DEVICE, "the workers left %.0f %s undone",
                     (double)(ledger->count - ledger->done), runner->jobs.noun);
}

surfsim_status ssio_runner_run(ssio_runner *runner, uint64_t count)
{
    ssio_job *job = runner->job;
    const bool is_first = ssio_job_is_first_rank(job);
    runner->total += count;
    runner->round = (ssio_meeting){.job = job, .digest = runner->total};
    if (is_first)
        SS_TRY(ssio_ledger_begin_round(&runner->ledger, count));
    const double compile_s = job->workers.compile_s;
    ssio_job_start_clock(job);
    work_round(runner, count);
    ssio_job_stop_clock(job);
    job->simulation.total_s -= job->workers.compile_s - compile_s;
    if (job->simulation.total_s < 0)
        job->simulation.total_s = 0;
    if (runner->round.status == SURFSIM_OK)
        ssio_meeting_note(&runner->round, check_all_done(runner));
    SS_TRY(ssio_meeting_end(&runner->round));
    if (!runner->jobs.shares_records)
        return SURFSIM_OK;
    return is_first ? send_records(runner) : receive_records(runner, count);
}

static void describe(const ssio_runner *runner, ssio_json *json)
{
    ssio_json_open(json, "jobs", '{');
    ssio_json_count(json, "total", runner->total);
    ssio_json_count(json, "resumed", runner->ledger.resumed);
    ssio_json_open(json, "by_rank", '[');
    for (size_t rank = 0; rank < ssio_rank_count(runner->job); rank++)
        ssio_json_count(json, NULL, runner->by_rank[rank]);
    ssio_json_close(json, ']');
    ssio_crew_describe(runner->crew, json);
    ssio_json_close(json, '}');
}

surfsim_status ssio_runner_close(ssio_runner *runner, surfsim_status status)
{
    if (!runner)
        return status;
    if (status == SURFSIM_OK && runner->ledger.journal) {
        describe(runner, &runner->job->results);
        status = ssio_journal_finish(runner->ledger.journal);
    }
    ssio_ledger_release(&runner->ledger);
    ssio_crew_destroy(runner->crew);
    free(runner->by_rank);
    free(runner);
    return status;
}
