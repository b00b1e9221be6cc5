/* The calls of <surfsim/profile.h>. */
#include "core/params.h"
#include "wafer/inspect.h"
#include "wafer/profile/measure.h"

#include <stdlib.h>

void surfsim_profile_params_init(surfsim_profile_params *params, size_t size)
{
    const surfsim_profile_params defaults = {
        .at_um = {NAN, NAN}, .direction_deg = NAN, .side = SURFSIM_SIDE_TOP};
    ss_struct_write(params, size, &defaults, sizeof defaults);
}

static surfsim_status check_cut(const surfsim_wafer *wafer, const surfsim_profile_params *cut)
{
    const double *window = wafer->window_um, *at = cut->at_um, slack_um = wafer->grid.cell_um;
    /* The window's far sides have moved to whole cells. */
    if (!(at[0] >= window[0] && at[0] <= window[2] + slack_um && at[1] >= window[1] &&
          at[1] <= window[3] + slack_um))
        return ss_fail(wafer->ctx, SURFSIM_ERR_ARGUMENT,
                       "the cut's at_um is [%g, %g]; it must lie in the window [%g, %g, %g, %g]",
                       at[0], at[1], window[0], window[1], window[2], window[3]);
    if (cut->side != SURFSIM_SIDE_TOP && cut->side != SURFSIM_SIDE_BOTTOM)
        return ss_fail(wafer->ctx, SURFSIM_ERR_ARGUMENT,
                       "the cut's side is %d; it must be top (1) or bottom (2)", cut->side);
    return isnan(cut->direction_deg)
               ? SURFSIM_OK
               : ss_require_finite(wafer->ctx, "the cut's direction_deg", cut->direction_deg);
}

/* `distance` has room for a drawing. */
static surfsim_status measure_cut(const surfsim_wafer *wafer, const surfsim_profile_params *cut,
                                  int16_t *distance, surfsim_profile *out)
{
    const ss_grid *grid = &wafer->grid;
    const ss_drawing drawing = {grid, distance};
    const bool is_aimed = !isnan(cut->direction_deg);
    const double angle = is_aimed ? fmod(cut->direction_deg, 180) * SS_PI / 180 : 0;
    const ss_line line = {{(cut->at_um[0] - grid->x0_um) / grid->cell_um,
                           (cut->at_um[1] - grid->y0_um) / grid->cell_um},
                          {cos(angle), sin(angle)}};
    ss_chord chord = {line, NAN};
    size_t pattern = SS_NO_MASK;
    for (size_t p = wafer->pattern_count; pattern == SS_NO_MASK && p-- > 0;) {
        if (!(wafer->patterns[p].side & cut->side))
            continue;
        SS_TRY(ss_pattern_draw(wafer->ctx, grid, &wafer->patterns[p], distance));
        if (ss_drawing_is_open(&drawing, line.at))
            pattern = p;
    }
    if (pattern != SS_NO_MASK)
        chord = is_aimed ? ss_chord_along(&drawing, line) : ss_chord_shortest(&drawing, line.at);
    return ss_profiles_measure(wafer, (surfsim_side)cut->side, pattern, &drawing, &chord, 1, out);
}

surfsim_status surfsim_wafer_profile(surfsim_wafer *wafer, const surfsim_profile_params *params,
                                     surfsim_profile *out)
{
    if (!wafer || !out)
        return SURFSIM_ERR_ARGUMENT;
    surfsim_profile_params cut;
    surfsim_profile_params_init(&cut, sizeof cut);
    SS_TRY(ss_params_read(wafer->ctx, &cut, sizeof cut, params));
    SS_TRY(check_cut(wafer, &cut));
    SS_TRY(ss_wafer_show(wafer));
    int16_t *distance;
    SS_TRY(SS_ALLOC(wafer->ctx, distance, (size_t)wafer->grid.nx * (size_t)wafer->grid.ny));
    surfsim_profile profile;
    const surfsim_status status = measure_cut(wafer, &cut, distance, &profile);
    free(distance);
    if (status == SURFSIM_OK)
        ss_struct_write(out, out->size, &profile, sizeof profile);
    return status;
}

typedef struct visitor {
    surfsim_profile_fn *visit;
    void *user;
} visitor;

static surfsim_status measure_openings(const surfsim_wafer *wafer, size_t pattern,
                                       surfsim_side face, const ss_survey *survey,
                                       surfsim_profile *profiles)
{
    ss_chord *chords;
    SS_TRY(SS_ALLOC(wafer->ctx, chords, survey->count));
    surfsim_status status = ss_chords_choose(survey, chords);
    if (status == SURFSIM_OK)
        status =
            ss_profiles_measure(wafer, face, pattern, &(ss_drawing){survey->grid, survey->distance},
                                chords, survey->count, profiles);
    free(chords);
    return status;
}

static surfsim_status visit_face(const surfsim_wafer *wafer, size_t pattern, surfsim_side face,
                                 const float *depth_um, const void *user)
{
    const visitor *caller = user;
    ss_survey survey;
    surfsim_profile *profiles = NULL;
    surfsim_status status = ss_survey_run(wafer->ctx, &wafer->grid, &wafer->patterns[pattern],
                                          depth_um, wafer->thickness_um, &survey);
    if (status == SURFSIM_OK)
        status = SS_ALLOC(wafer->ctx, profiles, survey.count);
    if (status == SURFSIM_OK)
        status = measure_openings(wafer, pattern, face, &survey, profiles);
    for (size_t n = 0; n < survey.count && status == SURFSIM_OK; n++) {
        surfsim_opening opening;
        if (ss_survey_opening(&survey, n, profiles[n].step, face, &opening))
            caller->visit(caller->user, &opening, &profiles[n]);
    }
    free(profiles);
    ss_survey_release(&survey);
    return status;
}

surfsim_status surfsim_wafer_profiles(surfsim_wafer *wafer, surfsim_profile_fn *visit, void *user)
{
    if (!wafer || !visit)
        return SURFSIM_ERR_ARGUMENT;
    return ss_visit_masked_faces(wafer, visit_face, &(visitor){visit, user});
}
