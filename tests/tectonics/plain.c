#include "plain.h"

#include "support/support.h"
#include "tectonics/faces.h"

#include <stdlib.h>

typedef struct cell {
    double volume, gradients[4][3], fractions[SURFSIM_MAX_ROCKS];
    double scalar;    /* what is being averaged over the nodes */
    double viscosity; /* in the last step, or 0 */
    matrix rate;
} cell;

typedef struct point {
    double sum, weight, force[3], mass;
} point;

typedef struct world {
    const ss_tectonic_setting *setting;
    const surfsim_tectonics_model *model;
    ss_snapshot *s;
    cell *cells;
    point *points;
    uint8_t *side_faces;
    double speed, surface_move;
} world;

static const int component[3][3] = {{0, 3, 5}, {3, 1, 4}, {5, 4, 2}};

#define FOR_CELLS(e) for (uint32_t(e) = 0; (e) < w->s->element_count; (e)++)
#define FOR_POINTS(a) for (uint32_t(a) = 0; (a) < w->s->node_count; (a)++)
#define FOR_CORNERS(k, a, e)                                                                       \
    for (uint32_t(k) = 0, (a); (k) < 4 && ((a) = w->s->corners[e][k], true); (k)++)

static void clear_points(const world *w)
{
    memset(w->points, 0, w->s->node_count * sizeof *w->points);
}

static double temperature_of(const world *w, uint32_t e)
{
    double sum = 0;
    FOR_CORNERS (k, a, e)
        sum += w->s->temperature_k[a] / 4;
    return sum;
}

/* The arithmetic means. */
static surfsim_rock rock_of(const world *w, uint32_t e)
{
    surfsim_rock mix = {0};
    for (uint32_t r = 0; r < w->setting->rock_count; r++) {
        const surfsim_rock *rock = &w->setting->rocks[r];
        const double share = w->cells[e].fractions[r];
        mix.density_kg_per_m3 += share * rock->density_kg_per_m3 *
                                 (1 - rock->expansion_per_k * (temperature_of(w, e) - 273));
        mix.specific_heat_j_per_kg_k += share * rock->specific_heat_j_per_kg_k;
        mix.conductivity_w_per_m_k += share * rock->conductivity_w_per_m_k;
    }
    return mix;
}

static void conduct(const world *w)
{
    clear_points(w);
    FOR_CELLS (e) {
        const cell *c = &w->cells[e];
        const surfsim_rock rock = rock_of(w, e);
        const double mass = rock.density_kg_per_m3 * c->volume / 4;
        FOR_CORNERS (k, a, e) {
            w->points[a].weight += mass * rock.specific_heat_j_per_kg_k;
            w->points[a].sum -= mass * w->s->heat_production_w_per_kg[e];
            FOR_CORNERS (l, b, e)
                for (int i = 0; i < 3; i++)
                    w->points[a].sum += rock.conductivity_w_per_m_k * c->volume *
                                        c->gradients[k][i] * c->gradients[l][i] *
                                        w->s->temperature_k[b];
        }
    }
    FOR_POINTS (a) {
        w->s->temperature_k[a] -= w->s->clock.step_s * w->points[a].sum / w->points[a].weight;
        if (w->s->boundary[a] & SS_ON_TOP)
            w->s->temperature_k[a] = w->model->surface_temperature_k;
    }
}

/* Replaces each scalar by a third of what averaging over the nodes adds to it. */
static void smooth(const world *w)
{
    clear_points(w);
    FOR_CELLS (e) {
        FOR_CORNERS (k, a, e) {
            w->points[a].sum += w->cells[e].volume * w->cells[e].scalar;
            w->points[a].weight += w->cells[e].volume;
        }
    }
    FOR_CELLS (e) {
        w->cells[e].scalar /= -3;
        FOR_CORNERS (k, a, e)
            w->cells[e].scalar += w->points[a].sum / w->points[a].weight / 12;
    }
}

