/* The picture of a map: its classes, and where things land in it. */
#include "io/picture/map_scene.h"
#include "io/report.h"
#include "support/scratch.h"

#include <png.h>
#include <stdlib.h>

/* The pixels of one colour to the left of the legend. */
typedef struct patch {
    double count, x, y; /* and their middle */
} patch;

static patch find_colour(ssio_colour colour)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, "map.png"));
    image.format = PNG_FORMAT_RGB;
    uint8_t *rgb = ssio_alloc(ctx, (size_t)image.width * image.height, 3);
    assert_true(png_image_finish_read(&image, NULL, rgb, 0, NULL));
    const uint8_t wanted[3] = {(uint8_t)colour.red, (uint8_t)colour.green, (uint8_t)colour.blue};
    patch found = {0};
    for (size_t y = 0; y < image.height; y++)
        for (size_t x = 0; x < image.width - 240; x++)
            if (memcmp(rgb + 3 * (y * image.width + x), wanted, 3) == 0)
                found = (patch){found.count + 1, found.x + (double)x, found.y + (double)y};
    free(rgb);
    return (patch){found.count, found.x / found.count, found.y / found.count};
}

static ssio_classes classes_of(ssio_map_scale scale, double least, double most)
{
    const double values[] = {0, NAN, most, least, least, least, least, least};
    const ssio_map_picture picture = {.terrain = &(ssio_raster){.grid = {NULL, 8, 1, {0, 0}, 1}},
                                      .layer = {values, SURFSIM_FLOAT64},
                                      .scale = scale};
    return ssio_choose_classes(&picture, (ssio_cell_bounds){.end = {8, 1}});
}

static void classes_are_round_and_reach_the_greatest_value(void **state)
{
    (void)state;
    const struct {
        ssio_map_scale scale;
        int count;
        double least, most, first_top, last_top;
    } cases[] = {{SSIO_MAP_THICKNESS, 7, 1e-9, 11.5, 0.2, 20},
                 {SSIO_MAP_THICKNESS, 6, 3, 11.5, 2, 12},
                 {SSIO_MAP_PROBABILITY, 10, 0.25, 1 + 1e-12, 0.1, 1},
                 {SSIO_MAP_PROBABILITY, 7, 0.004, 0.3, 0.005, 0.5},
                 {SSIO_MAP_PROBABILITY, 6, 1e-200, 1, 1e-5, 1}};
    for (size_t i = 0; i < SS_COUNT(cases); i++) {
        const ssio_classes classes = classes_of(cases[i].scale, cases[i].least, cases[i].most);
        assert_int_equal(classes.count, cases[i].count);
        assert_near(classes.tops[0], cases[i].first_top, 1e-12);
        assert_near(classes.tops[classes.count - 1], cases[i].last_top, 1e-12);
    }
    assert_int_equal(classes_of(SSIO_MAP_THICKNESS, 0, 0).count, 0);
}

/* Two cells of lava `apart` cells from each other, on a slope of `columns` by 400 cells. */
static void draw_two_cells(int64_t columns, int64_t apart, patch *thin, patch *thick)
{
    const size_t count = (size_t)columns * 400, first = 200 * (size_t)columns + 100;
    double *ground = ssio_alloc(ctx, count, sizeof *ground);
    double *lava = ssio_alloc(ctx, count, sizeof *lava);
    for (size_t i = 0; i < count; i++)
        ground[i] = (double)(i % (size_t)columns);
    lava[first] = 0.01;
    lava[first + (size_t)(apart - 10 * columns)] = 10;
    const ssio_map_picture picture = {
        .terrain = &(ssio_raster){.grid = {ground, columns, 400, {5e5, 4e6}, 10}},
        .layer = {lava, SURFSIM_FLOAT64}};
    assert_ok(ssio_write_map_picture(ctx, "map.png", &picture));
    const ssio_classes classes = {.count = 7};
    *thin = find_colour(ssio_class_colour(&classes, 0));
    *thick = find_colour(ssio_class_colour(&classes, 6));
    free(ground);
    free(lava);
}

static void the_map_is_cropped_with_north_up_and_loses_no_cell(void **state)
{
    (void)state;
    patch thin, thick;
    draw_two_cells(400, 20, &thin, &thick);
    const double cell_pixels = sqrt(thin.count);
    assert_true(cell_pixels > 20);
    assert_near(thick.x - thin.x, 20 * cell_pixels, 20);
    assert_near(thick.y - thin.y, -10 * cell_pixels, 10);
    draw_two_cells(4000, 3777, &thin, &thick);
    assert_in_range(thin.count, 1, 4);
    assert_in_range(thick.count, 1, 4);
}

static void marks_and_voids_land_in_their_places(void **state)
{
    (void)state;
    const double ground[3][3] = {{NAN}}, lava[3][3] = {{0}};
    const unsigned char mapped[3][3] = {[2] = {[2] = 1}};
    const double vent[] = {15, 15}, wall[] = {-1e300, 2, 1e9, 2, 1e9, 1e9};
    const ssio_map_picture picture = {.terrain =
                                          &(ssio_raster){.grid = {ground[0], 3, 3, {0, 0}, 10}},
                                      .layer = {lava, SURFSIM_FLOAT64},
                                      .vents = &(ssio_map_mark){.xy_m = vent, .point_count = 1},
                                      .vent_count = 1,
                                      .barriers = &(ssio_map_mark){.xy_m = wall, .point_count = 3},
                                      .barrier_count = 1,
                                      .mapped = mapped[0]};
    assert_ok(ssio_write_map_picture(ctx, "map.png", &picture));
    const patch hole = find_colour(SSIO_NO_DATA), dot = find_colour((ssio_colour){70, 230, 220});
    const patch edge = find_colour(SSIO_MAPPED_FLOW);
    assert_near(dot.x - hole.x, sqrt(hole.count), 2);
    assert_near(dot.y - hole.y, sqrt(hole.count), 2);
    assert_true(edge.x > dot.x && edge.y > dot.y);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(classes_are_round_and_reach_the_greatest_value),
        cmocka_unit_test(the_map_is_cropped_with_north_up_and_loses_no_cell),
        cmocka_unit_test(marks_and_voids_land_in_their_places),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
