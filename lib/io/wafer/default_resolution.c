/* Chooses cells for a recipe with dry etches, from a rough count of the work on two cores. */
#include "core/ascii.h"
#include "io/wafer/plan.h"

#include <math.h>
#include <stdlib.h>

/* Finer cells than are needed may take the first; those that are needed, the second. */
static const double brief_s = 8, longest_s = 40;
/* For a surface voxel in a cycle, a cell that a wet etch removes, and a cell of the wafer in a
 * step. */
static const double voxel_s = 6e-6, wet_cell_s = 4e-7, stored_cell_s = 1e-9;
static const double cells_in_a_scallop = 6, cells_in_a_layer = 3, cells_in_the_window = 48;
static const double cells_in_a_move = 1.5, most_cells_across = 60000;

/* The steps that run on the default cells. */
typedef struct workload {
    const ssio_wafer_plan *plan;
    size_t step_count;
    double size_um[2]; /* 0 across a slice */
    double *outlines;  /* for each step, its mask's edge_in_window() in all */
} workload;

static double silicon_rate_um_per_s(const surfsim_bosch_phase *phase)
{
    for (size_t i = 0; i < phase->rate_count; i++)
        if (ss_alike(phase->rates[i].material, "silicon"))
            return phase->rates[i].neutral_um_per_s + phase->rates[i].ion_um_per_s;
    return 0;
}

/* In an open field, where each etch must first clear the passivation. */
static double cycle_depth_um(const surfsim_bosch_cycle *cycle)
{
    double depth_um = cycle->phase_count ? 0 : cycle->depth_um, film_um = 0;
    for (size_t i = 0; i < cycle->phase_count; i++) {
        const surfsim_bosch_phase *phase = &cycle->phases[i];
        const double change_um =
            (phase->film.neutral_um_per_s + phase->film.ion_um_per_s) * phase->time_s;
        if (phase->kind == SURFSIM_PHASE_PASSIVATE) {
            film_um += change_um;
            continue;
        }
        const double bare_share = film_um > 0 ? fmax(1 - film_um / change_um, 0) : 1;
        depth_um += silicon_rate_um_per_s(phase) * phase->time_s * bare_share;
        film_um = fmax(film_um - change_um, 0);
    }
    return depth_um;
}

static double depth_per_cycle_um(const ssio_bosch_keys *bosch)
{
    return (cycle_depth_um(&bosch->ends[0].cycle) + cycle_depth_um(&bosch->ends[1].cycle)) / 2;
}

static double wet_depth_um(const ssio_step *step)
{
    surfsim_etchant_info bath = {.size = sizeof bath};
    surfsim_etchant_describe(step->etchant, &bath);
    const surfsim_wet_etch_params *etch = &step->wet_etch;
    if (etch->until == SURFSIM_UNTIL_THROUGH)
        return INFINITY;
    return etch->until == SURFSIM_UNTIL_DEPTH ? etch->depth_um
                                              : etch->time_s / 60 * bath.rate_100_um_per_min;
}

/* The length of an edge's part inside the window; in a slice, 1 if the edge crosses it. */
static double edge_in_window(const double window_um[4], const double from[2], const double to[2])
{
    double enter = 0, leave = 1;
    for (int axis = 0; axis < 2; axis++) {
        const double run_um = to[axis] == from[axis] ? 1e-30 : to[axis] - from[axis];
        const double low = (window_um[axis] - from[axis]) / run_um;
        const double high = (window_um[axis + 2] - from[axis]) / run_um;
        enter = fmax(enter, fmin(low, high));
        leave = fmin(leave, fmax(low, high));
    }
    if (window_um[0] == window_um[2] || window_um[1] == window_um[3])
        return enter <= leave;
    return fmax(leave - enter, 0) * hypot(to[0] - from[0], to[1] - from[1]);
}

static double outline_in_window(const double window_um[4], const surfsim_mask_params *mask)
{
    const double centre_um[2] = {(window_um[0] + window_um[2]) / 2,
                                 (window_um[1] + window_um[3]) / 2};
    const double *xy_um = mask->shapes.xy_um;
    double total = 0;
    for (size_t p = 0; p < mask->shapes.count; p++) {
        const size_t count = mask->shapes.vertex_counts[p];
        for (size_t v = 0; v < count; v++) {
            double from[2], to[2];
            ssio_place_point(mask, centre_um, xy_um + 2 * v, from);
            ssio_place_point(mask, centre_um, xy_um + 2 * ((v + 1) % count), to);
            total += edge_in_window(window_um, from, to);
        }
        xy_um += 2 * count;
    }
    return total;
}

