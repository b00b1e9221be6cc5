/* PLY, STL and OBJ files in the forms that tools write, and damaged ones. */
#include "reading.h"

#include "io/file.h"
#include "io/report.h"

#include <stdio.h>
#include <stdlib.h>

#define TETRAHEDRON 0, 0, 0, 0, 2, 0, 1, 0, 0, 0, 0, 3
#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define FACES "property list uchar int vertex_indices\nend_header\n"
#define TEXT_TRIANGLE "ply\nformat ascii 1.0\nelement vertex 3\n" XYZ "element face 1\n" FACES

static const double points[] = {TETRAHEDRON};
static const uint32_t corners[] = {0, 1, 2, 0, 2, 3, 2, 1, 3, 0, 3, 1};

static struct {
    unsigned char data[1024];
    size_t size;
    bool is_big_endian;
} made;

static void put_text(const char *text)
{
    memcpy(made.data + made.size, text, strlen(text));
    made.size += strlen(text);
}

static void put_bits(uint64_t bits, size_t bytes)
{
    for (size_t at = 0; at < bytes; at++)
        made.data[made.size++] =
            (unsigned char)(bits >> 8 * (made.is_big_endian ? bytes - 1 - at : at));
}

static void put_real(double value, size_t bytes)
{
    const union {
        double real;
        uint64_t bits;
    } wide = {value};
    const union {
        float real;
        uint32_t bits;
    } narrow = {(float)value};
    put_bits(bytes == 8 ? wide.bits : narrow.bits, bytes);
}

/* Its first data byte is a line feed, and its faces come before its vertices. */
static void make_binary_ply(bool is_big_endian, const char *line_end)
{
    const char *const lines[] = {"ply",
                                 is_big_endian ? "format binary_big_endian 1.0"
                                               : "format binary_little_endian 1.0",
                                 "comment end_header \xE9",
                                 "obj_info none",
                                 "element face 4",
                                 "property uchar flags",
                                 "property list uint16 uint32 vertex_index",
                                 "property list uchar float texcoord",
                                 "element nothing 99999999999",
                                 "element vertex 4",
                                 "property int16 z",
                                 "property double x",
                                 "property uint8 red",
                                 "property float32 y",
                                 "property char nx",
                                 "property int64 ny",
                                 "property int nz",
                                 "element camera 1",
                                 "property float x",
                                 "end_header"};
    made.size = 0;
    made.is_big_endian = is_big_endian;
    for (size_t i = 0; i < SS_COUNT(lines); i++) {
        put_text(lines[i]);
        put_text(line_end);
    }
    for (size_t t = 0; t < 4; t++) {
        put_bits('\n', 1);
        put_bits(3, 2);
        for (size_t corner = 0; corner < 3; corner++)
            put_bits(corners[3 * t + corner], 4);
        put_bits(t, 1);
        for (size_t at = 0; at < t; at++)
            put_real(0.5, 4);
    }
    for (size_t v = 0; v < 4; v++) {
        put_bits((uint64_t)points[3 * v + 2], 2);
        put_real(points[3 * v], 8);
        put_bits(255, 1);
        put_real(points[3 * v + 1], 4);
        put_bits(-v, 1);
        put_bits(-v, 8);
        put_bits(-v, 4);
    }
    put_real(7, 4);
}

static void make_binary_stl(uint32_t claimed)
{
    memset(&made, 0, sizeof made);
    put_text("solid part\n facet normal 0 0 1\n");
    memset(made.data + made.size, ' ', 80 - made.size);
    made.size = 80;
    put_bits(claimed, 4);
    for (size_t t = 0; t < 4; t++) {
        made.size += 12;
        for (size_t at = 0; at < 9; at++) {
            const double value = points[3 * corners[3 * t + at / 3] + at % 3];
            put_real(value == 0 && t % 2 ? -0.0 : value, 4);
        }
        put_bits(0x7FFF, 2);
    }
}

