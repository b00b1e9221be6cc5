/* Saving and loading an unfinished wet etch. The order here is the format. */
#include "wafer/saving.h"
#include "wafer/wet/skin.h"

#include <stdlib.h>

static void archive_plan(ss_archive *archive, ss_wet_plan *plan)
{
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
    bool valid = ss_is_positive(plan->tick_s) && ss_is_positive(plan->cell_ticks) &&
                 ss_is_side(plan->side) && plan->end > 0 && plan->end <= LAST_TICK &&
                 (plan->pause_every == 0 || plan->pause_every >= STEP_TICKS);
    for (size_t type = 0; type < TYPE_COUNT; type++)
        valid &= plan->life_ticks[type] >= SHORTEST_LIFE_TICKS &&
                 plan->life_ticks[type] <= LONGEST_LIFE_TICKS;
    ss_archive_require(archive, valid, "the wet etch's plan");
}

static void archive_course(ss_archive *archive, const surfsim_wafer *wafer, ss_wet_step *step,
                           surfsim_wet_etch_report *counts)
{
    ss_wet_leg *leg = &step->leg;
    ss_through_watch *watch = &step->watch;
    SS_ARCHIVE(archive, step->reached);
    SS_ARCHIVE(archive, step->end);
    SS_ARCHIVE(archive, leg->start);
    SS_ARCHIVE(archive, counts->time_steps);
    SS_ARCHIVE(archive, counts->atoms_removed);
    SS_ARCHIVE(archive, counts->surface_atoms);
    ss_archive_flag(archive, &leg->skins_chosen);
    SS_ARCHIVE(archive, leg->skins);
    ss_archive_flag(archive, &step->faces_met);
    SS_ARCHIVE(archive, watch->next_look);
    SS_ARCHIVE(archive, watch->interval);
    SS_ARCHIVE(archive, watch->thinnest_cells);
    ss_archive_flag(archive, &watch->found);
    for (size_t b = 0; b < wafer->body_count; b++)
        ss_archive_flag(archive, &watch->watched[b]);
    ss_archive_require(archive,
                       step->end > 0 && step->end <= step->plan.end && step->reached <= step->end &&
                           leg->start <= SS_MIN(step->reached + 1, step->end) &&
                           leg->start <= watch->next_look &&
                           !(leg->skins & ~ss_skins_possible(wafer, &step->plan)),
                       "the wet etch's progress");
}

static void archive_inlets(ss_archive *archive, const ss_grid *grid, ss_wet_leg *leg,
                           ss_inlets *inlets)
{
    _Static_assert(sizeof *inlets->voxels == 8, "an inlet is saved as two 32-bit numbers");
    ss_archive_size(archive, &leg->inlet_count);
    ss_archive_size(archive, &inlets->count);
    inlets->voxels =
        ss_archive_array(archive, inlets->voxels, inlets->count, sizeof *inlets->voxels);
    bool valid = leg->inlet_count <= inlets->count;
    for (size_t n = 0; n < inlets->count && archive->status == SURFSIM_OK; n++)
        valid &= inlets->voxels[n].column < (uint32_t)grid->nx * (uint32_t)grid->ny;
    ss_archive_require(archive, valid, "an inlet");
}

static void archive_snapshot(ss_archive *archive, const ss_wet_step *step,
                             ss_wet_snapshot *snapshot)
{
    SS_ARCHIVE(archive, snapshot->horizon);
    if (snapshot->horizon == 0)
        return;
    ss_archive_flag(archive, &snapshot->broke_in);
    SS_ARCHIVE(archive, snapshot->first_site);
    SS_ARCHIVE(archive, snapshot->tile);
    SS_ARCHIVE(archive, snapshot->tiles);
    ss_archive_size(archive, &snapshot->bytes);
    ss_archive_checksum(archive);
    snapshot->records = ss_archive_array(archive, snapshot->records, snapshot->bytes, 1);
    if (archive->read && archive->status == SURFSIM_OK)
        ss_archive_require(archive,
                           snapshot->horizon <= step->end - step->leg.start &&
                               step->leg.skins_chosen && step->watch.next_look > 0 &&
                               ss_wet_snapshot_is_sound(snapshot),
                           "a record of atoms");
}

/* The parts that a running automaton holds, brought into the form in which a loaded step has them.
 */
typedef struct atoms {
    surfsim_wet_etch_report counts;
    ss_inlets inlets;
    ss_wet_snapshot snapshot;
} atoms;

static surfsim_status take_atoms(surfsim_context *ctx, ss_wet_step *step, atoms *out)
{
    ss_automaton *automaton = &step->leg.automaton;
    SS_TRY(ss_automaton_settle(automaton, false));
    out->counts = ss_wet_step_counts(step);
    SS_TRY(SS_ALLOC(ctx, out->inlets.voxels, step->inlets.count));
    for (; out->inlets.count < step->inlets.count; out->inlets.count++)
        out->inlets.voxels[out->inlets.count] = step->inlets.voxels[out->inlets.count];
    if (automaton->control.broke_in)
        SS_TRY(ss_reach_add_inlets(ctx, &step->leg.reach, &out->inlets));
    return ss_wet_snapshot_take(automaton, &out->snapshot);
}

void ss_wet_step_archive(ss_archive *archive, surfsim_wafer *wafer, ss_wet_step *step)
{
    const bool has_run = step->leg.automaton.control.horizon > 0;
    atoms taken = {0};
    if (has_run && archive->status == SURFSIM_OK)
        archive->status = take_atoms(archive->ctx, step, &taken);
    archive_plan(archive, &step->plan);
    archive_course(archive, wafer, step, has_run ? &taken.counts : &step->counted);
    archive_inlets(archive, &wafer->grid, &step->leg, has_run ? &taken.inlets : &step->inlets);
    archive_snapshot(archive, step, has_run ? &taken.snapshot : &step->leg.snapshot);
    free(taken.inlets.voxels);
    ss_wet_snapshot_release(&taken.snapshot);
    if (!archive->read)
        return;
    step->shape = SS_DEFAULT_STORAGE_SHAPE;
    for (size_t b = 0; b < wafer->body_count; b++) {
        step->bodies[b] = wafer->layers[b].field;
        wafer->layers[b].field = (ss_distance){0};
    }
}
