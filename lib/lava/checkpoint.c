/* Saving and loading a lava flow. The order here is the format; a change needs a new version. */
#include "core/archive.h"
#include "lava/state.h"

#include <math.h>

enum {
    FORMAT_VERSION = 1
};

static void archive_model(ss_archive *archive, surfsim_lava_model *model)
{
    double *numbers[] = {&model->time_step_s,
                         &model->solid_temperature_k,
                         &model->vent_temperature_k,
                         &model->solid_relaxation,
                         &model->vent_relaxation,
                         &model->solid_critical_height_m,
                         &model->vent_critical_height_m,
                         &model->cooling,
                         &model->density_kg_per_m3,
                         &model->specific_heat_j_per_kg_k,
                         &model->emissivity,
                         &model->stefan_boltzmann,
                         &model->clock_offset_s};
    model->size = sizeof *model;
    for (size_t n = 0; n < SS_COUNT(numbers); n++)
        SS_ARCHIVE(archive, *numbers[n]);
}

static surfsim_status check_ground(surfsim_context *ctx, const ss_ground *ground)
{
    const surfsim_terrain terrain = {ground->height_m,
                                     ground->columns,
                                     ground->rows,
                                     {ground->corner_m[0], ground->corner_m[1]},
                                     ground->cell_m};
    return ss_check_terrain(ctx, &terrain);
}

static surfsim_status archive_header(ss_archive *archive, surfsim_lava *lava)
{
    ss_lava_setting *setting = &lava->setting;
    ss_ground *ground = &setting->ground;
    ss_eruption *eruption = &lava->eruption;
    ss_archive_begin(archive, "SSLAVA\n\n", FORMAT_VERSION);
    SS_ARCHIVE(archive, ground->columns);
    SS_ARCHIVE(archive, ground->rows);
    SS_ARCHIVE(archive, ground->corner_m);
    SS_ARCHIVE(archive, ground->cell_m);
    SS_ARCHIVE(archive, setting->datum_m);
    ss_archive_flag(archive, &setting->is_double);
    ss_archive_flag(archive, &setting->is_isotropic);
    ss_archive_flag(archive, &setting->whole_space);
    archive_model(archive, &eruption->model);
    SS_ARCHIVE(archive, eruption->step);
    ss_archive_flag(archive, &eruption->finished);
    SS_ARCHIVE(archive, eruption->emission.earlier_m3);
    ss_archive_size(archive, &eruption->emission.cell_count);
    ss_archive_size(archive, &eruption->emission.table_count);
    ss_archive_size(archive, &lava->tiles.count);
    ss_archive_checksum(archive);
    SS_TRY(archive->status);
    if (!archive->read)
        return SURFSIM_OK;
    surfsim_lava_model checked;
    SS_TRY(check_ground(archive->ctx, ground));
    SS_TRY(ss_model_read(archive->ctx, &eruption->model, &checked));
    ss_archive_require(archive,
                       isfinite(setting->datum_m) && eruption->step <= LAVA_MAX_STEPS &&
                           eruption->emission.cell_count <= INT32_MAX &&
                           eruption->emission.table_count <= INT32_MAX &&
                           lava->tiles.count <=
                               (size_t)ss_tiles_across(ground) * ss_tiles_down(ground),
                       "its header");
    return archive->status;
}

static bool holds_lava(const ss_ground *ground, uint32_t key, uint32_t cell)
{
    if (key >= ss_tiles_across(ground) * ss_tiles_down(ground) || cell >= TILE_CELLS)
        return false;
    const uint32_t on_map = ss_cell_of_tile(ground, key, cell);
    return on_map != NEVER && !ss_is_border(ground, on_map);
}

static void archive_emission(ss_archive *archive, const ss_ground *ground, ss_emission *emission)
{
    emission->table_m =
        ss_archive_array(archive, emission->table_m, emission->table_count, sizeof(double));
    for (size_t n = 0; n < emission->table_count && archive->status == SURFSIM_OK; n++)
        ss_archive_require(archive, isfinite(emission->table_m[n]) && emission->table_m[n] >= 0,
                           "a vent's rate");
    if (emission->cell_count == 0)
        emission->cells = ss_archive_room(archive, emission->cells, 0, sizeof *emission->cells);
    for (size_t v = 0; v < emission->cell_count; v++) {
        emission->cells = ss_archive_grow(archive, emission->cells, v, emission->cell_count,
                                          sizeof *emission->cells);
        if (archive->status != SURFSIM_OK)
            return;
        ss_vent_cell *vent = &emission->cells[v];
        if (archive->read)
            *vent = (ss_vent_cell){0};
        SS_ARCHIVE(archive, vent->key);
        SS_ARCHIVE(archive, vent->cell);
        SS_ARCHIVE(archive, vent->table);
        SS_ARCHIVE(archive, vent->first);
        SS_ARCHIVE(archive, vent->steps);
        ss_archive_require(archive,
                           holds_lava(ground, vent->key, vent->cell) &&
                               (uint64_t)vent->table + vent->steps <= emission->table_count &&
                               (uint64_t)vent->first + vent->steps <= LAVA_MAX_STEPS,
                           "a vent");
    }
}

