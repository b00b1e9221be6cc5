#include "plain.h"

#include <stdlib.h>

#define FOR_CUBE(x, y, z, low, high)                                                               \
    for (int(z) = (low); (z) <= (high); (z)++)                                                     \
        for (int(y) = (low); (y) <= (high); (y)++)                                                 \
            for (int(x) = (low); (x) <= (high); (x)++)
#define FOR_GRID(x, y, z, grid) FOR_CUBE (x, y, z, 0, (grid)->side - 1)

plain_grid plain_create(int depth)
{
    return (plain_grid){depth, 1 << depth, calloc((size_t)1 << 3 * depth, sizeof(plain_cell))};
}

plain_cell *plain_at(const plain_grid *grid, int x, int y, int z)
{
    const int side = grid->side;
    if (x < 0 || y < 0 || z < 0 || x >= side || y >= side || z >= side)
        return NULL;
    return &grid->cells[x + side * (y + side * z)];
}

/* Until the grid is weighed, a cell holds sums, and `area` their weight. */
static void add_part(const plain_grid *grid, const plain_cell *part, double scale)
{
    const ss_vec3 centre = ss_scale(part->centre, scale);
    plain_cell *sum = plain_at(grid, (int)centre.x, (int)centre.y, (int)centre.z);
    sum->samples += part->samples;
    sum->area += part->area;
    sum->centre = ss_add(sum->centre, ss_scale(centre, part->area));
    sum->normal = ss_add(sum->normal, ss_scale(part->normal, part->area));
    sum->offset += part->area * (part->offset * scale + ss_dot(part->normal, centre));
    sum->passed += part->area * part->share;
    sum->share = fmax(sum->share, part->share);
}

void plain_add_samples(const plain_grid *grid, const poisson_patch *samples, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add_part(grid,
                 &(plain_cell){.centre = ss_widen(samples[i].centre),
                               .normal = ss_widen(samples[i].normal),
                               .samples = 1,
                               .area = 1},
                 grid->side);
}

void plain_add_finer(const plain_grid *grid, const plain_grid *finer)
{
    FOR_GRID (x, y, z, finer) {
        if (plain_at(finer, x, y, z)->samples > 0)
            add_part(grid, plain_at(finer, x, y, z), 0.5);
    }
}

static void weigh_cell(const plain_grid *grid, plain_cell *own, double mean_area)
{
    double all = 0, spread = 0;
    const ss_vec3 at = own->centre;
    FOR_CUBE (i, j, k, -3, 3) {
        const plain_cell *other = plain_at(grid, (int)at.x + i, (int)at.y + j, (int)at.z + k);
        if (!other)
            continue;
        const double near = fmax(1 - ss_norm2(ss_sub(other->centre, own->centre)) / 4, 0);
        const double kernel = near * near / (4 * SS_PI / 3);
        all += kernel * other->samples;
        spread += other == own ? 0 : kernel * fmin(other->samples, 2);
    }
    const double company = (spread + own->samples - 1) / POISSON_COMPANY;
    mean_area *= pow(fmin(fmax(company, POISSON_LEAST_COMPANY) * (1 + mean_area), 1), 2);
    const double area = fmin(1 / all, POISSON_MOST_AREA * mean_area);
    const double share =
        (spread - POISSON_LEAST_DENSITY) / (POISSON_FULL_DENSITY - POISSON_LEAST_DENSITY);
    own->area = own->samples * area;
    own->trust = fmin(POISSON_MOST_TRUSTED_AREA * mean_area / area, 1);
    own->share = grid->depth == POISSON_FULL_DEPTH ? 1 : fmin(fmax(share, own->share), 1);
}

void plain_weigh(const plain_grid *grid, double mean_area)
{
    plain_cell *const end = grid->cells + ((size_t)1 << 3 * grid->depth);
    for (plain_cell *cell = grid->cells; cell < end; cell++)
        if (cell->samples > 0) {
            cell->centre = ss_scale(cell->centre, 1 / cell->area);
            cell->normal = ss_scale(cell->normal, 1 / cell->area);
            cell->offset = cell->offset / cell->area - ss_dot(cell->normal, cell->centre);
            cell->passed /= cell->area;
        }
    for (plain_cell *cell = grid->cells; cell < end; cell++)
        if (cell->samples > 0)
            weigh_cell(grid, cell, mean_area);
}

static const plain_cell *clamped(const plain_grid *grid, int x, int y, int z)
{
    const int last = grid->side - 1;
    return plain_at(grid, SS_MIN(x, last), SS_MIN(y, last), SS_MIN(z, last));
}

static bool is_core(const plain_grid *grid, const plain_grid *coarse, int x, int y, int z)
{
    if (!coarse)
        return true;
    if (!plain_at(coarse, 2 * x, 2 * y, 2 * z)->exists)
        return false;
    FOR_CUBE (i, j, k, 0, 3) {
        if (plain_at(grid, 4 * x + i, 4 * y + j, 4 * z + k)->share > 0)
            return true;
    }
    FOR_CUBE (i, j, k, 0, 2) {
        const plain_cell *node = clamped(coarse, 2 * x + i, 2 * y + j, 2 * z + k);
        if (node->exists && (node->field < 0) != (clamped(coarse, 2 * x, 2 * y, 2 * z)->field < 0))
            return true;
    }
    return false;
}

static void choose_bricks(const plain_grid *grid, const plain_grid *coarse)
{
    FOR_CUBE (x, y, z, 0, grid->side / 4 - 1) {
        if (!is_core(grid, coarse, x, y, z))
            continue;
        FOR_CUBE (i, j, k, -4, 7) {
            plain_cell *node = plain_at(grid, 4 * x + i, 4 * y + j, 4 * z + k);
            if (node) {
                node->exists = true;
                node->is_core |= (unsigned)(i | j | k) < 4;
            }
        }
    }
}

