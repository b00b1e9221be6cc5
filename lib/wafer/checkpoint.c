/* Saving and loading a wafer. The order here is the format; a change needs a new version. */
#include "core/archive.h"
#include "wafer/distance_builder.h"
#include "wafer/drie/step.h"
#include "wafer/wet/step.h"

#include <math.h>
#include <stdlib.h>

enum {
    FORMAT_VERSION = 1,
    MAX_PATTERNS = 1 << 16,
    MAX_VERTICES = 1 << 30,
    MAX_K = 1 << 20
};

static bool is_positive(double value)
{
    return isfinite(value) && value > 0;
}

static bool is_side(int32_t side)
{
    return side >= SURFSIM_SIDE_TOP && side <= SURFSIM_SIDE_BOTH;
}

/* Kernels trust an index, so one from outside is checked entry by entry. */
static void check_index(ss_archive *archive, const ss_distance *field)
{
    void *mapped = NULL;
    if (archive->status == SURFSIM_OK)
        archive->status = ss_buffer_map(archive->ctx, &field->index, SS_READ, &mapped);
    const uint32_t *index = mapped;
    bool valid = true;
    for (size_t place = 0; index && place < ss_extent_places(&field->extent); place++)
        valid &= index[place] < field->brick_count;
    ss_buffer_unmap(archive->ctx, &field->index, mapped);
    ss_archive_require(archive, valid, "a brick's number");
}

static void archive_field(ss_archive *archive, const ss_grid *grid, ss_distance *field)
{
    ss_extent *extent = &field->extent;
    if (archive->read)
        *extent = ss_extent_over(grid, 0, 0);
    SS_ARCHIVE(archive, extent->k0);
    SS_ARCHIVE(archive, extent->bricks_z);
    SS_ARCHIVE(archive, field->brick_count);
    ss_archive_checksum(archive);
    if (!ss_archive_require(archive,
                            extent->k0 > -MAX_K && extent->k0 < MAX_K &&
                                (extent->k0 - VOXEL_BRICK_PHASE) % VOXEL_BRICK_EDGE == 0 &&
                                extent->bricks_z > 0 && extent->bricks_z < MAX_K &&
                                ss_extent_places(extent) <= INT32_MAX &&
                                field->brick_count > VOXEL_BRICK_INSIDE,
                            "a field's size"))
        return;
    ss_archive_buffer(archive, &field->index, ss_extent_places(extent) * sizeof(uint32_t));
    ss_archive_buffer(archive, &field->bricks,
                      (size_t)field->brick_count * VOXEL_BRICK_SIZE * sizeof(int16_t));
    if (archive->read)
        check_index(archive, field);
}

static void archive_layer(ss_archive *archive, surfsim_wafer *wafer, size_t l)
{
    ss_layer *layer = &wafer->layers[l];
    SS_ARCHIVE(archive, layer->material);
    SS_ARCHIVE(archive, layer->thickness_um);
    SS_ARCHIVE(archive, layer->consumed_um);
    SS_ARCHIVE(archive, layer->top_um);
    SS_ARCHIVE(archive, layer->stored_um);
    ss_archive_size(archive, &layer->pattern);
    SS_ARCHIVE(archive, layer->side);
    ss_archive_require(archive,
                       layer->material[SS_MATERIAL_BYTES - 1] == '\0' &&
                           is_positive(layer->thickness_um) && isfinite(layer->top_um) &&
                           is_positive(layer->stored_um) &&
                           (l < ss_first_film(wafer) ||
                            (layer->pattern < wafer->pattern_count && is_side(layer->side))),
                       "a layer");
    archive_field(archive, &wafer->grid, &layer->field);
}

