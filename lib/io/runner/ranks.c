#include "io/runner/ranks.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    PAUSE_NS = 500000
};

_Static_assert(offsetof(ssio_message, data) ==
                   offsetof(ssio_message, head) + sizeof(ssio_message_head),
               "a message is sent in one piece");

surfsim_status ssio_ranks_join(ssio_job *job, const surfsim_cluster *cluster)
{
    if (!cluster)
        return SURFSIM_OK;
    if (cluster->rank < 0 || cluster->rank >= cluster->rank_count || cluster->local_rank < 0 ||
        cluster->local_rank >= cluster->local_rank_count)
        return ssio_fail(job->ctx, SURFSIM_ERR_ARGUMENT,
                         "the cluster gives rank %d of %d, and %d of %d on this machine; each must "
                         "be from 0 to below its count",
                         cluster->rank, cluster->rank_count, cluster->local_rank,
                         cluster->local_rank_count);
    if (!cluster->send || !cluster->probe || !cluster->receive)
        return ssio_fail(job->ctx, SURFSIM_ERR_ARGUMENT, "the cluster lacks one of its callbacks");
    job->cluster = *cluster;
    return SURFSIM_OK;
}

ssio_message *ssio_message_create(surfsim_context *ctx, ssio_message_head head, const void *data,
                                  size_t bytes)
{
    ssio_message *message = ssio_alloc(ctx, sizeof *message + bytes + 1, 1);
    if (!message)
        return NULL;
    message->head = head;
    message->bytes = bytes;
    if (data)
        memcpy(message->data, data, bytes);
    return message;
}

void ssio_messages_free(ssio_message *first)
{
    for (ssio_message *next; first; first = next) {
        next = first->next;
        free(first);
    }
}

static surfsim_status lose_contact(ssio_job *job, int32_t other)
{
    job->ranks_know_failure = true;
    return ssio_fail(job->ctx, SURFSIM_ERR_IO, "rank %d has lost contact with rank %d",
                     job->cluster.rank, other);
}

static surfsim_status send_bytes(ssio_job *job, int32_t to, const void *data, size_t bytes)
{
    return !job->ranks_know_failure && job->cluster.send(job->cluster.user, to, data, bytes)
               ? SURFSIM_OK
               : lose_contact(job, to);
}

surfsim_status ssio_message_send(ssio_job *job, int32_t to, const ssio_message *message)
{
    return send_bytes(job, to, (const char *)message + offsetof(ssio_message, head),
                      sizeof message->head + message->bytes);
}

surfsim_status ssio_message_signal(ssio_job *job, int32_t to, ssio_message_head head)
{
    return send_bytes(job, to, &head, sizeof head);
}

/* `*out` stays NULL if nothing has come. */
static surfsim_status receive(ssio_job *job, ssio_message **out)
{
    const surfsim_cluster *cluster = &job->cluster;
    int32_t from;
    size_t bytes;
    *out = NULL;
    if (!cluster->probe(cluster->user, &from, &bytes))
        return SURFSIM_OK;
    const ssio_message_head blank = {0};
    ssio_message *message = bytes < sizeof blank || from < 0 || from >= cluster->rank_count
                                ? NULL
                                : ssio_message_create(job->ctx, blank, NULL, bytes - sizeof blank);
    if (!message || !cluster->receive(cluster->user, from,
                                      (char *)message + offsetof(ssio_message, head), bytes)) {
        free(message);
        return lose_contact(job, from);
    }
    message->from = from;
    *out = message;
    return SURFSIM_OK;
}

/* A rank that spun would take a core from the workers. */
static void pause_briefly(void)
{
    nanosleep(&(struct timespec){.tv_nsec = PAUSE_NS}, NULL);
}

surfsim_status ssio_message_await(ssio_job *job, ssio_message **out)
{
    for (;; pause_briefly()) {
        SS_TRY(receive(job, out));
        if (*out)
            return SURFSIM_OK;
    }
}

void ssio_meeting_note(ssio_meeting *meeting, surfsim_status status)
{
    if (status == SURFSIM_OK || meeting->status < 0 || (status > 0 && meeting->status > 0))
        return;
    meeting->status = status;
    ssio_format(meeting->cause, sizeof meeting->cause, "%s",
                status < 0 ? surfsim_context_message(meeting->job->ctx) : "cancelled");
}

