/* DXF files as programs and editors leave them, their units and layers, and what is refused. */
#include "io/report.h"
#include "masks/dxf_text.h"
#include "masks/files.h"
#include "support/support.h"

#define DISC "0 CIRCLE 40 1 "
#define IN_UM DXF_HEADER_IN(13)

static double radius_um(ssio_dxf_choice choice)
{
    assert_ok(dxf_read(choice));
    return dxf_shapes.extent_um[2];
}

static void assert_reads_disc(const void *data, size_t size)
{
    write_scratch(data, size);
    ssio_shapes read;
    assert_ok(ssio_read_dxf(ctx, scratch_path, &(ssio_dxf_choice){"top metal", NULL, 1, 0}, &read));
    assert_near(read.extent_um[2], 2.5, 0);
    ssio_shapes_release(&read);
}

static void line_ends_padding_and_comments_change_nothing(void **state)
{
    (void)state;
    const char *const files[] = {
        "0\nSECTION\n2\nENTITIES\n0\nCIRCLE\n8\nTop Metal\n40\n2.5\n0\nENDSEC",
        "0\rsection\r2\rentities\r0\rcircle\r8\rtop metal\r40\r2,5\r0\rendsec\r0\rEOF\rjunk\r",
        ("\xEF\xBB\xBF\r\n999\r\nby someone\r\n  0\r\nSECTION\r\n  2\r\nENTITIES \r\n  "
         "0\r\nCIRCLE\r\n"
         "  5\r\n\r\n999\r\n0\r\n008\r\nTOP METAL\r\n\t40\r\n  "
         "+2.5E+00\t\r\n1001\r\nAPP\r\n1040\r\n"
         "9\r\n  0\r\nENDSEC\r\n\r\n\x1A"),
    };
    for (size_t n = 0; n < SS_COUNT(files); n++)
        assert_reads_disc(files[n], strlen(files[n]));
    unsigned char utf16[256] = {0xFF, 0xFE};
    for (size_t n = 0; files[0][n]; n++)
        utf16[2 + 2 * n] = (unsigned char)files[0][n];
    assert_reads_disc(utf16, 2 + 2 * strlen(files[0]));
}

static void the_header_gives_the_unit_unless_the_caller_does(void **state)
{
    (void)state;
    const struct {
        int code;
        double um;
    } units[] = {{1, 25400}, {4, 1e3}, {5, 1e4}, {9, 25.4}, {12, 1e-3}, {13, 1}, {0, 1}};
    for (size_t n = 0; n < SS_COUNT(units); n++)
        for (int given_um = 0; given_um <= 7; given_um += 7) {
            dxf_put("0 SECTION 2 HEADER 9 $INSUNITS 70 %d 0 ENDSEC " DXF_ENTITIES(DISC),
                    units[n].code);
            assert_near(radius_um((ssio_dxf_choice){.unit_um = given_um}),
                        given_um ? given_um : units[n].um, 0);
            assert_int_equal(strstr(test_take_warnings(), "gives no unit") != NULL,
                             !given_um && !units[n].code);
        }
}

static void names_in_code_pages_and_escapes_are_matched(void **state)
{
    (void)state;
    const char *const cases[][3] = {{"ANSI_1252", "\xB5m", "µm"},
                                    {"ANSI_1252", "µm", "µM"},
                                    {"ansi_932", "\x95\x5C", "表"},
                                    {"dos850", "\x8Etzen", "Ätzen"},
                                    {"unknown", "\\U+8868\\U+00b5\\U+0041", "表µA"}};
    for (size_t n = 0; n < SS_COUNT(cases); n++) {
        dxf_put("0 SECTION 2 HEADER 9 $DWGCODEPAGE 3 %s 0 ENDSEC " DXF_ENTITIES(
                    DISC "8 %s 0 CIRCLE 40 2"),
                cases[n][0], cases[n][1]);
        assert_near(radius_um((ssio_dxf_choice){.layer = cases[n][2]}), 1, 0);
    }
}

