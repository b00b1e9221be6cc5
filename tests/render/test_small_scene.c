/* Every kernel of the renderer on a scene small enough for Oclgrind: a wall and a pane on a floor.
 */
#include "render/stage.h"

static surfsim_mesh *sheet(const double xyz[9])
{
    surfsim_mesh *mesh;
    assert_ok(surfsim_mesh_create(ctx, xyz, 3, (uint32_t[]){0, 1, 2}, 1, &mesh));
    return mesh;
}

static void a_picture_and_a_flux(void **state)
{
    (void)state;
    surfsim_material_params ground = matt(1, 1, 1), glass = matt(1, 1, 1);
    ground.field = (double[]){0, 0.5, 1};
    ground.ramp = (double[]){0.9, 0, 0, 0.6, 0, 0};
    ground.ramp_count = 2;
    ground.reflectance = 0.3;
    glass.opacity = 0.1;
    surfsim_scene *scene = new_scene(NULL, NULL);
    add_mesh(scene, sheet((double[]){-4, -2, 0, 4, -2, 0.2, 0, 3, 0.4}), ground);
    add_mesh(scene, sheet((double[]){-4, 1, 0, 4, 1.2, 0, 0, 1.4, 2}), matt(0, 0, 0));
    add_mesh(scene, sheet((double[]){2, -2, 1, 4, -2, 1, 3, 0, 1}), glass);
    surfsim_render_params view = view_of(13, 7, 0, 60);
    view.pixel_size = 0.7;
    view.centre[0] = 0.2;
    view.centre[1] = -1;
    view.bounce_light = view.outlines = 1;
    const shot taken = take(scene, view);
    const uint8_t *floor = pixel_at(&taken, 0, -1.2, 0);
    assert_true(floor[0] > 100 && floor[1] == 0 && floor[3] == 255);
    test_free(taken.rgba);

    surfsim_photon_params params;
    surfsim_photon_params_init(&params, sizeof params);
    params.photons = 33;
    surfsim_photon_map *map;
    double flux;
    assert_ok(surfsim_photon_map_create(scene, &params, &map));
    assert_ok(surfsim_photon_map_flux(map, (double[]){0, -1, 0.2}, (double[]){0, 0, 1}, 1, &flux));
    assert_true(flux > 0.1 && flux < 1);
    surfsim_photon_map_destroy(map);
    surfsim_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_picture_and_a_flux)};
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
