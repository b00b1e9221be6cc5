/* GDSII streams written record by record: what the layout tools cannot or would not write. */
#include "io/gds/gds.h"
#include "masks/files.h"
#include "support/support.h"

#include <stdio.h>

static unsigned char stream[1 << 20];
static size_t stream_size;

static void put_bytes(uint64_t value, int bytes)
{
    assert_true(stream_size + 8 < sizeof stream);
    while (bytes-- > 0)
        stream[stream_size++] = (unsigned char)(value >> 8 * bytes);
}

static void put_head(int type, int data_type, size_t data_bytes)
{
    put_bytes((4 + data_bytes) << 16 | (unsigned)type << 8 | (unsigned)data_type, 4);
}

static void put_integers(int type, int bytes, const int32_t *values, size_t count)
{
    put_head(type, bytes == 2 ? 2 : 3, (size_t)bytes * count);
    for (size_t n = 0; n < count; n++)
        put_bytes((uint64_t)values[n], bytes);
}

#define LIST(...) (const int32_t[]){__VA_ARGS__}, sizeof(const int32_t[]){__VA_ARGS__} / 4
#define SHORTS(type, ...) put_integers(type, 2, LIST(__VA_ARGS__))
#define LONGS(type, ...) put_integers(type, 4, LIST(__VA_ARGS__))
#define MARK(type) put_head(type, 0, 0)

static void put_real(double value)
{
    int exponent;
    frexp(value, &exponent);
    const int power = (int)ceil(exponent / 4.0);
    put_bytes((uint64_t)(value < 0 ? 128 : 0) + (uint64_t)(64 + power), 1);
    put_bytes((uint64_t)ldexp(fabs(value), 56 - 4 * power), 7);
}

static void put_name(int type, const char *name)
{
    const size_t bytes = (strlen(name) + 1) / 2 * 2;
    put_head(type, 6, bytes);
    for (size_t n = 0; n < bytes; n++)
        put_bytes((unsigned char)name[n], 1);
}

