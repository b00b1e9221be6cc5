/* What lies round a node or an edge, and what an outer node may do. */
#include "tectonics/remesh/editor.h"

#include <string.h>

/* Faces whose planes differ by more than this sine meet in a ridge, along which alone nodes move.
 */
static const double RIDGE_SINE = 0.15;

bool ss_star_of(const ss_tetra_editor *editor, uint32_t node, ss_star *out)
{
    out->count = 0;
    for (uint32_t at = editor->nodes[node].first; at != SS_NONE;) {
        if (out->count == SS_MAX_STAR)
            return false;
        const ss_edited_element *element = editor->elements + at / 4;
        out->elements[out->count] = at / 4;
        for (int k = 0; k < 3; k++)
            out->faces[out->count][k] = element->corners[ss_face_corners[at % 4][k]];
        out->count++;
        at = element->next[at % 4];
    }
    return true;
}

static bool has_edge(const ss_star *star, uint32_t from, uint32_t to)
{
    for (uint32_t i = 0; i < star->count; i++) {
        const uint32_t *face = star->faces[i];
        if ((face[0] == from && face[1] == to) || (face[1] == from && face[2] == to) ||
            (face[2] == from && face[0] == to))
            return true;
    }
    return false;
}

bool ss_rim_of(const ss_star *star, ss_rim *out)
{
    out->count = 0;
    for (uint32_t i = 0; i < star->count; i++) {
        for (int k = 0; k < 3; k++) {
            const uint32_t from = star->faces[i][(k + 1) % 3], to = star->faces[i][k];
            if (has_edge(star, from, to))
                continue;
            if (out->count == SS_MAX_STAR)
                return false;
            out->edges[out->count][0] = from;
            out->edges[out->count++][1] = to;
        }
    }
    return true;
}

static uint32_t find_link(uint32_t (*links)[3], uint32_t count, int end, uint32_t node)
{
    for (uint32_t i = 0; i < count; i++)
        if (links[i][end] == node)
            return i;
    return SS_NONE;
}

bool ss_shell_of(const ss_tetra_editor *editor, uint32_t a, uint32_t b, ss_shell *out)
{
    ss_star star;
    uint32_t links[SS_MAX_STAR][3], count = 0; /* from, to and element */
    if (!ss_star_of(editor, a, &star))
        return false;
    for (uint32_t i = 0; i < star.count; i++)
        for (int k = 0; k < 3; k++)
            if (star.faces[i][k] == b)
                memcpy(links[count++],
                       (uint32_t[]){star.faces[i][(k + 1) % 3], star.faces[i][(k + 2) % 3],
                                    star.elements[i]},
                       sizeof links[0]);
    if (count == 0)
        return false;
    uint32_t at = 0;
    while (at < count && find_link(links, count, 1, links[at][0]) != SS_NONE)
        at++;
    out->is_outer = at < count;
    at %= count;
    out->ends[0] = a;
    out->ends[1] = b;
    out->ring[0] = links[at][0];
    for (out->count = 0; out->count < count && at != SS_NONE;) {
        out->elements[out->count++] = links[at][2];
        out->ring[out->count] = links[at][1];
        at = find_link(links, count, 0, links[at][1]);
    }
    return out->count == count; /* or two parts of the mesh touch along this edge */
}

bool ss_are_joined(const ss_tetra_editor *editor, uint32_t a, uint32_t b)
{
    for (uint32_t at = editor->nodes[a].first; at != SS_NONE;
         at = editor->elements[at / 4].next[at % 4]) {
        const uint32_t *corners = editor->elements[at / 4].corners;
        if (corners[0] == b || corners[1] == b || corners[2] == b || corners[3] == b)
            return true;
    }
    return false;
}

static uint32_t sides_of(const ss_tetra_editor *editor, uint32_t node, const uint32_t edge[2])
{
    return editor->nodes[node].sides & editor->nodes[edge[0]].sides & editor->nodes[edge[1]].sides;
}

bool ss_may_slide(const ss_tetra_editor *editor, uint32_t node, const ss_rim *rim, uint32_t toward)
{
    uint32_t faces = 0, sides = 0;
    for (uint32_t i = 0; i < rim->count; i++) {
        if (rim->edges[i][0] == toward || rim->edges[i][1] == toward) {
            faces++;
            sides |= sides_of(editor, node, rim->edges[i]);
        }
    }
    return faces == 2 && sides == editor->nodes[node].sides;
}

double ss_leeway_m(const ss_tetra_editor *editor, uint32_t node, uint32_t sides, double travel_m)
{
    return RIDGE_SINE * travel_m + (sides ? editor->give * editor->nodes[node].spacing_m : 0);
}

bool ss_keeps_surface(const ss_tetra_editor *editor, uint32_t node, const ss_rim *rim,
                      ss_vec3 place, uint32_t lost)
{
    const ss_vec3 here = editor->nodes[node].place, move = ss_sub(place, here);
    const double travel_m = sqrt(ss_norm2(move));
    for (uint32_t i = 0; i < rim->count; i++) {
        const uint32_t *edge = rim->edges[i], sides = sides_of(editor, node, edge);
        if (edge[0] == lost || edge[1] == lost)
            continue;
        const ss_vec3 a = editor->nodes[edge[0]].place, b = editor->nodes[edge[1]].place;
        const ss_vec3 normal = ss_unit(ss_area_normal(here, a, b));
        if (fabs(ss_dot(normal, move)) > ss_leeway_m(editor, node, sides, travel_m) ||
            ss_dot(normal, ss_unit(ss_area_normal(place, a, b))) <= 0 ||
            (lost != SS_NONE && sides_of(editor, lost, edge) != sides))
            return false;
    }
    return true;
}