static void archive_pattern(ss_archive *archive, ss_pattern *pattern)
{
    ss_archive_size(archive, &pattern->polygon_count);
    ss_archive_size(archive, &pattern->vertex_count);
    SS_ARCHIVE(archive, pattern->bias_um);
    SS_ARCHIVE(archive, pattern->drawn);
    SS_ARCHIVE(archive, pattern->side);
    SS_ARCHIVE(archive, pattern->step);
    ss_archive_checksum(archive);
    ss_archive_require(archive,
                       pattern->polygon_count <= MAX_VERTICES &&
                           pattern->vertex_count <= MAX_VERTICES && isfinite(pattern->bias_um),
                       "a mask's size");
    pattern->vertex_counts =
        ss_archive_room(archive, pattern->vertex_counts, pattern->polygon_count, sizeof(size_t));
    pattern->xy_um =
        ss_archive_room(archive, pattern->xy_um, 2 * pattern->vertex_count, sizeof(double));
    size_t left = pattern->vertex_count;
    for (size_t p = 0; p < pattern->polygon_count && archive->status == SURFSIM_OK; p++) {
        ss_archive_size(archive, &pattern->vertex_counts[p]);
        ss_archive_require(archive, pattern->vertex_counts[p] <= left, "a polygon's size");
        left -= pattern->vertex_counts[p];
    }
    ss_archive_bytes(archive, pattern->xy_um, 2 * pattern->vertex_count * sizeof(double));
}

static void archive_wet_step(ss_archive *archive, surfsim_wafer *wafer)
{
    bool present = wafer->unfinished != NULL;
    ss_archive_flag(archive, &present);
    if (present)
        wafer->unfinished =
            ss_archive_room(archive, wafer->unfinished, 1, sizeof *wafer->unfinished);
    ss_wet_step *step = wafer->unfinished;
    if (!step)
        return;
    if (archive->read)
        *step = (ss_wet_step){.shape = SS_DEFAULT_STORAGE_SHAPE, .owns_first_bodies = true};
    ss_wet_plan *plan = &step->plan;
    SS_ARCHIVE(archive, plan->life_ticks);
    SS_ARCHIVE(archive, plan->tick_s);
    SS_ARCHIVE(archive, plan->cell_ticks);
    SS_ARCHIVE(archive, plan->oxide_um_per_s);
    SS_ARCHIVE(archive, plan->end);
    SS_ARCHIVE(archive, plan->pause_every);
    SS_ARCHIVE(archive, plan->side);
    SS_ARCHIVE(archive, plan->continued_skins);
    ss_archive_flag(archive, &plan->exact_steps);
    ss_archive_flag(archive, &plan->until_through);
    SS_ARCHIVE(archive, step->shown);
    bool valid = is_positive(plan->tick_s) && is_positive(plan->cell_ticks) &&
                 is_side(plan->side) && plan->end > 0 && plan->end <= LAST_TICK &&
                 step->shown <= plan->end;
    for (size_t type = 0; type < TYPE_COUNT; type++)
        valid &= plan->life_ticks[type] >= SHORTEST_LIFE_TICKS &&
                 plan->life_ticks[type] <= LONGEST_LIFE_TICKS;
    ss_archive_require(archive, valid, "the unfinished etch");
    for (size_t b = 0; b < wafer->body_count; b++)
        archive_field(archive, &wafer->grid, &step->first_bodies[b]);
}

static bool is_rate(double value)
{
    return isfinite(value) && value >= 0;
}

static void archive_dry_setting(ss_archive *archive, size_t layer_count, ss_dry_setting *setting)
{
    SS_ARCHIVE(archive, setting->time_s);
    for (size_t l = 0; l <= layer_count; l++) {
        ss_dry_rate *rate = &setting->rates[l < layer_count ? l : SS_FILM_ROW];
        SS_ARCHIVE(archive, rate->neutral_um_per_s);
        SS_ARCHIVE(archive, rate->ion_um_per_s);
        SS_ARCHIVE(archive, rate->sticking);
        ss_archive_require(archive,
                           is_rate(setting->time_s) && is_rate(rate->neutral_um_per_s) &&
                               is_rate(rate->ion_um_per_s) && is_rate(rate->sticking),
                           "a phase");
    }
}

