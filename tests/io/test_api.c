/* <surfsim/io.h> as a C program uses it. */
#include "support/scratch.h"

#include "io/file.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <surfsim/io.h>
#include <unistd.h>

static const char recipe_text[] = "model: wafer\n"
                                  "wafer: {window: [0, 0, 40, 40], resolution: 2, thickness: 40}\n"
                                  "steps:\n"
                                  "  - mask: {polygons: [[[8, 8], [32, 8], [32, 32], [8, 32]]]}\n"
                                  "  - wet_etch: {etchant: KOH, time: 10 min}\n"
                                  "output: {cutaway: {rows: 100}}\n";

typedef struct host {
    char stages[512];
    int calls_until_cancel; /* 0: never */
} host;

static void note_stage(void *user, const char *name)
{
    host *seen = user;
    const size_t used = strlen(seen->stages);
    snprintf(seen->stages + used, sizeof seen->stages - used, "%s;", name);
}

static bool count_down(void *user, double fraction)
{
    host *seen = user;
    assert_true(fraction >= 0 && fraction <= 1);
    return seen->calls_until_cancel == 0 || --seen->calls_until_cancel > 0;
}

static void a_recipe_can_be_cancelled_anywhere_and_run_again(void **state)
{
    (void)state;
    host seen = {.calls_until_cancel = 0};
    surfsim_context_params context;
    surfsim_context_params_init(&context, sizeof context);
    context.progress = count_down;
    context.user = &seen;
    surfsim_recipe_params params;
    surfsim_recipe_params_init(&params, sizeof params);
    params.context = &context;
    params.stage = note_stage;
    params.checkpoint_every_s = 0;
    surfsim_recipe *recipe;
    assert_int_equal(surfsim_recipe_load(scratch_text("r.yaml", recipe_text), &params, &recipe), 0);

    surfsim_status status = SURFSIM_CANCELLED;
    int cancellations = -1;
    for (int calls = 1; status == SURFSIM_CANCELLED; calls += 1 + calls / 4, cancellations++) {
        assert_int_not_equal(access("out/summary.json", F_OK), 0);
        seen = (host){.calls_until_cancel = calls};
        status = surfsim_recipe_run(recipe, "out");
    }
    assert_int_equal(status, SURFSIM_OK);
    assert_true(cancellations >= 4);
    assert_int_equal(access("out/summary.json", F_OK), 0);
    assert_contains(seen.stages, "step 1 of 2, mask;step 2 of 2, wet_etch;");
    surfsim_recipe_destroy(recipe);
}

static void a_failed_load_carries_its_message_and_cannot_run(void **state)
{
    (void)state;
    surfsim_recipe_params params;
    surfsim_recipe_params_init(&params, sizeof params);
    params.overrides = (const char *const[]){"steps.2.time=-1s"};
    params.override_count = 1;
    for (int is_oversized = 0; is_oversized < 2; is_oversized++) {
        params.size += (size_t)(8 * is_oversized);
        surfsim_recipe *recipe;
        assert_int_equal(surfsim_recipe_load(scratch_text("r.yaml", recipe_text), &params, &recipe),
                         SURFSIM_ERR_ARGUMENT);
        assert_int_equal(surfsim_recipe_run(recipe, "never"), SURFSIM_ERR_ARGUMENT);
        assert_contains(surfsim_recipe_message(recipe), is_oversized ? "_init" : "above 0");
        surfsim_recipe_destroy(recipe);
    }
}

static void a_locale_with_decimal_commas_changes_nothing(void **state)
{
    (void)state;
    if (!setlocale(LC_ALL, "de_DE.UTF-8"))
        fail_msg("the de_DE.UTF-8 locale is missing; `meson test` builds it");
    surfsim_recipe_params params;
    surfsim_recipe_params_init(&params, sizeof params);
    params.overrides = (const char *const[]){"wafer.resolution=2.5"};
    params.override_count = 1;
    surfsim_recipe *recipe;
    assert_int_equal(surfsim_recipe_load(scratch_text("r.yaml", recipe_text), &params, &recipe), 0);
    assert_int_equal(surfsim_recipe_run(recipe, "german"), SURFSIM_OK);
    surfsim_recipe_destroy(recipe);
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_ALL, "C");
    char *summary;
    assert_ok(ssio_read_text(ctx, "german/summary.json", 1 << 20, &summary));
    assert_contains(summary, "\"resolution_um\": 2.5,");
    free(summary);
}