/* Half of L + sign L^T. */
static void velocity_gradient(const world *w, uint32_t e, double sign, matrix out)
{
    memset(out, 0, sizeof(matrix));
    FOR_CORNERS (k, a, e) {
        const double *v = w->s->velocity_m_per_s[a], *b = w->cells[e].gradients[k];
        FOR_COMPONENTS (i, j)
            out[i][j] += (v[i] * b[j] + sign * v[j] * b[i]) / 2;
    }
}

static void stress(const world *w, branch_counts *counts)
{
    ss_snapshot *s = w->s;
    FOR_CELLS (e) {
        cell *c = &w->cells[e];
        velocity_gradient(w, e, 1, c->rate);
        c->scalar = c->rate[0][0] + c->rate[1][1] + c->rate[2][2];
    }
    smooth(w);
    FOR_CELLS (e) {
        cell *c = &w->cells[e];
        plain_element element = {c->fractions, .temperature_k = temperature_of(w, e),
                                 .dilation = w->model->moves_mesh ? s->dilation[e] : 0,
                                 .step_s = s->clock.step_s};
        matrix sigma;
        FOR_COMPONENTS (i, j) {
            element.rate[i][j] = c->rate[i][j] + (i == j) * c->scalar;
            element.strain[i][j] =
                s->strain[e][component[i][j]] + element.rate[i][j] * element.step_s;
            element.dilation +=
                (i == j && !w->model->moves_mesh) * element.rate[i][j] * element.step_s;
            sigma[i][j] = s->stress_pa[e][component[i][j]];
        }
        c->viscosity = plain_stress(w->setting, &element, sigma, &s->plastic_strain[e], counts);
        c->scalar = 0;
        FOR_COMPONENTS (i, j) {
            c->scalar += (i == j) * (sigma[i][j] - s->stress_pa[e][i]);
            s->stress_pa[e][component[i][j]] = sigma[i][j];
            s->strain[e][component[i][j]] = element.strain[i][j];
        }
    }
    smooth(w);
    FOR_CELLS (e)
        for (int i = 0; i < 3 && w->model->smooths_pressure; i++)
            s->stress_pa[e][i] += w->cells[e].scalar;
}

static double pressure_on(const world *w, uint32_t e, int face)
{
    const surfsim_tectonics_model *model = w->model;
    const int side = ss_face_side(w->s, e, face);
    const double g = model->gravity_m_per_s2, base_m = w->setting->low_m[2];
    double z = 0;
    FOR_CORNERS (k, a, e)
        z += ((int)k != face) * w->s->position_m[a][2] / 3;
    if (model->walls[side].held[side / 2] || (side == SURFSIM_WALL_BOTTOM && !model->winkler_base))
        return 0;
    if (side == SURFSIM_WALL_TOP)
        return model->water_load * model->water_density_kg_per_m3 * g *
               fmax(0, model->sea_level_m - z);
    if (side == SURFSIM_WALL_BOTTOM)
        return ss_lithostat_pa(w->setting, -base_m) -
               (rock_of(w, e).density_kg_per_m3 + model->winkler_density_kg_per_m3) * g *
                   (z - base_m);
    return ss_lithostat_pa(w->setting, -z);
}

static void push(const world *w, uint32_t e)
{
    const cell *c = &w->cells[e];
    const double density = rock_of(w, e).density_kg_per_m3;
    double bulk, shear;
    plain_moduli(w->setting, c->fractions, &bulk, &shear);
    const double scaled = bulk / pow(w->model->inertial_scaling * w->speed, 2);
    FOR_CORNERS (k, a, e) {
        point *p = &w->points[a];
        p->mass += (w->model->quasi_static ? scaled : density) * c->volume / 4;
        p->force[2] -= density * w->model->gravity_m_per_s2 * c->volume / 4;
        FOR_COMPONENTS (i, j)
            p->force[i] -= c->volume * w->s->stress_pa[e][component[i][j]] * c->gradients[k][j];
        /* A third of a face's outward area is -V times the opposite corner's gradient. */
        for (int face = 0; face < 4; face++)
            for (int i = 0; i < 3 && face != (int)k && w->side_faces[e] >> face & 1; i++)
                p->force[i] += pressure_on(w, e, face) * c->volume * c->gradients[face][i];
    }
}

