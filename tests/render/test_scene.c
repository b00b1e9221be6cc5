/* Cuts and caps, and bad input. No kernel runs. */
#include "geometry/render/scene.h"
#include "render/stage.h"

#define GREY matt(0.7, 0.7, 0.7)

/* By the divergence theorem, from a point that lies in no cap. The surface must be closed. */
static double enclosed_volume(const surfsim_scene *scene)
{
    ss_vec3 gap = {0, 0, 0};
    double volume = 0;
    for (size_t i = 0; i < scene->facets.count; i++) {
        const ss_facet *facet = &scene->facets.items[i];
        const ss_vec3 normal = ss_facet_area_normal(facet);
        gap = ss_add(gap, normal);
        volume += ss_dot(ss_sub(ss_corner_point(facet->corners), (ss_vec3){7, 11, 13}), normal) / 6;
    }
    assert_near(sqrt(ss_norm2(gap)), 0, 1e-9);
    return volume;
}

static double shared_volume(const double a[6], const double b[6], const double c[6])
{
    double volume = 1;
    for (int k = 0; k < 3; k++)
        volume *= fmax(fmin(fmin(a[k + 3], b[k + 3]), c[k + 3]) - fmax(fmax(a[k], b[k]), c[k]), 0);
    return volume;
}

/* Whole numbers make faces and planes coincide. */
static void random_box(uint64_t *seed, bool is_whole, double box[6])
{
    for (int k = 0; k < 3; k++) {
        box[k] = is_whole ? floor(3 * test_random(seed)) - 2 : 2 * test_random(seed) - 2;
        box[k + 3] = box[k] + (is_whole ? floor(1 + 3 * test_random(seed)) : 3 * test_random(seed));
    }
}

static void a_cut_box_is_closed_and_has_the_right_volume(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int trial = 0; trial < 2000; trial++) {
        double body[6], keep[6], notch[6];
        random_box(&seed, trial % 2, body);
        random_box(&seed, trial % 2, keep);
        random_box(&seed, trial % 2, notch);
        keep[trial % 3] = notch[trial / 3 % 3] = -INFINITY;
        surfsim_scene *scene = new_scene(keep, notch);
        add_mesh(scene, box_mesh(body), GREY);
        assert_near(enclosed_volume(scene),
                    shared_volume(body, keep, keep) - shared_volume(body, keep, notch), 1e-9);
        surfsim_scene_destroy(scene);
    }
}

/* Its sections have holes and separate pieces. What a box keeps and what it cuts away add up. */
static void the_parts_of_a_ring_add_up(void **state)
{
    (void)state;
    static const double outline[][2] = {{1, -1}, {2, -0.5}, {1.5, 0}, {2, 1}, {0.5, 0.5}, {1, -1}};
    uint64_t seed = 2;
    for (int trial = 0; trial < 200; trial++) {
        double box[6], volumes[3];
        random_box(&seed, trial % 2, box);
        for (int part = 0; part < 3; part++) {
            surfsim_scene *scene = new_scene(part == 1 ? box : NULL, part == 2 ? box : NULL);
            add_mesh(scene, turned_mesh(outline, SS_COUNT(outline), 23), GREY);
            volumes[part] = enclosed_volume(scene);
            surfsim_scene_destroy(scene);
        }
        assert_true(volumes[0] > 10 && volumes[1] > -1e-9 && volumes[2] > -1e-9);
        assert_near(volumes[1] + volumes[2], volumes[0], 1e-9);
    }
}

static void an_open_surface_gets_no_cap(void **state)
{
    (void)state;
    static const double hill[][2] = {{2, 0}, {1, 0.2}, {0, 1}};
    surfsim_scene *scene = new_scene((double[]){-9, 0.1, -9, 9, 9, 9}, NULL);
    add_mesh(scene, turned_mesh(hill, SS_COUNT(hill), 16), GREY);
    assert_true(scene->facets.count > 0);
    for (size_t i = 0; i < scene->facets.count; i++)
        assert_false(IS_CAP_MATERIAL(scene->facets.items[i].material));
    surfsim_scene_destroy(scene);
}

