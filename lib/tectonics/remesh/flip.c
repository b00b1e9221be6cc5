/* The operations that join the same nodes in another way. An edge is removed by the best
 * triangulation of the ring round it, found by dynamic programming (Klincsek 1980). */
#include "tectonics/remesh/editor.h"

enum {
    MAX_RING = 9
};

/* For the polygon from ring[i] to ring[j]: its least score, and the third node on its edge ij. */
typedef struct ring_plan {
    double score[MAX_RING][MAX_RING];
    uint32_t apex[MAX_RING][MAX_RING];
} ring_plan;

static void plan_polygon(const ss_tetra_editor *editor, const ss_shell *shell, uint32_t i,
                         uint32_t j, double floor, ring_plan *plan)
{
    const uint32_t *ring = shell->ring;
    double best = floor;
    for (uint32_t k = i + 1; k < j; k++) {
        double score = fmin(plan->score[i][k], plan->score[k][j]);
        if (score > best)
            score = fmin(score, ss_score_of(editor, shell->ends[0], ring[i], ring[k], ring[j]));
        if (score > best)
            score = fmin(score, ss_score_of(editor, shell->ends[1], ring[i], ring[j], ring[k]));
        if (score > best) {
            best = score;
            plan->apex[i][j] = k;
        }
    }
    const bool is_chord = shell->is_outer || j - i + 1 < shell->count;
    plan->score[i][j] =
        best > floor && is_chord && ss_are_joined(editor, ring[i], ring[j]) ? floor : best;
}

static void fill_polygon(ss_tetra_editor *editor, const ss_shell *shell, const ring_plan *plan,
                         uint32_t i, uint32_t j)
{
    if (j == i + 1)
        return;
    const uint32_t *ring = shell->ring, k = plan->apex[i][j];
    ss_tetra_add(editor, shell->ends[0], ring[i], ring[k], ring[j]);
    ss_tetra_add(editor, shell->ends[1], ring[i], ring[j], ring[k]);
    fill_polygon(editor, shell, plan, i, k);
    fill_polygon(editor, shell, plan, k, j);
}

/* An outer edge ab gives way to cd, if the four faces lie on one side and nearly in one plane. */
static bool surface_allows(const ss_tetra_editor *editor, const ss_shell *shell)
{
    const ss_edited_node *a = editor->nodes + shell->ends[0], *b = editor->nodes + shell->ends[1],
                         *c = editor->nodes + shell->ring[0],
                         *d = editor->nodes + shell->ring[shell->count];
    const uint32_t along = a->sides & b->sides, across = c->sides & d->sides, all = along & across;
    if (((along & (c->sides | d->sides)) | (across & (a->sides | b->sides))) != all)
        return false;
    const ss_vec3 cd = ss_sub(d->place, c->place);
    const ss_vec3 normal = ss_unit(ss_cross(ss_sub(b->place, a->place), ss_scale(cd, -1)));
    const double gap_m = fabs(ss_dot(normal, ss_sub(c->place, a->place)));
    ss_shell inner;
    return gap_m <= ss_leeway_m(editor, shell->ends[0], all, sqrt(ss_norm2(cd)) / 4) &&
           ss_dot(normal, ss_area_normal(a->place, d->place, c->place)) > 0 &&
           ss_dot(normal, ss_area_normal(b->place, c->place, d->place)) > 0 &&
           /* A lone element is peeled off, which must not open a hole. */
           (shell->count > 1 ||
            (ss_shell_of(editor, shell->ring[0], shell->ring[1], &inner) && !inner.is_outer));
}

bool ss_flip_edge(ss_tetra_editor *editor, uint32_t a, uint32_t b, const ss_demand *demand)
{
    ss_shell shell;
    if (!ss_shell_of(editor, a, b, &shell) || shell.count >= MAX_RING ||
        (shell.is_outer && !surface_allows(editor, &shell)))
        return false;
    const uint32_t last = shell.is_outer ? shell.count : shell.count - 1;
    const double floor = ss_demanded(demand, ss_least_score(editor, shell.elements, shell.count));
    ring_plan plan = {0};
    for (uint32_t i = 0; i < last; i++)
        plan.score[i][i + 1] = INFINITY;
    for (uint32_t width = 2; width <= last; width++)
        for (uint32_t i = 0; i + width <= last; i++)
            plan_polygon(editor, &shell, i, i + width, floor, &plan);
    if (!(plan.score[0][last] > floor))
        return false;
    for (uint32_t i = 0; i < shell.count; i++)
        ss_tetra_remove(editor, shell.elements[i]);
    fill_polygon(editor, &shell, &plan, 0, last);
    return true;
}

/* The element beyond `face`, as 4 * element + its corner that is not on the face. */
static uint32_t beyond(const ss_tetra_editor *editor, uint32_t element, const uint32_t face[3])
{
    for (uint32_t at = editor->nodes[face[0]].first; at != SS_NONE;
         at = editor->elements[at / 4].next[at % 4]) {
        uint32_t others = 0, other = 0;
        for (uint32_t corner = 0; corner < 4; corner++) {
            const uint32_t node = editor->elements[at / 4].corners[corner];
            if (node != face[0] && node != face[1] && node != face[2]) {
                others++;
                other = corner;
            }
        }
        if (others == 1 && at / 4 != element)
            return at / 4 * 4 + other;
    }
    return SS_NONE;
}

bool ss_flip_face(ss_tetra_editor *editor, uint32_t element, int corner, const ss_demand *demand)
{
    const uint32_t *corners = editor->elements[element].corners, a = corners[corner];
    uint32_t face[3];
    for (int k = 0; k < 3; k++)
        face[k] = corners[ss_face_corners[corner][k]];
    const uint32_t far = beyond(editor, element, face);
    if (far == SS_NONE)
        return false;
    const uint32_t b = editor->elements[far / 4].corners[far % 4], pair[2] = {element, far / 4};
    const double floor = ss_demanded(demand, ss_least_score(editor, pair, 2));
    for (int k = 0; k < 3; k++)
        if (!(ss_score_of(editor, a, b, face[k], face[(k + 1) % 3]) > floor))
            return false;
    if (ss_are_joined(editor, a, b))
        return false;
    ss_tetra_remove(editor, pair[0]);
    ss_tetra_remove(editor, pair[1]);
    for (int k = 0; k < 3; k++)
        ss_tetra_add(editor, a, b, face[k], face[(k + 1) % 3]);
    return true;
}
