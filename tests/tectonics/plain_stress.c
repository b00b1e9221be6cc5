#include "plain.h"

#include <math.h>
#include <string.h>

static double mean_of(const double *m)
{
    return (m[0] + m[4] + m[8]) / 3;
}

static double j2_of(const double *m)
{
    double sum = 0;
    FOR_COMPONENTS (i, j)
        sum += pow(m[n] - (i == j) * mean_of(m), 2) / 2;
    return sum;
}

void plain_moduli(const ss_tectonic_setting *setting, const double *fractions, double *bulk_pa,
                  double *shear_pa)
{
    double bulk = 0, shear = 0;
    for (uint32_t rock = 0; rock < setting->rock_count; rock++) {
        bulk += fractions[rock] / setting->rocks[rock].bulk_modulus_pa;
        shear += fractions[rock] / setting->rocks[rock].shear_modulus_pa;
    }
    *bulk_pa = 1 / bulk;
    *shear_pa = 1 / shear;
}

static double viscosity_of(const ss_tectonic_setting *setting, const plain_element *element,
                           double mean_pa)
{
    const double rate = fmax(sqrt(j2_of(element->rate[0])), 1e-30);
    double fluidity = 0;
    for (uint32_t r = 0; r < setting->rock_count; r++) {
        const surfsim_rock *rock = &setting->rocks[r];
        const double n = rock->creep_exponent;
        const double energy =
            rock->activation_energy_j_per_mol + rock->activation_volume_m3_per_mol * mean_pa;
        fluidity += element->fractions[r] /
                    (0.25e6 * pow(rate, 1 / n - 1) * pow(0.75 * rock->creep_coefficient, -1 / n) *
                     exp(energy / (n * 8.3144 * element->temperature_k)));
    }
    return fmin(fmax(1 / fluidity, setting->model.min_viscosity_pa_s),
                setting->model.max_viscosity_pa_s);
}

static void turn_columns(matrix m, int p, int q, double angle)
{
    for (int i = 0; i < 3; i++) {
        const double a = m[i][p], b = m[i][q];
        m[i][p] = cos(angle) * a + sin(angle) * b;
        m[i][q] = cos(angle) * b - sin(angle) * a;
    }
}

/* Jacobi's method. The columns of `axes` go with `values`; `order` sorts them, rising. */
static void find_axes(matrix stress, double values[3], matrix axes, int order[3])
{
    matrix m, turned;
    memcpy(m, stress, sizeof m);
    FOR_COMPONENTS (i, j)
        axes[i][j] = i == j;
    for (int sweep = 0; sweep < 18; sweep++) {
        const int p = sweep % 3, q = (p + 1) % 3;
        const double angle = m[p][q] == 0 ? 0 : atan(2 * m[p][q] / (m[p][p] - m[q][q])) / 2;
        turn_columns(axes, p, q, angle);
        turn_columns(m, p, q, angle);
        FOR_COMPONENTS (i, j)
            turned[i][j] = m[j][i];
        turn_columns(turned, p, q, angle);
        memcpy(m, turned, sizeof m);
    }
    for (int i = 0; i < 3; i++) {
        int rank = 0;
        for (int j = 0; j < 3; j++)
            rank += m[j][j] < m[i][i] || (m[j][j] == m[i][i] && j < i);
        values[i] = m[i][i];
        order[rank] = i;
    }
}

