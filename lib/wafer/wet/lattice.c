#include "wafer/wet/lattice.h"

#include "cl/wafer/wet/automaton_layout.h"

#include <math.h>
#include <surfsim/wafer.h>

/* Moves borders off the planes that sites lie on, in cells, so that rounding decides nothing. */
static const double off_plane = 0.013;

/* A lattice vector that lies in the wafer's plane. */
typedef struct flat_vector {
    int crystal[3];
    double along[2]; /* x and y, in cells */
} flat_vector;

static flat_vector flat_vector_of(const ss_frame *frame, int x, int y, int z)
{
    const double cells[3] = {x / 4.0, y / 4.0, z / 4.0};
    return (flat_vector){{x, y, z},
                         {ss_dot3(frame->axes[0], cells), ss_dot3(frame->axes[1], cells)}};
}

static flat_vector combination(const ss_frame *frame, const flat_vector basis[2], int a, int b)
{
    const int *u = basis[0].crystal, *v = basis[1].crystal;
    return flat_vector_of(frame, a * u[0] + b * v[0], a * u[1] + b * v[1], a * u[2] + b * v[2]);
}

static double area(const double u[2], const double v[2])
{
    return u[0] * v[1] - u[1] * v[0];
}

/* The shortest lattice vector in the wafer's plane that is not parallel to `other`, if given. */
static flat_vector shortest_flat_vector(const ss_frame *frame, const flat_vector *other)
{
    const int *face = frame->face, reach = 2 * face[0];
    flat_vector best = {.along = {INFINITY}};
    for (int y = -reach; y <= reach; y++) {
        for (int z = -reach; z <= reach; z++) {
            const int rest = -(face[1] * y + face[2] * z), x = rest / face[0];
            if (rest % face[0] != 0 || (x + y + z) % 2 != 0 || (y == 0 && z == 0))
                continue;
            const flat_vector found = flat_vector_of(frame, 2 * x, 2 * y, 2 * z);
            if ((!other || fabs(area(found.along, other->along)) > 0.01) &&
                hypot(found.along[0], found.along[1]) < hypot(best.along[0], best.along[1]) - 1e-9)
                best = found;
        }
    }
    return best;
}

static void set_border(ss_border *border, const double unit_normal[3], double bound,
                       const int step[3], int step_sign)
{
    for (int i = 0; i < 3; i++) {
        border->normal[i] = (float)(unit_normal[i] / 4);
        border->step[i] = step_sign * step[i];
    }
    border->bound = (float)bound;
}

/* Two borders at `half_width` either side of the lattice's origin; `step` points from low to high.
 */
static void set_border_pair(ss_border pair[2], const double normal[3], double half_width,
                            const int step[3])
{
    const double opposite[3] = {-normal[0], -normal[1], -normal[2]};
    set_border(&pair[0], opposite, half_width, step, 1);
    set_border(&pair[1], normal, half_width, step, -1);
}

/* A slant that a wide window hardly notices would turn the trenches of a slice. */
static bool turns_a_slice(const flat_vector *across, int axis, int cells)
{
    return cells == 2 && fabs(across->along[1 - axis]) > 1e-3;
}

static surfsim_status refuse_narrow_window(surfsim_context *ctx, const ss_frame *frame, int cells)
{
    if (cells == 2)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "a wet etch cannot run on this slice, as the crystal does not repeat within "
                       "the 2 cells across it; use a window with some width");
    return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                   "a window %d cells wide is narrower than the lattice's pattern on a (%d %d %d) "
                   "wafer; use a wider window or a finer resolution",
                   cells, frame->face[0], frame->face[1], frame->face[2]);
}

static flat_vector nearest_flat_vector(const ss_frame *frame, const flat_vector basis[2],
                                       const double target[2])
{
    const double cell_area = area(basis[0].along, basis[1].along);
    const int a = (int)floor(area(target, basis[1].along) / cell_area);
    const int b = (int)floor(area(basis[0].along, target) / cell_area);
    flat_vector best = {.along = {INFINITY}};
    for (int corner = 0; corner < 4; corner++) {
        const flat_vector found = combination(frame, basis, a + corner % 2, b + corner / 2);
        if (hypot(found.along[0] - target[0], found.along[1] - target[1]) <
            hypot(best.along[0] - target[0], best.along[1] - target[1]))
            best = found;
    }
    return best;
}

