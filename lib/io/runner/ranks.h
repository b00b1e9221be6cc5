/* Messages between ranks, and the meetings at which they learn how all have fared.
 *
 * Rank 0 sends only to a rank that waits for its answer. So no two ranks ever send to each other at
 * once, and a send that blocks cannot hang. */
#ifndef SSIO_RUNNER_RANKS_H
#define SSIO_RUNNER_RANKS_H

#include "io/recipe/model.h"

#define SSIO_NO_JOB UINT64_MAX

static inline size_t ssio_rank_count(const ssio_job *job)
{
    return job->cluster.rank_count > 1 ? (size_t)job->cluster.rank_count : 1;
}

typedef enum ssio_message_kind {
    SSIO_MESSAGE_RECORD,  /* of job `number` */
    SSIO_MESSAGE_WARNING, /* a text */
    SSIO_MESSAGE_ASK,     /* for `number` jobs, 0 or 1; the answer has a job and the run's status */
    SSIO_MESSAGE_ARRIVAL, /* with a digest, a status and its text; the answer ends the meeting */
    SSIO_MESSAGE_ANSWER
} ssio_message_kind;

typedef struct ssio_message_head {
    int32_t kind, status;
    uint64_t number;
} ssio_message_head;

/* free() releases it. The head and the data are what travels. */
typedef struct ssio_message {
    struct ssio_message *next;
    size_t bytes; /* of the data, which a zero follows */
    int32_t from;
    ssio_message_head head;
    char data[];
} ssio_message;

/* NULL if memory ran out. With NULL `data` it is zeroed. */
ssio_message *ssio_message_create(surfsim_context *ctx, ssio_message_head head, const void *data,
                                  size_t bytes);
/* Frees a list. */
void ssio_messages_free(ssio_message *first);
surfsim_status ssio_message_send(ssio_job *job, int32_t to, const ssio_message *message);
/* Sends one that has no data. */
surfsim_status ssio_message_signal(ssio_job *job, int32_t to, ssio_message_head head);
surfsim_status ssio_message_await(ssio_job *job, ssio_message **out);

/* Starts zeroed but for `job` and `digest`. */
typedef struct ssio_meeting {
    ssio_job *job;
    uint64_t digest;  /* which all ranks must share */
    int32_t arrivals; /* of other ranks, at rank 0 */
    surfsim_status status;
    char cause[SSIO_MESSAGE_BYTES];
} ssio_meeting;

/* Keeps the first failure, or else a cancellation, with the context's message. */
void ssio_meeting_note(ssio_meeting *meeting, surfsim_status status);
/* On rank 0: a message that has come and is no arrival, or NULL. */
ssio_message *ssio_meeting_poll(ssio_meeting *meeting);
/* Whether rank 0 has no more to wait for; true on any other rank. */
bool ssio_meeting_is_full(const ssio_meeting *meeting);
/* Waits for all ranks, and gives each the same status and message. */
surfsim_status ssio_meeting_end(ssio_meeting *meeting);

/* A whole meeting. A rank that has failed may meet the others at any that they hold. */
surfsim_status ssio_ranks_agree(ssio_job *job, surfsim_status status, uint64_t digest);

/* Checks the caller's cluster, which may be NULL, and keeps it in the job. */
surfsim_status ssio_ranks_join(ssio_job *job, const surfsim_cluster *cluster);

#endif
