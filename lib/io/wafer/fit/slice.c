/* One opening between mirror sides: half of a trench two cells long, or a quarter of a hole. */
#include "io/wafer/fit/depths.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <surfsim/profile.h>

enum {
    /* Across the whole opening. A thin mask asks for more than the least. */
    DRAFT_CELLS = 10,
    LEAST_CELLS = 20,
    MOST_TRENCH_CELLS = 400,
    MOST_HOLE_CELLS = 40,
    CELLS_IN_LAYER = 4,
    LEAST_LAND_CELLS = 5,
    LEAST_DRAFT_CYCLES = 8,
    HOLE_SIDES = 128,
    LAND_PROBES = 256
};
/* A draft's cycle goes no deeper than this share of the width. */
static const double DRAFT_BITE = 0.2;

typedef struct slice {
    surfsim_context *ctx;
    const ssio_wafer_plan *plan;
    const ssio_depth_row *row;
    surfsim_mask_params mask;
    surfsim_bosch_params bosch;
    double cell_um, land_um;
} slice;

/* A cycle that stands for several. */
typedef struct lumped_cycle {
    surfsim_bosch_cycle cycle;
    surfsim_bosch_phase *phases;
} lumped_cycle;

static double thinnest_silicon_um(const surfsim_wafer_params *wafer)
{
    double thinnest_um = wafer->thickness_um;
    for (size_t i = 0; i < wafer->layer_count; i++) {
        const double top_um = wafer->layers[i].depth_um;
        const double bottom_um = top_um + wafer->layers[i].thickness_um;
        thinnest_um = fmin(thinnest_um, fmin(top_um, wafer->thickness_um - bottom_um));
        for (size_t j = 0; j < wafer->layer_count; j++)
            if (wafer->layers[j].depth_um > bottom_um)
                thinnest_um = fmin(thinnest_um, wafer->layers[j].depth_um - bottom_um);
    }
    return thinnest_um;
}

static double choose_cell_um(const slice *s, bool is_draft)
{
    const surfsim_wafer_params *wafer = &s->plan->wafer;
    const double width_um = s->row->width_um;
    if (!is_draft && s->row->resolution_um > 0)
        return s->row->resolution_um;
    double film_um = s->mask.thickness_um;
    for (size_t i = 0; i < wafer->layer_count; i++)
        film_um = fmin(film_um, wafer->layers[i].thickness_um);
    const double most = s->row->is_hole ? MOST_HOLE_CELLS : MOST_TRENCH_CELLS;
    const double for_films = fmin(fmax(CELLS_IN_LAYER * width_um / film_um, LEAST_CELLS), most);
    const double for_silicon = CELLS_IN_LAYER * width_um / thinnest_silicon_um(wafer);
    return width_um / (2 * ceil(fmax(is_draft ? DRAFT_CELLS : for_films, for_silicon) / 2));
}

static surfsim_status lay_mask(const slice *s, surfsim_wafer *wafer)
{
    const double half_um = s->row->width_um / 2, long_um = s->row->width_um + 8 * s->cell_um;
    double xy_um[2 * HOLE_SIDES] = {-half_um, -long_um, half_um,  -long_um,
                                    half_um,  long_um,  -half_um, long_um};
    const size_t corners = s->row->is_hole ? HOLE_SIDES : 4;
    for (size_t i = 0; i < corners && s->row->is_hole; i++) {
        const double angle = 360.0 * (double)i / HOLE_SIDES * SS_RADIANS_PER_DEGREE;
        xy_um[2 * i] = half_um * cos(angle);
        xy_um[2 * i + 1] = half_um * sin(angle);
    }
    surfsim_mask_params mask;
    surfsim_mask_params_init(&mask, sizeof mask);
    mask.shapes = (surfsim_polygons){xy_um, &corners, 1};
    mask.material = s->mask.material;
    mask.thickness_um = s->mask.thickness_um;
    mask.side = s->bosch.side;
    return surfsim_wafer_mask(wafer, &mask);
}

static surfsim_status measure_depth(const slice *s, surfsim_wafer *wafer, double *depth_um)
{
    surfsim_profile_params cut;
    surfsim_profile_params_init(&cut, sizeof cut);
    cut.at_um[0] = cut.at_um[1] = s->cell_um / 2;
    cut.direction_deg = 0;
    cut.side = s->bosch.side;
    surfsim_profile profile = {.size = sizeof profile};
    SS_TRY(surfsim_wafer_profile(wafer, &cut, &profile));
    *depth_um = fmax(profile.depth_um, 0);
    return SURFSIM_OK;
}

/* Whether the etch has met its mirror image: then gas lies under something solid at the far side.
 */
