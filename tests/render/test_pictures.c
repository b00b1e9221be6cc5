/* Pictures against a plain path tracer, and against optics. */
#include "core/error.h"
#include "render/plain.h"

#define GREY matt(0.7, 0.7, 0.7)

/* Whether the plain tracer, without its sky, sees one flat shade all round the pixel. */
static bool is_even(const surfsim_scene *scene, const shot *taken, int x, int y)
{
    const double here = plain_radiance(scene, &taken->view, x + 0.5, y + 0.5, 0);
    bool even = !isnan(here);
    for (int corner = 0; corner < 4; corner++)
        even &= fabs(plain_radiance(scene, &taken->view, x - 2.5 + 6 * (corner & 1),
                                    y - 2.5 + 6 * (corner >> 1), 0) -
                     here) < 1e-9;
    return even;
}

static void light_and_shadow_match_a_plain_tracer(void **state)
{
    (void)state;
    surfsim_scene *scene = new_scene(NULL, (double[]){2, -9, -9, 9, -2, 9});
    ADD_BOX(scene, GREY, -4, -4, -1, 4, 4, 0);
    ADD_BOX(scene, matt(0.2, 0.5, 0.9), -2, -1, -0.5, 0, 1, 2);
    ADD_BOX(scene, GREY, -3, -3, 2.5, 1, -1.5, 2.7);
    for (int bounces = 0; bounces < 2; bounces++) {
        surfsim_render_params view = view_of(307, 251, 35, 40);
        view.bounce_light = bounces;
        view.quality = 2;
        const shot taken = take(scene, view);
        double sum2 = 0, worst = 0;
        int count = 0, shaded = 0;
        for (int y = 0; y < view.height; y += 9)
            for (int x = 0; x < view.width; x += 9) {
                if (!is_even(scene, &taken, x, y))
                    continue;
                const double plain = plain_radiance(scene, &taken.view, x + 0.5, y + 0.5, 300);
                const double error = linear(taken.rgba[4 * (y * view.width + x) + 1]) - plain;
                sum2 += error * error;
                worst = fmax(worst, fabs(error));
                shaded += plain < 0.2;
                count++;
            }
        print_message("    %d pixels, %d in shade: rms %.4f, worst %.4f\n", count, shaded,
                      sqrt(sum2 / count), worst);
        assert_true(count > 200 && shaded > 25);
        /* Of white. The sun alone is 0.25 here, and the sky 0.2. */
        assert_near(sqrt(sum2 / count), 0, 0.007);
        assert_near(worst, 0, 0.03);
        test_free(taken.rgba);
    }
    surfsim_scene_destroy(scene);
}

static void photons_light_the_floor_of_a_trench(void **state)
{
    (void)state;
    surfsim_scene *scene = new_scene(NULL, (double[]){-0.5, -2, -6, 0.5, 2, 1});
    ADD_BOX(scene, matt(0.9, 0.9, 0.9), -1.5, -3, -7, 1.5, 3, 0);
    surfsim_render_params view = view_of(100, 200, 0, 90);
    view.bounce_light = 1;
    view.quality = 16;
    const shot taken = take(scene, view);
    double mean = 0, plain = 0, direct = 0;
    surfsim_render_params unbounced = taken.view;
    unbounced.bounce_light = 0;
    for (int y = 60; y < 140; y += 4) {
        mean += linear(taken.rgba[4 * (y * view.width + 50) + 1]);
        plain += plain_radiance(scene, &taken.view, 50.5, y + 0.5, 500);
        direct += plain_radiance(scene, &unbounced, 50.5, y + 0.5, 100);
    }
    print_message("    with photons %.4f, by paths %.4f, with neither %.4f\n", mean / 20,
                  plain / 20, direct / 20);
    assert_near(mean / plain, 1, 0.12);
    assert_true(fabs(direct / plain - 1) > 0.25);
    test_free(taken.rgba);
    surfsim_scene_destroy(scene);
}

static void alpha_adds_up_to_the_area_of_the_outline(void **state)
{
    (void)state;
    const double a = 25 * SS_PI / 180, e = 35 * SS_PI / 180;
    surfsim_scene *scene = new_scene(NULL, NULL);
    ADD_BOX(scene, GREY, 0, 0, 0, 1, 1, 1);
    const shot taken = take(scene, view_of(65, 63, 25, 35));
    double area = 0;
    int partial = 0;
    for (int i = 0; i < 65 * 63; i++) {
        area += taken.rgba[4 * i + 3] / 255.0 * pow(taken.view.pixel_size, 2);
        partial += taken.rgba[4 * i + 3] % 255 != 0;
    }
    assert_near(area, cos(e) * (sin(a) + cos(a)) + sin(e), 0.005);
    assert_true(partial > 130);
    test_free(taken.rgba);
    surfsim_scene_destroy(scene);
}