static void assert_tetrahedron(void)
{
    assert_triples(got.xyz, TETRAHEDRON);
    assert_int_equal(got.triangles, 4);
    assert_near(volume_read(), 1, 1e-15);
    assert_string_equal(test_take_warnings(), "");
}

static void binary_ply_in_either_order_may_start_with_a_line_feed(void **state)
{
    (void)state;
    static const char *const line_ends[] = {"\n", "\r\n", "\r", " \n"};
    for (size_t form = 0; form < 2 * SS_COUNT(line_ends); form++) {
        make_binary_ply(form % 2, line_ends[form / 2]);
        assert_ok(read_bytes("a.ply", made.data, made.size));
        assert_tetrahedron();
        assert_triples(got.normals, 0, 0, 0, -1, -1, -1, -2, -2, -2, -3, -3, -3);
    }
}

static void binary_stl_may_start_with_solid(void **state)
{
    (void)state;
    for (uint32_t claimed = 0; claimed <= 4; claimed += 4) {
        make_binary_stl(claimed);
        assert_ok(read_bytes("a.stl", made.data, made.size));
        assert_tetrahedron();
    }
    assert_ok(read_bytes("no_suffix", made.data, made.size));
    assert_tetrahedron();
    assert_ok(read_bytes("padded.stl", made.data, made.size + 2));
    assert_tetrahedron();
}

static const char *const text_files[][2] = {
    {"a.ply",
     ("\xEF\xBB\xBFply\r\nformat ascii 1.0\r\nCreated by a scanner\r\nelement vertex 4\r\n" XYZ
      "property list uchar int extra\nelement edge 1\nproperty int a\nelement face 4\n" FACES
      "0 0 0 0\n0 2,0 0 2 7 7 \n\n1e0 0 0 0\n0 0 3 0\n1\n3 0 1 2\n3 0 2 3\n3 2 1 3\n3 0 3 1")},
    {"a.ply", ("ply\nformat ascii 1.0\nelement vertex 4\n" XYZ "element tristrips 1\n"
               "property list int int vertex_indices\nend_header\n0 0 0\n0 2 0\n1 0 0\n0 0 3\n"
               "11 0 1 2 3 -1 2 2 2 3 0 1\n")},
    {"a.stl",
     ("solid facet vertex \x81\x8D\nfacet normal -1.#IND 0 0\nouter loop\nvertex 0 0 0\n"
      "vertex 0 2 0\nvertex 1 0 0\nendloop\nendfacet\nendsolid facet\nSOLID\n"
      "FACET NORMAL 0 0 0 OUTER LOOP VERTEX -0 0 0 VERTEX 1 0 0 VERTEX 0 0 3 ENDLOOP ENDFACET\n"
      "facet\n\touter loop\nvertex 1,0 0 0\nvertex 0 2 0\nvertex 0 0 3\nendloop\nendfacet\n"
      "facet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 0 0 3\nvertex 0 2 0\nendloop\n"
      "endfacet\nendsolid")},
    {"a.obj",
     ("# \x81\x8D\nmtllib a.mtl\no part\nv 0 0 0 1\nv 0 2 0 0.5 0.5 0.5\nv 1 \\\n 0 0\nvt 0 0\n"
      "f -3 -2/1 -1/-1\nf 1 3 4 # before its vertex\nv 0 0 3\ng side\nusemtl v\ns off\n"
      "l 1 2\nf 3/1/ 2\\\r\n4\r\nf 1 2\n\tf 1 4 2\n")},
};

static void text_files_give_the_same_solid(void **state)
{
    (void)state;
    for (size_t i = 0; i < SS_COUNT(text_files); i++) {
        assert_ok(read_text(text_files[i][0], text_files[i][1]));
        assert_tetrahedron();
        assert_null(got.normals);
        assert_ok(read_text("no_suffix", text_files[i][1]));
        assert_tetrahedron();
    }
}

