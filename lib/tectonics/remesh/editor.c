#include "tectonics/remesh/editor.h"

#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

static surfsim_status make_room(ss_tetra_editor *editor, uint32_t nodes, uint32_t elements)
{
    if (elements > SS_MAX_ELEMENTS)
        return ss_fail(editor->ctx, SURFSIM_ERR_TOO_LARGE,
                       "the new mesh would have more than %d elements", SS_MAX_ELEMENTS);
    if (nodes > editor->node_room) {
        const uint32_t room = nodes + nodes / 4;
        SS_TRY(SS_RESIZE(editor->ctx, editor->nodes, room));
        editor->node_room = room;
    }
    if (elements > editor->element_room) {
        const uint32_t room = elements + elements / 4;
        SS_TRY(SS_RESIZE(editor->ctx, editor->elements, room));
        editor->element_room = room;
    }
    return SURFSIM_OK;
}

surfsim_status ss_tetra_reserve(ss_tetra_editor *editor)
{
    return make_room(editor, editor->node_count + 1, editor->element_count + SS_MAX_STAR);
}

uint32_t ss_tetra_add_node(ss_tetra_editor *editor, ss_edited_node node)
{
    node.first = SS_NONE;
    editor->nodes[editor->node_count] = node;
    return editor->node_count++;
}

static void note_change(ss_tetra_editor *editor, ss_edited_element *element)
{
    const uint32_t *corners = element->corners;
    element->origin = SS_NONE;
    element->score = ss_score_at(editor, editor->nodes + corners[0], corners + 1);
    for (int corner = 0; corner < 4; corner++)
        editor->nodes[corners[corner]].changed = editor->round;
}

void ss_tetra_add(ss_tetra_editor *editor, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    const uint32_t number = editor->vacant == SS_NONE ? editor->element_count++ : editor->vacant;
    ss_edited_element *element = editor->elements + number;
    if (number == editor->vacant)
        editor->vacant = element->next[0];
    *element = (ss_edited_element){.corners = {a, b, c, d}};
    for (uint32_t corner = 0; corner < 4; corner++) {
        ss_edited_node *node = editor->nodes + element->corners[corner];
        element->next[corner] = node->first;
        node->first = 4 * number + corner;
    }
    note_change(editor, element);
}

void ss_tetra_remove(ss_tetra_editor *editor, uint32_t element)
{
    ss_edited_element *removed = editor->elements + element;
    for (int corner = 0; corner < 4; corner++) {
        uint32_t *link = &editor->nodes[removed->corners[corner]].first;
        while (*link / 4 != element)
            link = &editor->elements[*link / 4].next[*link % 4];
        *link = removed->next[corner];
    }
    removed->corners[0] = SS_NONE;
    removed->next[0] = editor->vacant;
    editor->vacant = element;
}

void ss_tetra_move(ss_tetra_editor *editor, uint32_t node, ss_vec3 place)
{
    editor->nodes[node].place = place;
    for (uint32_t at = editor->nodes[node].first; at != SS_NONE;
         at = editor->elements[at / 4].next[at % 4])
        note_change(editor, editor->elements + at / 4);
}

surfsim_status ss_tetra_open(surfsim_context *ctx, const ss_snapshot *mesh, const double *spacing_m,
                             ss_tetra_editor *out)
{
    *out = (ss_tetra_editor){.ctx = ctx, .vacant = SS_NONE};
    SS_TRY(make_room(out, mesh->node_count, mesh->element_count));
    for (uint32_t node = 0; node < mesh->node_count; node++)
        ss_tetra_add_node(out, (ss_edited_node){.place = ss_vec3_of(mesh->position_m[node]),
                                                .spacing_m = spacing_m[node],
                                                .sides = mesh->boundary[node]});
    for (uint32_t element = 0; element < mesh->element_count; element++) {
        SS_TRY(ss_poll(ctx, element));
        const uint32_t *corners = mesh->corners[element];
        ss_tetra_add(out, corners[0], corners[1], corners[2], corners[3]);
        out->elements[element].origin = element;
    }
    for (uint32_t node = 0; node < mesh->node_count; node++) {
        SS_TRY(ss_progress_every(ctx, 1 << 13, node, 0));
        ss_star star;
        ss_rim rim;
        out->nodes[node].is_outer =
            !ss_star_of(out, node, &star) || !ss_rim_of(&star, &rim) || rim.count > 0;
    }
    return SURFSIM_OK;
}

void ss_tetra_close(ss_tetra_editor *editor)
{
    free(editor->nodes);
    free(editor->elements);
    *editor = (ss_tetra_editor){0};
}

static void copy_out(const ss_tetra_editor *editor, const uint32_t *numbers, ss_snapshot *out,
                     uint32_t *origins)
{
    for (uint32_t node = 0; node < editor->node_count; node++) {
        const ss_edited_node *from = editor->nodes + node;
        if (from->first == SS_NONE)
            continue;
        memcpy(out->position_m[numbers[node]], &from->place, sizeof from->place);
        out->boundary[numbers[node]] = from->sides;
        out->spacing_m[numbers[node]] = from->spacing_m;
    }
    for (uint32_t element = 0, count = 0; element < editor->element_count; element++) {
        const ss_edited_element *from = editor->elements + element;
        if (from->corners[0] == SS_NONE)
            continue;
        for (int corner = 0; corner < 4; corner++)
            out->corners[count][corner] = numbers[from->corners[corner]];
        origins[count++] = from->origin;
    }
}

surfsim_status ss_tetra_export(const ss_tetra_editor *editor, ss_snapshot *out, uint32_t **origins)
{
    uint32_t *numbers, node_count = 0, element_count = 0;
    SS_TRY(ss_progress(editor->ctx, 0));
    SS_TRY(SS_ALLOC(editor->ctx, numbers, editor->node_count));
    for (uint32_t node = 0; node < editor->node_count; node++)
        if (editor->nodes[node].first != SS_NONE)
            numbers[node] = node_count++;
    for (uint32_t element = 0; element < editor->element_count; element++)
        element_count += editor->elements[element].corners[0] != SS_NONE;
    surfsim_status status = ss_snapshot_create(editor->ctx, node_count, element_count, out);
    if (status == SURFSIM_OK)
        status = SS_ALLOC(editor->ctx, *origins, element_count);
    if (status == SURFSIM_OK)
        copy_out(editor, numbers, out, *origins);
    else
        ss_snapshot_release(out);
    free(numbers);
    return status;
}
