/* Many eruptions to a launch. A slot is filled again as soon as its eruption has stopped. */
#include "core/params.h"
#include "lava/state.h"

#include <math.h>
#include <stdlib.h>

enum {
    MAX_BATCH = 1 << 16,
    /* An eruption of 30,000 cells takes about this. */
    USUAL_SLOT_BYTES = 8 << 20
};

typedef struct guest {
    ss_eruption eruption;
    uint64_t tag;
    uint32_t end_step;
} guest;

typedef struct batch {
    const surfsim_lava *lava;
    surfsim_lava_batch_params params;
    ss_slots slots;
    guest *guests; /* one for each slot, and from `slots.count` on those that wait for one */
    uint32_t waiting;
    uint64_t started, finished;
    bool exhausted;
} batch;

void surfsim_lava_batch_params_init(surfsim_lava_batch_params *params, size_t size)
{
    const surfsim_lava_batch_params defaults = {0};
    ss_struct_write(params, size, &defaults, sizeof defaults);
}

static surfsim_status read_eruption(const batch *job, const surfsim_eruption *given,
                                    ss_eruption *out, uint32_t *end_step)
{
    const ss_lava_setting *setting = &job->lava->setting;
    SS_TRY(ss_model_read(setting->ctx, given->model ? given->model : &job->lava->eruption.model,
                         &out->model));
    SS_TRY(ss_step_at(setting->ctx, &out->model, given->time_s, end_step));
    if (!given->vents || given->vent_count == 0)
        return ss_fail(setting->ctx, SURFSIM_ERR_ARGUMENT, "it has no vents");
    for (size_t v = 0; v < given->vent_count; v++)
        SS_TRY(ss_eruption_add_vent(setting->ctx, &setting->ground, &given->vents[v], out));
    return SURFSIM_OK;
}

static surfsim_status start(batch *job, uint32_t slot)
{
    const guest *entry = &job->guests[slot];
    return ss_slots_put(&job->slots, slot, &entry->eruption, &(ss_tile_set){0}, entry->end_step);
}

static void swap_guests(batch *job, uint32_t one, uint32_t other)
{
    const guest held = job->guests[one];
    job->guests[one] = job->guests[other];
    job->guests[other] = held;
}

static surfsim_status fill(batch *job, uint32_t slot)
{
    if (job->waiting > 0) {
        swap_guests(job, slot, job->slots.count + --job->waiting);
        return start(job, slot);
    }
    surfsim_context *ctx = job->lava->setting.ctx;
    surfsim_eruption given = {.size = sizeof given, .time_s = INFINITY};
    job->exhausted = job->exhausted || !job->params.next(job->params.user, &given);
    if (job->exhausted)
        return SURFSIM_OK;
    guest *entry = &job->guests[slot];
    entry->tag = given.tag;
    job->started++;
    const surfsim_status status = read_eruption(job, &given, &entry->eruption, &entry->end_step);
    if (status != SURFSIM_OK)
        return ss_fail(ctx, status, "the eruption with tag %llu: %s", (unsigned long long)given.tag,
                       surfsim_context_message(ctx));
    return start(job, slot);
}

/* All slots are as large as the largest eruption needs, so one can outgrow the device's memory.
 * Then the eruptions that are under way start again, in half as many slots. */
static surfsim_status halve(batch *job)
{
    const uint32_t had = job->slots.count;
    uint32_t unfinished = 0;
    for (uint32_t at = 0; at < had + job->waiting; at++)
        if (at >= had || job->slots.eruptions[at])
            swap_guests(job, unfinished++, at);
    const uint32_t count = SS_MIN(had / 2, unfinished);
    job->waiting = unfinished - count;
    ss_slots_release(&job->slots);
    SS_TRY(ss_slots_create(&job->lava->setting, count, &job->slots));
    for (uint32_t slot = 0; slot < count; slot++)
        SS_TRY(start(job, slot));
    return SURFSIM_OK;
}

/* Tiles come in the order of their keys, so each row of tiles is walked once for each of its rows.
 */
static void list_cells(const ss_lava_setting *setting, const ss_tile_set *set, double step_s,
                       uint64_t *cells, double *thickness_m, double *arrival_s)
{
    const uint32_t across = ss_tiles_across(&setting->ground);
    size_t count = 0;
    for (size_t first = 0, end = 0; first < set->count; first = end) {
        while (end < set->count && set->tiles[end].key / across == set->tiles[first].key / across)
            end++;
        for (size_t at = 0; at < (end - first) * TILE_CELLS; at++) {
            const size_t row_cells = (end - first) * TILE_COLUMNS;
            const ss_tile *tile = &set->tiles[first + at % row_cells / TILE_COLUMNS];
            const uint32_t c = (uint32_t)(at / row_cells * TILE_COLUMNS + at % TILE_COLUMNS);
            const double sum_m = tile->planes[PLANE_LIQUID][c] + tile->planes[PLANE_SOLID][c];
            if (tile->planes[PLANE_ARRIVAL][c] == 0 || sum_m == 0)
                continue;
            cells[count] = ss_cell_of_tile(&setting->ground, tile->key, c);
            thickness_m[count] = setting->is_double ? sum_m : (float)sum_m;
            arrival_s[count++] = (tile->planes[PLANE_ARRIVAL][c] - 1) * step_s;
        }
    }
}

