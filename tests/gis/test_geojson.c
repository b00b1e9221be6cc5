/* GeoJSON in and out. The texts here use ' for ". */
#include "io/file.h"
#include "io/gis/geojson.h"
#include "io/report.h"
#include "support/scratch.h"

#include <locale.h>
#include <stdlib.h>

#define CRS(name) "'crs': {'type': 'name', 'properties': {'name': '" name "'}}, "
#define DEGREES CRS("urn:ogc:def:crs:OGC:1.3:CRS84")
#define POINT(members, xy) "{" members "'type': 'Point', 'coordinates': [" xy "]}"

static const ssio_raster local = {.grid = {NULL, 6, 4, {0, 0}, 10}};
static const ssio_raster etna = {.grid = {NULL, 500, 400, {499000, 4175000}, 10},
                                 .crs.epsg = 32633};

static surfsim_status parse(const char *text, const ssio_raster *terrain, ssio_features *features)
{
    char json[2048];
    ssio_format(json, sizeof json, "%s", text);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    return ssio_geojson_read(ctx, scratch_text("shapes.geojson", json), terrain, features);
}

static void a_layer_from_qgis_is_read(void **state)
{
    (void)state;
    const char *text =
        "\xEF\xBB\xBF{'type': 'FeatureCollection', 'name': 'vents', 'features': [\r\n"
        "{'type': 'Feature', 'properties': {'Name': 'Città', 'rate': 0.1, 'id': 7, 'end': null, "
        "'on': true}, 'geometry': {'type': 'MultiPoint', 'coordinates': [[1.5, 2, 900], [3, 4]]}},"
        "{'type': 'Feature', 'properties': {}, 'geometry': null},"
        "{'type': 'Feature', 'properties': {'rate': 0.30000000000000004}, 'geometry': "
        "{'type': 'MultiLineString', 'coordinates': [[[0, 0], [5, 6], [7, 8]]]}},"
        "{'type': 'Feature', 'properties': null, 'geometry': {'type': 'GeometryCollection', "
        "'geometries': [{'type': 'Polygon', 'coordinates': [[[-90, 10], [40, 10], [40, 99], "
        "[-90, 99]], [[10, 20], [20, 20], [20, 30], [10, 30], [10, 20]]]}]}}]}";
    ssio_features features;
    assert_non_null(setlocale(LC_ALL, "de_DE.UTF-8"));
    assert_ok(parse(text, &local, &features));
    setlocale(LC_ALL, "C");
    assert_contains(test_take_warnings(), "feature 2 has no geometry");
    assert_int_equal(features.count, 4);
    const ssio_feature *items = features.items;
    assert_true(items[0].kind == SSIO_FEATURE_POINT && items[0].xy_m[0] == 1.5);
    assert_true(items[1].number == 1 && items[1].point_count == 1 && items[1].xy_m[1] == 4);
    assert_string_equal(ssio_feature_property(&items[1], "name"), "Città");
    assert_string_equal(ssio_feature_property(&items[1], "rate"), "0.1");
    assert_string_equal(ssio_feature_property(&items[1], "id"), "7");
    assert_string_equal(ssio_feature_property(&items[1], "on"), "true");
    assert_null(ssio_feature_property(&items[1], "end"));
    assert_true(items[2].kind == SSIO_FEATURE_LINE && items[2].point_count == 3);
    assert_string_equal(ssio_feature_property(&items[2], "rate"), "0.30000000000000004");
    assert_true(items[3].number == 4 && items[3].point_count == 5 && items[3].hole_count == 1);
    assert_null(ssio_feature_property(&items[3], "rate"));

    ssio_raster mask;
    assert_ok(ssio_features_fill(ctx, &features, &local, &mask));
    const double expected[4][6] = {{1, 1, 1, 1}, {1, 0, 1, 1}, {1, 1, 1, 1}, {0}};
    assert_memory_equal(mask.values, expected, sizeof expected);
    ssio_raster_release(&mask);
    ssio_features_release(&features);
}

static void the_numbers_and_the_name_decide_the_system(void **state)
{
    (void)state;
    const struct {
        const char *text;
        const ssio_raster *terrain;
        double x_m;
    } cases[] = {{POINT("", "15, 37.7"), &etna, 500000},
                 {POINT(DEGREES, "15, 37.7"), &etna, 500000},
                 {POINT(DEGREES, "500123, 4176000"), &etna, 500123},
                 {POINT(CRS("EPSG:32633"), "15, 37.7"), &etna, 15},
                 {POINT(DEGREES, "15, 37.7"), &local, 15},
                 {POINT(CRS("EPSG:32633"), "500123, 4176000"), &local, 500123}};
    for (size_t i = 0; i < SS_COUNT(cases); i++) {
        ssio_features features;
        assert_ok(parse(cases[i].text, cases[i].terrain, &features));
        assert_near(features.items[0].xy_m[0], cases[i].x_m, 1e-6);
        ssio_features_release(&features);
    }
}

static void mistakes_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"{'type': 'Point',\n'coordinates': [1, 2", "shapes.geojson:2:"},
        {"[1, 2]", "is not GeoJSON"},
        {"{'type': 'FeatureCollection', 'features': []}", "holds no shapes"},
        {"{'type': 'Circle'}", "feature 1 has the type \"Circle\""},
        {"{'type': 'MultiPoint'}", "lacks its list of coordinates"},
        {POINT("", "'1', '2'"), "not pairs of numbers"},
        {"{'type': 'LineString', 'coordinates': [[1, 2]]}", "at least two points"},
        {"{'type': 'Polygon', 'coordinates': [[[1, 2], [3, 4]]]}", "at least three points"},
        {POINT(CRS("urn:ogc:def:crs:EPSG::3004"), "2520000, 4176000"),
         "ogr2ogr -t_srs EPSG:32633 projected.geojson shapes.geojson"},
    };
    ssio_features features;
    for (size_t i = 0; i < SS_COUNT(cases); i++) {
        assert_fails(parse(cases[i][0], &etna, &features), SURFSIM_ERR_ARGUMENT, cases[i][1]);
        assert_null(features.items);
    }
    assert_fails(parse(POINT(DEGREES, "15, 37.7"), &(ssio_raster){.grid = etna.grid}, &features),
                 SURFSIM_ERR_ARGUMENT, "is in longitude and latitude");
}

static void assert_outline_has(const float cells[4][6], const char *part)
{
    char *text;
    assert_ok(ssio_geojson_write_outline(ctx, "flow.geojson", &local,
                                         (ssio_layer){cells, SURFSIM_FLOAT32}));
    assert_ok(ssio_read_text(ctx, "flow.geojson", 1 << 16, &text));
    assert_contains(text, part);
    free(text);
}

static void outer_rings_run_anticlockwise_and_holes_clockwise(void **state)
{
    (void)state;
    assert_outline_has((const float[4][6]){{1, 1, 1}, {1, NAN, 1}, {1, 1, 1}},
                       "[[[0, 40], [0, 10], [30, 10], [30, 40], [0, 40]],\n"
                       " [[10, 20], [10, 30], [20, 30], [20, 20], [10, 20]]]");
    assert_outline_has((const float[4][6]){{0}}, "\"features\": []");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_layer_from_qgis_is_read),
        cmocka_unit_test(the_numbers_and_the_name_decide_the_system),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(outer_rings_run_anticlockwise_and_holes_clockwise),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
