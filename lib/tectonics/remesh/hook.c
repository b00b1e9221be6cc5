/* Decides whether a run's mesh is replaced. */
#include "tectonics/remesh/remesh.h"

/* Elements that no remesh could mend, as in a sharp wedge, must not bring one at every check. An
 * imported mesh gets one try, for its slivers shorten every step. */
static bool is_due(const ss_tectonic_setting *setting, const ss_snapshot *mesh, uint32_t faults)
{
    const bool is_untried = !setting->is_box && mesh->clock.remeshes == 0;
    return faults & FAULT_DRIFT || is_untried || ss_review_mesh(setting, mesh).worn > 0;
}

/* Once for each spell of poor meshes. */
static void warn_if_poor(surfsim_context *ctx, const ss_tectonic_setting *setting,
                         const ss_snapshot *old, const ss_snapshot *fresh)
{
    ss_snapshot when_new = *old;
    when_new.position_m = old->home_m;
    const ss_mesh_review review = ss_review_mesh(setting, fresh);
    if (review.failing > 0 &&
        (old->clock.remeshes == 0 || ss_review_mesh(setting, &when_new).failing == 0))
        ss_warn(
            ctx,
            "after step %llu the new mesh still fails the test in %u of its elements: the least "
            "quality is %.3f (min_quality is %g) and the least volume %.3g m^3. They bring "
            "another remesh only if they get worse",
            (unsigned long long)old->clock.steps, review.failing, review.least_quality,
            setting->remeshing.min_quality, review.least_volume_m3);
}

surfsim_status ss_remesh_if_needed(surfsim_tectonics *tectonics)
{
    surfsim_context *ctx = ss_tectonics_context(tectonics);
    const ss_tectonic_setting *setting = ss_tectonics_setting(tectonics);
    const ss_device_mesh mesh = ss_tectonics_device_mesh(tectonics);
    uint32_t faults = 0;
    SS_TRY(ss_test_mesh(ctx, setting, &mesh, &faults));
    if (!faults)
        return SURFSIM_OK;

    ss_snapshot old, fresh = {0};
    SS_TRY(ss_tectonics_take_in_run(tectonics, &old));
    const surfsim_status status =
        is_due(setting, &old, faults) ? ss_remesh(ctx, setting, &old, &fresh) : SURFSIM_OK;
    if (fresh.element_count > 0)
        warn_if_poor(ctx, setting, &old, &fresh);
    ss_snapshot_release(&old);
    return fresh.element_count > 0 ? ss_tectonics_put(tectonics, &fresh) : status;
}

/* The time step follows the least height, so an element flattens ever more slowly, and never turns
 * inside out. */
surfsim_status ss_stop_if_flat(surfsim_tectonics *tectonics)
{
    const ss_tectonic_setting *setting = ss_tectonics_setting(tectonics);
    if (setting->model.time_step_s > 0)
        return SURFSIM_OK;
    /* A fair element fails one of these well before it is flat, and they are tested on the device.
     */
    ss_tectonic_setting lenient = *setting;
    lenient.remeshing = (surfsim_remeshing){
        .resolution_m = setting->remeshing.resolution_m, .min_quality = 0.1, .smallest_size = 1e-4};
    const ss_device_mesh mesh = ss_tectonics_device_mesh(tectonics);
    uint32_t faults = 0;
    SS_TRY(ss_test_mesh(ss_tectonics_context(tectonics), &lenient, &mesh, &faults));
    if (!faults)
        return SURFSIM_OK;

    ss_snapshot now;
    SS_TRY(ss_tectonics_take_in_run(tectonics, &now));
    const ss_mesh_review review = ss_review_mesh(setting, &now);
    ss_snapshot when_new = now;
    when_new.position_m = now.home_m;
    const double first_height_m = ss_review_mesh(setting, &when_new).least_height_m;
    ss_snapshot_release(&now);
    if (review.least_height_m > first_height_m / 100)
        return SURFSIM_OK;
    return ss_report_divergence(tectonics, review.flattest,
                                "is flattened to under 1 % of the least height that the mesh began "
                                "with, and the time step shrinks with it",
                                "Choose a method of remeshing other than none");
}
