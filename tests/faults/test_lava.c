/* Lava flows. */
#include "faults/models.h"
#include "lava/state.h"

static void note_lava(surfsim_lava *lava)
{
    GIVEN(surfsim_lava_advance(lava, 4800));
    GIVEN(surfsim_lava_save(lava, note_saved, NULL));
}

static void lava_flows(void)
{
    static double liquid_m[SLOPE_ROWS][SLOPE_COLUMNS], temperature_k[SLOPE_ROWS][SLOPE_COLUMNS];
    liquid_m[5][20] = 9;
    temperature_k[5][20] = 1300;
    surfsim_lava_params params = slope_params();
    params.liquid_m = *liquid_m;
    params.temperature_k = *temperature_k;
    surfsim_lava *lava;
    surfsim_lava_info info = {.size = sizeof info};
    CALL_NEW(surfsim_lava_create(ctx, &params, &lava), lava, surfsim_lava_destroy);
    CALL(surfsim_lava_add_vent(lava, &slope_vent));
    CALL(surfsim_lava_advance(lava, 1200));
    CALL(surfsim_lava_describe(lava, &info));
    NOTE(info);
    CALL(surfsim_lava_advance(lava, 2400));
    note_lava(lava);
}

/* A fissure that crosses more tiles than a slot has at first. */
static void lava_outgrows_its_room(void)
{
    static const double flat_m[8][2400];
    surfsim_lava_params params = slope_params();
    params.terrain = (surfsim_terrain){*flat_m, 2400, 8, {0, 0}, 10};
    surfsim_vent fissure = slope_vent;
    fissure.xy_m = (double[]){50, 45, 23900, 45};
    surfsim_lava *lava;
    GIVEN_NEW(surfsim_lava_create(ctx, &params, &lava), lava, surfsim_lava_destroy);
    GIVEN(surfsim_lava_add_vent(lava, &fissure));
    CALL(surfsim_lava_advance(lava, 240));
    GIVEN(surfsim_lava_save(lava, note_saved, NULL));
}

static void lava_is_steered(void)
{
    surfsim_lava *lava = flowing_lava();
    surfsim_barrier barrier;
    surfsim_barrier_init(&barrier, sizeof barrier);
    barrier.xy_m = (double[]){120, 60, 140, 180, 180, 100};
    barrier.point_count = 3;
    barrier.height_m = 10;
    barrier.width_m = 20;
    barrier.filled = 1;
    const surfsim_terrain terrain = slope_params().terrain;
    CALL(surfsim_lava_add_barrier(lava, &barrier));
    GIVEN(surfsim_lava_advance(lava, 2400));
    CALL(surfsim_lava_set_terrain(lava, &terrain));
    GIVEN(surfsim_lava_advance(lava, 3000));
    CALL(surfsim_lava_add_vent(lava, &slope_vent));
    note_lava(lava);
}

static bool next_eruption(void *user, surfsim_eruption *next)
{
    uint64_t *started = user;
    static surfsim_vent vents[2];
    vents[0] = vents[1] = slope_vent;
    next->vents = vents;
    next->tag = ++*started;
    next->vent_count = next->tag < 2 ? 1 : 2;
    next->time_s = 600.0 * (double)next->tag;
    return *started <= 3;
}

static bool note_footprint(void *user, const surfsim_footprint *footprint)
{
    (void)user;
    NOTE(footprint->tag);
    note(footprint->thickness_m, footprint->info->covered_cells * sizeof(double));
    return true;
}

static surfsim_status run_batch(surfsim_lava *lava)
{
    uint64_t started = 0;
    surfsim_lava_batch_params params;
    surfsim_lava_batch_params_init(&params, sizeof params);
    params.next = next_eruption;
    params.done = note_footprint;
    params.user = &started;
    params.batch = 2;
    return surfsim_lava_batch(lava, &params);
}

static void lava_batch(void)
{
    surfsim_lava *lava = flowing_lava();
    cancel_too();
    CALL(run_batch(lava));
    note_lava(lava);
}

static void lava_is_saved_loaded_and_mapped(void)
{
    surfsim_lava *lava = flowing_lava(), *loaded;
    surfsim_view view = {.size = sizeof view};
    CALL(surfsim_lava_save(lava, keep_saved, NULL));
    CALL_NEW(surfsim_lava_load(ctx, read_kept, NULL, &loaded), loaded, surfsim_lava_destroy);
    CALL(surfsim_lava_map(loaded, "thickness", &view));
    note_view(&view);
    surfsim_lava_unmap(loaded, &view);
    note_lava(lava);
    note_lava(loaded);
}

static void destroy_latest(surfsim_lava **latest)
{
    surfsim_lava_destroy(*latest);
}

/* As a host would that saves its work when a run fails, and goes on from that. */
static surfsim_status advance_or_reload(surfsim_lava **lava, surfsim_lava **latest)
{
    const surfsim_status status = surfsim_lava_advance(*lava, 3000);
    surfsim_lava *loaded;
    if (status >= 0 || surfsim_lava_save(*lava, keep_saved, NULL) < 0)
        return status;
    rewind_kept();
    if (surfsim_lava_load(ctx, read_kept, NULL, &loaded) == SURFSIM_OK) {
        destroy_latest(latest);
        *lava = *latest = loaded;
    }
    return status;
}

static void lava_is_saved_after_a_failure(void)
{
    static surfsim_lava *latest;
    surfsim_lava *lava = flowing_lava();
    latest = NULL;
    OWN(&latest, destroy_latest);
    CALL(advance_or_reload(&lava, &latest));
    note_lava(lava);
}

/* A failure can fall between the launches of one step. */
static void lava_is_spread(void)
{
    static surfsim_lava *latest;
    surfsim_lava *lava = flowing_lava();
    latest = NULL;
    OWN(&latest, destroy_latest);
    GIVEN(surfsim_lava_advance(lava, 2640));
    lava->setting.piece_tiles = 64;
    CALL(surfsim_lava_advance(lava, 2880));
    CALL(advance_or_reload(&lava, &latest));
    lava->setting.piece_tiles = 0;
    note_lava(lava);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENARIO(lava_flows, 150),
        SCENARIO(lava_outgrows_its_room, 40),
        SCENARIO(lava_is_steered, 100),
        SCENARIO(lava_batch, 100),
        SCENARIO(lava_is_saved_loaded_and_mapped, 100),
        SCENARIO(lava_is_saved_after_a_failure, 100),
        SCENARIO(lava_is_spread, 60),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
