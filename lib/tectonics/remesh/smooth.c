/* Moves a node to where the worst elements round it are better. */
#include "tectonics/remesh/editor.h"

enum {
    MOVES = 3,
    HALVINGS = 4
};

/* The sum of score^-8: the worst element rules it, yet it has a gradient where two are as bad. */
static double badness(const ss_tetra_editor *editor, const ss_edited_node *apex,
                      const ss_star *star, double limit)
{
    double sum = 0;
    for (uint32_t i = 0; i < star->count && sum < limit; i++) {
        const double score = ss_score_at(editor, apex, star->faces[i]);
        const double square = score * score, fourth = square * square;
        sum += score > 0 ? 1 / (fourth * fourth) : INFINITY;
    }
    return sum;
}

static double slope(const ss_tetra_editor *editor, ss_edited_node apex, const ss_star *star,
                    ss_vec3 direction, double here)
{
    apex.place = ss_add(apex.place, ss_scale(direction, 1e-5 * apex.spacing_m));
    return badness(editor, &apex, star, INFINITY) - here;
}

void ss_place_in_star(const ss_tetra_editor *editor, ss_edited_node *apex, const ss_star *star)
{
    double here = badness(editor, apex, star, INFINITY), step_m = 0.2 * apex->spacing_m;
    for (int moves = 0, halvings = 0; moves < MOVES && halvings <= HALVINGS; moves++) {
        const ss_vec3 uphill =
            ss_unit((ss_vec3){slope(editor, *apex, star, (ss_vec3){1, 0, 0}, here),
                              slope(editor, *apex, star, (ss_vec3){0, 1, 0}, here),
                              slope(editor, *apex, star, (ss_vec3){0, 0, 1}, here)});
        for (; halvings <= HALVINGS; halvings++) {
            ss_edited_node moved = *apex;
            moved.place = ss_sub(apex->place, ss_scale(uphill, step_m));
            const double there = badness(editor, &moved, star, here);
            if (there < here) {
                *apex = moved;
                here = there;
                break;
            }
            step_m /= 2;
        }
    }
}

/* An outer node moves along one of its outer edges, so it stays on the surface, and in its plane to
 * the last bit where that is normal to an axis. */
static void slide(const ss_tetra_editor *editor, uint32_t node, const ss_star *star,
                  ss_edited_node *best)
{
    static const double shares[] = {0.04, 0.12, 0.3};
    ss_rim rim;
    if (!ss_rim_of(star, &rim))
        return;
    const ss_vec3 start = best->place;
    double least = badness(editor, best, star, INFINITY);
    for (uint32_t i = 0; i < rim.count; i++) {
        const uint32_t toward = rim.edges[i][0];
        if (!ss_may_slide(editor, node, &rim, toward))
            continue;
        for (size_t k = 0; k < SS_COUNT(shares); k++) {
            ss_edited_node moved = *best;
            moved.place = ss_lerp(start, editor->nodes[toward].place, shares[k]);
            const double there = badness(editor, &moved, star, least);
            if (there < least && ss_keeps_surface(editor, node, &rim, moved.place, SS_NONE)) {
                *best = moved;
                least = there;
            }
        }
    }
}

bool ss_smooth_node(ss_tetra_editor *editor, uint32_t node, const ss_demand *demand)
{
    ss_edited_node moved = editor->nodes[node];
    ss_star star;
    if (!ss_star_of(editor, node, &star))
        return false;
    if (moved.is_outer)
        slide(editor, node, &star, &moved);
    else if (!moved.sides)
        ss_place_in_star(editor, &moved, &star);
    const double floor = ss_demanded(demand, ss_least_score(editor, star.elements, star.count));
    if (!(ss_star_score(editor, &moved, &star, floor) > floor))
        return false;
    ss_tetra_move(editor, node, moved.place);
    return true;
}
