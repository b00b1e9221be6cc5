/* GDSII files from gdstk and KLayout, against each tool's own flattening. See fixtures/write.py. */
#include "io/file.h"
#include "io/mask_file.h"
#include "masks/files.h"
#include "masks/shapes.h"
#include "support/support.h"

#include <stdlib.h>

static void compare_layer(const char *file, const char *flat, int32_t layer, double allowance_um)
{
    shapes expected = {0};
    read_flat(flat, layer, &expected);
    ssio_shapes read;
    assert_ok(ssio_read_gds(ctx, fixture_path(file), &(ssio_gds_choice){layer, SSIO_GDS_ANY, NULL},
                            &read));
    assert_int_equal(read.count, expected.count);
    assert_near(mask_difference_um(&read, &expected), 0, allowance_um);
    ssio_shapes_release(&read);
}

/* Each tool cuts round ends into chords of its own. */
#define ROUND_END_UM 0.01

static void gdstk_files_flatten_as_gdstk_does(void **state)
{
    (void)state;
    for (int32_t layer = 1; layer <= 4; layer++)
        compare_layer("gdstk.gds", "gdstk.txt", layer, layer == 2 ? ROUND_END_UM : 2e-4);
}

static void klayout_files_flatten_as_klayout_does(void **state)
{
    (void)state;
    const double its_grid_um = 0.002;
    for (int32_t layer = 1; layer <= 7; layer++)
        compare_layer("klayout.gds", "klayout.txt", layer, layer == 2 ? ROUND_END_UM : its_grid_um);
}

static void a_datatype_and_a_cell_can_be_chosen(void **state)
{
    (void)state;
    ssio_shapes read;
    const char *path = fixture_path("gdstk.gds");
    assert_ok(ssio_read_gds(ctx, path, &(ssio_gds_choice){1, 3, NULL}, &read));
    assert_memory_equal(read.extent_um, ((double[]){25, 15, 40, 30}), sizeof read.extent_um);
    ssio_shapes_release(&read);
    assert_ok(
        ssio_read_gds(ctx, path, &(ssio_gds_choice){SSIO_GDS_ANY, SSIO_GDS_ANY, "TILE"}, &read));
    assert_memory_equal(read.extent_um, ((double[]){0, 0, 4, 2.5}), sizeof read.extent_um);
    ssio_shapes_release(&read);
}

static void a_wrong_choice_lists_the_right_ones(void **state)
{
    (void)state;
    const struct {
        ssio_gds_choice choice;
        const char *message;
    } cases[] = {
        {{9, 0, NULL},
         "gdstk.gds: cell \"TOP\" has no shapes on layer 9/0; its layers are 1/0, 1/3, 2/0, 3/0, "
         "4/0"},
        {{1, SSIO_GDS_ANY, "LEAF"}, "no shapes on layer 1; its layers are 3/0"},
        {{SSIO_GDS_ANY, SSIO_GDS_ANY, NULL}, "several layers; choose from 1/0, 1/3, 2/0"},
        {{1, 0, "top"}, "has no cell \"top\"; it has \"TOP\", \"LEAF\", \"MIDDLE\", \"TILE\""},
    };
    ssio_shapes read;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_fails(ssio_read_gds(ctx, fixture_path("gdstk.gds"), &cases[i].choice, &read),
                     SURFSIM_ERR_ARGUMENT, cases[i].message);
}

static void a_file_cut_anywhere_is_refused(void **state)
{
    (void)state;
    unsigned char *data;
    size_t size;
    assert_ok(ssio_read_file(ctx, fixture_path("gdstk.gds"), 1 << 20, &data, &size));
    ssio_shapes read;
    for (size_t kept = 4; kept < size; kept++) {
        write_scratch(data, kept);
        assert_fails(ssio_read_gds(ctx, scratch_path, &(ssio_gds_choice){1, 0, NULL}, &read),
                     SURFSIM_ERR_ARGUMENT, "cut off");
    }
    free(data);
}

static void mutated_files_are_read_or_refused(void **state)
{
    (void)state;
    uint64_t seed = 1;
    long accepted = 0;
    for (long trial = 0; trial < mutant_count(); trial++) {
        unsigned char *data;
        size_t size;
        const char *path = fixture_path(trial % 2 ? "gdstk.gds" : "klayout.gds");
        assert_ok(ssio_read_file(ctx, path, 1 << 20, &data, &size));
        write_scratch(data, mutate(data, size, &seed));
        free(data);
        ssio_shapes read;
        const ssio_gds_choice choice = {1 + (int32_t)(trial / 2 % 4), SSIO_GDS_ANY, NULL};
        if (ssio_read_gds(ctx, scratch_path, &choice, &read) != SURFSIM_OK) {
            assert_contains(surfsim_context_message(ctx), scratch_path);
            assert_null(read.xy_um);
            continue;
        }
        accepted++;
        const surfsim_mask_params params = {.shapes = ssio_shapes_view(&read)};
        free(draw(&(ss_grid){.cell_um = 2, .nx = 30, .ny = 30}, &params));
        ssio_shapes_release(&read);
        test_take_warnings();
    }
    assert_in_range(accepted, mutant_count() / 10, mutant_count() * 9 / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gdstk_files_flatten_as_gdstk_does),
        cmocka_unit_test(klayout_files_flatten_as_klayout_does),
        cmocka_unit_test(a_datatype_and_a_cell_can_be_chosen),
        cmocka_unit_test(a_wrong_choice_lists_the_right_ones),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
        cmocka_unit_test(mutated_files_are_read_or_refused),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
