#include "wafer/profile/section.h"

/* Nearer to a face than this, a voxel holds the distance to that face rather than to a wall. */
#define LEAST_ROW_DEPTH 0.45

surfsim_status ss_face_view_open(const surfsim_wafer *wafer, surfsim_side face, ss_face_view *out)
{
    const double thickness = wafer->thickness_um / wafer->grid.cell_um;
    *out = (ss_face_view){.wafer = wafer, .face = face, .thickness = thickness, .first_row = 0.5};
    if (face == SURFSIM_SIDE_BOTTOM)
        out->first_row = LEAST_ROW_DEPTH + fmod(thickness + 0.5 - LEAST_ROW_DEPTH, 1);
    for (size_t l = 0; l < wafer->layer_count; l++) {
        void *mapped;
        SS_TRY(ss_buffer_map(wafer->ctx, &wafer->layers[l].field.index, SS_READ, &mapped));
        out->index[l] = mapped;
        SS_TRY(ss_buffer_map(wafer->ctx, &wafer->layers[l].field.bricks, SS_READ, &mapped));
        out->bricks[l] = mapped;
    }
    return SURFSIM_OK;
}

void ss_face_view_close(ss_face_view *view)
{
    const surfsim_wafer *wafer = view->wafer;
    for (size_t l = 0; l < wafer->layer_count; l++) {
        ss_buffer_unmap(wafer->ctx, &wafer->layers[l].field.index, view->index[l]);
        ss_buffer_unmap(wafer->ctx, &wafer->layers[l].field.bricks, view->bricks[l]);
    }
}

void ss_slab_depths(const ss_face_view *view, size_t layer, double depths[2])
{
    const ss_layer *slab = &view->wafer->layers[layer];
    const double cell_um = view->wafer->grid.cell_um;
    const double thickness = slab->thickness_um / cell_um, from_top = -slab->top_um / cell_um;
    depths[0] = view->face == SURFSIM_SIDE_TOP ? from_top : view->thickness - from_top - thickness;
    depths[1] = depths[0] + thickness;
}

/* Some layers, one after another, and a place to read their union at. */
typedef struct reading {
    const ss_face_view *view;
    size_t first, end;
    double sign; /* 1 to stop at the layers, -1 to stop where they end */
    ss_line line;
    ss_stencil stencil; /* when going down */
    double depth;       /* when going along the line */
} reading;

static double level_distance(const ss_face_view *view, size_t layer, const ss_stencil *stencil,
                             int32_t k)
{
    const ss_extent *extent = &view->wafer->layers[layer].field.extent;
    k -= extent->k0;
    if (k < 0 || k >= extent->bricks_z * VOXEL_BRICK_EDGE)
        return DISTANCE_BAND;
    const uint32_t *level =
        view->index[layer] + (size_t)(k >> 3) * extent->bricks_y * extent->bricks_x;
    double sum = 0;
    for (int n = 0; n < 4; n++) {
        const int32_t i = stencil->i[n % 2], j = stencil->j[n / 2];
        const size_t brick = level[(size_t)(j >> 3) * extent->bricks_x + (i >> 3)];
        sum +=
            stencil->weights[n] *
            view->bricks[layer][brick * VOXEL_BRICK_SIZE + ((k & 7) << 6 | (j & 7) << 3 | (i & 7))];
    }
    return sum;
}

static double distance_at(const reading *r, const ss_stencil *stencil, double depth)
{
    const double z = r->view->face == SURFSIM_SIDE_TOP ? -depth : depth - r->view->thickness;
    const double level = z - 0.5 + 1e-6; /* so that a row is not taken for the one below */
    const int32_t k = (int32_t)level - (level < 0);
    const double up = level - k;
    double least = DISTANCE_BAND;
    for (size_t l = r->first; l < r->end; l++) {
        double here = level_distance(r->view, l, stencil, k);
        if (up > 1e-5)
            here += up * (level_distance(r->view, l, stencil, k + 1) - here);
        least = SS_MIN(least, here);
    }
    return r->sign * least / DISTANCE_ONE;
}

static double going_along(const void *user, double position)
{
    const reading *r = user;
    const ss_stencil stencil = ss_stencil_at(&r->view->wafer->grid, &r->line, position);
    return distance_at(r, &stencil, r->depth);
}

static double going_down(const void *user, double depth)
{
    const reading *r = user;
    return distance_at(r, &r->stencil, depth);
}

static reading column(const ss_face_view *view, ss_line line, size_t first, size_t end)
{
    return (reading){view, first, end, 1, .stencil = ss_stencil_at(&view->wafer->grid, &line, 0)};
}

double ss_section_wall(const ss_face_view *view, ss_line line, double depth, double limit)
{
    const reading silicon = {view, 0, view->wafer->body_count, 1, .line = line, .depth = depth};
    return ss_march(going_along, &silicon, 0, limit);
}

/* A thin buried layer is stored thicker, about its true middle. */
static double true_depth(const ss_face_view *view, size_t layer, double stored_depth)
{
    const ss_layer *buried = &view->wafer->layers[layer];
    double depths[2];
    ss_slab_depths(view, layer, depths);
    const double middle = (depths[0] + depths[1]) / 2;
    return fmax(middle + (stored_depth - middle) * buried->thickness_um / buried->stored_um,
                depths[0]);
}

double ss_section_floor(const ss_face_view *view, ss_line line)
{
    const surfsim_wafer *wafer = view->wafer;
    const reading substrate = column(view, line, 0, ss_first_film(wafer));
    const double depth = ss_march(going_down, &substrate, view->first_row - 2, view->thickness);
    if (isnan(depth))
        return INFINITY;
    for (size_t l = wafer->body_count; l < ss_first_film(wafer); l++) {
        const reading buried = column(view, line, l, l + 1);
        if (going_down(&buried, depth) < 0.01)
            return true_depth(view, l, depth);
    }
    return fmax(depth, 0);
}

double ss_section_film(const ss_face_view *view, ss_line line, size_t layer)
{
    const ss_layer *film = &view->wafer->layers[layer];
    const ss_extent *extent = &film->field.extent;
    const double outermost = view->face == SURFSIM_SIDE_TOP
                                 ? -(extent->k0 + extent->bricks_z * VOXEL_BRICK_EDGE)
                                 : extent->k0 + view->thickness;
    /* Beyond this, a film that was put on both faces belongs to the other. */
    const double ground = ss_section_floor(view, line);
    const double limit = isinf(ground) ? view->thickness / 2 : ground;
    reading r = column(view, line, layer, layer + 1);
    double top = ss_march(going_down, &r, view->first_row + floor(outermost) - 2, limit);
    if (isnan(top))
        return 0;
    const double first_inside = view->first_row + ceil(top - view->first_row);
    r.sign = -1;
    double bottom = ss_march(going_down, &r, first_inside, INFINITY);
    /* One voxel cannot give the distance to both faces, but its neighbours do. */
    if (bottom < first_inside + 1) {
        top = first_inside - 1 - going_down(&r, first_inside - 1);
        bottom = first_inside + 1 + going_down(&r, first_inside + 1);
    }
    return fmax(bottom - top, 0) * film->thickness_um / film->stored_um;
}
