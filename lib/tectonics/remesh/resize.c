/* The operations that add and remove a node. */
#include "tectonics/remesh/editor.h"

#include <string.h>

static void add_face(ss_star *star, uint32_t a, uint32_t b, uint32_t c)
{
    memcpy(star->faces[star->count++], (uint32_t[]){a, b, c}, sizeof star->faces[0]);
}

static void fill_star(ss_tetra_editor *editor, uint32_t node, const ss_star *star)
{
    for (uint32_t i = 0; i < star->count; i++)
        ss_tetra_add(editor, node, star->faces[i][0], star->faces[i][1], star->faces[i][2]);
}

bool ss_split_edge(ss_tetra_editor *editor, uint32_t a, uint32_t b, const ss_demand *demand)
{
    ss_shell shell;
    if (!ss_shell_of(editor, a, b, &shell) || 2 * shell.count > SS_MAX_STAR)
        return false;
    const ss_edited_node *nodes = editor->nodes;
    ss_edited_node middle = {.place = ss_lerp(nodes[a].place, nodes[b].place, 0.5),
                             .spacing_m = (nodes[a].spacing_m + nodes[b].spacing_m) / 2,
                             .is_outer = shell.is_outer};
    ss_star star;
    star.count = 0;
    for (uint32_t i = 0; i < shell.count; i++) {
        add_face(&star, b, shell.ring[i], shell.ring[i + 1]);
        add_face(&star, a, shell.ring[i + 1], shell.ring[i]);
    }
    if (shell.is_outer)
        middle.sides = nodes[a].sides & nodes[b].sides &
                       (nodes[shell.ring[0]].sides | nodes[shell.ring[shell.count]].sides);
    else
        ss_place_in_star(editor, &middle, &star);
    const double floor = ss_demanded(demand, ss_least_score(editor, shell.elements, shell.count));
    if (!(ss_star_score(editor, &middle, &star, floor) > floor))
        return false;
    for (uint32_t i = 0; i < shell.count; i++)
        ss_tetra_remove(editor, shell.elements[i]);
    fill_star(editor, ss_tetra_add_node(editor, middle), &star);
    return true;
}

static bool holds(const uint32_t *nodes, uint32_t count, uint32_t node)
{
    for (uint32_t i = 0; i < count; i++)
        if (nodes[i] == node)
            return true;
    return false;
}

static bool find_rim(const ss_tetra_editor *editor, uint32_t node, ss_rim *out)
{
    ss_star star;
    return ss_star_of(editor, node, &star) && ss_rim_of(&star, out);
}

/* The surface must not pinch: the two nodes share just the neighbours on their two outer faces. */
static bool surface_allows(const ss_tetra_editor *editor, uint32_t from, uint32_t to)
{
    ss_rim rim, other;
    if (!editor->nodes[to].is_outer || !find_rim(editor, from, &rim) ||
        !ss_may_slide(editor, from, &rim, to) ||
        !ss_keeps_surface(editor, from, &rim, editor->nodes[to].place, to) ||
        !find_rim(editor, to, &other))
        return false;
    uint32_t shared = 0;
    for (uint32_t i = 0; i < rim.count; i++)
        for (uint32_t j = 0; j < other.count; j++)
            shared += rim.edges[i][0] == other.edges[j][0];
    return shared == 2;
}

/* No edge may come to exist twice, nor be too long. */
static bool edges_allow(const ss_tetra_editor *editor, const ss_shell *shell, const ss_star *kept,
                        double longest)
{
    const uint32_t to = shell->ends[1];
    for (uint32_t i = 0; i < kept->count; i++) {
        for (int k = 0; k < 3; k++) {
            const uint32_t node = kept->faces[i][k];
            if (!holds(shell->ring, shell->count + 1, node) &&
                (ss_edge_span(editor->nodes + to, editor->nodes + node) > longest ||
                 ss_are_joined(editor, to, node)))
                return false;
        }
    }
    return true;
}

bool ss_collapse_edge(ss_tetra_editor *editor, uint32_t from, uint32_t to, const ss_demand *demand)
{
    const ss_edited_node *lost = editor->nodes + from;
    ss_star star, kept;
    ss_shell shell;
    if ((lost->sides && !lost->is_outer) || (lost->sides & ~editor->nodes[to].sides) ||
        !ss_star_of(editor, from, &star))
        return false;
    kept.count = 0;
    for (uint32_t i = 0; i < star.count; i++)
        if (!holds(star.faces[i], 3, to))
            add_face(&kept, star.faces[i][0], star.faces[i][1], star.faces[i][2]);
    const double floor = ss_demanded(demand, ss_least_score(editor, star.elements, star.count));
    if (!(ss_star_score(editor, editor->nodes + to, &kept, floor) > floor) ||
        !ss_shell_of(editor, from, to, &shell) ||
        !edges_allow(editor, &shell, &kept, demand->longest) ||
        (lost->is_outer && !surface_allows(editor, from, to)))
        return false;
    for (uint32_t i = 0; i < star.count; i++)
        ss_tetra_remove(editor, star.elements[i]);
    fill_star(editor, to, &kept);
    return true;
}