static void obj_normals_go_to_their_vertices(void **state)
{
    (void)state;
    assert_ok(read_text("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvn 0 0 1\nvn 0 1 0\n"
                                 "f 1//1 2/5/1 3//-2\nf 1//2 4//2 2//2\nv 9 9 9\n"));
    assert_triples(got.normals, 0, 0.5, 0.5, 0, 0.5, 0.5, 0, 0, 1, 0, 1, 0, 0, 0, 0);
    assert_ok(read_text("a.obj", "vn 1 0 0\nv 1 2 3\nvn 0 -1 0\nv 4 5 6\n"));
    assert_triples(got.normals, 1, 0, 0, 0, -1, 0);
}

/* A fan from one corner would reach outside these, and so have more area. */
static void concave_polygons_keep_their_area(void **state)
{
    (void)state;
    assert_ok(read_text("frame.obj", "v 0 0 0\nv 0 3 0\nv 0 3 3\nv 0 0 3\nv 0 1 1\nv 0 1 2\n"
                                     "v 0 2 2\nv 0 2 1\nf 1 2 3 4 1 5 6 7 8 5\n"));
    assert_near(area_read(), 8, 1e-12);
    uint64_t seed = 2;
    for (int count = 4; count < 100; count++) {
        char text[16384] = "";
        double area = 0, radii[100];
        const double step = (count % 2 ? 2 : -2) * acos(-1) / count;
        for (int at = 0; at < count; at++) {
            radii[at] = 0.1 + test_random(&seed);
            const double u = radii[at] * cos(at * step), v = radii[at] * sin(at * step);
            sprintf(text + strlen(text), "v %.17g %.17g %.17g\n", 0.6 * u, v + 4e6, 0.8 * u);
        }
        for (int at = 0; at < count; at++) {
            sprintf(text + strlen(text), at ? " %d" : "f %d", at + 1);
            area += radii[at] * radii[(at + 1) % count] * fabs(sin(step)) / 2;
        }
        assert_ok(read_text("star.obj", text));
        assert_int_equal(got.triangles, count - 2);
        assert_near(area_read(), area, 1e-7);
    }
}

static void a_void_vertex_takes_its_triangles_with_it(void **state)
{
    (void)state;
    assert_ok(read_text("a.obj", "v nan 0 0\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 2 3 4\n"));
    assert_int_equal(got.dropped, 1);
    assert_int_equal(got.triangles, 1);
    assert_near(area_read(), 0.5, 0);
    assert_contains(test_take_warnings(), "1 of its 2 triangles");
}

static void bad_files_name_the_line_and_the_cause(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"a.ply",
         "ply\nformat binary_big_endian 1.0\nelement vertex 4000000000\n" XYZ "end_header\n",
         "claims 4000000000 of the element vertex, but the file has room for only 0"},
        {"a.ply",
         "ply\nformat ascii 1.0\nelement vertex 1537228672809129302\n" XYZ "end_header\n1 2 3",
         "room for only 1"},
        {"a.ply", "ply\nformat ascii 1.0\nelement vertex -1\n", "a.ply:3: \"-1\" is not a count"},
        {"a.ply", "ply\nformat utf8 1.0\n", "accepted: ascii, binary_little_endian"},
        {"a.ply", "ply\nformat ascii 1.0\nelement vertex 1\nproperty real x\n",
         "a.ply:4: \"real\""},
        {"a.ply", "ply\nformat ascii 1.0\nelement vertex 1\nend_header\n", "x, y and z"},
        {"a.ply", "ply\nformat ascii 1.0\nelement vertex 0\n" XYZ "end_header\n", "no points"},
        {"a.ply", TEXT_TRIANGLE "0 0 0\n1 0 0\n0 1 0\n3 0 1 3\n",
         "a.ply:13: face 0 names vertex 3"},
        {"a.ply", TEXT_TRIANGLE "0 0 0\n1 0\n0 1 0\n3 0 1 2\n", "a.ply:11: the line ends"},
        {"a.ply", TEXT_TRIANGLE "0 0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n", "a.ply:10: this line has more"},
        {"a.ply", TEXT_TRIANGLE "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n3 0 1 2\n",
         "a.ply:14: the file goes on"},
        {"a.ply", TEXT_TRIANGLE "0 0 0\n1 0 0\n0 1 0.000\n", "ends after 0"},
        {"a.ply", "1 2 3\n", "starts with the word \"ply\""},
        {"a.stl", "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\n",
         "a.stl:2: the file is cut off"},
        {"a.stl", "solid\nfacet\nvertex 0 0 O\n", "a.stl:3: \"O\" is not a number"},
        {"a.obj", "v 0 0 0\nf 1 1 2\nf 1 1 1\n",
         "a.obj:2: a face names vertex 2, but the file has 1"},
        {"a.obj", "v 0 0 0\nf 0 1 1\n", "numbered from 1"},
        {"a.obj", "v 0 0 0\nf -1 -2 1\n", "a.obj:2: the corner -2 counts back"},
        {"a.obj", "v 0 0 0\nsurf 0 1 0 1 1\n", "NURBS"},
    };
    for (size_t i = 0; i < SS_COUNT(cases); i++)
        assert_fails(read_text(cases[i][0], cases[i][1]), SURFSIM_ERR_ARGUMENT, cases[i][2]);
    make_binary_stl(UINT32_MAX);
    assert_fails(read_bytes("a.stl", made.data, made.size), SURFSIM_ERR_ARGUMENT,
                 "claims 4294967295 triangles, but the file holds only 4");
}

