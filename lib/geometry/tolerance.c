#include "geometry/tolerance.h"

#include <stdlib.h>
#include <string.h>

/* A triangle that a change turns by over 8 degrees must still face within 60 degrees of the first
 * surface. Narrow ones could otherwise roll over, step by step, within the limit. */
#define NOTABLE_TURN_COSINE 0.99
#define MIN_FACING_COSINE 0.5
/* Beyond this limit the nearest part of the first surface may be the far side of a thin wall. */
#define MAX_FACING_LIMIT 0.75

/* A point of the star, and the point of the fan that is in line with it along `up`. */
typedef bool pair_fn(ss_tolerance *tolerance, const ss_fan *fan, ss_vec3 on_star, ss_vec3 on_fan);

/* A search of the first surface. */
typedef struct probe {
    const surfsim_mesh *first;
    ss_vec3 point;
    bool wants_nearest; /* else any triangle within the limit ends it */
    bool found;
    double distance2;
    ss_vec3 normal;
} probe;

surfsim_status ss_tolerance_create(surfsim_context *ctx, const surfsim_mesh *mesh, double limit,
                                   ss_tolerance *out)
{
    *out = (ss_tolerance){
        .limit = limit,
        .first = {.point_count = mesh->point_count, .triangle_count = mesh->triangle_count}};
    SS_TRY(SS_ALLOC(ctx, out->first.points, mesh->point_count));
    memcpy(out->first.points, mesh->points, mesh->point_count * sizeof *mesh->points);
    const size_t corner_count = 3 * (size_t)mesh->triangle_count;
    SS_TRY(SS_ALLOC(ctx, out->first.corners, corner_count));
    memcpy(out->first.corners, mesh->corners, corner_count * sizeof *mesh->corners);
    SS_TRY(ss_tree_build(ctx, mesh, 0, &out->first_tree));
    SS_TRY(SS_ALLOC(ctx, out->next_removed, mesh->point_count));
    SS_TRY(SS_ALLOC(ctx, out->new_owners, mesh->point_count));
    SS_TRY(SS_ALLOC(ctx, out->records, mesh->triangle_count));
    for (uint32_t t = 0; t < mesh->triangle_count; t++)
        out->records[t].first_removed = SS_NO_INDEX;
    return SURFSIM_OK;
}

void ss_tolerance_release(ss_tolerance *tolerance)
{
    free(tolerance->first.points);
    free(tolerance->first.corners);
    ss_tree_release(&tolerance->first_tree);
    free(tolerance->records);
    free(tolerance->next_removed);
    free(tolerance->new_owners);
    *tolerance = (ss_tolerance){0};
}

static const ss_triangle_record *star_record(const ss_tolerance *tolerance, const ss_star *star,
                                             int triangle)
{
    return &tolerance->records[star->spokes[triangle] / 3];
}

/* Finds a triangle of the fan within the limit of each vertex that the star stands for. */
static bool find_new_owners(ss_tolerance *tolerance, const ss_fan *fan)
{
    const ss_star *star = fan->star;
    const ss_vec3 *points = tolerance->first.points;
    const ss_vec3 centre = star->position;
    int owner = ss_fan_find_near(fan, (ss_vec3){0}, tolerance->limit, 0);
    tolerance->new_owners[star->centre] = (uint8_t)owner;
    for (int i = 0; i < star->count; i++)
        for (uint32_t vertex = star_record(tolerance, star, i)->first_removed;
             vertex != SS_NO_INDEX && owner >= 0; vertex = tolerance->next_removed[vertex]) {
            owner = ss_fan_find_near(fan, ss_sub(points[vertex], centre), tolerance->limit, owner);
            tolerance->new_owners[vertex] = (uint8_t)owner;
            tolerance->visits++;
        }
    return owner >= 0;
}

/* The point of the fan that is in line with the star's centre. It is the one that the centre is
 * furthest inside, so that rounding cannot lose it between two triangles. */
static ss_vec3 under_centre(const ss_fan *fan)
{
    ss_vec3 found = {0};
    double best_share = -INFINITY;
    for (int i = 0; i < fan->count; i++) {
        const ss_vec3 *corners = fan->triangles[i].corners;
        const double a = ss_dot(ss_cross(corners[1], corners[2]), fan->up);
        const double b = ss_dot(ss_cross(corners[2], corners[0]), fan->up);
        const double c = ss_dot(ss_cross(corners[0], corners[1]), fan->up);
        const double least_share = SS_MIN(SS_MIN(a, b), c) / (a + b + c);
        if (least_share > best_share) {
            const ss_vec3 normal = fan->triangles[i].normal;
            found = ss_scale(fan->up, ss_dot(corners[0], normal) / ss_dot(fan->up, normal));
            best_share = least_share;
        }
    }
    return found;
}

/* Seen from `up`, the star and the fan are furthest apart at the centre or where their edges cross.
 * True if `holds` is at all those places. */
static bool holds_where_furthest(ss_tolerance *tolerance, const ss_fan *fan, pair_fn *holds)
{
    const ss_star *star = fan->star;
    for (int i = ss_fan_removes_centre(fan); i < fan->count; i++) {
        const ss_vec3 start = fan->triangles[i].corners[0], end = fan->triangles[i].corners[1];
        const ss_vec3 across = ss_cross(fan->up, ss_sub(end, start));
        const double to_edge = ss_dot(start, across);
        for (int spoke = 0; spoke < star->count; spoke++) {
            const ss_vec3 tip = star->offsets[spoke];
            const double to_tip = ss_dot(tip, across);
            if (to_edge * to_tip <= 0 || fabs(to_tip) <= fabs(to_edge))
                continue;
            const double along_edge = ss_dot(ss_cross(tip, start), fan->up) / to_tip;
            if (along_edge > 0 && along_edge < 1 &&
                !holds(tolerance, fan, ss_scale(tip, to_edge / to_tip),
                       ss_lerp(start, end, along_edge)))
                return false;
        }
    }
    return holds(tolerance, fan, (ss_vec3){0}, under_centre(fan));
}

