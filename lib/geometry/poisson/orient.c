#include "geometry/poisson/orient.h"

#include "geometry/mesh.h"

#include <stdlib.h>

/* The least z of a normal that is not steep. */
#define LEAST_UP 0.5
/* A point is covered if the top of its column is this many cells from its plane. */
#define COVER_CELLS 1.5
/* A closed object covers about half of its points that are not steep. */
#define MOST_COVERED 0.15
#define LEAST_LEVEL 0.05

enum {
    GRADES = 256 /* of certainty, by which the pairs are sorted */
};

static size_t column_of(ss_vec3 point, uint32_t depth)
{
    const double side = 1 << depth;
    return (size_t)(point.y * side) << depth | (size_t)(point.x * side);
}

surfsim_status ss_find_level(surfsim_context *ctx, ss_oriented_points *cloud)
{
    SS_TRY(SS_ALLOC(ctx, cloud->faces_sky, cloud->count));
    for (uint32_t i = 0; i < cloud->count; i++)
        cloud->faces_sky[i] = fabs(cloud->normals[i].z) >= LEAST_UP;
    return SURFSIM_OK;
}

surfsim_status ss_drop_covered(surfsim_context *ctx, const ss_oriented_points *cloud,
                               uint32_t depth, bool *is_scan)
{
    /* Columns of twice the spacing have no gaps to see through. */
    depth--;
    uint32_t *tops; /* a point + 1 */
    SS_TRY(SS_ALLOC(ctx, tops, (size_t)1 << 2 * depth));
    const ss_vec3 *points = cloud->points;
    uint32_t level = 0, covered = 0;
    for (uint32_t i = 0; i < cloud->count; i++) {
        uint32_t *top = &tops[column_of(points[i], depth)];
        if (cloud->faces_sky[i] && (!*top || points[i].z > points[*top - 1].z))
            *top = i + 1;
    }
    for (uint32_t i = 0; i < cloud->count; i++) {
        if (!cloud->faces_sky[i])
            continue;
        const ss_vec3 to_top = ss_sub(points[tops[column_of(points[i], depth)] - 1], points[i]);
        cloud->faces_sky[i] = fabs(ss_dot(to_top, cloud->normals[i])) * (2 << depth) < COVER_CELLS;
        level++;
        covered += !cloud->faces_sky[i];
    }
    free(tops);
    *is_scan = level > LEAST_LEVEL * cloud->count && covered < MOST_COVERED * level;
    return SURFSIM_OK;
}

/* Positive if two normals agree as they are. Where one surface passes through both points, the
 * normals are each other's mirror images in the plane between them. This is the mean of that test
 * and the plain one, so it is near 0 across a thin wall, where the two differ. */
static double agreement(const ss_oriented_points *cloud, uint32_t a, uint32_t b)
{
    const ss_vec3 apart = ss_sub(cloud->points[b], cloud->points[a]);
    const ss_vec3 n = cloud->normals[a], m = cloud->normals[b];
    return ss_dot(n, m) - ss_dot(n, apart) * ss_dot(m, apart) / ss_norm2(apart);
}

/* Pieces, as sets that are joined. The last member is the sky. */
typedef struct member {
    uint32_t parent;
    bool is_opposed; /* to its parent */
    uint8_t rank;
} member;

typedef struct piece_sums {
    ss_vec3 normals, points;
    double flux, count;
} piece_sums;

typedef struct spanning {
    member *members;
    uint8_t *grades; /* of each pair; 0 is the surest */
    size_t *pairs;   /* places in the list of neighbours, by grade */
    piece_sums *sums;
} spanning;

static uint32_t root_of(member *members, uint32_t at, bool *is_opposed)
{
    *is_opposed = false;
    while (members[at].parent != at) {
        member *own = &members[at];
        own->is_opposed ^= members[own->parent].is_opposed;
        own->parent = members[own->parent].parent;
        *is_opposed ^= own->is_opposed;
        at = own->parent;
    }
    return at;
}

static void join(member *members, uint32_t a, uint32_t b, bool are_opposed)
{
    bool a_opposed, b_opposed;
    a = root_of(members, a, &a_opposed);
    b = root_of(members, b, &b_opposed);
    if (a == b)
        return;
    const uint32_t root = members[a].rank < members[b].rank ? b : a, child = a + b - root;
    members[root].rank += members[root].rank == members[child].rank;
    members[child].parent = root;
    members[child].is_opposed = are_opposed ^ a_opposed ^ b_opposed;
}

static bool is_settled(const ss_oriented_points *cloud, uint32_t a, uint32_t b)
{
    return b == SS_NO_INDEX || a == b ||
           (cloud->faces_sky && cloud->faces_sky[a] && cloud->faces_sky[b]);
}