/* Gives the gain of plastic strain, and the counter of the branch that it took. */
static double return_to_yield(const ss_tectonic_setting *setting, const double *fractions,
                              double plastic, matrix stress, branch_counts *counts, size_t **branch)
{
    double cohesion = 0, friction = 0, dilation = 0, hardening = 0, bulk, shear;
    for (uint32_t r = 0; r < setting->rock_count; r++) {
        const surfsim_rock *rock = &setting->rocks[r];
        const double *ends = rock->weakening_strain, w = fractions[r];
        const double t = fmin(fmax((plastic - ends[0]) / (ends[1] - ends[0]), 0), 1);
        cohesion += w * ((1 - t) * rock->cohesion_pa[0] + t * rock->cohesion_pa[1]);
        friction += w * ((1 - t) * rock->friction_deg[0] + t * rock->friction_deg[1]) * SS_PI / 180;
        dilation += w * ((1 - t) * rock->dilation_deg[0] + t * rock->dilation_deg[1]) * SS_PI / 180;
        if (plastic >= ends[0] && plastic < ends[1])
            hardening += w * (rock->cohesion_pa[1] - rock->cohesion_pa[0]) / (ends[1] - ends[0]);
    }
    plain_moduli(setting, fractions, &bulk, &shear);
    const double nf = (1 + sin(friction)) / (1 - sin(friction));
    const double nd = (1 + sin(dilation)) / (1 - sin(dilation)), q = 2 * cohesion * sqrt(nf);
    const double tension = fmin(setting->model.max_tension_pa, cohesion / tan(friction));
    const double a1 = bulk + 4 * shear / 3, a2 = bulk - 2 * shear / 3;
    double values[3];
    matrix axes;
    int order[3] = {0};
    find_axes(stress, values, axes, order);
    const double s1 = values[order[0]], s3 = values[order[2]];
    const double fs = s1 - nf * s3 + q, ft = s3 - tension;
    *branch = &counts->elastic;
    if (fs > 0 && ft < 0)
        return 0;
    const bool shears = ft + (sqrt(1 + nf * nf) + nf) * (s1 - nf * tension + q) < 0;
    const double amount =
        shears ? fs / (a1 - a2 * nd + a1 * nf * nd - a2 * nf + 2 * sqrt(nf) * hardening) : ft / a1;
    const double ways[2][3] = {{a2, a2, a1}, {a1 - a2 * nd, a2 - a2 * nd, a2 - a1 * nd}};
    for (int k = 0; k < 3; k++)
        FOR_COMPONENTS (i, j)
            stress[i][j] -= amount * ways[shears][k] * axes[i][order[k]] * axes[j][order[k]];
    *branch = shears ? &counts->sheared : &counts->torn;
    return fabs(amount) * sqrt((shears ? 7 + 4 * nd + 7 * nd * nd : 7) / 18);
}

double plain_stress(const ss_tectonic_setting *setting, const plain_element *element, matrix stress,
                    double *plastic_strain, branch_counts *counts)
{
    const int rheology = setting->model.rheology;
    const double mean_pa = mean_of(stress[0]), mean_rate = mean_of(element->rate[0]);
    const double step_s = element->step_s, viscosity = viscosity_of(setting, element, mean_pa);
    double bulk, shear, gain = 0;
    plain_moduli(setting, element->fractions, &bulk, &shear);
    const double a = shear * step_s / (2 * viscosity);
    matrix creeping;
    FOR_COMPONENTS (i, j) {
        const double shear_rate = element->rate[i][j] - (i == j) * mean_rate;
        if (rheology == SURFSIM_RHEOLOGY_VISCOUS)
            creeping[i][j] =
                2 * viscosity * shear_rate + (i == j) * 3 * bulk * mean_of(element->strain[0]);
        else
            creeping[i][j] =
                ((1 - a) * (stress[i][j] - (i == j) * mean_pa) + 2 * shear * shear_rate * step_s) /
                    (1 + a) +
                (i == j) * (mean_pa + bulk * element->dilation);
        stress[i][j] += (2 * shear * shear_rate + (i == j) * 3 * bulk * mean_rate) * step_s;
    }
    size_t *branch = &counts->elastic;
    if (rheology >= SURFSIM_RHEOLOGY_ELASTO_PLASTIC)
        gain =
            return_to_yield(setting, element->fractions, *plastic_strain, stress, counts, &branch);
    if (rheology == SURFSIM_RHEOLOGY_VISCOUS || rheology == SURFSIM_RHEOLOGY_MAXWELL ||
        (rheology == SURFSIM_RHEOLOGY_ELASTO_VISCO_PLASTIC &&
         j2_of(creeping[0]) < j2_of(stress[0]))) {
        memcpy(stress, creeping, sizeof creeping);
        branch = &counts->crept;
        gain = 0;
    }
    *plastic_strain += gain;
    ++*branch;
    return viscosity;
}