static double spline(double t)
{
    t = fabs(t);
    return t < 1 ? 2.0 / 3 - t * t + t * t * t / 2 : t < 2 ? pow(2 - t, 3) / 6 : 0;
}

static double spline_3d(ss_vec3 apart)
{
    return spline(apart.x) * spline(apart.y) * spline(apart.z);
}

typedef struct equation {
    double source, screening;
    bool is_held;
    double change; /* in the last step */
} equation;

static void start_node(const plain_grid *coarse, bool is_scan, int x, int y, int z,
                       plain_cell *node)
{
    if (!coarse) {
        const bool is_side = x % 15 == 0 || y % 15 == 0;
        node->carried_screening = z % 15 == 0 || (is_side && !is_scan) ? POISSON_FACE_SCREENING : 0;
        node->carried_source = node->carried_screening * (is_scan && z == 0 ? -0.5 : 0.5);
        return;
    }
    FOR_CUBE (i, j, k, 0, 1) {
        const plain_cell *corner = clamped(coarse, (x + i) / 2, (y + j) / 2, (z + k) / 2);
        node->field += corner->field / 8;
        node->carried_source += corner->carried_source / 32;
        node->carried_screening += corner->carried_screening / 32;
    }
}

static equation pose_node(const plain_grid *grid, double outwards, int x, int y, int z)
{
    plain_cell *node = plain_at(grid, x, y, z);
    double flux = 0, ending_flux = 0, pull = 0, ending_pull = 0, height = 0;
    ss_vec3 normal = {0}, mean_apart = {0};
    FOR_CUBE (i, j, k, -2, 1) {
        const plain_cell *patch = plain_at(grid, x + i, y + j, z + k);
        if (!patch || patch->samples == 0)
            continue;
        const ss_vec3 apart = ss_sub((ss_vec3){x, y, z}, patch->centre);
        const ss_vec3 nudge = ss_scale(patch->normal, 1e-5);
        const double rise =
            (spline_3d(ss_sub(apart, nudge)) - spline_3d(ss_add(apart, nudge))) / 2e-5;
        const double draw = POISSON_SCREENING * patch->trust * spline_3d(apart);
        const double acting = patch->area * patch->share;
        flux += acting * rise;
        pull += acting * draw;
        ending_flux += patch->area * (patch->share - patch->passed) * rise;
        ending_pull += patch->area * (patch->share - patch->passed) * draw;
        height += acting * draw * (ss_dot(patch->normal, apart) - patch->offset);
        normal = ss_add(normal, ss_scale(patch->normal, acting * draw));
        mean_apart = ss_add(mean_apart, ss_scale(apart, acting * draw));
    }
    const double ramp = pull == 0
                            ? 0
                            : POISSON_SLOPE / pull *
                                  ((1 - POISSON_MEAN_PLANE_SHARE) * height +
                                   POISSON_MEAN_PLANE_SHARE * ss_dot(normal, mean_apart) / pull);
    equation posed = {.source = node->carried_source + outwards * (flux + pull * ramp),
                      .screening = node->carried_screening + pull};
    node->carried_source += outwards * (ending_flux + ending_pull * ramp);
    node->carried_screening += ending_pull;
    FOR_CUBE (i, j, k, -1, 1) {
        const plain_cell *near = plain_at(grid, x + i, y + j, z + k);
        posed.is_held |= near && !near->exists;
    }
    return posed;
}

static double residual(const plain_grid *grid, const equation *posed, int x, int y, int z)
{
    const double own = plain_at(grid, x, y, z)->field;
    double sum = posed->source - posed->screening * own;
    FOR_CUBE (i, j, k, -1, 1) {
        const plain_cell *near = plain_at(grid, x + i, y + j, z + k);
        if (near && i * i + j * j + k * k == 1)
            sum += near->field - own;
    }
    return sum / (6 + posed->screening);
}

/* From the Chebyshev polynomials themselves, where the library has a recurrence of their ratios. */
static void relax(const plain_grid *grid, equation *equations, ss_relaxation plan, int step)
{
    const double middle = (2 + plan.lowest) / 2, radius = (2 - plan.lowest) / 2;
    const double angle = acosh(middle / radius), next = cosh((step + 1) * angle);
    const double momentum = step ? cosh((step - 1) * angle) / next : 0;
    const double stride = step ? 2 * cosh(step * angle) / next / radius : 1 / middle;
    FOR_GRID (x, y, z, grid) {
        const plain_cell *node = plain_at(grid, x, y, z);
        equation *posed = &equations[node - grid->cells];
        if (!node->exists || posed->is_held)
            continue;
        posed->change = momentum * posed->change + stride * residual(grid, posed, x, y, z);
        if (!node->is_core && (node->field < 0) != (node->field + posed->change < 0))
            posed->change = 0;
    }
    for (int i = 0; i < 1 << 3 * grid->depth; i++)
        grid->cells[i].field += equations[i].change;
}

void plain_solve(const plain_grid *grid, const plain_grid *coarse,
                 const ss_poisson_problem *problem, ss_relaxation plan)
{
    equation *equations = calloc((size_t)1 << 3 * grid->depth, sizeof *equations);
    choose_bricks(grid, coarse);
    FOR_GRID (x, y, z, grid) {
        plain_cell *node = plain_at(grid, x, y, z);
        if (node->exists) {
            start_node(coarse, problem->is_scan, x, y, z, node);
            equations[node - grid->cells] = pose_node(grid, problem->outwards, x, y, z);
        }
    }
    for (int step = 0; step < plan.steps; step++)
        relax(grid, equations, plan, step);
    free(equations);
}
