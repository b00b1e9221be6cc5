/* Saving and loading an unfinished dry etch. The order here is the format. */
#include "wafer/drie/step.h"
#include "wafer/saving.h"

#include <stdlib.h>

/* The part of a coat that outlasts a stroke. */
typedef struct saved_coat {
    float film, flux[3];
} saved_coat;

static void archive_setting(ss_archive *archive, size_t layer_count, ss_dry_setting *setting)
{
    SS_ARCHIVE(archive, setting->time_s);
    for (size_t l = 0; l <= layer_count; l++) {
        ss_dry_rate *rate = &setting->rates[l < layer_count ? l : SS_FILM_ROW];
        SS_ARCHIVE(archive, rate->neutral_um_per_s);
        SS_ARCHIVE(archive, rate->ion_um_per_s);
        SS_ARCHIVE(archive, rate->sticking);
        ss_archive_require(archive,
                           ss_is_amount(setting->time_s) && ss_is_amount(rate->neutral_um_per_s) &&
                               ss_is_amount(rate->ion_um_per_s) && rate->sticking >= 0 &&
                               rate->sticking <= 1,
                           "a phase");
    }
}

static void archive_plan(ss_archive *archive, const surfsim_wafer *wafer, ss_dry_plan *plan)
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
    const double *exponents = plan->ion_exponents;
    ss_archive_require(
        archive,
        plan->phase_count > 0 && plan->phase_count <= SS_MAX_PHASES && exponents[0] >= 1 &&
            exponents[1] >= 1 && isinf(exponents[0]) == isinf(exponents[1]) && plan->cycles > 0 &&
            plan->rays > 0 && plan->rays <= SS_MAX_RAYS && plan->rays % RAY_BATCH == 0 &&
            plan->transport <= TRANSPORT_BATH && ss_is_side(plan->side) &&
            (plan->side != SURFSIM_SIDE_BOTH || plan->transport == TRANSPORT_BATH),
        "the dry etch's plan");
    plan->phases = ss_archive_room(archive, plan->phases, plan->phase_count, sizeof *plan->phases);
    for (size_t p = 0; p < plan->phase_count && archive->status == SURFSIM_OK; p++) {
        ss_archive_flag(archive, &plan->phases[p].passivates);
        archive_setting(archive, wafer->layer_count, &plan->phases[p].ends[0]);
        archive_setting(archive, wafer->layer_count, &plan->phases[p].ends[1]);
    }
    if (archive->status == SURFSIM_OK)
        ss_archive_require(archive, ss_check_depths(wafer, plan) == SURFSIM_OK, "a rate");
}

static void save_coats(ss_archive *archive, const ss_dry_state *state)
{
    void *mapped;
    archive->status = ss_buffer_map(archive->ctx, &state->coats, SS_READ, &mapped);
    if (archive->status != SURFSIM_OK)
        return;
    saved_coat piece[1024];
    const ss_coat *coat = mapped;
    for (size_t first = 0; first < state->element_count; first += SS_COUNT(piece)) {
        const size_t count = SS_MIN(state->element_count - first, SS_COUNT(piece));
        for (size_t n = 0; n < count; n++, coat++)
            piece[n] = (saved_coat){coat->film, {coat->flux[0], coat->flux[1], coat->flux[2]}};
        ss_archive_bytes(archive, piece, count * sizeof *piece);
    }
    ss_buffer_unmap(archive->ctx, &state->coats, mapped);
}

static void load_coats(ss_archive *archive, ss_dry_state *state)
{
    surfsim_context *ctx = archive->ctx;
    saved_coat *saved = ss_archive_array(archive, NULL, state->element_count, sizeof *saved);
    void *mapped = NULL;
    if (archive->status == SURFSIM_OK)
        archive->status =
            ss_buffer_create(ctx, state->element_count * sizeof(ss_coat), &state->coats);
    if (archive->status == SURFSIM_OK)
        archive->status = ss_buffer_map(ctx, &state->coats, SS_OVERWRITE, &mapped);
    bool valid = true;
    for (size_t e = 0; e < state->element_count && archive->status == SURFSIM_OK; e++) {
        const float *flux = saved[e].flux;
        valid &= ss_is_amount(saved[e].film) && fabsf(flux[0]) <= 1 && fabsf(flux[1]) <= 1 &&
                 fabsf(flux[2]) <= 1;
        ((ss_coat *)mapped)[e] = (ss_coat){saved[e].film, 1, {flux[0], flux[1], flux[2]}};
    }
    ss_buffer_unmap(ctx, &state->coats, mapped);
    free(saved);
    ss_archive_require(archive, valid, "a passivation or a flux");
}

static bool is_within(const ss_dry_plan *plan, const ss_dry_cursor *cursor)
{
    if (!ss_is_amount(cursor->time_s) || !ss_is_amount(cursor->thickest_film_um))
        return false;
    if (cursor->cycle == plan->cycles)
        return cursor->phase == 0 && cursor->phase_s == 0;
    return cursor->cycle < plan->cycles && cursor->phase < plan->phase_count &&
           cursor->phase_s >= 0 &&
           cursor->phase_s <= ss_setting_in(plan, cursor->phase, cursor->cycle).time_s;
}

static bool starts_at_its_face(const ss_solid *solid, int32_t side)
{
    const int32_t layers = solid->field.extent.bricks_z;
    if (solid->layer_count < 1 || solid->layer_count > layers)
        return false;
    return solid->first_layer == (side == SURFSIM_SIDE_TOP ? layers - solid->layer_count : 0);
}

static void archive_state(ss_archive *archive, const ss_grid *grid, const ss_dry_plan *plan,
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
    ss_archive_field(archive, grid, &solid->field);
    if (archive->status != SURFSIM_OK ||
        !ss_archive_require(archive,
                            is_within(plan, cursor) && starts_at_its_face(solid, plan->side),
                            "the dry etch's progress"))
        return;
    if (archive->read)
        load_coats(archive, state);
    else
        save_coats(archive, state);
}

void ss_dry_step_archive(ss_archive *archive, surfsim_wafer *wafer, ss_dry_step *step)
{
    archive_plan(archive, wafer, &step->plan);
    bool begun = ss_dry_state_has_begun(&step->state);
    ss_archive_flag(archive, &begun);
    if (begun)
        archive_state(archive, &wafer->grid, &step->plan, &step->state);
    if (begun && archive->read && archive->status == SURFSIM_OK)
        ss_dry_step_take_layers(wafer, step);
}