static surfsim_status judge_arrival(const ssio_meeting *meeting, const ssio_message *arrival)
{
    surfsim_context *ctx = meeting->job->ctx;
    if (arrival->head.status != SURFSIM_OK)
        return ssio_fail(ctx, (surfsim_status)arrival->head.status, "on rank %d: %s", arrival->from,
                         arrival->data);
    if (arrival->head.number != meeting->digest && meeting->status == SURFSIM_OK)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                         "rank %d has not the same recipe, files or version as rank 0; every rank "
                         "reads the input for itself, so share its folder or copy it whole",
                         arrival->from);
    return SURFSIM_OK;
}

ssio_message *ssio_meeting_poll(ssio_meeting *meeting)
{
    while (!ssio_meeting_is_full(meeting)) {
        ssio_message *message;
        ssio_meeting_note(meeting, receive(meeting->job, &message));
        if (!message || message->head.kind != SSIO_MESSAGE_ARRIVAL)
            return message;
        meeting->arrivals++;
        ssio_meeting_note(meeting, judge_arrival(meeting, message));
        free(message);
    }
    return NULL;
}

bool ssio_meeting_is_full(const ssio_meeting *meeting)
{
    const ssio_job *job = meeting->job;
    return !ssio_job_is_first_rank(job) || job->ranks_know_failure ||
           meeting->arrivals + 1 >= job->cluster.rank_count;
}

/* It allocates nothing, since the news may be that memory has run out. */
static surfsim_status send_outcome(const ssio_meeting *meeting, int32_t to, int32_t kind)
{
    struct {
        ssio_message_head head;
        char cause[sizeof meeting->cause];
    } outcome = {{kind, meeting->status, meeting->digest}, ""};
    const size_t length = strlen(meeting->cause);
    memcpy(outcome.cause, meeting->cause, length);
    return send_bytes(meeting->job, to, &outcome, sizeof outcome.head + length);
}

/* Ranks that are still at work here have not yet heard that rank 0 has failed. */
static void chair(ssio_meeting *meeting)
{
    ssio_job *job = meeting->job;
    const ssio_message_head stop = {SSIO_MESSAGE_ANSWER, SURFSIM_CANCELLED, SSIO_NO_JOB};
    for (;;) {
        ssio_message *message = ssio_meeting_poll(meeting);
        if (ssio_meeting_is_full(meeting) && !message)
            break;
        if (!message)
            pause_briefly();
        else if (message->head.kind == SSIO_MESSAGE_ASK)
            ssio_meeting_note(meeting, ssio_message_signal(job, message->from, stop));
        free(message);
    }
    for (int32_t rank = 1; rank < job->cluster.rank_count; rank++)
        ssio_meeting_note(meeting, send_outcome(meeting, rank, SSIO_MESSAGE_ANSWER));
}

static surfsim_status attend(ssio_meeting *meeting)
{
    ssio_message *answer;
    SS_TRY(send_outcome(meeting, 0, SSIO_MESSAGE_ARRIVAL));
    SS_TRY(ssio_message_await(meeting->job, &answer));
    meeting->status = (surfsim_status)answer->head.status;
    ssio_format(meeting->cause, sizeof meeting->cause, "%s", answer->data);
    free(answer);
    return SURFSIM_OK;
}

surfsim_status ssio_meeting_end(ssio_meeting *meeting)
{
    ssio_job *job = meeting->job;
    if (ssio_job_is_first_rank(job))
        chair(meeting);
    else
        ssio_meeting_note(meeting, attend(meeting));
    if (meeting->status == SURFSIM_OK)
        return SURFSIM_OK;
    job->ranks_know_failure = true;
    return ssio_fail(job->ctx, meeting->status, "%s", meeting->cause);
}

surfsim_status ssio_ranks_agree(ssio_job *job, surfsim_status status, uint64_t digest)
{
    if (job->cluster.rank_count <= 1 || job->ranks_know_failure)
        return status;
    ssio_meeting meeting = {.job = job, .digest = digest};
    ssio_meeting_note(&meeting, status);
    return ssio_meeting_end(&meeting);
}