static void a_layout_gives_one_layer(void **state)
{
    (void)state;
    surfsim_layout *layout;
    assert_fails(surfsim_layout_read(ctx, EXAMPLES "/accelerometer.gds", NULL, &layout),
                 SURFSIM_ERR_ARGUMENT, "2/0");
    assert_null(layout);
    surfsim_layout_params params;
    surfsim_layout_params_init(&params, sizeof params);
    params.layer = 2;
    assert_ok(surfsim_layout_read(ctx, EXAMPLES "/accelerometer.gds", &params, &layout));
    assert_int_equal(surfsim_layout_polygons(layout).count, 4);
    surfsim_layout_destroy(layout);
}

static void writers_refuse_what_they_cannot_do_and_leave_the_wafer_usable(void **state)
{
    (void)state;
    surfsim_wafer_params slab;
    surfsim_wafer_params_init(&slab, sizeof slab);
    slab.window_um[2] = slab.window_um[3] = slab.thickness_um = 32;
    slab.resolution_um = 2;
    surfsim_wafer *wafer;
    surfsim_mesh *mesh;
    assert_ok(surfsim_wafer_create(ctx, &slab, &wafer));
    assert_ok(surfsim_wafer_mesh(wafer, "silicon", NULL, &mesh));
    assert_fails(surfsim_mesh_write(ctx, mesh, "a.obj", NULL), SURFSIM_ERR_ARGUMENT,
                 ".ply or .stl");
    assert_ok(surfsim_mesh_write(ctx, mesh, "A.STL", NULL));
    assert_fails(surfsim_wafer_write_height(ctx, wafer, "absent/a.tif"), SURFSIM_ERR_IO, "a.tif");

    surfsim_picture_params picture;
    surfsim_picture_params_init(&picture, sizeof picture);
    picture.cutaway_rows = 100;
    picture.title = "\xFF broken \xE2\x82 and 日本語";
    assert_ok(surfsim_wafer_write_picture(ctx, wafer, "a.png", &picture));
    picture.cutaway_rows = 5;
    assert_fails(surfsim_wafer_write_picture(ctx, wafer, "a.png", &picture), SURFSIM_ERR_ARGUMENT,
                 "cutaway_rows is 5");
    picture.cutaway_rows = 0;
    picture.sections_um[1] = 99;
    assert_fails(surfsim_wafer_write_picture(ctx, wafer, "a.png", &picture), SURFSIM_ERR_ARGUMENT,
                 "y = 99, outside the window");

    surfsim_cutaway_params cutaway;
    surfsim_cutaway_params_init(&cutaway, sizeof cutaway);
    cutaway.width = 63;
    assert_fails(surfsim_wafer_write_cutaway(ctx, wafer, "b.png", &cutaway), SURFSIM_ERR_ARGUMENT,
                 "63 by 1100");
    cutaway.width = cutaway.height = 64;
    assert_ok(surfsim_wafer_write_cutaway(ctx, wafer, "b.png", &cutaway));
    assert_int_equal(access("b.png", F_OK), 0);
    cutaway.at_um[0] = -1;
    assert_fails(surfsim_wafer_write_cutaway(ctx, wafer, "b.png", &cutaway), SURFSIM_ERR_ARGUMENT,
                 "x = -1, outside the window");

    surfsim_mask_params mask;
    surfsim_mask_params_init(&mask, sizeof mask);
    assert_ok(surfsim_wafer_mask(wafer, &mask));
    surfsim_mesh_destroy(mesh);
    surfsim_wafer_destroy(wafer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_recipe_can_be_cancelled_anywhere_and_run_again),
        cmocka_unit_test(a_failed_load_carries_its_message_and_cannot_run),
        cmocka_unit_test(a_locale_with_decimal_commas_changes_nothing),
        cmocka_unit_test(a_layout_gives_one_layer),
        cmocka_unit_test(writers_refuse_what_they_cannot_do_and_leave_the_wafer_usable),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
