/* First states, and what is refused. */
#include "core/compute.h"
#include "rough.h"
#include "running.h"
#include "tectonics/grid.h"

static void assert_refused(const model_case *c, surfsim_status status, const char *part)
{
    surfsim_tectonics *run;
    assert_fails(surfsim_tectonics_create(ctx, &c->params, &run), status, part);
    assert_null(run);
}

#define REFUSED(change, part)                                                                      \
    do {                                                                                           \
        model_case c;                                                                              \
        rift_case(&c, 20e3, 10e3, 10e3);                                                           \
        (change);                                                                                  \
        assert_refused(&c, SURFSIM_ERR_ARGUMENT, part);                                            \
    } while (0)

static void bad_parameters_are_named(void **state)
{
    (void)state;
    REFUSED(c.params.box = NULL, "either a box or a mesh");
    REFUSED(c.params.mesh = &c.mesh, "either a box or a mesh");
    REFUSED(c.box.resolution_m = 0, "resolution in m is 0");
    REFUSED(c.box.fine[1][1] = -1, "end of the fine zone along y");
    REFUSED(c.rocks[1].shear_modulus_pa = NAN, "shear modulus in Pa of rock 1 is nan");
    REFUSED(c.rocks[0].friction_deg[1] = 90, "weakened friction angle in degrees of rock 0");
    REFUSED(c.rocks[0].size = 4096, "call its _init function");
    REFUSED(c.params.rock_count = 0, "number of rocks is 0");
    REFUSED(c.params.markers_per_element = 0, "number of markers");
    REFUSED(c.model.rheology = 5, "the rheology is 5");
    REFUSED(c.model.max_viscosity_pa_s = 1e10, "greatest viscosity");
    REFUSED(c.model.walls[3].velocity_m_per_s[2] = INFINITY, "of side y1 is inf");
    REFUSED(c.model.sediment_rock = 2, "sediment's rock is 2; it must be from 0 to 1");
    REFUSED(c.model.check_interval = 0, "check interval");
    REFUSED(c.layers[1].rock = 2, "layer 1 has rock 2");
    REFUSED(c.geotherm.age_s = -1, "plate's age");
    REFUSED(c.zone.semi_axes_m[2] = 0, "semi-axis in m of weak zone 0");
    REFUSED(c.box.length_m[2] = 700e3, "end at 670 km");
    REFUSED(c.rocks[1].expansion_per_k = 1e-2, "its density is not above 0");

    model_case c;
    rift_case(&c, 20e3, 10e3, 1);
    assert_refused(&c, SURFSIM_ERR_TOO_LARGE, "coarser resolution");
    cube_case(&c);
    surfsim_tectonics *run = start_case(&c);
    assert_fails(surfsim_tectonics_advance_to(run, NULL), SURFSIM_ERR_ARGUMENT, "needs a time");
    surfsim_tectonics_destroy(run);
}

#define MESH_REFUSED(type, member, at, value, part)                                                \
    do {                                                                                           \
        typedef type item;                                                                         \
        item *changed = (item *)c.mesh.member + (at), kept = *changed;                             \
        *changed = (value);                                                                        \
        assert_refused(&c, SURFSIM_ERR_ARGUMENT, part);                                            \
        *changed = kept;                                                                           \
    } while (0)

static void swap_corners(const model_case *c, size_t element)
{
    uint32_t *corners = (uint32_t *)c->mesh.corners + 4 * element, first = corners[0];
    corners[0] = corners[1];
    corners[1] = first;
}