static surfsim_status hand_over(const batch *job, const guest *entry, const ss_tile_set *tiles)
{
    const ss_lava_setting *setting = &job->lava->setting;
    const surfsim_lava_info info = ss_lava_info(setting, &entry->eruption, tiles);
    uint64_t *cells;
    double *values = NULL;
    surfsim_status status = SS_ALLOC(setting->ctx, cells, info.covered_cells);
    if (status == SURFSIM_OK)
        status = SS_ALLOC(setting->ctx, values, 2 * info.covered_cells);
    if (status == SURFSIM_OK) {
        double *arrival_s = values + info.covered_cells;
        list_cells(setting, tiles, entry->eruption.model.time_step_s, cells, values, arrival_s);
        const surfsim_footprint footprint = {sizeof footprint, entry->tag, &info, cells,
                                             values,           arrival_s};
        if (!job->params.done(job->params.user, &footprint))
            status = ss_fail(setting->ctx, SURFSIM_CANCELLED, "cancelled");
    }
    free(cells);
    free(values);
    return status;
}

static surfsim_status vacate(batch *job, uint32_t slot)
{
    guest *entry = &job->guests[slot];
    ss_tile_set tiles;
    ss_slots_report(&job->slots, slot, &entry->eruption);
    SS_TRY(ss_slots_take(&job->slots, slot, &tiles));
    const surfsim_status status = hand_over(job, entry, &tiles);
    free(tiles.tiles);
    job->slots.eruptions[slot] = NULL;
    ss_eruption_release(&entry->eruption);
    job->finished++;
    return status;
}

static surfsim_status run(batch *job)
{
    for (;;) {
        for (uint32_t slot = 0; slot < job->slots.count; slot++) {
            if (job->slots.eruptions[slot] && ss_slot_has_stopped(&job->slots, slot))
                SS_TRY(vacate(job, slot));
            if (!job->slots.eruptions[slot])
                SS_TRY(fill(job, slot));
        }
        if (job->finished == job->started)
            return SURFSIM_OK;
        const uint64_t expected = job->params.expected_count;
        SS_TRY(ss_progress(job->lava->setting.ctx,
                           expected ? fmin((double)job->finished / (double)expected, 1) : 0));
        const surfsim_status status = ss_slots_run(&job->slots);
        SS_TRY(status == SURFSIM_ERR_TOO_LARGE && job->slots.count > 1 ? halve(job) : status);
    }
}

static uint32_t slots_for(const batch *job)
{
    const ss_device *device = ss_device_of(job->lava->setting.ctx);
    const uint64_t fitting = SS_MAX(device->max_buffer_bytes / 2 / USUAL_SLOT_BYTES, 1);
    const uint64_t wanted =
        job->params.batch ? job->params.batch : SS_MIN(device->max_groups, fitting);
    return (uint32_t)(job->params.expected_count ? SS_MIN(wanted, job->params.expected_count)
                                                 : wanted);
}

surfsim_status surfsim_lava_batch(surfsim_lava *lava, const surfsim_lava_batch_params *params)
{
    if (!lava)
        return SURFSIM_ERR_ARGUMENT;
    surfsim_context *ctx = lava->setting.ctx;
    batch job = {.lava = lava};
    surfsim_lava_batch_params_init(&job.params, sizeof job.params);
    SS_TRY(ss_params_read(ctx, &job.params, sizeof job.params, params));
    if (!job.params.next || !job.params.done)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "a batch needs both its callbacks, next and done");
    if (job.params.batch > MAX_BATCH)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "batch is %u; it must be at most %d",
                       job.params.batch, MAX_BATCH);
    const uint32_t count = slots_for(&job);
    SS_TRY(SS_ALLOC(ctx, job.guests, count));
    surfsim_status status = ss_slots_create(&lava->setting, count, &job.slots);
    if (status == SURFSIM_OK)
        status = run(&job);
    ss_slots_release(&job.slots);
    for (uint32_t slot = 0; slot < count; slot++)
        ss_eruption_release(&job.guests[slot].eruption);
    free(job.guests);
    return status;
}
