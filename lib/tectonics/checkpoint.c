/* Saving and loading a tectonic run. The order here is the format; a change needs a new version. */
#include "core/archive.h"
#include "tectonics/state.h"

#include <float.h>
#include <math.h>

enum {
    FORMAT_VERSION = 1
};
static const double FARTHEST_M = 1e12;

/* A public struct of numbers keeps its layout for ever, and may grow; what is not stored keeps its
 * default. */
static void archive_params(ss_archive *archive, void *params, size_t first, size_t end)
{
    size_t bytes = end - first;
    ss_archive_size(archive, &bytes);
    if (ss_archive_require(archive, bytes <= end - first, "the size of its parameters"))
        ss_archive_bytes(archive, (char *)params + first, bytes);
}

#define ARCHIVE_PARAMS(archive, type, params, first_member)                                        \
    do {                                                                                           \
        if ((archive)->read)                                                                       \
            type##_init(params, sizeof(type));                                                     \
        archive_params(archive, params, offsetof(type, first_member), sizeof(type));               \
    } while (0)

static void archive_setting(ss_archive *archive, ss_tectonic_setting *setting)
{
    ARCHIVE_PARAMS(archive, surfsim_tectonics_model, &setting->model, walls);
    ARCHIVE_PARAMS(archive, surfsim_remeshing, &setting->remeshing, resolution_m);
    ARCHIVE_PARAMS(archive, surfsim_tectonics_box, &setting->box, length_m);
    SS_ARCHIVE(archive, setting->rock_count);
    for (uint32_t rock = 0; rock < SS_MIN(setting->rock_count, SURFSIM_MAX_ROCKS); rock++)
        ARCHIVE_PARAMS(archive, surfsim_rock, &setting->rocks[rock], density_kg_per_m3);
    SS_ARCHIVE(archive, setting->markers_per_element);
    SS_ARCHIVE(archive, setting->seed);
    ss_archive_flag(archive, &setting->is_box);
    SS_ARCHIVE(archive, setting->low_m);
    SS_ARCHIVE(archive, setting->high_m);
    SS_ARCHIVE(archive, setting->hottest_k);
}

static bool are_counts_sound(const ss_snapshot *state)
{
    const uint32_t *cells = state->cells;
    const ss_tectonic_clock *clock = &state->clock;
    const bool is_grid =
        5.0 * cells[0] * cells[1] * cells[2] == state->element_count &&
        (cells[0] + 1.0) * (cells[1] + 1.0) * (cells[2] + 1.0) == state->node_count;
    return state->node_count >= 4 && state->node_count <= SS_MAX_ELEMENTS &&
           state->element_count >= 1 && state->element_count <= SS_MAX_ELEMENTS &&
           (is_grid || (cells[0] | cells[1] | cells[2]) == 0) && clock->step_s > 0 &&
           isfinite(clock->step_s + clock->time_s + clock->means_from_s + clock->unturned_s) &&
           clock->steps < NO_FAILURE >> FAILURE_SHIFT;
}

static surfsim_status archive_header(ss_archive *archive, ss_tectonic_setting *setting,
                                     ss_snapshot *state)
{
    ss_archive_begin(archive, "SSTECT\n\n", FORMAT_VERSION);
    archive_setting(archive, setting);
    SS_ARCHIVE(archive, state->clock.steps);
    SS_ARCHIVE(archive, state->clock.remeshes);
    SS_ARCHIVE(archive, state->clock.element_steps);
    SS_ARCHIVE(archive, state->clock.checked_steps);
    SS_ARCHIVE(archive, state->clock.time_s);
    SS_ARCHIVE(archive, state->clock.means_from_s);
    SS_ARCHIVE(archive, state->clock.step_s);
    SS_ARCHIVE(archive, state->clock.unturned_s);
    SS_ARCHIVE(archive, state->node_count);
    SS_ARCHIVE(archive, state->element_count);
    SS_ARCHIVE(archive, state->cells);
    ss_archive_size(archive, &state->marker_count);
    ss_archive_checksum(archive);
    ss_archive_require(archive, are_counts_sound(state), "its header");
    SS_TRY(archive->status);
    return ss_setting_check(archive->ctx, setting);
}

#define ARCHIVE_ARRAY(archive, array, count)                                                       \
    ((array) = ss_archive_array(archive, array, count, sizeof *(array)))

