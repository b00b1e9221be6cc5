#include "geometry/editor.h"

/* A level triangle of this area is part of a true face, such as the wafer's. */
#define FACE_AREA 8
/* A collapse may trim a strip this wide off a pinned face, to straighten the grid's steps. */
#define FACE_TRIM 0.5
/* In visits to a removed vertex, of some tens of nanoseconds. */
#define VISITS_PER_CHANGE 128
#define VISITS_PER_REPORT (1U << 19)

surfsim_status ss_editor_create(surfsim_context *ctx, surfsim_mesh *mesh, double limit,
                                ss_box walls, ss_editor *out)
{
    *out = (ss_editor){.walls = walls, .keeps_faces = true};
    SS_TRY(ss_half_edges_create(ctx, mesh, &out->edges));
    SS_TRY(ss_tolerance_create(ctx, mesh, limit, &out->tolerance));
    return ss_tree_copy(ctx, &out->tolerance.first_tree, &out->tree);
}

void ss_editor_release(ss_editor *editor)
{
    ss_half_edges_release(&editor->edges);
    ss_tree_release(&editor->tree);
    ss_tolerance_release(&editor->tolerance);
}

static double share_gone(const ss_editor *editor)
{
    return 1 - (double)editor->edges.live_triangles / editor->tolerance.first.triangle_count;
}

surfsim_status ss_editor_report(surfsim_context *ctx, ss_editor *editor)
{
    editor->tolerance.visits += VISITS_PER_CHANGE;
    if (editor->tolerance.visits < VISITS_PER_REPORT)
        return SURFSIM_OK;
    editor->tolerance.visits = 0;
    return ss_progress(ctx, share_gone(editor));
}

surfsim_status ss_editor_tidy(surfsim_context *ctx, ss_editor *editor)
{
    ss_tolerance_drop_removed(&editor->tolerance, editor->edges.mesh);
    ss_drop_removed_triangles(&editor->edges);
    return ss_tree_build(ctx, editor->edges.mesh, share_gone(editor), &editor->tree);
}

static bool is_on_level_face(const ss_editor *editor, const ss_star *star)
{
    const ss_box extent = ss_tree_bounds(&editor->tolerance.first_tree);
    if (star->position.z == extent.low.z || star->position.z == extent.high.z)
        return true;
    for (int i = 0; i < star->count; i++)
        if (star->offsets[i].z == 0 && star->offsets[i + 1].z == 0 &&
            fabs(star->area_normals[i].z) >= 2 * FACE_AREA)
            return true;
    return false;
}

ss_vec3 ss_editor_pins(const ss_editor *editor, const ss_star *star)
{
    const ss_vec3 at = star->position, low = editor->walls.low, high = editor->walls.high;
    return (ss_vec3){at.x == low.x || at.x == high.x, at.y == low.y || at.y == high.y,
                     at.z == low.z || at.z == high.z ||
                         (editor->keeps_faces && is_on_level_face(editor, star))};
}

/* `axis` is a unit vector, normal to a face that holds the star's centre and the fan's apex. */
static bool shrinks_face(const ss_fan *fan, ss_vec3 axis)
{
    const ss_star *star = fan->star;
    double lost_area = 0, longest2 = 0;
    for (int i = 0; i < star->count; i++) {
        const ss_vec3 from = star->offsets[i], to = star->offsets[i + 1];
        if (ss_dot(from, axis) != 0 || ss_dot(to, axis) != 0)
            continue;
        lost_area += fabs(ss_dot(star->area_normals[i], axis)) / 2;
        lost_area -= fabs(ss_dot(ss_area_normal(fan->apex, from, to), axis)) / 2;
        longest2 = SS_MAX(longest2, SS_MAX(ss_norm2(from), ss_norm2(to)));
    }
    return lost_area > FACE_TRIM * sqrt(longest2);
}

/* Pins keep a face's vertices in it, but the slope at its rim could still spread over it. */
static bool shrinks_pinned_face(const ss_editor *editor, const ss_fan *fan)
{
    if (!editor->keeps_faces || !fan->moves_surface)
        return false;
    const ss_vec3 pins = ss_editor_pins(editor, fan->star);
    return (pins.x != 0 && shrinks_face(fan, (ss_vec3){1, 0, 0})) ||
           (pins.y != 0 && shrinks_face(fan, (ss_vec3){0, 1, 0})) ||
           (pins.z != 0 && shrinks_face(fan, (ss_vec3){0, 0, 1}));
}

/* Tests the fan, and if it passes does everything but change the mesh. */
static bool adopt(ss_editor *editor, const ss_fan *fan)
{
    if (!ss_tolerance_allows(&editor->tolerance, fan) ||
        (fan->moves_surface && !ss_fan_is_clear(fan, editor->edges.mesh, &editor->tree)))
        return false;
    ss_tolerance_commit(&editor->tolerance, fan);
    for (int i = 0; i < fan->count; i++)
        ss_tree_widen(&editor->tree, ss_fan_slot(fan, i), ss_add(fan->star->position, fan->apex),
                      fan->triangles[i].normal);
    return true;
}

bool ss_editor_collapse(ss_editor *editor, const ss_star *star, int target)
{
    ss_fan fan;
    if (!ss_collapse_keeps_manifold(&editor->edges, star, target) ||
        !ss_fan_of_collapse(star, target, &fan) || shrinks_pinned_face(editor, &fan) ||
        !adopt(editor, &fan))
        return false;
    ss_collapse(&editor->edges, star, target);
    return true;
}

bool ss_editor_move(ss_editor *editor, const ss_star *star, ss_vec3 shift)
{
    ss_fan fan;
    if (sqrt(ss_norm2(shift)) > editor->tolerance.limit || !ss_fan_of_move(star, shift, &fan) ||
        !adopt(editor, &fan))
        return false;
    editor->edges.mesh->points[star->centre] = ss_add(star->position, shift);
    return true;
}
