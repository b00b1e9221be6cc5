/* Places every shape under a GDSII cell, in µm. */
#include "io/gds/gds.h"

#include <math.h>
#include <stdlib.h>

#define FARTHEST_UM 1e9

/* Mirror in the x axis, magnify, turn, then shift. */
typedef struct placement {
    bool mirrored;
    double magnification, angle_deg, origin[2];
    double cosine, sine; /* of the angle, times the magnification */
} placement;

typedef struct flattener {
    const gds_library *library;
    double *points, *outline; /* room for the largest element */
    const gds_element *first_hairline;
    ssio_shapes *out;
} flattener;

static void place_point(const placement *p, const double xy[2], double out[2])
{
    const double x = xy[0], y = p->mirrored ? -xy[1] : xy[1];
    out[0] = p->origin[0] + (p->cosine * x - p->sine * y);
    out[1] = p->origin[1] + (p->sine * x + p->cosine * y);
}

/* Leaves the origin to the caller. */
static placement nested(const placement *parent, const gds_element *reference)
{
    placement p = {.mirrored = parent->mirrored != ((reference->flags & GDS_MIRRORED) != 0),
                   .magnification = reference->magnification,
                   .angle_deg = fmod(reference->angle_deg, 360)};
    if (!(reference->flags & GDS_ABSOLUTE_MAGNIFICATION))
        p.magnification *= parent->magnification;
    if (!(reference->flags & GDS_ABSOLUTE_ANGLE))
        p.angle_deg = parent->angle_deg + (parent->mirrored ? -p.angle_deg : p.angle_deg);
    /* Writers that hold angles in radians leave right angles a few bits off. */
    const bool square = fabs(remainder(p.angle_deg, 90)) < 1e-10;
    const double cosine = cos(p.angle_deg * SS_RADIANS_PER_DEGREE),
                 sine = sin(p.angle_deg * SS_RADIANS_PER_DEGREE);
    p.cosine = p.magnification * (square ? round(cosine) : cosine);
    p.sine = p.magnification * (square ? round(sine) : sine);
    return p;
}

static surfsim_status add_polygon(const flattener *f, const gds_element *shape, const placement *p,
                                  double *xy, size_t count)
{
    if (count > 1 && xy[0] == xy[2 * count - 2] && xy[1] == xy[2 * count - 1])
        count--;
    if (count < 3)
        return SURFSIM_OK;
    for (double *point = xy; point < xy + 2 * count; point += 2) {
        place_point(p, point, point);
        point[0] /= f->library->units_per_um;
        point[1] /= f->library->units_per_um;
        if (!(fabs(point[0]) <= FARTHEST_UM && fabs(point[1]) <= FARTHEST_UM))
            return gds_fail(f->library, SURFSIM_ERR_ARGUMENT, shape->offset,
                            "this shape reaches (%g, %g) µm, beyond the limit of ±%g; check the "
                            "units and magnifications",
                            point[0], point[1], FARTHEST_UM);
    }
    return ssio_shapes_add(f->library->ctx, f->out, xy, count);
}

static surfsim_status add_shape(flattener *f, const gds_element *shape, const placement *p)
{
    ssio_gds_points(f->library, shape, f->points);
    if (shape->type != GDS_PATH)
        return add_polygon(f, shape, p, f->points, shape->point_count);
    if (shape->path_type > GDS_SQUARE_ENDS && shape->path_type != GDS_CUSTOM_ENDS)
        return gds_fail(f->library, SURFSIM_ERR_ARGUMENT, shape->offset,
                        "this path has type %u; the types are 0, 1, 2 and 4", shape->path_type);
    if (shape->width == 0 && !f->first_hairline)
        f->first_hairline = shape;
    const size_t count = ssio_gds_path_outline(shape, p->magnification, f->points, f->outline);
    return add_polygon(f, shape, p, f->outline, count);
}

static surfsim_status add_cell(flattener *f, const gds_cell *cell, const placement *p);

/* An array gives its origin, and the points one step past its last column and its last row. */
static surfsim_status add_reference(flattener *f, const gds_element *e, const placement *parent)
{
    double xy[6] = {0};
    ssio_gds_points(f->library, e, xy);
    placement p = nested(parent, e);
    for (int row = 0; row < e->rows; row++)
        for (int column = 0; column < e->columns; column++) {
            for (int axis = 0; axis < 2; axis++)
                p.origin[axis] = xy[axis] + (xy[2 + axis] - xy[axis]) * column / e->columns +
                                 (xy[4 + axis] - xy[axis]) * row / e->rows;
            place_point(parent, p.origin, p.origin);
            SS_TRY(add_cell(f, &f->library->cells[e->cell], &p));
        }
    return SURFSIM_OK;
}

static surfsim_status add_cell(flattener *f, const gds_cell *cell, const placement *p)
{
    for (size_t n = 0; n < cell->element_count; n++) {
        const gds_element *e = &cell->elements[n];
        SS_TRY(ssio_pace_items(f->library->pace,
                               gds_is_reference(e) ? 1 + gds_padding(e) : gds_shape_size(e)));
        SS_TRY(gds_is_reference(e) ? add_reference(f, e, p) : add_shape(f, e, p));
    }
    return SURFSIM_OK;
}

static surfsim_status make_room(flattener *f)
{
    gds_element largest = {.path_type = GDS_ROUND_ENDS};
    for (size_t c = 0; c < f->library->cell_count; c++) {
        const gds_cell *cell = &f->library->cells[c];
        for (size_t n = 0; cell->reached && n < cell->element_count; n++)
            if (cell->elements[n].point_count > largest.point_count)
                largest.point_count = cell->elements[n].point_count;
    }
    SS_TRY(SSIO_ALLOC(f->library->ctx, f->points, 2 * (largest.point_count + 1)));
    return SSIO_ALLOC(f->library->ctx, f->outline, 2 * gds_most_path_vertices(&largest));
}

surfsim_status ssio_gds_flatten(const gds_library *library, const gds_cell *top, ssio_shapes *out)
{
    if (top->flat_size > SSIO_MOST_MASK_VERTICES)
        return gds_fail(library, SURFSIM_ERR_TOO_LARGE, top->offset,
                        "flattening cell \"%s\" takes %.3g vertices and placements, and the limit "
                        "is %d; choose a smaller cell",
                        ssio_gds_label(top->name).text, top->flat_size, SSIO_MOST_MASK_VERTICES);
    ssio_pace_stage(library->pace, 1, SSIO_ITEM_STEPS * (uint64_t)top->flat_size);
    flattener f = {.library = library, .out = out};
    surfsim_status status = make_room(&f);
    if (status == SURFSIM_OK)
        status = add_cell(&f, top, &(placement){.magnification = 1, .cosine = 1});
    free(f.points);
    free(f.outline);
    SS_TRY(status);
    if (out->count == 0)
        return gds_fail(library, SURFSIM_ERR_ARGUMENT, top->offset,
                        "on this layer, cell \"%s\" has only lines, which cover no area",
                        ssio_gds_label(top->name).text);
    if (f.first_hairline)
        ssio_warn(library->ctx, "%s, byte %zu: paths of width 0, such as this one, are left out",
                  library->path, f.first_hairline->offset);
    return SURFSIM_OK;
}