static void every_cut_of_a_binary_file_is_refused(void **state)
{
    (void)state;
    for (make_binary_ply(false, "\n"); made.size-- > 0;)
        assert_fails(read_bytes("a.ply", made.data, made.size), SURFSIM_ERR_ARGUMENT, "a.ply");
    for (make_binary_stl(4); made.size-- > 0;)
        assert_fails(read_bytes("a.stl", made.data, made.size), SURFSIM_ERR_ARGUMENT, "a.stl");
}

static void damaged_files_are_read_or_refused_as_bad_input(void **state)
{
    (void)state;
    static const char table[] =
        "//x;y;\"z\";nx;ny;nz\n2\n1,5;2;3;0;0;-1\n\"4\";5e1;6;0;1;0 # end\n";
    static const char likely[] = "0199 \n\r\t-.,;/\\#\"e\xFF";
    uint64_t seed = 3;
    for (size_t trial = 0; trial < 3500; trial++) {
        const size_t kind = trial % (SS_COUNT(text_files) + 3);
        made.size = 0;
        if (kind < 2)
            kind ? make_binary_stl(4) : make_binary_ply(trial % 2, "\n");
        else
            put_text(kind == 2 ? table : text_files[kind - 3][1]);
        for (size_t change = 0; change <= trial % 3; change++)
            made.data[(size_t)(test_random(&seed) * (double)made.size)] =
                (unsigned char)likely[(size_t)(test_random(&seed) * sizeof likely)];
        if (read_bytes("damaged", made.data, made.size) != SURFSIM_OK)
            assert_contains(surfsim_context_message(ctx), "damaged:");
    }
}

