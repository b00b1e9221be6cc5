/* On each face the surface cuts off every run of outside corners. Two cubes therefore agree on the
 * face that they share, and inside corners on a diagonal stay joined, which keeps a slanted
 * membrane whole. The cuts form loops. Each is filled without a diagonal that lies in a face, since
 * the cube next door could use the same one. */
#include "geometry/cube_cases.h"

#include "geometry/vec3.h"

#include <stdbool.h>
#include <string.h>

enum {
    EDGE_CODES = ISO_CUBE_EDGE(8, 0),
    NO_EDGE = -1,
    MAX_LOOP = 12
};

typedef struct edge_loop {
    int count;
    int edges[MAX_LOOP];
    int apex[MAX_LOOP][MAX_LOOP]; /* of the triangle on the chord from one vertex to a later one */
} edge_loop;

static int edge_between(int a, int b)
{
    return ISO_CUBE_EDGE(a & b, (a ^ b) >> 1);
}

/* Records, for each cut on this face, the edge that it leads to. */
static void cut_face(int inside, int axis, int side, int next[EDGE_CODES])
{
    const int u = 1 << (axis + 2 - side) % 3, v = 1 << (axis + 1 + side) % 3, base = side << axis;
    const int corners[4] = {base, base | u, base | u | v, base | v}; /* anticlockwise */
    for (int from = 0; from < 4; from++) {
        if (!(inside >> corners[from] & 1) || inside >> corners[(from + 1) % 4] & 1)
            continue;
        int to = from + 2;
        while (!(inside >> corners[to % 4] & 1))
            to++;
        next[edge_between(corners[(to - 1) % 4], corners[to % 4])] =
            edge_between(corners[from], corners[(from + 1) % 4]);
    }
}

static bool share_a_face(int a, int b)
{
    const int free_axes = 1 << (a & 3) | 1 << (b & 3);
    return (free_axes | (a ^ b) >> 2) != 7;
}

static ss_vec3 middle_of(int edge)
{
    const int corner = edge >> 2, axis = edge & 3;
    return (ss_vec3){axis == 0 ? 0.5 : corner & 1, axis == 1 ? 0.5 : corner >> 1 & 1,
                     axis == 2 ? 0.5 : corner >> 2};
}

/* Finds the filling of least area. */
static void choose_apexes(edge_loop *loop)
{
    double areas[MAX_LOOP][MAX_LOOP] = {{0}};
    for (int span = 2; span < loop->count; span++)
        for (int from = 0, to = span; to < loop->count; from++, to++) {
            areas[from][to] = INFINITY;
            if (span < loop->count - 1 && share_a_face(loop->edges[from], loop->edges[to]))
                continue;
            for (int apex = from + 1; apex < to; apex++) {
                const ss_vec3 normal =
                    ss_area_normal(middle_of(loop->edges[from]), middle_of(loop->edges[apex]),
                                   middle_of(loop->edges[to]));
                const double area = areas[from][apex] + areas[apex][to] + sqrt(ss_norm2(normal));
                if (area < areas[from][to]) {
                    areas[from][to] = area;
                    loop->apex[from][to] = apex;
                }
            }
        }
}

static void fill(const edge_loop *loop, int from, int to, uint8_t *found)
{
    if (to - from < 2)
        return;
    const int apex = loop->apex[from][to];
    uint8_t *triangle = found + 1 + 3 * found[0]++;
    triangle[0] = (uint8_t)loop->edges[from];
    triangle[1] = (uint8_t)loop->edges[apex];
    triangle[2] = (uint8_t)loop->edges[to];
    fill(loop, from, apex, found);
    fill(loop, apex, to, found);
}

static void make_case(int inside, uint8_t *found)
{
    int next[EDGE_CODES];
    for (int edge = 0; edge < EDGE_CODES; edge++)
        next[edge] = NO_EDGE;
    for (int face = 0; face < 6; face++)
        cut_face(inside, face / 2, face % 2, next);

    for (int start = 0; start < EDGE_CODES; start++) {
        if (next[start] == NO_EDGE)
            continue;
        edge_loop loop = {0};
        for (int edge = start; next[edge] != NO_EDGE;) {
            loop.edges[loop.count++] = edge;
            const int following = next[edge];
            next[edge] = NO_EDGE;
            edge = following;
        }
        choose_apexes(&loop);
        fill(&loop, 0, loop.count - 1, found);
    }
}

void ss_cube_cases(uint8_t cases[ISO_CASE_COUNT][ISO_CASE_BYTES])
{
    memset(cases, 0, (size_t)ISO_CASE_COUNT * ISO_CASE_BYTES);
    for (int inside = 0; inside < ISO_CASE_COUNT; inside++)
        make_case(inside, cases[inside]);
}
