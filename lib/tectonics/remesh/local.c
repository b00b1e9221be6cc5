/* Mends any mesh by local operations: first the lengths of edges, then the worst elements. What is
 * good stays as it is, so its fields lose nothing. */
#include "tectonics/remesh/editor.h"
#include "tectonics/remesh/remesh.h"

#include <stdlib.h>

/* In spacings. Half of the longest is above the shortest, so a split is not undone. */
static const double SHORTEST = 0.53, LONGEST = 1.5, LONGEST_IN_REPAIR = 1.7;
static const double USUAL_VOLUME = 0.08; /* of the elements that result, in cubic spacings */
static const int EDGES[6][2] = {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}};
enum {
    SIZE_ROUNDS = 6,
    REPAIR_ROUNDS = 12,
    RESTORING_MOVES = 200,
    TREATED_AT_ONCE = 256
};

typedef bool treatment_fn(ss_tetra_editor *editor, uint32_t element, double goal);

static bool resize(ss_tetra_editor *editor, uint32_t element, double goal)
{
    const ss_edited_element old = editor->elements[element];
    uint32_t ends[6][2];
    double spans[6];
    int shortest = 0, longest = 0;
    for (int edge = 0; edge < 6; edge++) {
        ends[edge][0] = old.corners[EDGES[edge][0]];
        ends[edge][1] = old.corners[EDGES[edge][1]];
        spans[edge] = ss_edge_span(editor->nodes + ends[edge][0], editor->nodes + ends[edge][1]);
        shortest = spans[edge] < spans[shortest] ? edge : shortest;
        longest = spans[edge] > spans[longest] ? edge : longest;
    }
    const ss_demand no_worse = {1, goal, LONGEST}, bearable = {0.5, 0.6 * goal, LONGEST};
    const uint32_t *brief = ends[shortest], *lengthy = ends[longest];
    return (spans[shortest] < SHORTEST &&
            (ss_collapse_edge(editor, brief[0], brief[1], &no_worse) ||
             ss_collapse_edge(editor, brief[1], brief[0], &no_worse) ||
             ss_collapse_edge(editor, brief[0], brief[1], &bearable) ||
             ss_collapse_edge(editor, brief[1], brief[0], &bearable))) ||
           (spans[longest] > LONGEST && ss_split_edge(editor, lengthy[0], lengthy[1], &bearable));
}

/* Those operations come first that disturb the fewest elements. */
static bool repair(ss_tetra_editor *editor, uint32_t element, double goal)
{
    const ss_edited_element old = editor->elements[element];
    const uint32_t *corners = old.corners;
    const ss_demand better = {1.02, INFINITY, LONGEST_IN_REPAIR};
    if (old.score >= goal)
        return false;
    for (int edge = 0; edge < 6; edge++)
        if (ss_flip_edge(editor, corners[EDGES[edge][0]], corners[EDGES[edge][1]], &better))
            return true;
    for (int corner = 0; corner < 4; corner++)
        if (ss_flip_face(editor, element, corner, &better))
            return true;
    bool moved = false;
    for (int corner = 0; corner < 4; corner++) {
        moved |= ss_smooth_node(editor, corners[corner], &better);
        if (editor->elements[element].score >= goal)
            return true;
    }
    for (int edge = 0; edge < 12; edge++)
        if (ss_collapse_edge(editor, corners[EDGES[edge / 2][edge % 2]],
                             corners[EDGES[edge / 2][1 - edge % 2]], &better))
            return true;
    for (int edge = 0; edge < 6 && !moved; edge++)
        if (ss_split_edge(editor, corners[EDGES[edge][0]], corners[EDGES[edge][1]], &better))
            return true;
    return moved;
}

static bool changed_since(const ss_tetra_editor *editor, const ss_edited_element *element,
                          uint32_t round)
{
    for (int corner = 0; corner < 4; corner++)
        if (editor->nodes[element->corners[corner]].changed >= round)
            return true;
    return false;
}

