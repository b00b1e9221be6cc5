/* Etchants, and the wafer's steps and measurements. */
#include "faults/models.h"

static void note_wafer(surfsim_wafer *wafer)
{
    GIVEN(surfsim_wafer_save(wafer, note_saved, NULL));
}

static void fit_etchant(const surfsim_etchant_params *params)
{
    surfsim_etchant *etchant;
    surfsim_etchant_info info = {.size = sizeof info};
    cancel_too();
    CALL_NEW(surfsim_etchant_create(ctx, params, &etchant), etchant, surfsim_etchant_destroy);
    surfsim_etchant_describe(etchant, &info);
    note(info.sites, info.site_count * sizeof *info.sites);
    NOTE(info.corner_undercut);
}

static void etchant_preset(void)
{
    fit_etchant(NULL);
}

static void etchant_from_planes(void)
{
    const surfsim_plane_rate planes[] = {{1, 0, 0, 1}, {1, 1, 0, 1.6}, {1, 1, 1, 0.02}};
    surfsim_etchant_params params;
    surfsim_etchant_params_init(&params, sizeof params);
    params.planes = planes;
    params.plane_count = 3;
    params.corner_undercut = 2;
    fit_etchant(&params);
}

static void wafer_is_masked_and_stripped(void)
{
    surfsim_wafer_params params = small_wafer_params();
    params.layers = &(surfsim_buried_layer){"oxide", 1.5, 0.5};
    params.layer_count = 1;
    surfsim_mask_params mask = small_mask("resist");
    mask.bias_um = 0.1;
    mask.side = SURFSIM_SIDE_BOTH;
    surfsim_wafer *wafer;
    cancel_too();
    CALL_NEW(surfsim_wafer_create(ctx, &params, &wafer), wafer, surfsim_wafer_destroy);
    CALL(surfsim_wafer_mask(wafer, &mask));
    note_wafer(wafer);
    CALL(surfsim_wafer_strip(wafer, "resist"));
    note_wafer(wafer);
}

/* A cancelled etch stays under way, and one that fails at its first try is undone. */
static surfsim_status etch_or_resume(surfsim_wafer *wafer, const surfsim_wet_etch_params *wet,
                                     const surfsim_bosch_params *dry, bool *is_under_way)
{
    const surfsim_status status = *is_under_way ? surfsim_wafer_resume(wafer)
                                  : wet         ? surfsim_wafer_wet_etch(wafer, wet)
                                                : surfsim_wafer_bosch(wafer, dry);
    *is_under_way |= status == SURFSIM_CANCELLED;
    return status;
}

static void wet_etch(void)
{
    bool is_under_way = false;
    surfsim_wafer *wafer = masked_wafer("oxide");
    const surfsim_wet_etch_params etch = wet_etch_to(0.4);
    cancel_too();
    CALL(etch_or_resume(wafer, &etch, NULL, &is_under_way));
    note_wafer(wafer);
}

/* Also saves and loads an etch that is under way. */
static surfsim_wafer *reloaded(surfsim_wafer *wafer)
{
    CALL(surfsim_wafer_save(wafer, keep_saved, NULL));
    CALL_NEW(surfsim_wafer_load(ctx, read_kept, NULL, &wafer), wafer, surfsim_wafer_destroy);
    return wafer;
}

static void wet_etch_resumes(void)
{
    surfsim_wafer *wafer = masked_wafer("nitride");
    surfsim_wet_etch_params etch = wet_etch_to(0);
    etch.until = SURFSIM_UNTIL_TIME;
    etch.time_s = 24;
    etch.pause_every_s = 14;
    EXPECT(surfsim_wafer_wet_etch(wafer, &etch) == SURFSIM_PAUSED);
    wafer = reloaded(wafer);
    cancel_too();
    CALL(surfsim_wafer_resume(wafer));
    note_wafer(wafer);
}

static void wet_etch_breaks_through(void)
{
    surfsim_wafer *wafer = etched_wafer();
    surfsim_wet_etch_params etch = wet_etch_to(0);
    etch.until = SURFSIM_UNTIL_THROUGH;
    etch.side = SURFSIM_SIDE_BOTTOM;
    bool is_under_way = false;
    cancel_too();
    CALL(etch_or_resume(wafer, &etch, NULL, &is_under_way));
    note_wafer(wafer);
}

static void deposit_and_second_mask(void)
{
    surfsim_wafer *wafer = etched_wafer();
    surfsim_deposit_params deposit;
    surfsim_deposit_params_init(&deposit, sizeof deposit);
    surfsim_mask_params mask = small_mask("resist");
    mask.offset_um[0] = 1;
    cancel_too();
    CALL(surfsim_wafer_deposit(wafer, &deposit));
    CALL(surfsim_wafer_mask(wafer, &mask));
    note_wafer(wafer);
}

static void resolution_changes(void)
{
    surfsim_wafer *wafer = etched_wafer();
    cancel_too();
    CALL(surfsim_wafer_set_resolution(wafer, 0.4));
    note_wafer(wafer);
}