static bool are_within(const double *values, size_t count, double most)
{
    for (size_t at = 0; at < count; at++)
        if (!(fabs(values[at]) <= most))
            return false;
    return true;
}

/* What only a saved state can get wrong; ss_tectonics_put checks the rest. */
static bool are_values_sound(const ss_tectonic_setting *setting, const ss_snapshot *state)
{
    const size_t nodes = state->node_count, elements = state->element_count;
    for (size_t m = 0; m < state->marker_count; m++) {
        const float *weights = state->markers[m].weights;
        if (!isfinite(weights[0] + weights[1] + weights[2]))
            return false;
    }
    return are_within(setting->low_m, 3, FARTHEST_M) &&
           are_within(setting->high_m, 3, FARTHEST_M) &&
           are_within(*state->position_m, 3 * nodes, FARTHEST_M) &&
           are_within(*state->home_m, 3 * nodes, FARTHEST_M) &&
           are_within(state->surface_change_m, nodes, FARTHEST_M) &&
           are_within(state->dilation, elements, DBL_MAX) &&
           are_within(state->deposit_m3, elements, DBL_MAX) && isfinite(setting->hottest_k);
}

static surfsim_status archive_run(ss_archive *archive, ss_tectonic_setting *setting,
                                  ss_snapshot *state)
{
    _Static_assert(sizeof(ss_marker) == 20, "a marker is saved as five words");
    SS_TRY(archive_header(archive, setting, state));
    const size_t nodes = state->node_count, elements = state->element_count;
    ARCHIVE_ARRAY(archive, state->position_m, nodes);
    ARCHIVE_ARRAY(archive, state->home_m, nodes);
    ARCHIVE_ARRAY(archive, state->velocity_m_per_s, nodes);
    ARCHIVE_ARRAY(archive, state->temperature_k, nodes);
    ARCHIVE_ARRAY(archive, state->surface_change_m, nodes);
    ARCHIVE_ARRAY(archive, state->boundary, nodes);
    ARCHIVE_ARRAY(archive, state->spacing_m, nodes);
    ARCHIVE_ARRAY(archive, state->corners, elements);
    ARCHIVE_ARRAY(archive, state->stress_pa, elements);
    ARCHIVE_ARRAY(archive, state->strain, elements);
    ARCHIVE_ARRAY(archive, state->plastic_strain, elements);
    ARCHIVE_ARRAY(archive, state->heat_production_w_per_kg, elements);
    ARCHIVE_ARRAY(archive, state->dilation, elements);
    ARCHIVE_ARRAY(archive, state->deposit_m3, elements);
    ARCHIVE_ARRAY(archive, state->markers, state->marker_count);
    if (setting->model.keeps_means) {
        ARCHIVE_ARRAY(archive, state->travel_m, nodes);
        ARCHIVE_ARRAY(archive, state->integrals, elements);
    }
    ss_archive_checksum(archive);
    if (archive->read && archive->status == SURFSIM_OK)
        ss_archive_require(archive, are_values_sound(setting, state), "a value");
    return archive->status;
}

surfsim_status surfsim_tectonics_save(surfsim_tectonics *tectonics, surfsim_write_fn *write,
                                      void *user)
{
    if (!tectonics || !write)
        return SURFSIM_ERR_ARGUMENT;
    ss_snapshot state;
    SS_TRY(ss_tectonics_take(tectonics, &state));
    ss_archive archive = {.ctx = tectonics->ctx, .write = write, .user = user};
    const surfsim_status status = archive_run(&archive, &tectonics->setting, &state);
    ss_snapshot_release(&state);
    return status;
}

surfsim_status surfsim_tectonics_load(surfsim_context *ctx, surfsim_read_fn *read, void *user,
                                      surfsim_tectonics **out)
{
    if (!ctx || !read || !out)
        return SURFSIM_ERR_ARGUMENT;
    SS_TRY(SS_ALLOC(ctx, *out, 1));
    (*out)->ctx = ctx;
    ss_snapshot state = {0};
    ss_archive archive = {.ctx = ctx, .read = read, .user = user};
    surfsim_status status = archive_run(&archive, &(*out)->setting, &state);
    if (status == SURFSIM_OK)
        status = ss_tectonics_put(*out, &state);
    ss_snapshot_release(&state);
    if (status != SURFSIM_OK) {
        surfsim_tectonics_destroy(*out);
        *out = NULL;
    }
    return status;
}