/* Treats the elements near what changed in round `since` or later, until nothing changes. */
static surfsim_status treat(ss_tetra_editor *editor, treatment_fn *treatment, double goal,
                            uint32_t since, int rounds)
{
    for (bool acted = true; acted && rounds > 0; rounds--) {
        SS_TRY(ss_progress(editor->ctx, 0));
        acted = false;
        size_t treated = 0;
        editor->round++;
        for (uint32_t element = 0, count = editor->element_count; element < count; element++) {
            const ss_edited_element *at = editor->elements + element;
            if (at->corners[0] == SS_NONE || !changed_since(editor, at, since))
                continue;
            SS_TRY(ss_progress_every(editor->ctx, TREATED_AT_ONCE, treated++, 0));
            SS_TRY(ss_tetra_reserve(editor));
            acted |= treatment(editor, element, goal);
        }
        since = editor->round;
    }
    return SURFSIM_OK;
}

/* Higher qualities are out of reach, and trying for them would only blur the fields. */
static double score_of_quality(double quality)
{
    return fmin(quality, 0.8) * sqrt(fmin(quality, 0.8));
}

/* Scarps and folds are rounded only for elements that would otherwise soon fail again. */
static surfsim_status repair_worst(ss_tetra_editor *editor, const surfsim_remeshing *rules,
                                   uint32_t since)
{
    const double lasting = score_of_quality(fmax(ss_lasting_quality(rules), 0.5));
    SS_TRY(treat(editor, repair, lasting, since, REPAIR_ROUNDS));
    editor->give = 0.05;
    SS_TRY(treat(editor, repair, lasting, since, REPAIR_ROUNDS));
    editor->give = 0.25;
    SS_TRY(treat(editor, repair, score_of_quality(fmin(fmax(rules->min_quality, 0.4), 0.6)), since,
                 REPAIR_ROUNDS));
    editor->give = 0;
    return SURFSIM_OK;
}

static surfsim_status improve(ss_tetra_editor *editor, const surfsim_remeshing *rules,
                              uint32_t since)
{
    const double goal = score_of_quality(fmax(0.72, ss_lasting_quality(rules) + 0.05));
    for (int pass = 0; pass < 2; pass++) {
        SS_TRY(treat(editor, resize, goal, since, SIZE_ROUNDS));
        SS_TRY(treat(editor, repair, goal, since, REPAIR_ROUNDS));
    }
    return repair_worst(editor, rules, since);
}

static ss_vec3 part_way(const ss_tectonic_setting *setting, const ss_edited_node *node,
                        double share)
{
    const ss_vec3 home = ss_restored_place(setting, node->sides, node->place);
    return share == 1 ? home : ss_lerp(node->place, home, share);
}

/* Whether every element keeps a third of its volume if the sides go back by that share. */
static bool can_restore(const ss_tetra_editor *editor, const ss_tectonic_setting *setting,
                        double share)
{
    for (uint32_t element = 0; element < editor->element_count; element++) {
        const uint32_t *corners = editor->elements[element].corners;
        if (corners[0] == SS_NONE)
            continue;
        ss_vec3 old[4], moved[4];
        for (int k = 0; k < 4; k++) {
            old[k] = editor->nodes[corners[k]].place;
            moved[k] = part_way(setting, editor->nodes + corners[k], share);
        }
        if (3 * ss_measure_tetra(moved[0], moved[1], moved[2], moved[3]).volume_m3 <
            ss_measure_tetra(old[0], old[1], old[2], old[3]).volume_m3)
            return false;
    }
    return true;
}