static surfsim_status breaks_through_land(const slice *s, surfsim_wafer *wafer, double far_um,
                                          double depth_um, bool *breaks)
{
    double xyz_um[LAND_PROBES][3];
    int32_t layers[LAND_PROBES];
    for (int i = 0; i < LAND_PROBES; i++) {
        const double below_um = i == 0 ? -s->cell_um / 2 : depth_um * i / LAND_PROBES;
        xyz_um[i][0] = far_um - 1.5 * s->cell_um;
        xyz_um[i][1] = s->cell_um / 2;
        xyz_um[i][2] =
            s->bosch.side == SURFSIM_SIDE_TOP ? -below_um : below_um - s->plan->wafer.thickness_um;
    }
    SS_TRY(surfsim_wafer_probe(wafer, xyz_um[0], LAND_PROBES, layers));
    *breaks = false;
    for (int i = 1; i < LAND_PROBES; i++)
        *breaks = *breaks || (layers[i - 1] >= 0 && layers[i] < 0);
    return SURFSIM_OK;
}

static surfsim_status etch(const slice *s, double *depth_um, bool *needs_land)
{
    surfsim_wafer_params params = s->plan->wafer;
    const double far_um =
        s->cell_um * ceil((s->row->width_um / 2 + s->land_um) / s->cell_um - 1e-6);
    const double window_um[4] = {0, 0, far_um, s->row->is_hole ? far_um : 2 * s->cell_um};
    memcpy(params.window_um, window_um, sizeof window_um);
    params.resolution_um = s->cell_um;
    params.sides = SURFSIM_BOUNDARY_MIRROR;
    surfsim_wafer *wafer = NULL;
    *depth_um = 0;
    surfsim_status status = surfsim_wafer_create(s->ctx, &params, &wafer);
    if (status == SURFSIM_OK)
        status = lay_mask(s, wafer);
    if (status == SURFSIM_OK)
        status = surfsim_wafer_bosch(wafer, &s->bosch);
    if (status == SURFSIM_OK)
        status = measure_depth(s, wafer, depth_um);
    if (status == SURFSIM_OK)
        status = breaks_through_land(s, wafer, far_um, *depth_um, needs_land);
    surfsim_wafer_destroy(wafer);
    return status;
}

/* Doubles the land until it holds the undercut, which is never much more than the depth. */
static surfsim_status etch_with_room(slice *s, double *depth_um)
{
    for (;;) {
        bool needs_land;
        SS_TRY(etch(s, depth_um, &needs_land));
        if (!needs_land || s->land_um > 2 * *depth_um + LEAST_LAND_CELLS * s->cell_um)
            return SURFSIM_OK;
        s->land_um *= 2;
    }
}

/* Every rate is linear in time, so a cycle `factor` times as long does the work of so many. */
static surfsim_status lump(surfsim_context *ctx, const surfsim_bosch_cycle **cycle, double factor,
                           lumped_cycle *out)
{
    out->cycle = **cycle;
    SS_TRY(SSIO_ALLOC(ctx, out->phases, out->cycle.phase_count));
    for (size_t i = 0; i < out->cycle.phase_count; i++) {
        out->phases[i] = out->cycle.phases[i];
        out->phases[i].time_s *= factor;
    }
    out->cycle.phases = out->cycle.phase_count > 0 ? out->phases : NULL;
    out->cycle.depth_um *= factor;
    out->cycle.undercut_um *= factor;
    *cycle = &out->cycle;
    return SURFSIM_OK;
}

static surfsim_status etch_in_cycles(slice *s, uint32_t cycles, double *depth_um)
{
    if (cycles == s->bosch.cycles)
        return etch_with_room(s, depth_um);
    const double factor = (double)s->bosch.cycles / cycles;
    lumped_cycle first = {.phases = NULL}, last = {.phases = NULL};
    s->bosch.cycles = cycles;
    surfsim_status status = lump(s->ctx, &s->bosch.cycle, factor, &first);
    if (status == SURFSIM_OK && s->bosch.last_cycle)
        status = lump(s->ctx, &s->bosch.last_cycle, factor, &last);
    if (status == SURFSIM_OK)
        status = etch_with_room(s, depth_um);
    s->bosch.cycle = s->bosch.last_cycle = NULL;
    free(first.phases);
    free(last.phases);
    return status;
}

/* The grid and the cycles follow the table, not the values on trial, which keeps depths smooth. */
surfsim_status ssio_simulate_depth(surfsim_context *ctx, const ssio_wafer_plan *plan,
                                   ssio_depth_fit *fit, size_t row, bool is_draft, double *depth_um)
{
    slice s = {ctx, plan, &fit->table.rows[row], plan->steps[fit->mask_index].mask,
               .bosch = plan->steps[fit->etch_index].bosch.params};
    s.bosch.pause_every_cycles = 0;
    s.cell_um = choose_cell_um(&s, is_draft);
    const double expected_um = s.row->is_fitted ? s.row->depth_um : fit->deepest_um;
    const double bites =
        fmax(ceil(expected_um / (DRAFT_BITE * s.row->width_um)), LEAST_DRAFT_CYCLES);
    const uint32_t cycles = is_draft ? (uint32_t)fmin(bites, s.bosch.cycles) : s.bosch.cycles;
    double *land_um = &fit->land_um[row][is_draft];
    s.land_um = fmax(*land_um, LEAST_LAND_CELLS * s.cell_um + 2 * expected_um / cycles);
    SS_TRY(etch_in_cycles(&s, cycles, depth_um));
    *land_um = s.land_um;
    return SURFSIM_OK;
}