static void bad_meshes_are_named(void **state)
{
    (void)state;
    model_case c;
    rough_case(&c, 40);
    MESH_REFUSED(uint32_t, corners, 4 * 9, 27, "element 9 has node 27, but the nodes are 0 to 26");
    MESH_REFUSED(uint32_t, boundary, 3, 64, "boundary bits of node 3");
    MESH_REFUSED(double, xyz_m, 3 * 5, NAN, "coordinate of node 5");
    MESH_REFUSED(double, temperature_k, 6, -20, "node 6, at a depth of");
    MESH_REFUSED(double, stress_pa, 6 * 11, INFINITY, "stress of element 11");
    MESH_REFUSED(double, plastic_strain, 12, -1, "plastic strain of element 12");
    c.mesh.element_count = 5;
    assert_refused(&c, SURFSIM_ERR_ARGUMENT, "node 8 belongs to no element");
    c.mesh.element_count = 40;
    c.remeshing.method = SURFSIM_REMESHER_GRID;
    assert_refused(&c, SURFSIM_ERR_ARGUMENT, "only a box");
    c.remeshing.method = SURFSIM_REMESHER_NONE;
    c.params.layer_count = 0;
    c.mesh.rock = (const uint32_t[40]){[17] = 3};
    assert_refused(&c, SURFSIM_ERR_ARGUMENT, "element 17 has rock 3");
    c.mesh.rock = NULL;

    swap_corners(&c, 13);
    swap_corners(&c, 31);
    assert_refused(&c, SURFSIM_ERR_ARGUMENT, "2 of 40 elements are inverted or flat: 13, 31 (");
    swap_corners(&c, 13);
    swap_corners(&c, 31);
    for (size_t node = 0; node < c.mesh.node_count; node++)
        ((double *)c.mesh.xyz_m)[3 * node + 2] += 5e3;
    assert_refused(&c, SURFSIM_ERR_ARGUMENT, "move its surface there");
    release_rough_case(&c);

    cube_case(&c);
    use_own_mesh(&c);
    c.mesh.xyz_m = (const double[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
    c.mesh.corners = (const uint32_t[]){0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
    c.mesh.node_count = 4;
    c.mesh.element_count = 3;
    assert_refused(&c, SURFSIM_ERR_ARGUMENT, "share a face");
}

static void a_device_without_doubles_is_refused(void **state)
{
    (void)state;
    model_case c;
    cube_case(&c);
    assert_ok(ss_device_open(ctx));
    ss_device *device = (ss_device *)ss_device_of(ctx);
    device->has_double = false;
    assert_refused(&c, SURFSIM_ERR_NO_DEVICE, "no double precision");
    device->has_double = true;
}

static void doubtful_parameters_bring_warnings(void **state)
{
    (void)state;
    model_case c;
    rift_case(&c, 20e3, 10e3, 10e3);
    hold(&c, SURFSIM_WALL_BOTTOM, 2, 0);
    c.zone.centre_m[0] = 1e6;
    test_take_warnings();
    surfsim_tectonics_destroy(start_case(&c));
    const char *warnings = test_take_warnings();
    assert_contains(warnings, "the bottom is left free");
    assert_contains(warnings, "weak zone 0");
    rift_case(&c, 20e3, 10e3, 10e3);
    c.model.winkler_base = 0;
    surfsim_tectonics_destroy(start_case(&c));
    assert_contains(test_take_warnings(), "nothing holds the model up");
}

static void a_graded_box_is_fine_where_it_was_asked_to_be(void **state)
{
    (void)state;
    model_case c;
    default_case(&c, 200e3, 10e3, 50e3, 2e3);
    c.box.fine[0][0] = 0.4;
    c.box.fine[0][1] = c.box.fine[2][1] = 0.5;
    const uint32_t cells = (uint32_t)ss_grid_cells(&c.box, 0);
    double last_m = 6e3;
    for (uint32_t cell = 0; cell < cells; cell++) {
        const double from = ss_grid_plane(&c.box, 0, cell, cells);
        const double to = ss_grid_plane(&c.box, 0, cell + 1, cells), edge_m = 200e3 * (to - from);
        if (from >= 0.4 && to <= 0.5)
            assert_near(edge_m, 2e3, 30);
        assert_near(log(edge_m / last_m), 0, log(1.3));
        last_m = edge_m;
    }
    assert_near(last_m, 6e3, 90);
    surfsim_tectonics *run = start_case(&c);
    assert_near(totals_of(run).volume_m3 / 1e14, 1, 1e-12);
    surfsim_tectonics_destroy(run);
}

static double weak_volume(const model_case *c)
{
    surfsim_tectonics *run = start_case(c);
    const surfsim_tectonics_totals totals = totals_of(run);
    surfsim_tectonics_destroy(run);
    return totals.mean_plastic_strain * totals.volume_m3 / c->zone.plastic_strain;
}

static void weak_zones_have_their_volumes(void **state)
{
    (void)state;
    model_case c;
    default_case(&c, 16, 16, 16, 1);
    c.params.weak_zone_count = 1;
    for (int i = 0; i < 3; i++) {
        c.zone.centre_m[i] = i < 2 ? 8 : -8;
        c.zone.semi_axes_m[i] = 5 + i;
    }
    c.zone.deviation_m = 2;
    c.zone.shape = SURFSIM_WEAK_ELLIPSOID;
    assert_near(weak_volume(&c) / (280 * SS_PI), 1, 0.02);
    c.zone.shape = SURFSIM_WEAK_GAUSSIAN;
    assert_near(weak_volume(&c) / pow(8 * SS_PI, 1.5), 1, 0.002);
    c.zone.shape = SURFSIM_WEAK_SLAB;
    c.zone.normal[0] = 3;
    c.zone.half_width_m = 4;
    c.zone.low_m[0] = 8;
    assert_near(weak_volume(&c), 4 * 16 * 16, 1e-9);
    c.zone.bend_m = 3;
    assert_near(weak_volume(&c) - 4 * 16 * 16, 3 * sqrt(8 * SS_PI) * 16, 20);
}

static void a_continent_has_its_steady_geotherm(void **state)
{
    (void)state;
    model_case c;
    default_case(&c, 10e3, 10e3, 150e3, 10e3);
    c.params.rock_count = 3;
    c.rocks[1].heat_production_w_per_kg = 1e-11;
    c.layers[0] = (surfsim_rock_layer){.base_depth_m = 20e3};
    c.layers[1] = (surfsim_rock_layer){.rock = 1};
    c.geotherm.kind = SURFSIM_GEOTHERM_CONTINENT;
    c.geotherm.layers = c.layers;
    c.geotherm.layer_count = 2;
    c.geotherm.asthenosphere_rock = 2;
    c.geotherm.dome_flux_w_per_m2 = 0.01;
    c.geotherm.dome_width_m = 10e3;
    c.params.markers_per_element = 200;
    surfsim_tectonics *run = start_case(&c);
    double *temperature_k = copy_field(run, "temperature", NULL);
    for (int node = 0; node < 2; node++) {
        const double flux = 0.07 + 0.01 * exp(-node), base_k = 273 + 0.87 * flux * 20e3 / 3;
        assert_near(temperature_k[4 * 2 + node], base_k, 1e-9);
        assert_near(temperature_k[4 * 4 + node],
                    base_k + 0.74 * flux * 20e3 / 3 - 3210e-11 * 4e8 / 6, 1e-9);
        assert_near(temperature_k[4 * 15 + node], 1600 * exp(0.06), 1e-9);
    }
    /* The adiabat is met between 60 and 80 km. */
    assert_near(totals_of(run).rock_volume_m3[2] / 1e8, 80e3, 6e3);
    test_free(temperature_k);
    surfsim_tectonics_destroy(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_parameters_are_named),
        cmocka_unit_test(bad_meshes_are_named),
        cmocka_unit_test(a_device_without_doubles_is_refused),
        cmocka_unit_test(doubtful_parameters_bring_warnings),
        cmocka_unit_test(a_graded_box_is_fine_where_it_was_asked_to_be),
        cmocka_unit_test(weak_zones_have_their_volumes),
        cmocka_unit_test(a_continent_has_its_steady_geotherm)};
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