static void normals_are_smooth_on_a_ball_and_sharp_on_a_box(void **state)
{
    (void)state;
    surfsim_scene *scene = new_scene(NULL, NULL);
    add_mesh(scene, ball_mesh(1, 16), GREY);
    ADD_BOX(scene, GREY, 2, 2, 2, 3, 4, 5);
    for (size_t i = 0; i < 3 * scene->facets.count; i++) {
        const ss_facet *facet = &scene->facets.items[i / 3];
        const ss_facet_corner *corner = &facet->corners[i % 3];
        const ss_vec3 normal = {corner->normal[0], corner->normal[1], corner->normal[2]};
        if (facet->material > 0)
            assert_near(ss_dot(normal, ss_unit(ss_facet_area_normal(facet))), 1, 1e-6);
        else if (fabs(corner->at[2]) < 0.7)
            assert_near(ss_dot(normal, ss_corner_point(corner)), 1, 1e-3);
    }
    surfsim_scene_destroy(scene);
}

#define REFUSE_MATERIAL(change, part)                                                              \
    do {                                                                                           \
        surfsim_material_params m = GREY;                                                          \
        change;                                                                                    \
        assert_fails(surfsim_scene_add(scene, mesh, &m), SURFSIM_ERR_ARGUMENT, part);              \
    } while (0)

#define REFUSE_VIEW(change, part)                                                                  \
    do {                                                                                           \
        surfsim_render_params v = view_of(1, 1, 0, 0);                                             \
        change;                                                                                    \
        assert_fails(surfsim_scene_render(scene, &v, (uint8_t[4]){0}), SURFSIM_ERR_ARGUMENT,       \
                     part);                                                                        \
    } while (0)

static void bad_input_is_named(void **state)
{
    (void)state;
    surfsim_scene *scene;
    surfsim_scene_params cut;
    surfsim_scene_params_init(&cut, sizeof cut);
    cut.cut_away[1] = 2;
    assert_fails(surfsim_scene_create(ctx, &cut, &scene), SURFSIM_ERR_ARGUMENT,
                 "cut_away runs from 2 to 0 in y");
    cut.keep[5] = NAN;
    assert_fails(surfsim_scene_create(ctx, &cut, &scene), SURFSIM_ERR_ARGUMENT, "keep");

    scene = new_scene(NULL, NULL);
    surfsim_mesh *mesh = box_mesh((double[]){0, 0, 0, 1, 1, 1});
    const double field[8] = {0}, ramp[6] = {0};
    REFUSE_MATERIAL(m.colour[1] = 255, "colour holds 255; it must be from 0 to 1");
    REFUSE_MATERIAL(m.opacity = NAN, "opacity");
    REFUSE_MATERIAL(m.refractive_index = 0.5, "refractive_index is 0.5");
    REFUSE_MATERIAL(m.reflectance = 1.1, "reflectance");
    REFUSE_MATERIAL(m.field = field, "needs a ramp");
    REFUSE_MATERIAL((m.field = field, m.ramp = ramp, m.ramp_count = 2, m.field_range[1] = 0),
                    "differ");
    assert_fails(surfsim_scene_add(scene, NULL, NULL), SURFSIM_ERR_ARGUMENT, "no mesh");
    assert_int_equal(scene->facets.count, 0);
    surfsim_photon_map *map;
    assert_fails(surfsim_photon_map_create(scene, NULL, &map), SURFSIM_ERR_ARGUMENT,
                 "no triangles");

    assert_ok(surfsim_scene_add(scene, mesh, NULL));
    REFUSE_VIEW(v.width = 0, "0 by 1 pixels");
    REFUSE_VIEW(v.height = 9000, "from 1 to 8192");
    REFUSE_VIEW(v.elevation_deg = 91, "elevation_deg");
    REFUSE_VIEW(v.azimuth_deg = INFINITY, "azimuth_deg");
    REFUSE_VIEW(v.quality = 0, "quality");
    REFUSE_VIEW(v.pixel_size = -1, "pixel_size");
    REFUSE_VIEW((v.pixel_size = 1, v.centre[2] = NAN), "centre");
    REFUSE_VIEW((v.pixel_size = 1e300), "pixel_size");
    REFUSE_VIEW((v.pixel_size = 1, v.centre[0] = 1e300), "centre");
    assert_fails(surfsim_scene_render(scene, NULL, NULL), SURFSIM_ERR_ARGUMENT, "NULL");
    surfsim_mesh_destroy(mesh);
    surfsim_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cut_box_is_closed_and_has_the_right_volume),
        cmocka_unit_test(the_parts_of_a_ring_add_up),
        cmocka_unit_test(an_open_surface_gets_no_cap),
        cmocka_unit_test(normals_are_smooth_on_a_ball_and_sharp_on_a_box),
        cmocka_unit_test(bad_input_is_named),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
