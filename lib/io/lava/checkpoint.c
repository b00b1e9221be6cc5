/* What a checkpoint holds of a lava run, beside the flow. */
#include "io/lava/results.h"

/* A pass may have changed the flow since it was described. */
static void store_info(ssio_container *file, const surfsim_terrain *map, surfsim_lava_info *info)
{
    SSIO_STORE(file, info->time_steps);
    SSIO_STORE(file, info->time_s);
    SSIO_STORE(file, info->emitted_m3);
    SSIO_STORE(file, info->liquid_m3);
    SSIO_STORE(file, info->solid_m3);
    SSIO_STORE(file, info->lost_m3);
    SSIO_STORE(file, info->covered_cells);
    SSIO_STORE(file, info->bounds);
    SSIO_STORE(file, info->precision);
    SSIO_STORE(file, info->finished);
    const int64_t *bounds = info->bounds;
    ssio_container_require(file,
                           info->covered_cells <= (uint64_t)(map->columns * map->rows) &&
                               bounds[0] >= 0 && bounds[1] >= 0 && bounds[2] <= map->columns &&
                               bounds[3] <= map->rows && info->precision >= 0 &&
                               info->precision <= SURFSIM_PRECISION_DOUBLE,
                           "the flow's extent");
}

/* The results are written on the recipe's grid. */
static void require_same_grid(ssio_container *file, surfsim_lava *lava, const surfsim_terrain *map)
{
    surfsim_view view = {.size = sizeof view};
    if (file->status == SURFSIM_OK)
        file->status = surfsim_lava_map(lava, "thickness", &view);
    if (file->status != SURFSIM_OK)
        return;
    ssio_container_require(file, view.shape[0] == map->columns && view.shape[1] == map->rows,
                           "the terrain's size");
    surfsim_lava_unmap(lava, &view);
}

static void store_place(ssio_container *file, void *user)
{
    ssio_lava_run *run = user;
    const surfsim_terrain *map = &run->plan->setting.terrain.grid;
    SSIO_STORE(file, run->phase);
    SSIO_STORE(file, run->now_s);
    SSIO_STORE(file, run->changed_s);
    ssio_container_flag(file, &run->is_described);
    ssio_container_flag(file, &run->wants_snapshots);
    ssio_container_size(file, &run->snapshot_count);
    ssio_container_json(file, &run->snapshots, 0);
    store_info(file, map, &run->info);
    ssio_container_require(file,
                           run->phase <= SSIO_LAVA_HAS_ENDED && run->changed_s >= 0 &&
                               run->now_s >= run->changed_s &&
                               (!run->wants_snapshots || run->plan->snapshot_every_s > 0),
                           "its place in the recipe");
    if (file->is_reading)
        require_same_grid(file, run->lava, map);
}

static surfsim_status locate(void *user, char *text, size_t capacity)
{
    const ssio_lava_run *run = user;
    surfsim_lava_info info = {.size = sizeof info};
    SS_TRY(surfsim_lava_describe(run->lava, &info));
    ssio_format(text, capacity, "time step %llu", (unsigned long long)info.time_steps);
    return SURFSIM_OK;
}

const ssio_checkpoint_kind ssio_lava_checkpoint = {SSIO_LAVA_TAG, store_place, locate, NULL};