/* The periods are the lattice vectors nearest to the window's sides. */
static surfsim_status set_periodic_sides(surfsim_context *ctx, const ss_frame *frame,
                                         const flat_vector basis[2], const int cells[2],
                                         ss_lattice *lattice)
{
    flat_vector periods[2];
    for (int axis = 0; axis < 2; axis++) {
        const double side[2] = {axis == 0 ? cells[0] : 0, axis == 1 ? cells[1] : 0};
        periods[axis] = nearest_flat_vector(frame, basis, side);
        if (hypot(periods[axis].along[0] - side[0], periods[axis].along[1] - side[1]) >
                0.3 * cells[axis] ||
            turns_a_slice(&periods[axis], axis, cells[axis]))
            return refuse_narrow_window(ctx, frame, cells[axis]);
    }
    for (size_t axis = 0; axis < 2; axis++) {
        const double *other = periods[1 - axis].along;
        const double length = hypot(other[0], other[1]) * (axis == 0 ? 1 : -1);
        double normal[3];
        for (int i = 0; i < 3; i++)
            normal[i] = (other[1] * frame->axes[0][i] - other[0] * frame->axes[1][i]) / length;
        ss_border *pair = &lattice->borders[2 + 2 * axis];
        set_border_pair(pair, normal, area(periods[axis].along, other) / length / 2,
                        periods[axis].crystal);
        /* A hair's overlap: a site that both borders disowned would have no source. */
        pair[0].bound -= (float)(off_plane - 0.002);
        pair[1].bound += (float)off_plane;
    }
    return SURFSIM_OK;
}

/* The crystal's only mirror planes are {110}, which lie 1/sqrt(8) cells apart. */
static bool set_mirror_pair(ss_border pair[2], const double normal[3], int cells)
{
    int step[3], non_zero = 0;
    for (int i = 0; i < 3; i++) {
        step[i] = (int)lround(normal[i] * sqrt(2));
        non_zero += step[i] != 0;
        if (fabs(normal[i] * sqrt(2) - step[i]) > 1e-6)
            return false;
    }
    const int planes = (int)lround(cells / 2.0 * sqrt(8));
    set_border_pair(pair, normal, planes / sqrt(8) + off_plane, step);
    pair[0].reflects = pair[1].reflects = true;
    pair[0].plane = pair[1].plane = -2 * planes;
    return non_zero == 2;
}

/* Where the crystal has no mirror, a side repeats the last slice inside it. That slice is shifted
 * along a lattice vector, the straighter the better, so a flat floor runs on undisturbed. */
static surfsim_status set_repeating_pair(surfsim_context *ctx, const ss_frame *frame,
                                         const flat_vector basis[2], int axis, int cells,
                                         ss_border pair[2])
{
    const int reach = 12;
    const double slant_cost = 20;
    flat_vector best;
    double least = INFINITY;
    for (int a = -reach; a <= reach; a++) {
        for (int b = -reach; b <= reach; b++) {
            const flat_vector found = combination(frame, basis, a, b);
            const double along = found.along[axis], slant = fabs(found.along[1 - axis]);
            if (along > 0.5 && along <= cells && slant < along &&
                along + slant_cost * slant < least - 1e-9) {
                least = along + slant_cost * slant;
                best = found;
            }
        }
    }
    if (isinf(least) || turns_a_slice(&best, axis, cells))
        return refuse_narrow_window(ctx, frame, cells);
    set_border_pair(pair, frame->axes[axis], cells / 2.0 + off_plane, best.crystal);
    return SURFSIM_OK;
}