/* Which of red, green and blue leads by a wide margin, or '-'. */
static char hue(const uint8_t *pixel)
{
    for (int c = 0; c < 3; c++)
        if (pixel[c] > pixel[(c + 1) % 3] + 25 && pixel[c] > pixel[(c + 2) % 3] + 25)
            return "rgb"[c];
    return '-';
}

static void a_field_shows_through_its_ramp(void **state)
{
    (void)state;
    surfsim_material_params material = GREY;
    material.field = (double[]){0, 0, 0, 0, 5, 45, 5, 45};
    material.ramp = (double[]){1, 0, 0, 0, 1, 0, 0, 0, 1};
    material.ramp_count = 3;
    material.field_range[0] = 15;
    material.field_range[1] = 35;
    surfsim_scene *scene = new_scene((double[]){-1, 0.2, -1, 3.8, 9, 9}, NULL);
    ADD_BOX(scene, material, 0, 0, 0, 4, 1, 1);
    material.field = (double[]){NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    ADD_BOX(scene, material, 0, 2, 0, 4, 3, 1);
    const shot taken = take(scene, view_of(80, 80, 0, 50));
    for (int i = 0; i < 5; i++)
        assert_int_equal(hue(pixel_at(&taken, (double[]){0.2, 1, 2, 3, 3.6}[i], 0.6, 1)),
                         "rrgbb"[i]);
    assert_int_equal(hue(pixel_at(&taken, 2, 0.2, 0.5)), '-');
    assert_int_equal(hue(pixel_at(&taken, 2, 2.5, 1)), '-');
    test_free(taken.rgba);
    surfsim_scene_destroy(scene);
}

static void caps_have_their_own_colour_and_the_earlier_shows(void **state)
{
    (void)state;
    surfsim_scene *scene = new_scene((double[]){-9, 0, -9, 9, 9, 9}, NULL);
    surfsim_material_params ball = matt(0, 0.8, 0);
    memcpy(ball.cut_colour, (double[]){0.8, 0, 0}, sizeof ball.cut_colour);
    add_mesh(scene, ball_mesh(1, 12), ball);
    ADD_BOX(scene, matt(0, 0, 0.8), 0.3, -1, -0.5, 2, 1, 0.2);
    surfsim_render_params view = view_of(90, 70, -20, 35);
    const shot taken = take(scene, view);
    for (int i = 0; i < 30; i++)
        assert_int_equal(hue(pixel_at(&taken, 0.03 * i, 0, 0)), 'r');
    assert_int_equal(hue(pixel_at(&taken, 1.5, 0, 0)), 'b');
    assert_int_equal(hue(pixel_at(&taken, 0, 0.45, 0.88)), 'g');

    /* Outlines darken the rim of the cap, and leave its middle alone. */
    view.outlines = 1;
    const shot lined = take(scene, view);
    assert_memory_equal(pixel_at(&lined, 0, 0, 0), pixel_at(&taken, 0, 0, 0), 4);
    double darker = 0;
    for (int i = -3; i <= 3; i++) {
        const double z = -0.72 + i * taken.view.pixel_size;
        darker +=
            linear(pixel_at(&taken, -0.68, 0, z)[0]) - linear(pixel_at(&lined, -0.68, 0, z)[0]);
    }
    assert_true(darker > 0.5 * linear(pixel_at(&taken, 0, 0, 0)[0]));
    test_free(taken.rgba);
    test_free(lined.rgba);
    surfsim_scene_destroy(scene);
}

static surfsim_material_params clear_glass(double refractive_index)
{
    surfsim_material_params glass = matt(1, 1, 1);
    glass.opacity = 0;
    glass.refractive_index = refractive_index;
    return glass;
}

/* The pane lies on the floor, as a mask does. */
static void a_pane_shifts_what_lies_under_it_by_snells_law(void **state)
{
    (void)state;
    for (int i = 0; i < 3; i++) {
        const double index = 1 + 0.5 * i, slant = 50 * SS_PI / 180;
        surfsim_scene *scene = new_scene(NULL, NULL);
        ADD_BOX(scene, matt(0.8, 0, 0), -1, -3, -1, 1, 0, 0);
        ADD_BOX(scene, matt(0, 0, 0.8), -1, 0, -1, 1, 3, 0);
        ADD_BOX(scene, clear_glass(index), -1, -3, 0, 1, 3, 1);
        const shot taken = take(scene, view_of(61, 150, 0, 40));
        const double y = -tan(asin(sin(slant) / index)), margin = 2 * taken.view.pixel_size;
        assert_int_equal(hue(pixel_at(&taken, 0, y - margin, 1)), 'r');
        assert_int_equal(hue(pixel_at(&taken, 0, y + margin, 1)), 'b');
        test_free(taken.rgba);
        surfsim_scene_destroy(scene);
    }
}

static void glass_mirrors_by_fresnels_law_and_tints_shadows(void **state)
{
    (void)state;
    double mirrored[2];
    for (int i = 0; i < 2; i++) {
        surfsim_scene *scene = new_scene(NULL, NULL);
        ADD_BOX(scene, matt(0, 0, 0), -2, -3, -1, 2, 0, 0);
        ADD_BOX(scene, clear_glass(2 + i), -2, -3, 0, 2, 0, 0.1);
        ADD_BOX(scene, matt(0.9, 0, 0), -2, 0, 0, 0, 0.2, 3);
        ADD_BOX(scene, matt(0, 0, 0), 0, 0, 0, 2, 0.2, 3);
        const shot taken = take(scene, view_of(60, 60, 0, 60));
        assert_int_equal(pixel_at(&taken, 1, -0.8, 0.1)[0], 0);
        mirrored[i] = linear(pixel_at(&taken, -1, -0.8, 0.1)[0]);
        test_free(taken.rgba);
        surfsim_scene_destroy(scene);
    }
    assert_near(mirrored[1] / mirrored[0], pow(2.0 / 4, 2) / pow(1.0 / 3, 2), 0.08);

    surfsim_scene *scene = new_scene(NULL, NULL);
    surfsim_material_params green = matt(0, 1, 0);
    green.opacity = 0.1;
    ADD_BOX(scene, GREY, -4, -4, -1, 4, 4, 0);
    ADD_BOX(scene, green, -3, -3, 2, -1, -1, 2.1);
    const shot taken = take(scene, view_of(60, 60, 7, 90));
    const uint8_t *shadow = pixel_at(&taken, -0.4, -0.4, 0), *lit = pixel_at(&taken, 3, -3, 0);
    assert_true(shadow[1] > shadow[0] + 15 && shadow[1] < lit[1]);
    test_free(taken.rgba);
    surfsim_scene_destroy(scene);
}

static void map_coordinates_and_tiny_ones_give_the_same_picture(void **state)
{
    (void)state;
    shot taken[3];
    for (int i = 0; i < 3; i++) {
        const double at = i == 1 ? 4194304 : 0, u = i == 2 ? 0x1p-30 : 1;
        surfsim_scene *scene = new_scene(NULL, NULL);
        ADD_BOX(scene, GREY, at, at, 0, at + 4 * u, at + 4 * u, u);
        ADD_BOX(scene, GREY, at + u, at + u, 0, at + 2 * u, at + 2 * u, 3 * u);
        taken[i] = take(scene, view_of(47, 41, 30, 30));
        surfsim_scene_destroy(scene);
    }
    for (int i = 1; i < 3; i++)
        for (int at = 0; at < 4 * 47 * 41; at++)
            assert_near(taken[i].rgba[at], taken[0].rgba[at], 1);
    for (int i = 0; i < 3; i++)
        test_free(taken[i].rgba);
}

static void empty_scenes_single_pixels_and_cancelling(void **state)
{
    (void)state;
    surfsim_scene *scene = new_scene((double[]){0, 0, 0, 5, 5, 5}, NULL);
    surfsim_render_params view = view_of(1, 1, 30, 30);
    view.bounce_light = 1;
    uint8_t pixel[4], again[4];
    ADD_BOX(scene, GREY, 7, 7, 7, 8, 8, 8);
    ADD_BOX(scene, GREY, 1, 1, 1, 1, 1, 2);
    assert_ok(surfsim_scene_render(scene, &view, pixel));
    assert_int_equal(pixel[3], 0);
    ADD_BOX(scene, GREY, 1, 1, 1, 2, 2, 2);
    assert_ok(surfsim_scene_render(scene, &view, pixel));
    assert_int_equal(pixel[3], 255);
    for (int calls = 1; calls <= 4; calls++) {
        test_cancel_after(calls);
        assert_int_equal(surfsim_scene_render(scene, &view, again), SURFSIM_CANCELLED);
    }
    test_cancel_after(0);
    assert_ok(surfsim_scene_render(scene, &view, again));
    assert_memory_equal(pixel, again, 4);
    surfsim_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(light_and_shadow_match_a_plain_tracer),
        cmocka_unit_test(photons_light_the_floor_of_a_trench),
        cmocka_unit_test(alpha_adds_up_to_the_area_of_the_outline),
        cmocka_unit_test(a_field_shows_through_its_ramp),
        cmocka_unit_test(caps_have_their_own_colour_and_the_earlier_shows),
        cmocka_unit_test(a_pane_shifts_what_lies_under_it_by_snells_law),
        cmocka_unit_test(glass_mirrors_by_fresnels_law_and_tints_shadows),
        cmocka_unit_test(map_coordinates_and_tiny_ones_give_the_same_picture),
        cmocka_unit_test(empty_scenes_single_pixels_and_cancelling),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