static void move(const world *w)
{
    clear_points(w);
    FOR_CELLS (e)
        push(w, e);
    FOR_POINTS (a) {
        double *v = w->s->velocity_m_per_s[a];
        for (int i = 0; i < 3; i++) {
            double force = w->points[a].force[i];
            if (w->model->damping == SURFSIM_DAMPING_LOCAL && fabs(v[i]) > 1e-13)
                force -= w->model->damping_factor * copysign(force, v[i]);
            if (w->model->damping == SURFSIM_DAMPING_UNIFORM)
                force *= 1 - w->model->damping_factor;
            v[i] += w->s->clock.step_s * force / w->points[a].mass;
            for (int side = 0; side < SS_SIDES; side++)
                if (w->s->boundary[a] >> side & 1 && w->model->walls[side].held[i])
                    v[i] = w->model->walls[side].velocity_m_per_s[i];
            w->s->position_m[a][i] += w->model->moves_mesh * w->s->clock.step_s * v[i];
        }
    }
}

static void diffuse_face(const world *w, const uint32_t nodes[3])
{
    double(*x)[3] = w->s->position_m, beta[3][2], slope[2] = {0, 0}, twice = 0;
    for (int k = 0; k < 3; k++) {
        const double *b = x[nodes[(k + 1) % 3]], *c = x[nodes[(k + 2) % 3]];
        beta[k][0] = b[1] - c[1];
        beta[k][1] = c[0] - b[0];
        twice += x[nodes[k]][0] * beta[k][0];
    }
    for (int k = 0; k < 6; k++)
        slope[k % 2] += x[nodes[k / 2]][2] * beta[k / 2][k % 2] / twice;
    for (int k = 0; k < 3; k++) {
        w->points[nodes[k]].sum -= (beta[k][0] * slope[0] + beta[k][1] * slope[1]) / 2;
        w->points[nodes[k]].weight += twice / 6;
    }
}

static void reshape(world *w)
{
    ss_snapshot *s = w->s;
    clear_points(w);
    FOR_CELLS (e) {
        w->cells[e].scalar = ss_element_shape(s, e, NULL);
        for (int face = 0; face < 4; face++) {
            uint32_t nodes[3];
            ss_face_nodes(s, e, face, nodes);
            if (w->side_faces[e] >> face & 1 && ss_face_side(s, e, face) == SURFSIM_WALL_TOP)
                diffuse_face(w, nodes);
        }
    }
    w->surface_move = 0;
    FOR_POINTS (a) {
        const point *p = &w->points[a];
        const double rise = p->weight > 0 ? w->model->surface_diffusivity_m2_per_s *
                                                s->clock.step_s * p->sum / p->weight
                                          : 0;
        s->position_m[a][2] += rise;
        w->surface_move = fmax(w->surface_move, fabs(rise));
    }
    FOR_CELLS (e) {
        cell *c = &w->cells[e];
        s->dilation[e] = c->scalar / c->volume - 1;
        c->volume = ss_element_shape(s, e, c->gradients);
        const double growth = fmax(c->volume / c->scalar, 1);
        s->plastic_strain[e] /= growth;
        for (int i = 0; i < 6; i++) {
            s->stress_pa[e][i] /= growth;
            s->strain[e][i] /= growth;
        }
    }
}

static void turn(const world *w, uint32_t e, double tensor[6])
{
    matrix spin;
    double change[6] = {0};
    velocity_gradient(w, e, -1, spin);
    FOR_COMPONENTS (i, j)
        for (int k = 0; k < 3 && i <= j; k++)
            change[component[i][j]] +=
                spin[i][k] * tensor[component[k][j]] - tensor[component[i][k]] * spin[k][j];
    for (int i = 0; i < 6; i++)
        tensor[i] += w->s->clock.step_s * change[i];
}