static double seconds_at(const workload *work, double cell_um)
{
    const surfsim_wafer_params *wafer = &work->plan->wafer;
    const double columns =
        fmax(work->size_um[0] / cell_um, 2) * fmax(work->size_um[1] / cell_um, 2);
    const double layers = wafer->thickness_um / cell_um;
    double seconds = 0, wall_columns = 0, surface = columns;
    for (size_t i = 0; i < work->step_count; i++) {
        const ssio_step *step = &work->plan->steps[i];
        if (step->kind == &ssio_pass_step_kind)
            continue;
        double moves = step->plain_etch.depth_um / cell_um / cells_in_a_move, sunk = 0;
        if (step->kind == &ssio_mask_step) {
            wall_columns = work->outlines[i] * (work->plan->slice_node ? 3 : 1 / cell_um);
            surface += wall_columns * step->mask.thickness_um / cell_um;
        } else if (step->kind == &ssio_bosch_step) {
            moves = step->bosch.params.cycles;
            sunk = fmin(moves * depth_per_cycle_um(&step->bosch) / cell_um, layers);
        } else if (step->kind == &ssio_wet_etch_step) {
            seconds += wet_cell_s * columns * fmin(wet_depth_um(step) / cell_um, layers);
        }
        seconds += voxel_s * moves * (surface + wall_columns * sunk / 2);
        seconds += stored_cell_s * columns * layers;
        surface += wall_columns * sunk;
    }
    return seconds;
}

/* The cells that show each etch at all, and those that show all of its detail. */
typedef struct wishes {
    double needed_um, wanted_um;
} wishes;

static wishes wishes_of(const workload *work)
{
    const surfsim_wafer_params *wafer = &work->plan->wafer;
    wishes cell = {INFINITY, fmax(work->size_um[0], work->size_um[1]) / cells_in_the_window};
    for (size_t i = 0; i < wafer->layer_count; i++)
        cell.wanted_um = fmin(cell.wanted_um, wafer->layers[i].thickness_um / cells_in_a_layer);
    for (size_t i = 0; i < work->step_count; i++) {
        const ssio_step *step = &work->plan->steps[i];
        const double depth_um = step->kind == &ssio_bosch_step ? depth_per_cycle_um(&step->bosch)
                                                               : step->plain_etch.depth_um;
        if (ssio_lays_film(step))
            cell.wanted_um = fmin(cell.wanted_um, step->mask.thickness_um / cells_in_a_layer);
        if (depth_um > 0)
            cell.needed_um = fmin(cell.needed_um, depth_um);
    }
    cell.wanted_um = fmin(cell.wanted_um, cell.needed_um / cells_in_a_scallop);
    return cell;
}

/* The wafer needs 2 cells in each body of silicon, and across the window. */
static double largest_cell_um(const workload *work)
{
    const surfsim_wafer_params *wafer = &work->plan->wafer;
    double least_um = wafer->thickness_um;
    for (size_t i = 0; i < wafer->layer_count; i++) {
        const double under_um = wafer->layers[i].depth_um + wafer->layers[i].thickness_um;
        least_um = fmin(least_um, fmin(wafer->layers[i].depth_um, wafer->thickness_um - under_um));
        for (size_t other = 0; other < wafer->layer_count; other++)
            if (wafer->layers[other].depth_um > wafer->layers[i].depth_um)
                least_um = fmin(least_um, wafer->layers[other].depth_um - under_um);
    }
    for (int axis = 0; axis < 2; axis++)
        if (work->size_um[axis] > 0)
            least_um = fmin(least_um, work->size_um[axis]);
    return least_um / 2;
}

/* The largest round size that is at most `cell_um`. */
static double round_down(double cell_um)
{
    static const double round_sizes[] = {800, 500, 400, 250, 200, 125, 100};
    const double exponent = floor(log10(cell_um) + 1e-9) - 2;
    double size_um = 0;
    for (size_t i = 0; i < SS_COUNT(round_sizes); i++) {
        /* Dividing gives the very number that a recipe's "0.05" does. */
        size_um =
            exponent < 0 ? round_sizes[i] / pow(10, -exponent) : round_sizes[i] * pow(10, exponent);
        if (size_um <= cell_um * (1 + 1e-9))
            break;
    }
    return size_um;
}

static double choose_cell_um(const workload *work, wishes cell)
{
    const double longest_um =
        fmax(fmax(work->size_um[0], work->size_um[1]), work->plan->wafer.thickness_um);
    double cell_um = round_down(largest_cell_um(work));
    while (cell_um > cell.wanted_um * (1 + 1e-9)) {
        const double finer_um = round_down(0.99 * cell_um);
        const double allowed_s = cell_um > cell.needed_um * (1 + 1e-9) ? longest_s : brief_s;
        if (longest_um / finer_um > most_cells_across || seconds_at(work, finer_um) > allowed_s)
            break;
        cell_um = finer_um;
    }
    return cell_um;
}

surfsim_status ssio_choose_resolution(surfsim_context *ctx, ssio_wafer_plan *plan)
{
    const double *window_um = plan->wafer.window_um;
    workload work = {plan, .size_um = {window_um[2] - window_um[0], window_um[3] - window_um[1]}};
    while (work.step_count < plan->step_count && plan->steps[work.step_count].resolution_um == 0)
        work.step_count++;
    const wishes cell = wishes_of(&work);
    /* The wafer chooses for wet etches alone, and says what is wrong with its layers. */
    if (isinf(cell.needed_um) || !(largest_cell_um(&work) > 0))
        return SURFSIM_OK;
    SS_TRY(SSIO_ALLOC(ctx, work.outlines, work.step_count));
    for (size_t i = 0; i < work.step_count; i++)
        work.outlines[i] = outline_in_window(window_um, &plan->steps[i].mask);
    plan->wafer.resolution_um = choose_cell_um(&work, cell);
    free(work.outlines);
    return SURFSIM_OK;
}