/* The sides go back by stages, between which the elements that they squeeze make way. */
static surfsim_status restore_sides(ss_tetra_editor *editor, const ss_tectonic_setting *setting)
{
    for (int move = 0; move < RESTORING_MOVES; move++) {
        double share = 1;
        while (share > 1e-6 && !can_restore(editor, setting, share)) {
            SS_TRY(ss_progress(editor->ctx, 0));
            share /= 2;
        }
        if (share <= 1e-6)
            break;
        const uint32_t since = ++editor->round;
        for (uint32_t node = 0; node < editor->node_count; node++) {
            SS_TRY(ss_poll(editor->ctx, node));
            const ss_vec3 place = part_way(setting, editor->nodes + node, share);
            if (ss_norm2(ss_sub(place, editor->nodes[node].place)) > 0)
                ss_tetra_move(editor, node, place);
        }
        if (share == 1)
            return SURFSIM_OK;
        SS_TRY(improve(editor, &setting->remeshing, since));
    }
    return ss_fail(editor->ctx, SURFSIM_ERR_DIVERGED,
                   "the sides cannot be put back without inverting elements; test the mesh more "
                   "often, or leave the sides where they are");
}

/* The length of edge that suits the volumes round each node when the mesh was new. Later meshes
 * inherit it: were it measured anew each time, it would drift, and the number of elements with it.
 */
static surfsim_status measure_spacing(surfsim_context *ctx, const ss_tectonic_setting *setting,
                                      const ss_snapshot *mesh, double *spacing_m)
{
    ss_snapshot when_new = *mesh;
    when_new.position_m = mesh->home_m ? mesh->home_m : mesh->position_m;
    uint32_t *counts;
    SS_TRY(SS_ALLOC(ctx, counts, mesh->node_count));
    for (uint32_t element = 0; element < mesh->element_count; element++) {
        const double cube_m3 = ss_element_shape(&when_new, element, NULL) / USUAL_VOLUME;
        for (int corner = 0; corner < 4; corner++) {
            spacing_m[mesh->corners[element][corner]] += cube_m3;
            counts[mesh->corners[element][corner]]++;
        }
    }
    /* Below this, elements that score well could still fail the test of size. */
    const double least_m =
        2.5 * cbrt(setting->remeshing.smallest_size) * setting->remeshing.resolution_m;
    for (uint32_t node = 0; node < mesh->node_count; node++)
        spacing_m[node] = fmax(cbrt(spacing_m[node] / counts[node]), least_m);
    free(counts);
    return SURFSIM_OK;
}

static surfsim_status open_editor(surfsim_context *ctx, const ss_tectonic_setting *setting,
                                  const ss_snapshot *mesh, ss_tetra_editor *editor)
{
    if (mesh->spacing_m[0] > 0)
        return ss_tetra_open(ctx, mesh, mesh->spacing_m, editor);
    double *spacing_m;
    SS_TRY(SS_ALLOC(ctx, spacing_m, mesh->node_count));
    surfsim_status status = measure_spacing(ctx, setting, mesh, spacing_m);
    if (status == SURFSIM_OK)
        status = ss_tetra_open(ctx, mesh, spacing_m, editor);
    free(spacing_m);
    return status;
}

surfsim_status ss_mend_locally(surfsim_context *ctx, const ss_tectonic_setting *setting,
                               const ss_snapshot *old, ss_snapshot *out, uint32_t **origins)
{
    ss_tetra_editor editor = {0};
    surfsim_status status = open_editor(ctx, setting, old, &editor);
    if (status == SURFSIM_OK && ss_restored_sides(setting))
        status = restore_sides(&editor, setting);
    if (status == SURFSIM_OK)
        status = improve(&editor, &setting->remeshing, 0);
    if (status == SURFSIM_OK)
        status = ss_tetra_export(&editor, out, origins);
    ss_tetra_close(&editor);
    return status;
}

surfsim_status ss_mend_grid(surfsim_context *ctx, const ss_tectonic_setting *setting,
                            const ss_snapshot *grid, ss_snapshot *out)
{
    ss_tetra_editor editor = {0};
    uint32_t *origins = NULL;
    surfsim_status status = open_editor(ctx, setting, grid, &editor);
    if (status == SURFSIM_OK)
        status = repair_worst(&editor, &setting->remeshing, 0);
    if (status == SURFSIM_OK)
        status = ss_tetra_export(&editor, out, &origins);
    free(origins);
    ss_tetra_close(&editor);
    return status;
}
