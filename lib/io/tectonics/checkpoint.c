/* What a checkpoint holds of a tectonic run, beside the solver. */
#include "io/tectonics/run.h"

#include <string.h>

enum {
    FRAME_BYTES = 11 * 8
};

static void store_frame(ssio_container *file, const ssio_tectonics_run *run, ssio_frame_record *row)
{
    SSIO_STORE(file, row->steps);
    SSIO_STORE(file, row->remeshes);
    SSIO_STORE(file, row->elements);
    SSIO_STORE(file, row->time_s);
    SSIO_STORE(file, row->pressure_pa);
    SSIO_STORE(file, row->plastic_strain);
    SSIO_STORE(file, row->lowest_top_m);
    SSIO_STORE(file, row->highest_top_m);
    SSIO_STORE(file, row->plate_force_n);
    ssio_container_require(file,
                           row->steps <= run->info.time_steps && row->time_s >= 0 &&
                               row->time_s <= run->info.time_s,
                           "a frame's time");
}

static void store_place(ssio_container *file, void *user)
{
    ssio_tectonics_run *run = user;
    const bool wants_means = run->plan->model.keeps_means;
    bool has_means = wants_means;
    ssio_container_flag(file, &has_means);
    if (file->status == SURFSIM_OK && has_means != wants_means)
        file->status =
            ssio_fail(file->ctx, SURFSIM_ERR_ARGUMENT,
                      "cannot resume from %s: its frames have %s means. Undo that change",
                      file->path, has_means ? "their" : "no");
    ssio_container_flag(file, &run->has_stopped);
    ssio_container_flag(file, &run->has_frame_due);
    run->frames =
        ssio_container_list(file, run->frames, &run->frame_count, sizeof *run->frames, FRAME_BYTES);
    for (size_t i = 0; i < run->frame_count; i++)
        store_frame(file, run, &run->frames[i]);
}

static surfsim_status locate(void *user, char *text, size_t capacity)
{
    const ssio_tectonics_run *run = user;
    ssio_format(text, capacity, "time step %llu", (unsigned long long)run->info.time_steps);
    return SURFSIM_OK;
}

static bool is_of_schedule(const char *key)
{
    static const char *const keys[] = {"sim", "end", "steps", "frames"};
    for (size_t i = 0; i < SS_COUNT(keys); i++)
        if (strcmp(key, keys[i]) == 0)
            return true;
    return false;
}

const ssio_checkpoint_kind ssio_tectonics_checkpoint = {SSIO_TECTONICS_TAG, store_place, locate,
                                                        is_of_schedule};
