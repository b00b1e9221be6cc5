/* DXF files from ezdxf and KLayout, against each tool's own shapes. See fixtures/write_dxf.py. */
#include "io/file.h"
#include "io/report.h"
#include "masks/files.h"
#include "support/support.h"

#include <stdlib.h>

/* Our chords stray by 0.005 µm, and the tools' by about as much. */
#define CURVES_UM 0.01

static void compare_layer(const char *file, const char *flat, int layer, const char *suffix,
                          double allowance_um)
{
    char name[16];
    ssio_format(name, sizeof name, "L%d%s", layer, suffix);
    shapes expected = {0};
    read_flat(flat, layer, &expected);
    ssio_shapes read;
    assert_ok(ssio_read_dxf(ctx, fixture_path(file), &(ssio_dxf_choice){.layer = name}, &read));
    const double difference_um = mask_difference_um(&read, &expected);
    if (difference_um > allowance_um)
        fail_msg("layer %s of %s is %g µm off", name, file, difference_um);
    ssio_shapes_release(&read);
}

static void ezdxf_files_give_what_ezdxf_draws(void **state)
{
    (void)state;
    for (int layer = 1; layer <= 7; layer++) {
        compare_layer("ezdxf_2018_mm.dxf", "ezdxf.txt", layer, "", CURVES_UM);
        compare_layer("ezdxf_2018_binary.dxf", "ezdxf.txt", layer, "", CURVES_UM);
        const char *warnings = test_take_warnings();
        if (layer == 1)
            assert_contains(warnings, "text, dimensions");
        else
            assert_string_equal(warnings, "");
    }
    for (int layer = 1; layer <= 5; layer++) {
        compare_layer("ezdxf_r12.dxf", "ezdxf.txt", layer, "", CURVES_UM);
        compare_layer("ezdxf_r12_binary.dxf", "ezdxf.txt", layer, "", CURVES_UM);
        assert_contains(test_take_warnings(), "gives no unit, so it is read in µm");
    }
}

static void klayout_files_give_its_layout_in_every_polygon_mode(void **state)
{
    (void)state;
    const char *const files[] = {"klayout_polyline.dxf", "klayout_lwpolyline.dxf",
                                 "klayout_solid.dxf", "klayout_hatch.dxf", "klayout_line.dxf"};
    const double its_grid_um = 0.002;
    for (size_t n = 0; n < SS_COUNT(files); n++)
        for (int layer = 1; layer <= 6; layer++)
            compare_layer(files[n], "klayout.txt", layer, "D0",
                          layer == 2 ? CURVES_UM : its_grid_um);
    assert_string_equal(test_take_warnings(), "");
}

static void a_layer_is_named_in_utf8_whatever_the_code_page(void **state)
{
    (void)state;
    const char *const files[] = {"ezdxf_r12.dxf", "ezdxf_r12_binary.dxf"};
    for (size_t n = 0; n < SS_COUNT(files); n++) {
        surfsim_layout_params params;
        surfsim_layout_params_init(&params, sizeof params);
        surfsim_layout *layout;
        assert_fails(surfsim_layout_read(ctx, fixture_path(files[n]), &params, &layout),
                     SURFSIM_ERR_ARGUMENT,
                     "several layers; choose from \"L1\", \"L2\", \"L3\", \"L5\", \"L4\", "
                     "\"other\", \"Маска Ω\"");
        params.layer_name = "Маска Ω";
        params.unit_um = 10;
        assert_ok(surfsim_layout_read(ctx, fixture_path(files[n]), &params, &layout));
        assert_int_equal(surfsim_layout_polygons(layout).count, 1);
        assert_near(surfsim_layout_polygons(layout).xy_um[0], 60, 0);
        surfsim_layout_destroy(layout);
    }
}

static void a_file_cut_before_its_entities_end_is_refused(void **state)
{
    (void)state;
    const char *const files[] = {"ezdxf_r12.dxf", "ezdxf_r12_binary.dxf"};
    for (size_t n = 0; n < SS_COUNT(files); n++) {
        unsigned char *data;
        size_t size;
        assert_ok(ssio_read_file(ctx, fixture_path(files[n]), 1 << 20, &data, &size));
        ssio_shapes read;
        for (size_t kept = 30; kept < size - sizeof "  0\nEOF\n"; kept += 7) {
            write_scratch(data, kept);
            assert_fails(ssio_read_dxf(ctx, scratch_path, &(ssio_dxf_choice){.layer = "L1"}, &read),
                         SURFSIM_ERR_ARGUMENT, "cut off");
        }
        free(data);
    }
}

/* Damage that leaves a text file's lines in step, and so reaches the geometry. */
static void change_digits(unsigned char *data, size_t size, uint64_t *seed)
{
    for (int tries = 0; tries < 40; tries++) {
        unsigned char *at = data + (size_t)(test_random(seed) * (double)size);
        if (*at >= '0' && *at <= '9')
            *at = (unsigned char)('0' + test_random(seed) * 10);
    }
}

static void mutated_files_are_read_or_refused(void **state)
{
    (void)state;
    const char *const files[] = {"ezdxf_2018_mm.dxf", "ezdxf_2018_binary.dxf", "ezdxf_r12.dxf",
                                 "ezdxf_r12_binary.dxf", "klayout_line.dxf"};
    uint64_t seed = 1;
    long accepted = 0;
    for (long trial = 0; trial < mutant_count(); trial++) {
        unsigned char *data;
        size_t size;
        assert_ok(ssio_read_file(ctx, fixture_path(files[trial % 5]), 1 << 20, &data, &size));
        if (trial % 2)
            change_digits(data, size, &seed);
        write_scratch(data, trial % 2 ? size : mutate(data, size, &seed));
        free(data);
        char layer[16];
        ssio_format(layer, sizeof layer, "L%ld%s", 1 + trial % 7, trial % 5 == 4 ? "D0" : "");
        ssio_shapes read;
        if (ssio_read_dxf(ctx, scratch_path, &(ssio_dxf_choice){.layer = layer}, &read) !=
            SURFSIM_OK) {
            assert_contains(surfsim_context_message(ctx), scratch_path);
            assert_null(read.xy_um);
            continue;
        }
        accepted++;
        free(draw(&(ss_grid){.cell_um = 2, .nx = 30, .ny = 30},
                  &(surfsim_mask_params){.shapes = ssio_shapes_view(&read)}));
        ssio_shapes_release(&read);
        test_take_warnings();
    }
    assert_in_range(accepted, mutant_count() / 10, mutant_count() * 9 / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ezdxf_files_give_what_ezdxf_draws),
        cmocka_unit_test(klayout_files_give_its_layout_in_every_polygon_mode),
        cmocka_unit_test(a_layer_is_named_in_utf8_whatever_the_code_page),
        cmocka_unit_test(a_file_cut_before_its_entities_end_is_refused),
        cmocka_unit_test(mutated_files_are_read_or_refused),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