static void only_shapes_that_show_make_a_layer_and_a_block_can_be_chosen(void **state)
{
    (void)state;
    const char *file = IN_UM DXF_BLOCKS("0 BLOCK 2 Used " DISC
                                        "8 A 0 ENDBLK 0 BLOCK 2 Spare 0 CIRCLE 40 3 0 ENDBLK")
        DXF_ENTITIES("0 INSERT 2 Used 0 MTEXT 8 B 0 CIRCLE 8 C 40 9 67 1 0 CIRCLE 8 A 40 9 60 1");
    dxf_put("%s", file);
    assert_near(radius_um((ssio_dxf_choice){0}), 1, 0);
    assert_string_equal(test_take_warnings(), "");
    dxf_put("%s", file);
    assert_near(radius_um((ssio_dxf_choice){.block = "spare"}), 3, 0);
    dxf_put("%s", file);
    assert_fails(dxf_read((ssio_dxf_choice){.block = "x"}), SURFSIM_ERR_ARGUMENT,
                 "has no block \"x\"; it has \"Spare\", \"Used\"");
    dxf_put("%s", file);
    assert_fails(dxf_read((ssio_dxf_choice){.layer = "B"}), SURFSIM_ERR_ARGUMENT,
                 "has no shapes on layer \"B\"; its layers are \"A\"");
}

static void what_is_left_out_is_warned_of_and_other_layers_are_not_read(void **state)
{
    (void)state;
    dxf_put(IN_UM DXF_ENTITIES(
        "0 TEXT 0 DIMENSION 0 CIRCLE 40 0 0 LINE 0 LINE 8 X 11 nan 0 REGION 8 X " DISC));
    assert_near(radius_um((ssio_dxf_choice){.layer = "0"}), 1, 0);
    const char *warnings = test_take_warnings();
    assert_contains(warnings, "line 16: text, dimensions, points and guide lines, such as this "
                              "one, are left out (2 in all)");
    assert_contains(warnings, "line 20: shapes that cover no area");
}

static void bad_files_are_refused_with_the_cause(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"", "has no ENTITIES section"},
        {"solid cube", "line 1: a group code from 0 to 1071 must stand here; this is not a DXF"},
        {"AC1032", "is a DWG file"},
        {IN_UM DXF_ENTITIES("0 CIRCLE 40 " DISC), "line 19: a group code"},
        {IN_UM DXF_ENTITIES(""), "has no shapes on any layer"},
        {IN_UM DXF_ENTITIES("0 ENDSEC " DISC), "line 18: this entity lies outside any SECTION"},
        {IN_UM DXF_ENTITIES("0 CIRCLE 40 1.#INF"), "line 18: the value of group code 40 must be"},
        {IN_UM DXF_ENTITIES("0 CIRCLE 40 1e300"), "line 16: this CIRCLE reaches (1e+300, 0) µm"},
        {IN_UM DXF_ENTITIES("0 CIRCLE 40 0"), "line 16: neither this nor anything else"},
        {IN_UM DXF_ENTITIES(DISC "0 REGION"), "line 20: this REGION cannot be drawn; explode"},
        {IN_UM DXF_ENTITIES(DISC "210 0 220 1 230 0"), "not parallel to the xy plane"},
        {IN_UM DXF_ENTITIES("0 POLYLINE 70 64"), "this POLYLINE is a 3D mesh"},
        {IN_UM DXF_ENTITIES("0 HATCH 91 1 92 0 72 9"), "has an edge of type 9"},
        {IN_UM DXF_ENTITIES("0 HATCH 91 1 92 0 72 1 11 5"), "line 16: an outline does not close"},
        {IN_UM DXF_ENTITIES("0 SPLINE 71 1 10 0 10 1 40 0"), "2 control points and 1 knots"},
        {IN_UM DXF_ENTITIES("0 SPLINE 71 1 10 0 10 1 40 0 40 2 40 1 40 3"),
         "knots that never fall"},
        {IN_UM DXF_ENTITIES("0 SPLINE 11 0"), "neither control points nor two fit points"},
        {DXF_HEADER_IN(6) DXF_ENTITIES(DISC),
         "line 8: $INSUNITS says metres, which makes the layer 2 m by 2 m"},
        {DXF_HEADER_IN(19) DXF_ENTITIES(DISC), "line 8: $INSUNITS is 19"},
        {IN_UM DXF_ENTITIES("0 INSERT 2 B"), "block \"B\", which the file does not define"},
        {IN_UM DXF_BLOCKS("0 BLOCK 2 B 70 4 0 ENDBLK") DXF_ENTITIES("0 INSERT 2 B"),
         "in another file"},
        {IN_UM DXF_BLOCKS("0 BLOCK 2 B 0 ENDBLK 0 BLOCK 2 b 0 ENDBLK") DXF_ENTITIES("0 INSERT 2 B"),
         "defines twice"},
        {IN_UM DXF_BLOCKS("0 BLOCK 2 A 0 INSERT 2 B 0 ENDBLK 0 BLOCK 2 B 0 INSERT 2 A 0 ENDBLK")
             DXF_ENTITIES("0 INSERT 2 A"),
         "block \"A\", which contains itself"},
    };
    for (size_t n = 0; n < SS_COUNT(cases); n++) {
        dxf_put("%s", cases[n][0]);
        assert_fails(dxf_read((ssio_dxf_choice){0}), SURFSIM_ERR_ARGUMENT, cases[n][1]);
    }
    assert_fails(dxf_read((ssio_dxf_choice){.unit_um = -1}), SURFSIM_ERR_ARGUMENT, "unit_um is -1");
    assert_fails(dxf_read((ssio_dxf_choice){.nested = 3}), SURFSIM_ERR_ARGUMENT, "nested is 3");
}