static double viscous_step(const world *w, const cell *c, double height)
{
    const surfsim_tectonics_model *model = w->model;
    double bulk, shear, density = 0;
    plain_moduli(w->setting, c->fractions, &bulk, &shear);
    for (uint32_t r = 0; r < w->setting->rock_count; r++)
        density += c->fractions[r] * w->setting->rocks[r].density_kg_per_m3;
    const double inertia =
        model->quasi_static ? bulk / pow(model->inertial_scaling * w->speed, 2) : density;
    return 3 * inertia * height * height /
           (64 * (c->viscosity > 0 ? c->viscosity : model->max_viscosity_pa_s));
}

static double stable_step(const world *w)
{
    const surfsim_tectonics_model *model = w->model;
    const surfsim_rock *rocks = w->setting->rocks, *reference = &rocks[model->reference_rock];
    double h = INFINITY, step_s = INFINITY, speed = w->speed;
    FOR_CELLS (e) {
        for (int k = 0; k < 4; k++) {
            const double *b = w->cells[e].gradients[k];
            const double height = 1 / hypot(b[0], hypot(b[1], b[2]));
            h = fmin(h, height);
            if (model->rheology == SURFSIM_RHEOLOGY_VISCOUS)
                step_s = fmin(step_s, viscous_step(w, &w->cells[e], height));
        }
    }
    if (w->surface_move > 0 && model->speed_m_per_s == 0)
        speed = fmax(speed, w->surface_move / 2 / w->s->clock.step_s);
    for (uint32_t r = 0; r < w->setting->rock_count; r++)
        step_s = fmin(step_s, model->min_viscosity_pa_s / (2 * rocks[r].shear_modulus_pa));
    if (model->conducts_heat)
        step_s = fmin(step_s, h * h / (2 * model->max_diffusivity_m2_per_s));
    const double wave = model->quasi_static
                            ? model->inertial_scaling * speed
                            : sqrt(reference->bulk_modulus_pa / reference->density_kg_per_m3);
    return model->step_fraction * fmin(step_s, h / (2 * fmax(wave, speed)));
}

static void prepare(world *w)
{
    for (int at = 0; at < 3 * SS_SIDES && w->model->speed_m_per_s == 0; at++)
        w->speed = fmax(w->speed, fabs(w->model->walls[at / 3].velocity_m_per_s[at % 3]));
    for (size_t at = 0; at < w->s->marker_count; at++) {
        cell *c = &w->cells[w->s->markers[at].element];
        c->fractions[w->s->markers[at].rock]++;
        c->scalar++;
    }
    FOR_CELLS (e) {
        cell *c = &w->cells[e];
        c->volume = ss_element_shape(w->s, e, c->gradients);
        for (uint32_t r = 0; r < w->setting->rock_count; r++)
            c->fractions[r] = (float)(c->fractions[r] / c->scalar);
    }
}

void plain_steps(const ss_tectonic_setting *setting, ss_snapshot *state, uint64_t steps,
                 branch_counts *counts)
{
    world *w = &(world){setting,
                        &setting->model,
                        state,
                        test_calloc(state->element_count, sizeof(cell)),
                        test_calloc(state->node_count, sizeof(point)),
                        .speed = setting->model.speed_m_per_s};
    assert_ok(ss_side_faces(ctx, state, &w->side_faces));
    prepare(w);
    for (; state->clock.steps < steps; state->clock.steps++) {
        if (state->clock.steps % 10 == 0)
            state->clock.step_s = stable_step(w);
        state->clock.time_s += state->clock.step_s;
        if (w->model->conducts_heat)
            conduct(w);
        stress(w, counts);
        move(w);
        reshape(w);
        FOR_CELLS (e) {
            if (w->model->rheology != SURFSIM_RHEOLOGY_VISCOUS) {
                turn(w, e, state->stress_pa[e]);
                turn(w, e, state->strain[e]);
            }
        }
    }
    test_free(w->cells);
    test_free(w->points);
    free(w->side_faces);
}
