/* Tectonic runs and their remeshing. */
#include "faults/models.h"

static void note_plate(surfsim_tectonics *run)
{
    GIVEN(surfsim_tectonics_save(run, note_saved, NULL));
}

static surfsim_tectonics_info describe(surfsim_tectonics *run)
{
    surfsim_tectonics_info info = {.size = sizeof info};
    GIVEN(surfsim_tectonics_describe(run, &info));
    return info;
}

static void plate_is_made_and_stretched(void)
{
    plate given;
    plate_init(&given);
    cancel_too();
    surfsim_tectonics *run;
    CALL_NEW(surfsim_tectonics_create(ctx, &given.params, &run), run, surfsim_tectonics_destroy);
    CALL(advance_plate(run, 6));
    CALL(advance_plate(run, 7));
    note_plate(run);
}

static const void *mapped(surfsim_tectonics *run, const char *name)
{
    surfsim_view view = {.size = sizeof view};
    GIVEN(surfsim_tectonics_map(run, name, &view));
    return view.data;
}

static void plate_is_made_from_a_mesh(void)
{
    plate given;
    plate_init(&given);
    cancel_too();
    surfsim_tectonics *box = make_plate(&given), *run;
    surfsim_tetrahedra mesh;
    surfsim_tetrahedra_init(&mesh, sizeof mesh);
    mesh.xyz_m = mapped(box, "position");
    mesh.node_count = describe(box).node_count;
    mesh.corners = mapped(box, "corners");
    mesh.element_count = describe(box).element_count;
    surfsim_geotherm geotherm;
    surfsim_geotherm_init(&geotherm, sizeof geotherm);
    geotherm.kind = SURFSIM_GEOTHERM_CONTINENT;
    given.params.box = NULL;
    given.params.mesh = &mesh;
    given.params.geotherm = &geotherm;
    CALL_NEW(surfsim_tectonics_create(ctx, &given.params, &run), run, surfsim_tectonics_destroy);
    note_plate(run);
}

static void remesh_by(surfsim_remesher method)
{
    plate given;
    plate_init(&given);
    cancel_too();
    given.remeshing.method = method;
    given.remeshing.restores_sides = 1;
    given.remeshing.max_drift = 1e-3;
    if (method == SURFSIM_REMESHER_LOCAL) {
        given.remeshing.resolution_m = 700;
        /* Which needs no relaxing, the longest part of the other method's run. */
        given.model.rheology = SURFSIM_RHEOLOGY_VISCOUS;
        given.model.max_viscosity_pa_s = given.model.min_viscosity_pa_s = 4e19;
    }
    surfsim_tectonics *run = make_plate(&given);
    GIVEN(advance_plate(run, 4));
    CALL(advance_plate(run, 5));
    EXPECT(describe(run).remeshes == 1);
    note_plate(run);
}

static void plate_gets_a_new_grid(void)
{
    remesh_by(SURFSIM_REMESHER_GRID);
}

static void plate_is_mended_locally(void)
{
    remesh_by(SURFSIM_REMESHER_LOCAL);
}

static void markers_follow_the_surface(void)
{
    plate given;
    plate_init(&given);
    cancel_too();
    given.model.surface_diffusivity_m2_per_s = 1e-6;
    given.model.check_interval = 60;
    given.model.inertial_scaling = 20;
    given.model.walls[SURFSIM_WALL_X1].held[2] = 1;
    given.model.walls[SURFSIM_WALL_X1].velocity_m_per_s[2] = 3e-9;
    given.remeshing.method = SURFSIM_REMESHER_NONE;
    surfsim_tectonics *run = make_plate(&given);
    GIVEN(advance_plate(run, 60));
    const size_t markers = describe(run).marker_count;
    CALL(advance_plate(run, 61));
    EXPECT(describe(run).marker_count != markers);
    note_plate(run);
}

/* Here divergence is the right outcome. */
static surfsim_status diverge(surfsim_tectonics *run)
{
    const surfsim_status status = advance_plate(run, 100);
    EXPECT(status != SURFSIM_OK);
    return status == SURFSIM_ERR_DIVERGED ? SURFSIM_OK : status;
}

static void plate_goes_back_from_a_divergence(void)
{
    plate given;
    plate_init(&given);
    cancel_too();
    given.model.time_step_s = 3e10;
    given.remeshing.method = SURFSIM_REMESHER_NONE;
    surfsim_tectonics *run = make_plate(&given);
    CALL(diverge(run));
    EXPECT(describe(run).time_steps > 0);
    note_plate(run);
}

static void plate_is_read_saved_and_loaded(void)
{
    plate given;
    plate_init(&given);
    cancel_too();
    surfsim_tectonics *run = make_plate(&given), *loaded;
    GIVEN(advance_plate(run, 2));
    surfsim_tectonics_totals totals = {.size = sizeof totals};
    CALL(surfsim_tectonics_measure(run, &totals));
    NOTE(totals);
    const char *const names[] = {"velocity", "mean_stress"};
    for (size_t n = 0; n < 2; n++) {
        surfsim_view view = {.size = sizeof view};
        CALL(surfsim_tectonics_map(run, names[n], &view));
        note_view(&view);
        surfsim_tectonics_unmap(run, &view);
    }
    CALL(surfsim_tectonics_save(run, keep_saved, NULL));
    CALL_NEW(surfsim_tectonics_load(ctx, read_kept, NULL, &loaded), loaded,
             surfsim_tectonics_destroy);
    GIVEN(advance_plate(loaded, 3));
    note_plate(loaded);
}

static surfsim_status note_stress(surfsim_tectonics *run, surfsim_view *view)
{
    const surfsim_status status = surfsim_tectonics_map(run, "stress", view);
    if (status == SURFSIM_OK)
        note_view(view);
    surfsim_tectonics_unmap(run, view);
    return status;
}

/* A batch of steps that fails changes nothing that a field or a saved state would show. */
static surfsim_status read_and_advance(surfsim_tectonics *run, bool saves)
{
    surfsim_view view = {.size = sizeof view};
    const surfsim_status status =
        saves ? surfsim_tectonics_save(run, note_saved, NULL) : note_stress(run, &view);
    return status < 0 ? status : advance_plate(run, saves ? 4 : 2);
}

static void plate_is_read_after_a_failure(void)
{
    plate given;
    plate_init(&given);
    surfsim_tectonics *run = make_plate(&given);
    GIVEN(advance_plate(run, 1));
    CALL(read_and_advance(run, false));
    CALL(read_and_advance(run, true));
    note_plate(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENARIO(plate_is_made_and_stretched, 100),
        SCENARIO(plate_is_made_from_a_mesh, 50),
        LONG_SCENARIO(plate_gets_a_new_grid, 30, 3),
        SCENARIO(plate_is_mended_locally, 50),
        SCENARIO(markers_follow_the_surface, 50),
        SCENARIO(plate_goes_back_from_a_divergence, 50),
        SCENARIO(plate_is_read_saved_and_loaded, 100),
        SCENARIO(plate_is_read_after_a_failure, 100),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