static void begin_cell(const char *name)
{
    SHORTS(GDS_BGNSTR, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    put_name(GDS_STRNAME, name);
}

static void next_cell(const char *name)
{
    MARK(GDS_ENDSTR);
    begin_cell(name);
}

/* Leaves the cell TOP open, with its first element at byte 62. */
static void begin_file(double unit_m)
{
    stream_size = 0;
    SHORTS(GDS_HEADER, 600);
    put_head(GDS_UNITS, 5, 16);
    put_real(1e-3);
    put_real(unit_m);
    begin_cell("TOP");
}

static void put_box(int32_t layer)
{
    MARK(GDS_BOX);
    SHORTS(GDS_LAYER, layer);
    SHORTS(GDS_BOXTYPE, 7);
    LONGS(GDS_XY, 0, 0, 2, 0, 2, 1, 0, 1, 0, 0);
    MARK(GDS_ENDEL);
}

static void put_reference(const char *name, int32_t flags, double magnification, double angle_deg)
{
    MARK(GDS_SREF);
    put_name(GDS_SNAME, name);
    SHORTS(GDS_STRANS, flags);
    put_head(GDS_MAG, 5, 8);
    put_real(magnification);
    put_head(GDS_ANGLE, 5, 8);
    put_real(angle_deg);
    LONGS(GDS_XY, 10, 0);
    MARK(GDS_ENDEL);
}

static void put_array(const char *name, int32_t columns, int32_t rows)
{
    MARK(GDS_AREF);
    put_name(GDS_SNAME, name);
    SHORTS(GDS_COLROW, columns, rows);
    LONGS(GDS_XY, 0, 0, 3 * columns, 0, 0, 3 * rows);
    MARK(GDS_ENDEL);
}

static void put_path(int32_t type, int32_t width, int32_t extension, const int32_t *xy,
                     size_t count)
{
    MARK(GDS_PATH);
    SHORTS(GDS_LAYER, 1);
    SHORTS(GDS_DATATYPE, 7);
    SHORTS(GDS_PATHTYPE, type);
    LONGS(GDS_WIDTH, width);
    LONGS(GDS_BGNEXTN, extension);
    put_integers(GDS_XY, 4, xy, count);
    MARK(GDS_ENDEL);
}

static ssio_shapes shapes_read;

/* Ends the file, padded as on tape, and reads datatype 7 of a layer. */
static surfsim_status end_and_read(int32_t layer)
{
    MARK(GDS_ENDSTR);
    MARK(GDS_ENDLIB);
    while (stream_size % 2048 != 0)
        put_bytes(0, 1);
    write_scratch(stream, stream_size);
    const surfsim_status status =
        ssio_read_gds(ctx, scratch_path, &(ssio_gds_choice){layer, 7, NULL}, &shapes_read);
    ssio_shapes kept = {.count = shapes_read.count, .vertex_count = shapes_read.vertex_count};
    memcpy(kept.extent_um, shapes_read.extent_um, sizeof kept.extent_um);
    ssio_shapes_release(&shapes_read);
    shapes_read = kept;
    return status;
}

static void assert_extent(double x0, double y0, double x1, double y1)
{
    const double expected[4] = {x0, y0, x1, y1};
    assert_ok(end_and_read(1));
    for (int n = 0; n < 4; n++)
        assert_near(shapes_read.extent_um[n], expected[n], 1e-12 * fabs(expected[n]));
}

static void any_database_unit_gives_micrometres(void **state)
{
    (void)state;
    const double units_m[] = {1e-12, 2.5e-10, 1e-9, 1e-6, 2.54e-5, 1e-3};
    for (size_t n = 0; n < SS_COUNT(units_m); n++) {
        begin_file(units_m[n]);
        put_box(1);
        assert_extent(0, 0, 2e6 * units_m[n], 1e6 * units_m[n]);
    }
    begin_file(0);
    assert_fails(end_and_read(1), SURFSIM_ERR_ARGUMENT, "byte 6: the database unit is 0 m");
}

static void absolute_flags_override_the_parent(void **state)
{
    (void)state;
    const struct {
        int32_t flags;
        double extent[4];
    } cases[] = {
        /* The parent puts the child's origin at (10, 30), and mirrors it. */
        {0, {10, 24, 22, 30}},
        {GDS_ABSOLUTE_MAGNIFICATION, {10, 28, 14, 30}},
        {GDS_ABSOLUTE_ANGLE, {10, 30, 16, 42}},
        {GDS_ABSOLUTE_ANGLE | GDS_ABSOLUTE_MAGNIFICATION | GDS_MIRRORED, {8, 30, 10, 34}},
    };
    for (size_t n = 0; n < SS_COUNT(cases); n++) {
        begin_file(1e-6);
        put_reference("PARENT", GDS_MIRRORED, 3, 90);
        next_cell("PARENT");
        put_reference("CHILD", cases[n].flags, 2, 90);
        next_cell("CHILD");
        put_box(1);
        const double *e = cases[n].extent;
        assert_extent(e[0], e[1], e[2], e[3]);
    }
}

static void odd_paths_are_drawn(void **state)
{
    (void)state;
    begin_file(1e-6);
    put_reference("WIRE", 0, 5, 0);
    next_cell("WIRE");
    put_path(GDS_SQUARE_ENDS, -2, 0, LIST(0, 0, 0, 0, 4, 0, 4, 0));
    assert_extent(9, -1, 31, 1);
    begin_file(1e-6);
    put_path(GDS_ROUND_ENDS, 6, 0, LIST(1, 1));
    assert_extent(-2, -2, 4, 4);
    begin_file(1e-6);
    put_path(GDS_FLUSH_ENDS, 2, 0, LIST(0, 0, 10, 0, 5, 0));
    assert_extent(0, -1, 11, 1);
    begin_file(1e-6);
    put_path(GDS_CUSTOM_ENDS, 2, -7, LIST(0, 0, 4, 0, 4, 9));
    assert_extent(3, 3, 5, 9);
    begin_file(1e-6);
    put_box(1);
    put_path(GDS_FLUSH_ENDS, 0, 0, LIST(0, 0, 9, 9));
    assert_extent(0, 0, 2, 1);
    assert_contains(test_take_warnings(), "paths of width 0");
    begin_file(1e-6);
    put_path(GDS_FLUSH_ENDS, 0, 0, LIST(0, 0, 9, 9));
    assert_fails(end_and_read(1), SURFSIM_ERR_ARGUMENT, "only lines");
    begin_file(1e-6);
    put_path(3, 2, 0, LIST(0, 0, 9, 9));
    assert_fails(end_and_read(1), SURFSIM_ERR_ARGUMENT, "byte 62: this path has type 3");
}

static void nodes_are_skipped_and_points_may_span_records(void **state)
{
    (void)state;
    const int node_type = 0x2A, element_flags = 0x26;
    begin_file(1e-6);
    MARK(GDS_NODE);
    SHORTS(GDS_LAYER, 40000);
    SHORTS(node_type, 7);
    LONGS(GDS_XY, 0, 0, 99, 0, 99, 99);
    MARK(GDS_ENDEL);
    MARK(GDS_BOUNDARY);
    SHORTS(element_flags, 1);
    SHORTS(GDS_LAYER, 40000);
    SHORTS(GDS_DATATYPE, 7);
    LONGS(GDS_XY, -5, 0, 5, 0);
    LONGS(GDS_XY, 5, 3, 0, 4); /* not closed */
    MARK(GDS_ENDEL);
    assert_ok(end_and_read(40000));
    assert_true(shapes_read.vertex_count == 4 && shapes_read.extent_um[0] == -5 &&
                shapes_read.extent_um[3] == 4);
}

static void faults_in_the_hierarchy_are_named(void **state)
{
    (void)state;
    begin_file(1e-6);
    put_reference("GONE\n\xFF µ", 0, 1, 0);
    assert_fails(end_and_read(1), SURFSIM_ERR_ARGUMENT,
                 "byte 62: cell \"TOP\" refers to \"GONE?? µ\", which the file does not define");
    begin_file(1e-6);
    put_reference("TOP", 0, 1, 0);
    assert_fails(end_and_read(1), SURFSIM_ERR_ARGUMENT, "byte 62: the references form a cycle");
    begin_file(1e-6);
    put_reference("A", 0, 1, 0);
    next_cell("A");
    put_array("B", 2, 2);
    next_cell("B");
    put_reference("A", 0, 1, 0);
    assert_fails(end_and_read(1), SURFSIM_ERR_ARGUMENT,
                 "cell \"B\" refers to \"A\", which contains");
    begin_file(1e-6);
    next_cell("OTHER");
    assert_fails(end_and_read(1), SURFSIM_ERR_ARGUMENT,
                 "has 2 top cells; choose a cell from \"OTHER\", \"TOP\"");
    begin_file(1e-6);
    next_cell("TOP");
    assert_fails(end_and_read(1), SURFSIM_ERR_ARGUMENT,
                 "byte 66: cell \"TOP\" is already defined, at byte 26");
    begin_file(1e-6);
    assert_fails(end_and_read(1), SURFSIM_ERR_ARGUMENT, "no shapes on any layer");
    begin_file(1e-6);
    for (int32_t layer = 100; layer > 1; layer--)
        put_box(layer);
    assert_fails(end_and_read(1), SURFSIM_ERR_ARGUMENT, " 40/7, 41/7 and more");
}

static void faults_in_elements_are_named(void **state)
{
    (void)state;
    begin_file(1e-6);
    put_array("A", 0, 1);
    assert_fails(end_and_read(1), SURFSIM_ERR_ARGUMENT,
                 "byte 62: this AREF element needs at least");
    begin_file(1e-6);
    put_reference("A", 0, -1, 0);
    assert_fails(end_and_read(1), SURFSIM_ERR_ARGUMENT, "needs a magnification above 0");
    begin_file(1e-6);
    put_reference("A", 0, 1e30, 0);
    next_cell("A");
    put_box(1);
    assert_fails(end_and_read(1), SURFSIM_ERR_ARGUMENT, "reaches (2e+30, 0) µm");
    begin_file(1e-6);
    MARK(GDS_BOUNDARY);
    assert_fails(end_and_read(1), SURFSIM_ERR_ARGUMENT,
                 "byte 66: the file is damaged: found ENDSTR where ENDEL should be");
    begin_file(1e-6);
    MARK(GDS_BOUNDARY);
    MARK(GDS_LAYER);
    assert_fails(end_and_read(1), SURFSIM_ERR_ARGUMENT, "LAYER cannot hold 0 bytes");
}

static void put_chain(int levels, bool rising_names)
{
    begin_file(1e-6);
    for (int level = 1; level < levels; level++) {
        char name[16];
        snprintf(name, sizeof name, "%05d", rising_names ? level : levels - level);
        put_array(name, 1, 1);
        next_cell(name);
    }
    put_box(1);
}

static void limits_refuse_at_once(void **state)
{
    (void)state;
    for (int order = 0; order < 2; order++) {
        put_chain(GDS_DEEPEST_NESTING, order);
        assert_extent(0, 0, 2, 1);
        put_chain(GDS_DEEPEST_NESTING + 1, order);
        assert_fails(end_and_read(1), SURFSIM_ERR_TOO_LARGE, "nested more than 256 deep");
        put_chain(10000, order);
        assert_fails(end_and_read(1), SURFSIM_ERR_TOO_LARGE, "nested more than 256 deep");
    }
    for (int32_t layer = 1; layer <= 2; layer++) {
        begin_file(1e-6);
        put_box(2);
        put_array("A", 1000, 1000);
        next_cell("A");
        put_array("B", 1000, 1000);
        next_cell("B");
        put_box(1);
        if (layer == 1)
            assert_fails(end_and_read(1), SURFSIM_ERR_TOO_LARGE, "takes 6e+12 vertices");
        else /* the array is no obstacle to another layer */
            assert_true(end_and_read(2) == SURFSIM_OK && shapes_read.count == 1);
    }
}

static void other_formats_are_recognised(void **state)
{
    (void)state;
    const char *cases[][2] = {{"", "it is empty"},
                              {"\x1F\x8B\x08", "gunzip"},
                              {"%SEMI-OASIS\r\n", "it is OASIS"},
                              {"version https://git-lfs", "git lfs pull"},
                              {"HEADER 600", "byte 0: not a GDSII file"}};
    for (size_t n = 0; n < SS_COUNT(cases); n++) {
        write_scratch(cases[n][0], strlen(cases[n][0]));
        assert_fails(ssio_read_gds(ctx, scratch_path, &(ssio_gds_choice){1, 0, NULL}, &shapes_read),
                     SURFSIM_ERR_ARGUMENT, cases[n][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_database_unit_gives_micrometres),
        cmocka_unit_test(absolute_flags_override_the_parent),
        cmocka_unit_test(odd_paths_are_drawn),
        cmocka_unit_test(nodes_are_skipped_and_points_may_span_records),
        cmocka_unit_test(faults_in_the_hierarchy_are_named),
        cmocka_unit_test(faults_in_elements_are_named),
        cmocka_unit_test(limits_refuse_at_once),
        cmocka_unit_test(other_formats_are_recognised),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
