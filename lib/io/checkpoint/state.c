#include "io/checkpoint/state.h"

#include "core/params.h"
#include "io/folder.h"
#include "io/report.h"

#define NOTES_TAG "NOTE"

static bool get_bytes(void *user, void *data, size_t bytes)
{
    ssio_container *file = user;
    ssio_container_bytes(file, data, bytes);
    return file->status == SURFSIM_OK;
}

/* The simulator's own message for a failed write would hide the cause. */
typedef struct saving {
    ssio_container *file;
    char cause[SSIO_MESSAGE_BYTES];
} saving;

static bool put_or_keep_cause(void *user, const void *data, size_t bytes)
{
    saving *out = user;
    ssio_container_bytes(out->file, (void *)data, bytes);
    if (out->file->status == SURFSIM_OK)
        return true;
    ssio_format(out->cause, sizeof out->cause, "%s", surfsim_context_message(out->file->ctx));
    return false;
}

static surfsim_status save(ssio_container *file, const surfsim_checkpoint *state)
{
    saving out = {.file = file};
    ssio_container_section(file, state->wafer  ? SSIO_WAFER_TAG
                                 : state->lava ? SSIO_LAVA_TAG
                                               : SSIO_TECTONICS_TAG);
    const surfsim_status status =
        state->wafer  ? surfsim_wafer_save(state->wafer, put_or_keep_cause, &out)
        : state->lava ? surfsim_lava_save(state->lava, put_or_keep_cause, &out)
                      : surfsim_tectonics_save(state->tectonics, put_or_keep_cause, &out);
    return out.cause[0] ? ssio_fail(file->ctx, file->status, "%s", out.cause) : status;
}

static surfsim_status load(ssio_container *file, surfsim_checkpoint *state)
{
    surfsim_context *ctx = file->ctx;
    const bool is_wafer = ssio_container_has(file, SSIO_WAFER_TAG);
    const bool is_lava = ssio_container_has(file, SSIO_LAVA_TAG);
    if (is_wafer + is_lava + ssio_container_has(file, SSIO_TECTONICS_TAG) != 1)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                         "%s does not hold one simulator that this library knows; use a newer one",
                         file->path);
    ssio_container_section(file, is_wafer  ? SSIO_WAFER_TAG
                                 : is_lava ? SSIO_LAVA_TAG
                                           : SSIO_TECTONICS_TAG);
    SS_TRY(file->status);
    const surfsim_status status =
        is_wafer  ? surfsim_wafer_load(ctx, get_bytes, file, &state->wafer)
        : is_lava ? surfsim_lava_load(ctx, get_bytes, file, &state->lava)
                  : surfsim_tectonics_load(ctx, get_bytes, file, &state->tectonics);
    if (status < SURFSIM_OK)
        return ssio_fail(ctx, status, "%s: %s", file->path, surfsim_context_message(ctx));
    return status;
}

void ssio_store_simulator(ssio_container *file, surfsim_checkpoint *state)
{
    if (file->status == SURFSIM_OK)
        file->status = file->is_reading ? load(file, state) : save(file, state);
}

static void destroy_simulator(surfsim_checkpoint *state)
{
    surfsim_wafer_destroy(state->wafer);
    surfsim_lava_destroy(state->lava);
    surfsim_tectonics_destroy(state->tectonics);
}

static void fill(ssio_container *file, const void *content)
{
    surfsim_checkpoint state = *(const surfsim_checkpoint *)content;
    ssio_store_simulator(file, &state);
    if (!state.notes)
        return;
    ssio_container_section(file, NOTES_TAG);
    ssio_container_array(file, state.notes, &state.note_bytes, 1);
}

static surfsim_status read_arguments(surfsim_context *ctx, const char *path,
                                     const surfsim_checkpoint *given, surfsim_checkpoint *full)
{
    if (!ctx)
        return SURFSIM_ERR_ARGUMENT;
    if (!path || !given)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "the checkpoint or its path is NULL");
    if (given->size < sizeof *full)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                         "the checkpoint gives its size as %zu; set it to the struct's sizeof",
                         given->size);
    *full = (surfsim_checkpoint){0};
    return ss_params_read(ctx, full, sizeof *full, given);
}

surfsim_status surfsim_checkpoint_write(surfsim_context *ctx, const char *path,
                                        const surfsim_checkpoint *checkpoint)
{
    surfsim_checkpoint state;
    SS_TRY(read_arguments(ctx, path, checkpoint, &state));
    const int count = !!state.wafer + !!state.lava + !!state.tectonics;
    if (count != 1)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                         "the checkpoint has %d simulators; it needs exactly one", count);
    SS_TRY(ssio_remove_temporaries_of(ctx, path));
    return ssio_container_write(ctx, path, fill, &state);
}

/* Leaves the file at the first byte of the notes. */
static surfsim_status find_notes(ssio_container *file, size_t room, size_t *bytes)
{
    *bytes = 0;
    if (!ssio_container_has(file, NOTES_TAG))
        return SURFSIM_OK;
    ssio_container_section(file, NOTES_TAG);
    ssio_container_size(file, bytes);
    if (ssio_container_require(file, *bytes <= file->left, "a count") && *bytes > room)
        return ssio_fail(file->ctx, SURFSIM_ERR_ARGUMENT,
                         "%s has %zu bytes of notes, and note_bytes has room for %zu", file->path,
                         *bytes, room);
    return file->status;
}

static surfsim_status read_sections(ssio_container *file, surfsim_checkpoint *state)
{
    ssio_store_simulator(file, state);
    SS_TRY(file->status);
    if (!state->notes)
        return SURFSIM_OK;
    SS_TRY(find_notes(file, state->note_bytes, &state->note_bytes));
    ssio_container_bytes(file, state->notes, state->note_bytes);
    return file->status;
}

surfsim_status surfsim_checkpoint_read(surfsim_context *ctx, const char *path,
                                       surfsim_checkpoint *checkpoint)
{
    surfsim_checkpoint given;
    SS_TRY(read_arguments(ctx, path, checkpoint, &given));
    surfsim_checkpoint state = {checkpoint->size, .notes = given.notes,
                                .note_bytes = given.note_bytes};
    *checkpoint = state;
    ssio_container file;
    surfsim_status status = ssio_container_open(ctx, path, &file);
    if (status == SURFSIM_OK)
        status = read_sections(&file, &state);
    ssio_container_close(&file);
    if (status == SURFSIM_OK)
        *checkpoint = state;
    else
        destroy_simulator(&state);
    return status;
}