/* Also raises `new_moved` to the gap between the two. */
static bool star_is_near_fan(ss_tolerance *tolerance, const ss_fan *fan, ss_vec3 on_star,
                             ss_vec3 on_fan)
{
    const double gap = fabs(ss_dot(ss_sub(on_fan, on_star), fan->up));
    tolerance->new_moved = SS_MAX(tolerance->new_moved, (float)gap);
    return gap <= tolerance->limit || ss_fan_find_near(fan, on_star, tolerance->limit, 0) >= 0;
}

static bool keep_if_nearer(void *user, uint32_t number)
{
    probe *search = user;
    const ss_triangle triangle = ss_triangle_of(search->first, number);
    const double distance2 = ss_triangle_distance2(&triangle, search->point);
    if (distance2 > search->distance2)
        return true;
    search->found = true;
    search->distance2 = distance2;
    search->normal = triangle.normal;
    return search->wants_nearest;
}

static probe probe_first(const ss_tolerance *tolerance, const ss_fan *fan, ss_vec3 on_fan,
                         bool wants_nearest)
{
    const double limit = tolerance->limit;
    const ss_vec3 point = ss_add(fan->star->position, on_fan);
    const ss_vec3 reach = {limit, limit, limit};
    const ss_tree_query query = {.box = {ss_sub(point, reach), ss_add(point, reach)},
                                 .skip_cosine = INFINITY};
    probe search = {&tolerance->first, point, wants_nearest, .distance2 = limit * limit};
    ss_tree_search(&tolerance->first_tree, &tolerance->first, &query, keep_if_nearer, &search);
    return search;
}

static bool fan_is_near_first(ss_tolerance *tolerance, const ss_fan *fan, ss_vec3 on_star,
                              ss_vec3 on_fan)
{
    (void)on_star;
    return probe_first(tolerance, fan, on_fan, false).found;
}

static bool fan_faces_like_first(const ss_tolerance *tolerance, const ss_fan *fan)
{
    for (int i = 0; i < fan->count; i++) {
        if (fan->turn_cosines[i] > NOTABLE_TURN_COSINE)
            continue;
        const probe nearest =
            probe_first(tolerance, fan, ss_triangle_middle(&fan->triangles[i]), true);
        if (!nearest.found || ss_dot(nearest.normal, fan->triangles[i].normal) < MIN_FACING_COSINE)
            return false;
    }
    return true;
}

bool ss_tolerance_allows(ss_tolerance *tolerance, const ss_fan *fan)
{
    tolerance->new_moved = 0;
    if (!find_new_owners(tolerance, fan) ||
        (fan->moves_surface && !holds_where_furthest(tolerance, fan, star_is_near_fan)))
        return false;
    float moved_before = 0;
    for (int i = 0; i < fan->star->count; i++)
        moved_before = SS_MAX(moved_before, star_record(tolerance, fan->star, i)->moved);
    tolerance->new_moved += moved_before;
    /* Without this a thin fin could grow, step by step, with no vertex far from it. */
    if (fan->moves_surface && tolerance->new_moved > tolerance->limit &&
        !holds_where_furthest(tolerance, fan, fan_is_near_first))
        return false;
    return tolerance->limit > MAX_FACING_LIMIT || fan_faces_like_first(tolerance, fan);
}

void ss_tolerance_commit(const ss_tolerance *tolerance, const ss_fan *fan)
{
    const ss_star *star = fan->star;
    uint32_t lists[SS_MAX_VALENCE];
    for (int i = 0; i < fan->count; i++)
        lists[i] = SS_NO_INDEX;
    tolerance->next_removed[star->centre] = SS_NO_INDEX;
    lists[tolerance->new_owners[star->centre]] = star->centre;
    for (int i = 0; i < star->count; i++) {
        uint32_t vertex = star_record(tolerance, star, i)->first_removed;
        while (vertex != SS_NO_INDEX) {
            const uint32_t next = tolerance->next_removed[vertex];
            uint32_t *list = &lists[tolerance->new_owners[vertex]];
            tolerance->next_removed[vertex] = *list;
            *list = vertex;
            vertex = next;
        }
    }
    for (int i = 0; i < fan->count; i++)
        tolerance->records[ss_fan_slot(fan, i)] =
            (ss_triangle_record){lists[i], tolerance->new_moved};
}

void ss_tolerance_drop_removed(const ss_tolerance *tolerance, const surfsim_mesh *mesh)
{
    for (uint32_t t = 0, kept = 0; t < mesh->triangle_count; t++)
        if (!ss_triangle_is_removed(mesh, t))
            tolerance->records[kept++] = tolerance->records[t];
}

surfsim_status ss_tolerance_reached(surfsim_context *ctx, const ss_tolerance *tolerance,
                                    const surfsim_mesh *mesh, double *reached)
{
    double most2 = 0;
    size_t seen = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const ss_triangle triangle = ss_triangle_of(mesh, t);
        for (uint32_t vertex = tolerance->records[t].first_removed; vertex != SS_NO_INDEX;
             vertex = tolerance->next_removed[vertex]) {
            most2 = fmax(most2, ss_triangle_distance2(&triangle, tolerance->first.points[vertex]));
            SS_TRY(ss_progress_every(ctx, SS_TRIANGLES_AT_ONCE, seen++, 1));
        }
    }
    *reached = sqrt(most2);
    return SURFSIM_OK;
}