static void bosch(void)
{
    surfsim_wafer *wafer = masked_wafer("resist");
    const surfsim_bosch_params params = bosch_cycles(1);
    bool is_under_way = false;
    cancel_too();
    CALL(etch_or_resume(wafer, NULL, &params, &is_under_way));
    note_wafer(wafer);
}

static void bosch_resumes(void)
{
    surfsim_wafer *wafer = masked_wafer("resist");
    surfsim_bosch_params params = bosch_cycles(2);
    params.pause_every_cycles = 1;
    params.strip_film = 1;
    params.transport = SURFSIM_TRANSPORT_DIRECT;
    EXPECT(surfsim_wafer_bosch(wafer, &params) == SURFSIM_PAUSED);
    wafer = reloaded(wafer);
    cancel_too();
    CALL(surfsim_wafer_resume(wafer));
    note_wafer(wafer);
}

static const surfsim_etch_rate plain_rates[] = {{"silicon", 0.3}, {"nitride", 0.1}};

static void isotropic_etch(void)
{
    surfsim_wafer *wafer = etched_wafer();
    surfsim_isotropic_etch_params params;
    surfsim_isotropic_etch_params_init(&params, sizeof params);
    params.rates = plain_rates;
    params.rate_count = 2;
    params.time_s = 1;
    CALL(surfsim_wafer_isotropic_etch(wafer, &params));
    note_wafer(wafer);
}

static void directional_etch(void)
{
    surfsim_wafer *wafer = etched_wafer();
    surfsim_directional_etch_params params;
    surfsim_directional_etch_params_init(&params, sizeof params);
    params.rates = plain_rates;
    params.rate_count = 2;
    params.time_s = 1;
    CALL(surfsim_wafer_directional_etch(wafer, &params));
    note_wafer(wafer);
}

static void fields_and_probes(void)
{
    surfsim_wafer *wafer = etched_wafer();
    const char *const names[] = {"height", "bottom_height", "layer0.index"};
    for (size_t n = 0; n < 3; n++) {
        surfsim_view view = {.size = sizeof view};
        CALL(surfsim_wafer_map(wafer, names[n], &view));
        note_view(&view);
        surfsim_wafer_unmap(wafer, &view);
    }
    int32_t layers[2];
    CALL(surfsim_wafer_probe(wafer, (double[]){3, 2, -0.2, 0.5, 0.5, -1}, 2, layers));
    NOTE(layers);
}

static void note_opening(void *user, const surfsim_opening *opening)
{
    (void)user;
    NOTE(*opening);
}

static void note_piece(void *user, const surfsim_piece *piece)
{
    (void)user;
    NOTE(*piece);
}

static void note_profile(void *user, const surfsim_opening *opening, const surfsim_profile *profile)
{
    note_opening(user, opening);
    NOTE(*profile);
}

static void openings_and_pieces(void)
{
    surfsim_wafer *wafer = etched_wafer();
    cancel_too();
    CALL(surfsim_wafer_openings(wafer, note_opening, NULL));
    CALL(surfsim_wafer_pieces(wafer, note_piece, NULL));
}

static void profiles(void)
{
    surfsim_wafer *wafer = etched_wafer();
    surfsim_profile_params cut;
    surfsim_profile_params_init(&cut, sizeof cut);
    cut.at_um[0] = 3;
    cut.at_um[1] = 2;
    surfsim_profile profile = {.size = sizeof profile};
    cancel_too();
    CALL(surfsim_wafer_profile(wafer, &cut, &profile));
    NOTE(profile);
    CALL(surfsim_wafer_profiles(wafer, note_profile, NULL));
}

static void mesh_of_silicon(void)
{
    surfsim_wafer *wafer = etched_wafer();
    surfsim_mesh *mesh;
    cancel_too();
    CALL_NEW(surfsim_wafer_mesh(wafer, "silicon", NULL, &mesh), mesh, surfsim_mesh_destroy);
    note_mesh(mesh);
}

static void wafer_is_saved_and_loaded(void)
{
    note_wafer(reloaded(etched_wafer()));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENARIO(etchant_preset, 10),
        LONG_SCENARIO(etchant_from_planes, 2, 16),
        SCENARIO(wafer_is_masked_and_stripped, 30),
        SCENARIO(wet_etch, 30),
        SCENARIO(wet_etch_resumes, 20),
        LONG_SCENARIO(wet_etch_breaks_through, 10, 3),
        SCENARIO(deposit_and_second_mask, 20),
        SCENARIO(resolution_changes, 20),
        SCENARIO(bosch, 20),
        SCENARIO(bosch_resumes, 20),
        SCENARIO(isotropic_etch, 10),
        SCENARIO(directional_etch, 10),
        SCENARIO(fields_and_probes, 30),
        SCENARIO(openings_and_pieces, 30),
        SCENARIO(profiles, 20),
        SCENARIO(mesh_of_silicon, 20),
        SCENARIO(wafer_is_saved_and_loaded, 30),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