/* Block n places block n - 1 as `array` says. Block 0 holds a disc on layer "deep". */
static void put_tower(int levels, const char *array)
{
    dxf_put(IN_UM "0 SECTION 2 BLOCKS 0 BLOCK 2 0 " DISC "8 deep 0 ENDBLK");
    for (int n = 1; n < levels; n++)
        dxf_put("0 BLOCK 2 %d 0 INSERT 2 %d %s 0 ENDBLK", n, n - 1, array);
    dxf_put("0 ENDSEC " DXF_ENTITIES(DISC "0 INSERT 2 %d"), levels - 1);
}

static void deep_blocks_and_huge_arrays_are_refused_unless_on_other_layers(void **state)
{
    (void)state;
    const ssio_dxf_choice deep = {.layer = "deep"};
    const char *huge = "70 2000000000 44 1 71 2000000000 45 1";
    put_tower(256, "");
    assert_ok(dxf_read(deep));
    put_tower(257, "");
    assert_fails(dxf_read(deep), SURFSIM_ERR_TOO_LARGE, "nested more than 256 deep");
    put_tower(40, "70 2 44 1");
    assert_fails(dxf_read(deep), SURFSIM_ERR_TOO_LARGE, "the limit is 16777216");
    put_tower(100, huge);
    assert_fails(dxf_read(deep), SURFSIM_ERR_TOO_LARGE, "the limit is 16777216");
    put_tower(100, huge);
    assert_near(radius_um((ssio_dxf_choice){.layer = "0"}), 1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(line_ends_padding_and_comments_change_nothing),
        cmocka_unit_test(the_header_gives_the_unit_unless_the_caller_does),
        cmocka_unit_test(names_in_code_pages_and_escapes_are_matched),
        cmocka_unit_test(only_shapes_that_show_make_a_layer_and_a_block_can_be_chosen),
        cmocka_unit_test(what_is_left_out_is_warned_of_and_other_layers_are_not_read),
        cmocka_unit_test(bad_files_are_refused_with_the_cause),
        cmocka_unit_test(deep_blocks_and_huge_arrays_are_refused_unless_on_other_layers),
    };
    return cmocka_run_group_tests(tests, scratch_setup, dxf_teardown);
}
