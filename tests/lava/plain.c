#include "lava/flow.h"

static const int down[8] = {-1, 0, 0, 1, -1, 1, 1, -1}, across[8] = {0, -1, 1, 0, -1, -1, 1, 1};
static const int opposite[8] = {3, 2, 1, 0, 6, 7, 4, 5};

plain_flow plain_create(const surfsim_lava_params *params)
{
    const size_t count = (size_t)(params->terrain.columns * params->terrain.rows);
    double *all = test_calloc(15 * count, sizeof *all);
    memcpy(all, params->terrain.height_m, count * sizeof *all);
    return (plain_flow){params->terrain,
                        *params->model,
                        params->rule == SURFSIM_LAVA_RULE_ISOTROPIC,
                        all,
                        all + count,
                        all + 2 * count,
                        all + 3 * count,
                        all + 4 * count,
                        all + 5 * count,
                        all + 13 * count,
                        0,
                        0};
}

void plain_release(plain_flow *flow)
{
    test_free(flow->ground);
}

void plain_emit(plain_flow *flow, int column, int row, double rate)
{
    const int64_t cell = row * flow->terrain.columns + column;
    flow->liquid[cell] += rate * flow->model.time_step_s / pow(flow->terrain.cell_m, 2);
    flow->temperature[cell] = flow->model.vent_temperature_k;
}

/* Cell 8 is the sender. Clears the flags of those that get nothing. */
static double settle(const double levels[9], double liquid, bool shares[9])
{
    for (;;) {
        double sum = liquid, count = 0;
        for (int k = 0; k < 9; k++) {
            sum += shares[k] ? levels[k] : 0;
            count += shares[k];
        }
        bool removed = false;
        for (int k = 0; k < 9; k++) {
            removed |= shares[k] && levels[k] >= sum / count;
            shares[k] &= levels[k] < sum / count;
        }
        if (!removed)
            return sum / count;
    }
}

static void find_outflows(plain_flow *flow, int64_t cell)
{
    const surfsim_lava_model *model = &flow->model;
    const double liquid = flow->liquid[cell];
    const double heat = (flow->temperature[cell] - model->solid_temperature_k) /
                        (model->vent_temperature_k - model->solid_temperature_k);
    const double relaxation =
        model->solid_relaxation * pow(model->vent_relaxation / model->solid_relaxation, heat);
    const double critical =
        model->solid_critical_height_m *
        pow(model->vent_critical_height_m / model->solid_critical_height_m, heat);
    double levels[9] = {0}, angles[8];
    bool shares[9] = {[8] = true};
    for (int k = 0; k < 8; k++) {
        const int64_t other = cell + down[k] * flow->terrain.columns + across[k];
        const double rise = (flow->ground[other] - flow->ground[cell]) / (k < 4 ? 1 : sqrt(2));
        const bool slides = flow->isotropic && rise < 0 && flow->liquid[other] <= liquid;
        levels[k] = slides ? rise : rise + flow->liquid[other];
        angles[k] = atan((slides ? -rise : liquid - levels[k]) / flow->terrain.cell_m);
        shares[k] = levels[k] < liquid;
    }
    const double level = settle(levels, liquid, shares);
    for (int k = 0; k < 8; k++)
        if (shares[k] && liquid > critical * cos(angles[k]))
            flow->flows[8 * cell + k] = relaxation * (level - levels[k]);
}

/* Gives whether the cell is a border cell. */
static bool mix(plain_flow *flow, int64_t column, int64_t row)
{
    const int64_t columns = flow->terrain.columns, cell = row * columns + column;
    double kept = flow->liquid[cell], gain = 0, heat = 0;
    bool border = false;
    for (int k = 0; k < 8; k++) {
        const int64_t x = column + across[k], y = row + down[k], other = y * columns + x;
        kept -= flow->flows[8 * cell + k];
        if (x < 0 || y < 0 || x >= columns || y >= flow->terrain.rows ||
            isnan(flow->ground[other])) {
            border = true;
            continue;
        }
        gain += flow->flows[8 * other + opposite[k]];
        heat += flow->flows[8 * other + opposite[k]] * flow->temperature[other];
    }
    flow->mixed[2 * cell] = kept + gain;
    flow->mixed[2 * cell + 1] = (kept * flow->temperature[cell] + heat) / (kept + gain);
    return border;
}

void plain_step(plain_flow *flow)
{
    const surfsim_lava_model *model = &flow->model;
    const int64_t columns = flow->terrain.columns, count = columns * flow->terrain.rows;
    const double area = pow(flow->terrain.cell_m, 2);
    const double cooling = 3 * model->emissivity * model->stefan_boltzmann * model->time_step_s *
                           model->cooling /
                           (model->density_kg_per_m3 * model->specific_heat_j_per_kg_k * area);
    flow->steps++;
    memset(flow->flows, 0, 8 * (size_t)count * sizeof *flow->flows);
    for (int64_t cell = 0; cell < count; cell++)
        if (flow->liquid[cell] > 0)
            find_outflows(flow, cell);
    for (int64_t cell = 0; cell < count; cell++) {
        if (mix(flow, cell % columns, cell / columns)) {
            flow->lost_m3 += flow->mixed[2 * cell] * area;
            flow->mixed[2 * cell] = 0;
        }
    }
    for (int64_t cell = 0; cell < count; cell++) {
        const double liquid = flow->liquid[cell] = flow->mixed[2 * cell],
                     mixed = flow->mixed[2 * cell + 1];
        if (liquid <= 0)
            continue;
        if (flow->arrival[cell] == 0)
            flow->arrival[cell] = flow->steps * model->time_step_s;
        flow->temperature[cell] = mixed / cbrt(1 + cooling * pow(mixed, 3) / liquid);
        if (flow->temperature[cell] > model->solid_temperature_k)
            continue;
        flow->ground[cell] += liquid;
        flow->solid[cell] += liquid;
        flow->liquid[cell] = 0;
        flow->temperature[cell] = model->solid_temperature_k;
    }
}

void assert_like_plain(surfsim_lava *lava, const plain_flow *plain)
{
    double *liquid = read_field(lava, "liquid"), *solid = read_field(lava, "solid");
    double *temperature = read_field(lava, "temperature"), *arrival = read_field(lava, "arrival");
    double *ground = read_field(lava, "ground");
    for (int64_t n = 0; n < plain->terrain.columns * plain->terrain.rows; n++) {
        assert_near(liquid[n], plain->liquid[n], 1e-9);
        assert_near(solid[n], plain->solid[n], 1e-9);
        assert_true(isnan(ground[n]) ? isnan(plain->ground[n])
                                     : fabs(ground[n] - plain->ground[n]) < 1e-9);
        assert_true(isnan(arrival[n]) ? plain->arrival[n] == 0 : arrival[n] == plain->arrival[n]);
        if (liquid[n] + solid[n] > 0)
            assert_near(temperature[n], plain->temperature[n], 1e-7);
    }
    assert_near(info_of(lava).lost_m3, plain->lost_m3, 1e-6);
    double *fields[] = {liquid, solid, temperature, arrival, ground};
    for (size_t f = 0; f < 5; f++)
        test_free(fields[f]);
}
