/* Cuts a body to one box, and another box out of it. The cut is made once, on the triangles, so
 * that no ray has to ask whether it is inside a solid. */
#include "geometry/render/facets.h"

#include <stdlib.h>

enum {
    BOX_FACES = 6,
    NO_FACE = -1,
    MOST_CORNERS = 3 + 4 * BOX_FACES /* each plane adds one, or with rounding perhaps two */
};

typedef struct polygon {
    ss_facet_corner corners[MOST_CORNERS];
    int count;
} polygon;

typedef struct cutter {
    surfsim_context *ctx;
    ss_cut_plane keep[BOX_FACES];  /* all of them keep what stays */
    ss_cut_plane notch[BOX_FACES]; /* any of them does */
    bool has_notch;
    ss_facets *out;
} cutter;

ss_facet_corner ss_plane_crossing(const ss_cut_plane *plane, const ss_facet_corner *kept,
                                  const ss_facet_corner *lost)
{
    const double below = ss_plane_height(plane, kept), above = ss_plane_height(plane, lost);
    if (above == 0)
        return *lost;
    const double share = below / (below - above);
    ss_facet_corner made = {.shade = kept->shade + (float)share * (lost->shade - kept->shade)};
    for (int k = 0; k < 3; k++) {
        made.at[k] = kept->at[k] + share * (lost->at[k] - kept->at[k]);
        made.normal[k] = kept->normal[k] + (float)share * (lost->normal[k] - kept->normal[k]);
    }
    made.at[plane->axis] = plane->position;
    return made;
}

static void add_corner(polygon *to, ss_facet_corner corner)
{
    if (to->count < MOST_CORNERS)
        to->corners[to->count++] = corner;
}

/* Takes `*whole` apart into what the plane keeps and what it does not; either may be `whole`. */
static void split(const polygon *whole, const ss_cut_plane *plane, polygon *kept, polygon *lost)
{
    ss_facet_corner corners[MOST_CORNERS];
    const int count = whole->count;
    for (int i = 0; i < count; i++)
        corners[i] = whole->corners[i];
    kept->count = lost->count = 0;
    for (int i = 0; i < count; i++) {
        const ss_facet_corner *here = &corners[i], *next = &corners[(i + 1) % count];
        const bool is_kept = ss_plane_height(plane, here) < 0;
        add_corner(is_kept ? kept : lost, *here);
        if (is_kept != (ss_plane_height(plane, next) < 0)) {
            const ss_facet_corner crossing =
                ss_plane_crossing(plane, is_kept ? here : next, is_kept ? next : here);
            add_corner(kept, crossing);
            add_corner(lost, crossing);
        }
    }
}

static int count_kept(const polygon *shape, const ss_cut_plane *plane)
{
    int count = 0;
    for (int i = 0; i < shape->count; i++)
        count += ss_plane_height(plane, &shape->corners[i]) < 0;
    return count;
}

static surfsim_status emit(const cutter *cut, const polygon *shape, uint32_t material)
{
    for (int i = 2; i < shape->count; i++) {
        const ss_facet facet = {{shape->corners[0], shape->corners[i - 1], shape->corners[i]},
                                material};
        SS_TRY(ss_facets_append(cut->ctx, cut->out, &facet));
    }
    return SURFSIM_OK;
}

/* A cap of the kept box that lies in a face of the notch misses it if the solid behind does. */
static bool misses_notch(const cutter *cut, const polygon *shape, int keep_face)
{
    bool misses = !cut->has_notch;
    if (keep_face != NO_FACE)
        misses |= cut->notch[(keep_face + 3) % BOX_FACES].position == cut->keep[keep_face].position;
    for (int face = 0; face < BOX_FACES && !misses; face++)
        misses = count_kept(shape, &cut->notch[face]) == shape->count;
    return misses;
}

/* A cap is not cut by the face that it lies in: `keep_face` or `notch_face`. */
static surfsim_status cut_facet(const cutter *cut, const ss_facet *facet, int keep_face,
                                int notch_face)
{
    polygon shape, piece;
    shape.count = 0;
    for (int i = 0; i < 3; i++)
        add_corner(&shape, facet->corners[i]);
    for (int face = 0; face < BOX_FACES; face++)
        if (face != keep_face && count_kept(&shape, &cut->keep[face]) < shape.count)
            split(&shape, &cut->keep[face], &shape, &piece);
    if (notch_face == NO_FACE && misses_notch(cut, &shape, keep_face))
        return emit(cut, &shape, facet->material);
    for (int face = 0; face < BOX_FACES; face++) {
        if (face == notch_face)
            continue;
        split(&shape, &cut->notch[face], &piece, &shape);
        if (notch_face == NO_FACE)
            SS_TRY(emit(cut, &piece, facet->material));
    }
    return notch_face == NO_FACE ? SURFSIM_OK : emit(cut, &shape, facet->material);
}

static surfsim_status cut_all(const cutter *cut, const ss_facets *facets, int keep_face,
                              int notch_face)
{
    const ss_span span = {keep_face == NO_FACE && notch_face == NO_FACE ? 0.5 : 1, 1};
    for (size_t i = 0; i < facets->count; i++) {
        SS_TRY(cut_facet(cut, &facets->items[i], keep_face, notch_face));
        SS_TRY(ss_progress_every(cut->ctx, SS_FACETS_AT_ONCE, i,
                                 ss_span_at(span, (double)i / (double)facets->count)));
    }
    return SURFSIM_OK;
}

static surfsim_status add_cap(const cutter *cut, const ss_facets *body, uint32_t material,
                              int keep_face, int notch_face)
{
    const ss_cut_plane *plane =
        keep_face == NO_FACE ? &cut->notch[notch_face] : &cut->keep[keep_face];
    if (isinf(plane->position))
        return SURFSIM_OK;
    ss_facets cap = {0};
    surfsim_status status = ss_facets_cap(cut->ctx, body, plane, material, &cap);
    if (status == SURFSIM_OK)
        status = cut_all(cut, &cap, keep_face, notch_face);
    free(cap.items);
    return status;
}

surfsim_status ss_facets_cut(surfsim_context *ctx, const ss_facets *body, const ss_cut *cut,
                             ss_facets *out)
{
    cutter planes = {.ctx = ctx, .has_notch = true, .out = out};
    for (int face = 0; face < BOX_FACES; face++) {
        const int axis = face % 3;
        const double outwards = face < 3 ? -1 : 1;
        planes.keep[face] = (ss_cut_plane){axis, outwards, cut->keep[face] - outwards * cut->inset};
        planes.notch[face] =
            (ss_cut_plane){axis, -outwards, cut->cut_away[face] + outwards * cut->inset};
        planes.has_notch &= cut->cut_away[axis] < cut->cut_away[axis + 3];
    }
    SS_TRY(cut_all(&planes, body, NO_FACE, NO_FACE));
    for (int face = 0; face < BOX_FACES; face++) {
        SS_TRY(add_cap(&planes, body, cut->cap_material, face, NO_FACE));
        if (planes.has_notch)
            SS_TRY(add_cap(&planes, body, cut->cap_material, NO_FACE, face));
    }
    return SURFSIM_OK;
}
