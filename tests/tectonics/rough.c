#include "rough.h"

#include "support/support.h"
#include "tectonics/grid.h"

static double *random_values(size_t count, double low, double high, uint64_t *seed)
{
    double *values = test_malloc(count * sizeof *values);
    for (size_t at = 0; at < count; at++)
        values[at] = low + (high - low) * test_random(seed);
    return values;
}

static void make_mesh(model_case *c, uint32_t element_count, uint64_t *seed)
{
    ss_snapshot grid;
    assert_ok(ss_grid_of_box(ctx, &c->box, &grid));
    uint32_t *corners = test_malloc(element_count * sizeof *grid.corners), nodes = 0;
    uint32_t *number = test_calloc(grid.node_count, sizeof *number);
    uint32_t *boundary = test_calloc(grid.node_count, sizeof *boundary);
    double *xyz_m = random_values(3 * grid.node_count, -150, 150, seed);
    for (uint32_t at = 0; at < 4 * element_count; at++) {
        const uint32_t node = grid.corners[at / 4][at % 4];
        if (!number[node]) {
            for (int i = 0; i < 3; i++)
                xyz_m[3 * nodes + i] += grid.position_m[node][i];
            boundary[nodes] = grid.boundary[node];
            number[node] = ++nodes;
        }
        corners[at] = number[node] - 1;
    }
    c->mesh.xyz_m = xyz_m;
    c->mesh.node_count = nodes;
    c->mesh.corners = corners;
    c->mesh.element_count = element_count;
    c->mesh.boundary = boundary;
    test_free(number);
    ss_snapshot_release(&grid);
}

void rough_case(model_case *out, uint32_t element_count)
{
    const double side = ceil(cbrt(element_count / 5.0)),
                 layers = ceil(element_count / (5 * side * side));
    rift_case(out, 2e3 * side, 2e3 * side, 2e3);
    out->box.length_m[2] = 2e3 * layers;
    out->model.walls[SURFSIM_WALL_Y1].held[1] = 0;
    hold(out, SURFSIM_WALL_X0, 1, 5e-10);
    out->model.surface_diffusivity_m2_per_s = 3e-5;
    out->model.winkler_density_kg_per_m3 = 100;
    out->model.max_tension_pa = 3e7;
    out->model.min_viscosity_pa_s = 1e19;
    out->model.sediment_rock = 2;
    out->layers[0].base_depth_m = 0.6 * out->box.length_m[2];
    out->layers[1].rock = element_count % 2 ? 2 : 1;
    out->params.rock_count = 3;
    out->params.markers_per_element = 3;
    out->params.weak_zone_count = 0;
    out->rocks[0].activation_volume_m3_per_mol = 27e-6;
    out->rocks[0].weakening_strain[0] = 0.1;
    out->rocks[0].dilation_deg[0] = 12;
    out->rocks[1].specific_heat_j_per_kg_k = 1200;
    out->rocks[2].friction_deg[1] = 0;

    uint64_t seed = element_count;
    use_own_mesh(out);
    make_mesh(out, element_count, &seed);
    surfsim_tetrahedra *mesh = &out->mesh;
    double *stress_pa = random_values(6 * element_count, -4e7, 4e7, &seed);
    for (uint32_t at = 0; at < 6 * element_count; at++)
        stress_pa[at] -= at % 6 < 3 ? 5e7 * (at / 6 % 4) : 0;
    mesh->stress_pa = stress_pa;
    mesh->strain = random_values(6 * element_count, -1e-3, 1e-3, &seed);
    mesh->plastic_strain = random_values(element_count, 0, 0.6, &seed);
    mesh->heat_production_w_per_kg = random_values(element_count, 0, 1e-7, &seed);
    mesh->velocity_m_per_s = random_values(3 * mesh->node_count, -2e-9, 2e-9, &seed);
    mesh->temperature_k = random_values(mesh->node_count, 300, 1500, &seed);
}

void release_rough_case(model_case *c)
{
    const surfsim_tetrahedra *mesh = &c->mesh;
    const void *arrays[] = {
        mesh->xyz_m,          mesh->corners,       mesh->boundary,
        mesh->stress_pa,      mesh->strain,        mesh->velocity_m_per_s,
        mesh->plastic_strain, mesh->temperature_k, mesh->heat_production_w_per_kg};
    for (size_t array = 0; array < sizeof arrays / sizeof *arrays; array++)
        test_free((void *)arrays[array]);
}
