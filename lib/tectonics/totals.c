/* Sums over the whole model. */
#include "core/params.h"
#include "tectonics/state.h"

#include <math.h>

enum {
    POSITION,
    TEMPERATURE,
    STRESS,
    PLASTIC_STRAIN,
    FRACTIONS,
    VIEWS
};

/* A wall's force is the reaction to the forces on its nodes, which is what the solver balances. */
static void add_wall_forces(const ss_snapshot *mesh, uint32_t element, const double stress[6],
                            double volume_m3, double gradients[4][3], surfsim_tectonics_totals *sum)
{
    for (int side = 0; side < SS_SIDES; side++) {
        const int axis = side / 2;
        double area_m2 = 0;
        for (int k = 0; k < 4; k++)
            if (mesh->boundary[mesh->corners[element][k]] >> side & 1)
                area_m2 += (side % 2 ? 1 : -1) * volume_m3 * gradients[k][axis];
        sum->wall_force_n[side] += area_m2 * stress[axis];
        if (side < SURFSIM_WALL_BOTTOM)
            sum->plate_force_n[side] += area_m2 * (stress[axis] - stress[2]);
    }
}

static surfsim_tectonics_totals add_up(const ss_snapshot *host, const surfsim_view views[VIEWS])
{
    const double *temperature = views[TEMPERATURE].data, *plastic = views[PLASTIC_STRAIN].data;
    const double(*stress)[6] = (const double(*)[6])views[STRESS].data,
          *fractions = views[FRACTIONS].data;
    const size_t rocks = (size_t)views[FRACTIONS].components;
    ss_snapshot mesh = *host;
    mesh.position_m = (double(*)[3])views[POSITION].data;
    surfsim_tectonics_totals sum = {.lowest_top_m = NAN, .highest_top_m = NAN};
    for (uint32_t element = 0; element < mesh.element_count; element++) {
        double gradients[4][3];
        const double volume_m3 = ss_element_shape(&mesh, element, gradients);
        sum.volume_m3 += volume_m3;
        sum.mean_plastic_strain += volume_m3 * plastic[element];
        for (size_t rock = 0; rock < rocks; rock++)
            sum.rock_volume_m3[rock] += volume_m3 * fractions[element * rocks + rock];
        for (int c = 0; c < 6; c++)
            sum.mean_stress_pa[c] += volume_m3 * stress[element][c];
        for (int k = 0; k < 4; k++)
            sum.mean_temperature_k += volume_m3 * temperature[mesh.corners[element][k]] / 4;
        add_wall_forces(&mesh, element, stress[element], volume_m3, gradients, &sum);
    }
    for (int c = 0; c < 6; c++)
        sum.mean_stress_pa[c] /= sum.volume_m3;
    sum.mean_plastic_strain /= sum.volume_m3;
    sum.mean_temperature_k /= sum.volume_m3;
    for (uint32_t node = 0; node < mesh.node_count; node++) {
        if (mesh.boundary[node] & SS_ON_TOP) {
            sum.lowest_top_m = fmin(sum.lowest_top_m, mesh.position_m[node][2]);
            sum.highest_top_m = fmax(sum.highest_top_m, mesh.position_m[node][2]);
        }
    }
    return sum;
}

surfsim_status surfsim_tectonics_measure(surfsim_tectonics *tectonics,
                                         surfsim_tectonics_totals *out)
{
    static const char *const names[VIEWS] = {"position", "temperature", "stress", "plastic_strain",
                                             "fractions"};
    if (!tectonics || !out)
        return SURFSIM_ERR_ARGUMENT;
    surfsim_view views[VIEWS] = {0};
    surfsim_status status = SURFSIM_OK;
    for (int view = 0; view < VIEWS && status == SURFSIM_OK; view++) {
        views[view].size = sizeof *views;
        status = surfsim_tectonics_map(tectonics, names[view], &views[view]);
    }
    if (status == SURFSIM_OK) {
        const surfsim_tectonics_totals totals = add_up(&tectonics->host, views);
        ss_struct_write(out, out->size, &totals, sizeof totals);
    }
    for (int view = 0; view < VIEWS; view++)
        surfsim_tectonics_unmap(tectonics, &views[view]);
    return status;
}