static void archive_dry_plan(ss_archive *archive, size_t layer_count, ss_dry_plan *plan)
{
    ss_archive_size(archive, &plan->phase_count);
    SS_ARCHIVE(archive, plan->ion_exponents);
    SS_ARCHIVE(archive, plan->cycles);
    SS_ARCHIVE(archive, plan->pause_every);
    SS_ARCHIVE(archive, plan->rays);
    SS_ARCHIVE(archive, plan->seed);
    SS_ARCHIVE(archive, plan->transport);
    SS_ARCHIVE(archive, plan->side);
    ss_archive_flag(archive, &plan->strip_film);
    ss_archive_flag(archive, &plan->lined_walls);
    ss_archive_checksum(archive);
    ss_archive_require(archive,
                       plan->phase_count > 0 && plan->phase_count <= SS_MAX_PHASES &&
                           plan->ion_exponents[0] >= 1 && plan->ion_exponents[1] >= 1 &&
                           plan->rays > 0 && plan->rays <= SS_MAX_RAYS &&
                           plan->rays % RAY_BATCH == 0 && plan->transport <= TRANSPORT_BATH &&
                           is_side(plan->side),
                       "the unfinished etch");
    plan->phases = ss_archive_room(archive, plan->phases, plan->phase_count, sizeof *plan->phases);
    for (size_t p = 0; p < plan->phase_count && archive->status == SURFSIM_OK; p++) {
        ss_archive_flag(archive, &plan->phases[p].passivates);
        archive_dry_setting(archive, layer_count, &plan->phases[p].ends[0]);
        archive_dry_setting(archive, layer_count, &plan->phases[p].ends[1]);
    }
}

static void archive_dry_state(ss_archive *archive, const ss_grid *grid, const ss_dry_plan *plan,
                              ss_dry_state *state)
{
    ss_dry_cursor *cursor = &state->cursor;
    ss_solid *solid = &state->solid;
    SS_ARCHIVE(archive, cursor->cycle);
    SS_ARCHIVE(archive, cursor->phase);
    SS_ARCHIVE(archive, cursor->phase_s);
    SS_ARCHIVE(archive, cursor->time_s);
    SS_ARCHIVE(archive, cursor->time_steps);
    SS_ARCHIVE(archive, cursor->thickest_film_um);
    SS_ARCHIVE(archive, cursor->warned_thin);
    SS_ARCHIVE(archive, cursor->warned_pierced);
    SS_ARCHIVE(archive, solid->first_layer);
    SS_ARCHIVE(archive, solid->layer_count);
    SS_ARCHIVE(archive, state->element_count);
    archive_field(archive, grid, &solid->field);
    const int32_t layers = solid->field.extent.bricks_z;
    const bool at_face = plan->side == SURFSIM_SIDE_TOP
                             ? (int64_t)solid->first_layer + solid->layer_count == layers
                             : solid->first_layer == 0 && solid->layer_count <= layers;
    ss_archive_require(archive,
                       cursor->cycle < plan->cycles && cursor->phase < plan->phase_count &&
                           is_rate(cursor->phase_s) && solid->first_layer >= 0 &&
                           solid->layer_count > 0 && at_face,
                       "the unfinished etch");
    ss_archive_buffer(archive, &state->coats, state->element_count * sizeof(ss_coat));
}

static void archive_dry_step(ss_archive *archive, surfsim_wafer *wafer)
{
    bool present = wafer->unfinished_dry != NULL;
    ss_archive_flag(archive, &present);
    if (present)
        wafer->unfinished_dry =
            ss_archive_room(archive, wafer->unfinished_dry, 1, sizeof *wafer->unfinished_dry);
    ss_dry_step *step = wafer->unfinished_dry;
    if (!step)
        return;
    ss_archive_require(archive, !wafer->unfinished, "the unfinished etch");
    archive_dry_plan(archive, wafer->layer_count, &step->plan);
    for (size_t l = 0; l < wafer->layer_count && archive->status == SURFSIM_OK; l++)
        if (ss_loss_per_cycle_um(&step->plan, l) > 0)
            archive_field(archive, &wafer->grid, &step->first_fields[l]);
    archive_dry_state(archive, &wafer->grid, &step->plan, &step->state);
}