static surfsim_status set_sides(surfsim_context *ctx, const ss_frame *frame, const ss_grid *grid,
                                ss_lattice *lattice)
{
    const int cells[2] = {grid->nx, grid->ny};
    flat_vector basis[2] = {shortest_flat_vector(frame, NULL)};
    basis[1] = shortest_flat_vector(frame, &basis[0]);
    if (grid->periodic)
        return set_periodic_sides(ctx, frame, basis, cells, lattice);
    for (int axis = 0; axis < 2; axis++) {
        ss_border *pair = &lattice->borders[2 + 2 * axis];
        if (!set_mirror_pair(pair, frame->axes[axis], cells[axis]))
            SS_TRY(set_repeating_pair(ctx, frame, basis, axis, cells[axis], pair));
    }
    return SURFSIM_OK;
}

/* The followers above a skin repeat it at the lattice's period along the normal. */
static void set_skins(const ss_frame *frame, const ss_reach_limits *faces, int32_t skins,
                      ss_lattice *lattice)
{
    const int period[3] = {frame->face[1] ? 2 : 4, 2 * frame->face[1], 0};
    lattice->skin_on_bottom = (skins & SURFSIM_SIDE_BOTTOM) != 0;
    lattice->skin_on_top = (skins & SURFSIM_SIDE_TOP) != 0;
    set_border_pair(lattice->borders, frame->axes[2], 1e9, period);
    if (lattice->skin_on_bottom)
        lattice->borders[0].bound =
            lattice->z_origin - faces->bottom + SKIN_DEPTH + (float)off_plane;
    if (lattice->skin_on_top)
        lattice->borders[1].bound = faces->top - lattice->z_origin + SKIN_DEPTH + (float)off_plane;
}

/* Room for every brick that a follower or a voxel near the silicon can fall in. */
static void set_brick_range(const ss_frame *frame, const ss_grid *grid,
                            const ss_reach_limits *faces, const int core[3], ss_lattice *lattice)
{
    static const double to_lattice[3][3] = {{-1, 1, 1}, {-1, -1, 1}, {2, 0, 0}};
    const double margin = 16 + (grid->periodic ? 2.0 * frame->face[0] : 0);
    const double middle = (faces->top + faces->bottom) / 2 - lattice->z_origin;
    const double half_size[3] = {grid->nx / 2.0 + margin, grid->ny / 2.0 + margin,
                                 (faces->top - faces->bottom) / 2 + margin};
    for (int i = 0; i < 3; i++) {
        double reach = 0;
        for (int axis = 0; axis < 3; axis++)
            reach += fabs(ss_dot3(to_lattice[i], frame->axes[axis])) * half_size[axis];
        const double centre = ss_dot3(to_lattice[i], frame->axes[2]) * middle;
        /* The shift puts a (100) wafer's first surface and its skin in one layer of bricks. */
        const int shift = -(HALO + 2);
        lattice->first_site[i] = (int)floor((centre - reach) / core[i]) * core[i] + shift;
        lattice->bricks[i] = (int)ceil((centre + reach - lattice->first_site[i]) / core[i]);
    }
}

surfsim_status ss_lattice_create(surfsim_context *ctx, const ss_crystal *crystal,
                                 const ss_grid *grid, const ss_reach_limits *faces, int32_t skins,
                                 const int core[3], ss_lattice *out)
{
    const ss_frame frame = ss_crystal_frame(crystal);
    const double *up = frame.axes[2];
    *out = (ss_lattice){
        .centre_x = (float)grid->nx / 2,
        .centre_y = (float)grid->ny / 2,
        .z_step = (float)(up[0] / frame.face[0] / 4),
        /* z = 0 cuts the steepest bonds in the middle, which on (111) is between two bilayers. */
        .z_origin = (float)(-(up[0] + up[1] + up[2]) / 8 - 1e-3),
        .periodic = grid->periodic,
    };
    for (int i = 0; i < 3; i++) {
        out->x_axis[i] = (float)(frame.axes[0][i] / 4);
        out->y_axis[i] = (float)(frame.axes[1][i] / 4);
        out->face[i] = frame.face[i];
    }
    set_skins(&frame, faces, skins, out);
    set_brick_range(&frame, grid, faces, core, out);
    return set_sides(ctx, &frame, grid, out);
}
