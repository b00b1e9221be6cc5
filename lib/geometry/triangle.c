#include "geometry/triangle.h"

#define CLEAR_GAP 1e-4
#define CLEAR_ANGLE_RAD 1e-5
/* Triangles on one side must open by 10 degrees: sharper is a fold, not a knife edge. */
#define FOLD_COSINE (-0.985)

static ss_vec3 side_of(const ss_triangle *triangle, int corner)
{
    return ss_sub(triangle->corners[(corner + 1) % 3], triangle->corners[corner]);
}

void ss_triangle_complete(ss_triangle *triangle)
{
    triangle->normal = ss_unit(ss_cross(side_of(triangle, 0), side_of(triangle, 1)));
#pragma GCC unroll 3
    for (int corner = 0; corner < 3; corner++)
        triangle->inward[corner] = ss_cross(triangle->normal, side_of(triangle, corner));
}

ss_triangle ss_triangle_of(const surfsim_mesh *mesh, size_t number)
{
    ss_triangle triangle;
#pragma GCC unroll 3
    for (size_t corner = 0; corner < 3; corner++) {
        triangle.vertices[corner] = mesh->corners[3 * number + corner];
        triangle.corners[corner] = mesh->points[triangle.vertices[corner]];
    }
    ss_triangle_complete(&triangle);
    return triangle;
}

double ss_triangle_distance2(const ss_triangle *triangle, ss_vec3 point)
{
    const double height = ss_triangle_height_of(triangle, point);
    double nearest2 = INFINITY;
    bool covered = true;
#pragma GCC unroll 3
    for (int corner = 0; corner < 3; corner++) {
        const ss_vec3 offset = ss_sub(point, triangle->corners[corner]);
        if (ss_dot(offset, triangle->inward[corner]) >= 0)
            continue;
        const ss_vec3 side = side_of(triangle, corner);
        const double along = ss_dot(offset, side) / ss_norm2(side);
        const double distance2 =
            ss_norm2(ss_sub(offset, ss_scale(side, SS_MIN(SS_MAX(along, 0), 1))));
        nearest2 = SS_MIN(nearest2, distance2);
        covered = false;
    }
    return covered ? height * height : nearest2;
}

static bool axis_separates(const ss_triangle *a, const ss_triangle *b, ss_vec3 axis)
{
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            const double apart = ss_dot(ss_sub(a->corners[i], b->corners[j]), axis);
            low = SS_MIN(low, apart);
            high = SS_MAX(high, apart);
        }
    const double gap = SS_MAX(low, -high);
    return gap > 0 && gap * gap > CLEAR_GAP * CLEAR_GAP * ss_norm2(axis);
}

static bool are_apart(const ss_triangle *a, const ss_triangle *b)
{
    if (axis_separates(a, b, a->normal) || axis_separates(a, b, b->normal))
        return true;
    for (int i = 0; i < 3; i++)
        if (axis_separates(a, b, a->inward[i]) || axis_separates(a, b, b->inward[i]))
            return true;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            if (axis_separates(a, b, ss_cross(side_of(a, i), side_of(b, j))))
                return true;
    return false;
}

static bool all_on_one_side(const ss_vec3 rays[4], ss_vec3 axis)
{
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < 4; i++) {
        const double along = ss_dot(rays[i], axis);
        low = SS_MIN(low, along);
        high = SS_MAX(high, along);
    }
    const double gap = SS_MAX(low, -high);
    return gap > 0 && gap * gap > CLEAR_ANGLE_RAD * CLEAR_ANGLE_RAD * ss_norm2(axis);
}

/* A plane through the shared vertex parts the two if a's sides and b's reversed sides fit in half
 * a sphere. The smallest cap that holds them is spanned by two of them, or by three. */
static bool meet_only_at(const ss_triangle *a, int corner_a, const ss_triangle *b, int corner_b)
{
    const ss_vec3 apex = a->corners[corner_a];
    const ss_vec3 rays[4] = {ss_unit(ss_sub(a->corners[(corner_a + 1) % 3], apex)),
                             ss_unit(ss_sub(a->corners[(corner_a + 2) % 3], apex)),
                             ss_unit(ss_sub(apex, b->corners[(corner_b + 1) % 3])),
                             ss_unit(ss_sub(apex, b->corners[(corner_b + 2) % 3]))};
    for (int i = 0; i < 4; i++)
        for (int j = 3; j > i; j--)
            if (all_on_one_side(rays, ss_add(rays[i], rays[j])))
                return true;
    for (int i = 0; i < 4; i++)
        if (all_on_one_side(rays, ss_area_normal(rays[i], rays[(i + 1) % 4], rays[(i + 2) % 4])))
            return true;
    return false;
}

bool ss_triangles_are_clear(const ss_triangle *a, const ss_triangle *b)
{
    int shared = 0, corner_a = 0, corner_b = 0;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            if (a->vertices[i] == b->vertices[j]) {
                shared++;
                corner_a = i;
                corner_b = j;
            }
    if (shared == 0)
        return are_apart(a, b);
    if (shared == 1)
        return meet_only_at(a, corner_a, b, corner_b);
    return shared == 2 && ss_dot(a->normal, b->normal) > FOLD_COSINE;
}
