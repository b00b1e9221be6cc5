/* checkpoint.bin: a header, the record of each frame so far, and the solver's saved state. */
#include "io/file.h"
#include "io/runner/fingerprint.h"
#include "io/tectonics/run.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_FRAMES = 1 << 24
};
static const char MAGIC[24] = "surfsim checkpoint 1\n";

typedef struct header {
    char magic[sizeof MAGIC];
    uint64_t fingerprint, frame_count, is_finished;
    uint64_t digest; /* of the above and the records; the state has its own */
} header;

typedef struct checkpoint {
    const ssio_tectonics_run *run;
    bool is_finished;
} checkpoint;

static uint64_t digest_of(const header *head, const ssio_frame_record *frames)
{
    uint64_t digest = 0;
    ssio_fingerprint_bytes(&digest, head, offsetof(header, digest));
    ssio_fingerprint_bytes(&digest, frames, head->frame_count * sizeof *frames);
    return digest;
}

static bool put_bytes(void *file, const void *data, size_t bytes)
{
    fwrite(data, 1, bytes, file);
    return true; /* ssio_write_file finds a failure, and its cause */
}

static bool get_bytes(void *file, void *data, size_t bytes)
{
    return fread(data, 1, bytes, file) == bytes;
}

static surfsim_status print_checkpoint(surfsim_context *ctx, FILE *file, const void *content)
{
    (void)ctx;
    const checkpoint *state = content;
    const ssio_tectonics_run *run = state->run;
    header head = {.fingerprint = run->fingerprint,
                   .frame_count = run->frame_count,
                   .is_finished = state->is_finished};
    memcpy(head.magic, MAGIC, sizeof MAGIC);
    head.digest = digest_of(&head, run->frames);
    put_bytes(file, &head, sizeof head);
    put_bytes(file, run->frames, run->frame_count * sizeof *run->frames);
    return surfsim_tectonics_save(run->tectonics, put_bytes, file);
}

static surfsim_status write_checkpoint(surfsim_context *ctx, const char *path, const void *content)
{
    return ssio_write_file(ctx, path, print_checkpoint, content);
}

surfsim_status ssio_write_checkpoint(const ssio_tectonics_run *run, bool is_finished)
{
    const checkpoint state = {run, is_finished};
    SSIO_TRY(ssio_passes_save(&run->passes));
    if (is_finished)
        return ssio_job_write(run->job, SSIO_CHECKPOINT_NAME, write_checkpoint, &state);
    char *path = ssio_job_path(run->job, SSIO_CHECKPOINT_NAME);
    const surfsim_status status =
        path ? write_checkpoint(run->job->ctx, path, &state) : SURFSIM_ERR_MEMORY;
    free(path);
    return status;
}

static surfsim_status fail_damaged(surfsim_context *ctx, const char *path)
{
    return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                     "%s is damaged, or is no checkpoint of this version; remove it to start again",
                     path);
}

static surfsim_status read_checkpoint(ssio_tectonics_run *run, const char *path, FILE *file)
{
    surfsim_context *ctx = run->job->ctx;
    header head;
    if (!get_bytes(file, &head, sizeof head) || memcmp(head.magic, MAGIC, sizeof MAGIC) != 0 ||
        head.frame_count > MAX_FRAMES)
        return fail_damaged(ctx, path);
    if (!run->job->resume)
        return head.is_finished ? SURFSIM_OK
                                : ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                                            "%s holds an unfinished run: go on with --resume, or "
                                            "remove %s to start again",
                                            run->job->folder, path);
    SSIO_TRY(SSIO_ALLOC(ctx, run->frames, head.frame_count));
    if (!get_bytes(file, run->frames, head.frame_count * sizeof *run->frames) ||
        head.digest != digest_of(&head, run->frames))
        return fail_damaged(ctx, path);
    if (head.fingerprint != run->fingerprint)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                         "%s is of another model; a resumed run may change only its end and its "
                         "frames. To change more, start from a frame as the mesh",
                         path);
    run->frame_count = head.frame_count;
    const surfsim_status status = surfsim_tectonics_load(ctx, get_bytes, file, &run->tectonics);
    if (status == SURFSIM_ERR_ARGUMENT || status == SURFSIM_ERR_IO)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "%s: %s", path, surfsim_context_message(ctx));
    return status;
}

surfsim_status ssio_open_checkpoint(ssio_tectonics_run *run)
{
    ssio_job *job = run->job;
    SSIO_TRY(ssio_tectonics_fingerprint(job, run->plan, &run->fingerprint));
    char *path = ssio_job_path(job, SSIO_CHECKPOINT_NAME);
    if (!path)
        return SURFSIM_ERR_MEMORY;
    FILE *file = fopen(path, "rbe");
    const surfsim_status status = file ? read_checkpoint(run, path, file) : SURFSIM_OK;
    if (file)
        fclose(file);
    else if (job->resume)
        ssio_warn(job->ctx, "there is no %s to resume, so the run starts from the beginning", path);
    free(path);
    return status;
}