static void written_files_come_back(void **state)
{
    (void)state;
    const double normals[3][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}, {0.5, 0, -1, 9}};
    const surfsim_vertex_values values[] = {
        {"nx", normals[0]}, {"ny", normals[1]}, {"nz", normals[2]}};
    surfsim_mesh_write_params params;
    surfsim_mesh_write_params_init(&params, sizeof params);
    params.values = values;
    params.value_count = 3;
    params.colours = (const uint8_t *)"RGBrgb123456";
    params.comment = "m\nend_header\n";
    surfsim_mesh *mesh;
    assert_ok(surfsim_mesh_create(ctx, points, 4, corners, 4, &mesh));
    assert_ok(surfsim_mesh_write(ctx, mesh, "a.stl", &params));
    assert_ok(read_path("a.stl"));
    assert_tetrahedron();
    assert_ok(surfsim_mesh_write(ctx, mesh, "a.ply", &params));
    assert_ok(read_path("a.ply"));
    assert_tetrahedron();
    assert_triples(got.normals, 1, 5, 0.5, 2, 6, 0, 3, 7, -1, 4, 8, 9);
    unsigned char *data;
    size_t size;
    assert_ok(ssio_read_file(ctx, "a.ply", 1024, &data, &size));
    assert_contains((char *)data, "float z\nproperty uchar red\n");
    assert_memory_equal(data + size - 4 * 13 - 15, "456", 3);
    free(data);

    static const char *const bad_names[] = {"two words", "", "Red", "ny", NULL};
    for (size_t i = 0; i < SS_COUNT(bad_names); i++) {
        params.values = (surfsim_vertex_values[]){values[0], values[1], {bad_names[i], normals[2]}};
        assert_fails(surfsim_mesh_write(ctx, mesh, "a.ply", &params), SURFSIM_ERR_ARGUMENT,
                     "values[2]");
    }
    surfsim_mesh_destroy(mesh);
}

static void map_coordinates_stay_exact(void **state)
{
    (void)state;
    double far[12];
    for (size_t at = 0; at < 12; at++)
        far[at] = 1000 * points[at] + (double[]){500000.123, 4200000.456, 3000.789}[at % 3];
    for (size_t triangles = 0; triangles <= 4; triangles += 4) {
        surfsim_mesh *mesh;
        assert_ok(surfsim_mesh_create(ctx, far, 4, corners, triangles, &mesh));
        assert_ok(surfsim_mesh_write(ctx, mesh, "a.ply", NULL));
        assert_string_equal(test_take_warnings(), "");
        assert_ok(read_path("a.ply"));
        assert_same_triples(got.xyz, far, 12);
        assert_int_equal(surfsim_mesh_write(ctx, mesh, "a.stl", NULL),
                         triangles ? SURFSIM_OK : SURFSIM_ERR_ARGUMENT);
        assert_contains(triangles ? test_take_warnings() : surfsim_context_message(ctx), ".ply");
        surfsim_mesh_destroy(mesh);
    }
}

static void unseen_characters_are_named(void **state)
{
    (void)state;
    assert_fails(read_text("a.obj", "v 0 0 0\nv\xC2\xA0"
                                    "1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n"),
                 SURFSIM_ERR_ARGUMENT, "a.obj:2: \"v<U+00A0>1\" holds a character");
    assert_fails(read_text("a.obj", "v 0 0 0\n\xEF\xBB\xBFv 1 0 0\n"), SURFSIM_ERR_ARGUMENT,
                 "<U+FEFF>v");
    assert_ok(read_text("a.obj", "v 0 0 0\n\xEF\xBB\xBF# joined\n#\xC2\xA0note\nv 1 0 0\n"));
    assert_int_equal(got.vertices, 2);
    assert_fails(read_text("a.csv", "x,y,z\n1,2,\xE2\x88\x92"
                                    "3\n"),
                 SURFSIM_ERR_ARGUMENT, "\"<U+2212>3\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binary_ply_in_either_order_may_start_with_a_line_feed),
        cmocka_unit_test(binary_stl_may_start_with_solid),
        cmocka_unit_test(text_files_give_the_same_solid),
        cmocka_unit_test(obj_normals_go_to_their_vertices),
        cmocka_unit_test(concave_polygons_keep_their_area),
        cmocka_unit_test(a_void_vertex_takes_its_triangles_with_it),
        cmocka_unit_test(bad_files_name_the_line_and_the_cause),
        cmocka_unit_test(every_cut_of_a_binary_file_is_refused),
        cmocka_unit_test(damaged_files_are_read_or_refused_as_bad_input),
        cmocka_unit_test(written_files_come_back),
        cmocka_unit_test(unseen_characters_are_named),
        cmocka_unit_test(map_coordinates_stay_exact),
    };
    return cmocka_run_group_tests(tests, scratch_setup, reading_teardown);
}
