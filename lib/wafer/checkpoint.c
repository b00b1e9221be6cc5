/* Saving and loading a wafer. The order here is the format, which docs/checkpoints.md describes; a
 * change needs a new version. */
#include "wafer/distance_builder.h"
#include "wafer/drie/step.h"
#include "wafer/saving.h"
#include "wafer/wet/step.h"

enum {
    FORMAT_VERSION = 1,
    MAX_PATTERNS = 1 << 16,
    NO_ETCH = 0,
    WET_ETCH = 1,
    DRY_ETCH = 2
};

/* An unfinished etch is saved with the layers that it works from, and not with those that it shows.
 */
static ss_distance *saved_field(surfsim_wafer *wafer, size_t l)
{
    if (wafer->unfinished && l < wafer->body_count)
        return &wafer->unfinished->bodies[l];
    if (wafer->unfinished_dry && wafer->unfinished_dry->first_fields[l].brick_count > 0)
        return &wafer->unfinished_dry->first_fields[l];
    return &wafer->layers[l].field;
}

static bool is_sound_layer(const surfsim_wafer *wafer, size_t l)
{
    const ss_layer *layer = &wafer->layers[l];
    const double thickest_um = 8.0 * SS_MAX_CELLS_ACROSS * wafer->grid.cell_um;
    if (!layer->material[0] || layer->material[SS_MATERIAL_BYTES - 1] ||
        ss_same_material(layer->material, "silicon") != (l < wafer->body_count) ||
        !(layer->thickness_um > 0 && layer->thickness_um <= thickest_um) ||
        !(layer->stored_um > 0 && layer->stored_um <= thickest_um) ||
        !(layer->top_um <= 0 && layer->top_um >= -wafer->thickness_um))
        return false;
    if (l < ss_first_film(wafer))
        return layer->side == 0;
    return layer->pattern < wafer->pattern_count &&
           layer->side == wafer->patterns[layer->pattern].side;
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
    if (archive->read && archive->status == SURFSIM_OK)
        ss_archive_require(archive, is_sound_layer(wafer, l), "a layer");
    ss_archive_field(archive, &wafer->grid, saved_field(wafer, l));
}

/* Steps make fields that span all the layers. */
static bool layers_lie_together(const surfsim_wafer *wafer)
{
    ss_extent all = wafer->layers[0].field.extent;
    for (size_t l = 1; l < wafer->layer_count; l++)
        all = ss_extent_union(&all, &wafer->layers[l].field.extent);
    return ss_extent_places(&all) <= INT32_MAX;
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
    pattern->xy_um =
        ss_archive_array(archive, pattern->xy_um, pattern->vertex_count, 2 * sizeof(double));
    ss_archive_require(archive, pattern->polygon_count <= pattern->vertex_count, "a mask's size");
    pattern->vertex_counts =
        ss_archive_room(archive, pattern->vertex_counts, pattern->polygon_count, sizeof(size_t));
    for (size_t p = 0; p < pattern->polygon_count && archive->status == SURFSIM_OK; p++)
        ss_archive_size(archive, &pattern->vertex_counts[p]);
    if (archive->read && archive->status == SURFSIM_OK)
        ss_archive_require(archive, ss_is_side(pattern->side) && ss_pattern_is_sound(pattern),
                           "a mask");
}

static void archive_etch(ss_archive *archive, surfsim_wafer *wafer)
{
    uint8_t kind = wafer->unfinished ? WET_ETCH : wafer->unfinished_dry ? DRY_ETCH : NO_ETCH;
    SS_ARCHIVE(archive, kind);
    ss_archive_require(archive, kind <= DRY_ETCH, "the kind of the unfinished etch");
    if (kind == WET_ETCH)
        wafer->unfinished = ss_archive_room(archive, wafer->unfinished, 1, sizeof(ss_wet_step));
    if (kind == DRY_ETCH)
        wafer->unfinished_dry =
            ss_archive_room(archive, wafer->unfinished_dry, 1, sizeof(ss_dry_step));
    if (wafer->unfinished && archive->status == SURFSIM_OK)
        ss_wet_step_archive(archive, wafer, wafer->unfinished);
    if (wafer->unfinished_dry && archive->status == SURFSIM_OK)
        ss_dry_step_archive(archive, wafer, wafer->unfinished_dry);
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
    ss_archive_flag(archive, &wafer->etched);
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
                           ss_is_positive(wafer->grid.cell_um) &&
                           ss_is_positive(wafer->thickness_um) && ss_is_window(window),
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
    if (archive->read && archive->status == SURFSIM_OK)
        ss_archive_require(archive, layers_lie_together(wafer), "a layer's place");
    archive_etch(archive, wafer);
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
