#include "runs.h"

surfsim_tectonics *start_rift(const rift_case *rift, bool is_box)
{
    ss_tectonic_setting setting = box_setting(1, 1, 1);
    setting.box = rift->box;
    ss_snapshot scrambled = scrambled_mesh(&setting, 1);
    surfsim_tetrahedra mesh;
    surfsim_tetrahedra_init(&mesh, sizeof mesh);
    mesh.xyz_m = (double *)scrambled.position_m;
    mesh.node_count = scrambled.node_count;
    mesh.corners = (uint32_t *)scrambled.corners;
    mesh.element_count = scrambled.element_count;
    surfsim_tectonics *run;
    assert_ok(rift_create(ctx, rift, is_box ? NULL : &mesh, &run));
    ss_snapshot_release(&scrambled);
    return run;
}

rift_case restless_rift(void)
{
    rift_case rift = continental_rift(8e3, 200);
    rift.remeshing.restores_bottom = 1;
    rift.remeshing.max_drift = 0.04;
    rift.model.check_interval = 20;
    rift.model.keeps_means = 1;
    return rift;
}

void run_to_step(surfsim_tectonics *run, uint64_t step)
{
    surfsim_tectonics_goal goal;
    surfsim_tectonics_goal_init(&goal, sizeof goal);
    goal.time_steps = step;
    assert_ok(surfsim_tectonics_advance_to(run, &goal));
}

surfsim_tectonics_info describe(surfsim_tectonics *run)
{
    surfsim_tectonics_info info = {.size = sizeof info};
    assert_ok(surfsim_tectonics_describe(run, &info));
    return info;
}

saved_state save(surfsim_tectonics *run)
{
    saved_state saved = {0};
    assert_ok(surfsim_tectonics_save(run, test_append, &saved));
    return saved;
}