/* Kernels number neighbours without a test where there is liquid, and make steps of some planes.
 * The ground is NaN where the terrain is unknown. */
static bool is_cell_sound(const ss_ground *ground, const ss_tile *tile, uint32_t c)
{
    for (int plane = PLANE_LIQUID; plane < STATE_PLANES; plane++)
        if (!(tile->planes[plane][c] >= 0))
            return false;
    const double liquid_m = tile->planes[PLANE_LIQUID][c], arrival = tile->planes[PLANE_ARRIVAL][c];
    return isfinite(liquid_m + tile->planes[PLANE_SOLID][c]) && arrival <= LAVA_MAX_STEPS + 2 &&
           tile->planes[PLANE_SINCE][c] <= LAVA_MAX_STEPS &&
           ((liquid_m == 0 && arrival == 0) || holds_lava(ground, tile->key, c));
}

static void archive_tiles(ss_archive *archive, const ss_ground *ground, ss_tile_set *set)
{
    _Static_assert(TILE_COLUMNS == 4 && TILE_ROWS == 2 && STATE_PLANES == 7, "as they are saved");
    for (size_t t = 0; t < set->count; t++) {
        set->tiles = ss_archive_grow(archive, set->tiles, t, set->count, sizeof *set->tiles);
        if (archive->status != SURFSIM_OK)
            return;
        ss_tile *tile = &set->tiles[t];
        SS_ARCHIVE(archive, tile->key);
        SS_ARCHIVE(archive, tile->planes);
        if (archive->status != SURFSIM_OK || !archive->read)
            continue;
        bool valid = tile->key < ss_tiles_across(ground) * ss_tiles_down(ground) &&
                     (t == 0 || tile->key > tile[-1].key);
        for (uint32_t c = 0; c < TILE_CELLS; c++)
            valid &= is_cell_sound(ground, tile, c);
        ss_archive_require(archive, valid, "a tile");
    }
}

static surfsim_status archive_lava(ss_archive *archive, surfsim_lava *lava)
{
    ss_ground *ground = &lava->setting.ground;
    SS_TRY(archive_header(archive, lava));
    ground->height_m =
        ss_archive_array(archive, ground->height_m, ss_ground_cells(ground), sizeof(double));
    SS_TRY(archive->status);
    if (archive->read)
        SS_TRY(check_ground(archive->ctx, ground));
    archive_emission(archive, ground, &lava->eruption.emission);
    archive_tiles(archive, ground, &lava->tiles);
    ss_archive_checksum(archive);
    return archive->status;
}

surfsim_status surfsim_lava_save(surfsim_lava *lava, surfsim_write_fn *write, void *user)
{
    if (!lava || !write)
        return SURFSIM_ERR_ARGUMENT;
    SS_TRY(ss_lava_to_host(lava));
    return archive_lava(&(ss_archive){.ctx = lava->setting.ctx, .write = write, .user = user},
                        lava);
}

/* Rounding to single precision would change the run without a word. */
static surfsim_status open_as_saved(surfsim_lava *lava)
{
    surfsim_context *ctx = lava->setting.ctx;
    const bool is_double = lava->setting.is_double;
    SS_TRY(ss_device_open(ctx));
    if (is_double && !ss_device_of(ctx)->has_double)
        return ss_fail(ctx, SURFSIM_ERR_NO_DEVICE,
                       "the flow was begun in double precision, which this device lacks; go on "
                       "with another, such as \"cpu\"");
    return ss_lava_open(lava, is_double ? SURFSIM_PRECISION_DOUBLE : SURFSIM_PRECISION_SINGLE);
}

surfsim_status surfsim_lava_load(surfsim_context *ctx, surfsim_read_fn *read, void *user,
                                 surfsim_lava **out)
{
    if (!ctx || !read || !out)
        return SURFSIM_ERR_ARGUMENT;
    *out = NULL;
    surfsim_lava *lava;
    SS_TRY(SS_ALLOC(ctx, lava, 1));
    lava->setting.ctx = ctx;
    surfsim_status status =
        archive_lava(&(ss_archive){.ctx = ctx, .read = read, .user = user}, lava);
    if (status == SURFSIM_OK)
        status = open_as_saved(lava);
    if (status == SURFSIM_OK)
        *out = lava;
    else
        surfsim_lava_destroy(lava);
    return status;
}