/* `kept` is the number of pairs that say anything. */
static surfsim_status sort_pairs(surfsim_context *ctx, const ss_oriented_points *cloud,
                                 const uint32_t *neighbours, const spanning *work, size_t *kept)
{
    const size_t count = (size_t)cloud->count * SS_ORIENT_NEIGHBOURS;
    size_t starts[GRADES + 1] = {0};
    for (size_t pair = 0; pair < count; pair++) {
        const uint32_t a = (uint32_t)(pair / SS_ORIENT_NEIGHBOURS), b = neighbours[pair];
        const double sureness = is_settled(cloud, a, b) ? 0 : fabs(agreement(cloud, a, b));
        /* The root spreads out the many pairs that nearly agree. */
        work->grades[pair] =
            sureness > 0 ? (uint8_t)((GRADES - 1) * sqrt(fmax(1 - sureness, 0))) : GRADES - 1;
        starts[work->grades[pair] + 1]++;
        SS_TRY(ss_poll(ctx, pair));
    }
    for (int grade = 0; grade < GRADES; grade++)
        starts[grade + 1] += starts[grade];
    for (size_t pair = 0; pair < count; pair++) {
        if (work->grades[pair] < GRADES - 1)
            work->pairs[starts[work->grades[pair]]++] = pair;
        SS_TRY(ss_poll(ctx, pair));
    }
    *kept = starts[GRADES - 1];
    return SURFSIM_OK;
}

static surfsim_status join_pieces(surfsim_context *ctx, const ss_oriented_points *cloud,
                                  const uint32_t *neighbours, const spanning *work)
{
    const uint32_t sky = cloud->count;
    for (uint32_t i = 0; i <= sky; i++)
        work->members[i] = (member){.parent = i, .rank = i == sky ? UINT8_MAX : 0};
    for (uint32_t i = 0; cloud->faces_sky && i < cloud->count; i++)
        if (cloud->faces_sky[i])
            join(work->members, sky, i, cloud->normals[i].z < 0);
    size_t count;
    SS_TRY(sort_pairs(ctx, cloud, neighbours, work, &count));
    for (size_t at = 0; at < count; at++) {
        const size_t pair = work->pairs[at];
        const uint32_t a = (uint32_t)(pair / SS_ORIENT_NEIGHBOURS), b = neighbours[pair];
        bool ignored;
        if (root_of(work->members, a, &ignored) != root_of(work->members, b, &ignored))
            join(work->members, a, b, agreement(cloud, a, b) < 0);
        SS_TRY(ss_poll(ctx, at));
    }
    return SURFSIM_OK;
}

/* A piece that is nearly flat has no inside, and is turned up. */
static bool points_inwards(const piece_sums *sum)
{
    if (ss_norm2(sum->normals) > 0.25 * sum->count * sum->count)
        return sum->normals.z < 0;
    return sum->flux < ss_dot(sum->normals, sum->points) / sum->count;
}

static surfsim_status turn_pieces(surfsim_context *ctx, const ss_oriented_points *cloud,
                                  const spanning *work)
{
    bool is_opposed;
    for (uint32_t i = 0; i < cloud->count; i++) {
        piece_sums *sum = &work->sums[root_of(work->members, i, &is_opposed)];
        if (is_opposed)
            cloud->normals[i] = ss_scale(cloud->normals[i], -1);
        sum->normals = ss_add(sum->normals, cloud->normals[i]);
        sum->points = ss_add(sum->points, cloud->points[i]);
        sum->flux += ss_dot(cloud->normals[i], cloud->points[i]);
        sum->count++;
        SS_TRY(ss_poll(ctx, i));
    }
    for (uint32_t i = 0; i < cloud->count; i++) {
        const uint32_t root = root_of(work->members, i, &is_opposed);
        if (root != cloud->count && points_inwards(&work->sums[root]))
            cloud->normals[i] = ss_scale(cloud->normals[i], -1);
        SS_TRY(ss_poll(ctx, i));
    }
    return SURFSIM_OK;
}

surfsim_status ss_orient(surfsim_context *ctx, const ss_oriented_points *cloud,
                         const uint32_t *neighbours)
{
    const size_t members = (size_t)cloud->count + 1, pairs = members * SS_ORIENT_NEIGHBOURS;
    spanning work = {0};
    surfsim_status status = SURFSIM_ERR_MEMORY;
    if (SS_ALLOC(ctx, work.members, members) == SURFSIM_OK &&
        SS_ALLOC(ctx, work.grades, pairs) == SURFSIM_OK &&
        SS_ALLOC(ctx, work.pairs, pairs) == SURFSIM_OK &&
        SS_ALLOC(ctx, work.sums, members) == SURFSIM_OK)
        status = join_pieces(ctx, cloud, neighbours, &work);
    if (status == SURFSIM_OK)
        status = turn_pieces(ctx, cloud, &work);
    free(work.members);
    free(work.grades);
    free(work.pairs);
    free(work.sums);
    return status;
}