/* Gives the number of patterns, which the wafer learns only once there is room for them. */
static size_t archive_header(ss_archive *archive, surfsim_wafer *wafer)
{
    size_t pattern_count = wafer->pattern_count;
    surfsim_wet_etch_report *report = &wafer->wet_report;
    surfsim_dry_etch_report *dry_report = &wafer->dry_report;
    SS_ARCHIVE(archive, wafer->crystal.orientation);
    SS_ARCHIVE(archive, wafer->crystal.x_axis);
    SS_ARCHIVE(archive, wafer->window_um);
    SS_ARCHIVE(archive, wafer->thickness_um);
    SS_ARCHIVE(archive, wafer->grid.cell_um);
    ss_archive_flag(archive, &wafer->grid.periodic);
    SS_ARCHIVE(archive, wafer->steps);
    SS_ARCHIVE(archive, wafer->skin_anisotropy);
    ss_archive_size(archive, &wafer->body_count);
    ss_archive_size(archive, &wafer->layer_count);
    ss_archive_size(archive, &pattern_count);
    SS_ARCHIVE(archive, report->time_s);
    SS_ARCHIVE(archive, report->time_steps);
    SS_ARCHIVE(archive, report->atoms_removed);
    SS_ARCHIVE(archive, report->surface_atoms);
    SS_ARCHIVE(archive, report->finished);
    SS_ARCHIVE(archive, report->through);
    SS_ARCHIVE(archive, dry_report->time_s);
    SS_ARCHIVE(archive, dry_report->passivation_um);
    SS_ARCHIVE(archive, dry_report->cycles);
    SS_ARCHIVE(archive, dry_report->time_steps);
    SS_ARCHIVE(archive, dry_report->surface_voxels);
    SS_ARCHIVE(archive, dry_report->finished);
    ss_archive_checksum(archive);
    const double *window = wafer->window_um;
    ss_archive_require(archive,
                       wafer->body_count > 0 && wafer->body_count <= SS_MAX_BODIES &&
                           wafer->layer_count >= ss_first_film(wafer) &&
                           wafer->layer_count <= SS_MAX_LAYERS && pattern_count <= MAX_PATTERNS &&
                           is_positive(wafer->grid.cell_um) && is_positive(wafer->thickness_um) &&
                           ss_is_window(window),
                       "its header");
    const ss_crystal crystal = wafer->crystal;
    if (archive->read && archive->status == SURFSIM_OK)
        archive->status =
            ss_crystal_create(archive->ctx, crystal.orientation, crystal.x_axis, &wafer->crystal);
    if (archive->read && archive->status == SURFSIM_OK)
        archive->status = ss_grid_create(archive->ctx, window, wafer->thickness_um,
                                         wafer->grid.cell_um, wafer->grid.periodic, &wafer->grid);
    return pattern_count;
}

static surfsim_status archive_wafer(ss_archive *archive, surfsim_wafer *wafer)
{
    ss_archive_begin(archive, "SSWAFER\n", FORMAT_VERSION);
    const size_t pattern_count = archive_header(archive, wafer);
    wafer->patterns =
        ss_archive_room(archive, wafer->patterns, pattern_count, sizeof *wafer->patterns);
    SS_TRY(archive->status);
    wafer->pattern_count = pattern_count;
    for (size_t p = 0; p < pattern_count; p++)
        archive_pattern(archive, &wafer->patterns[p]);
    for (size_t l = 0; l < wafer->layer_count; l++)
        archive_layer(archive, wafer, l);
    archive_wet_step(archive, wafer);
    archive_dry_step(archive, wafer);
    ss_archive_checksum(archive);
    return archive->status;
}

surfsim_status surfsim_wafer_save(surfsim_wafer *wafer, surfsim_write_fn *write, void *user)
{
    if (!wafer || !write)
        return SURFSIM_ERR_ARGUMENT;
    return archive_wafer(&(ss_archive){.ctx = wafer->ctx, .write = write, .user = user}, wafer);
}

surfsim_status surfsim_wafer_load(surfsim_context *ctx, surfsim_read_fn *read, void *user,
                                  surfsim_wafer **out)
{
    if (!ctx || !read || !out)
        return SURFSIM_ERR_ARGUMENT;
    *out = NULL;
    surfsim_wafer *wafer;
    SS_TRY(SS_ALLOC(ctx, wafer, 1));
    wafer->ctx = ctx;
    const surfsim_status status =
        archive_wafer(&(ss_archive){.ctx = ctx, .read = read, .user = user}, wafer);
    if (status == SURFSIM_OK)
        *out = wafer;
    else
        surfsim_wafer_destroy(wafer);
    return status;
}
