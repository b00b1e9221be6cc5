#include "tectonics/remesh/editor.h"

/* An element of 0.625 spacings in height, three quarters of a regular one's, may still score 1. */
static const double SCORE_PER_HEIGHT = 1.6;

double ss_score_at(const ss_tetra_editor *editor, const ss_edited_node *apex,
                   const uint32_t face[3])
{
    const ss_edited_node *a = editor->nodes + face[0], *b = editor->nodes + face[1],
                         *c = editor->nodes + face[2];
    const ss_tetra_measures measures = ss_measure_tetra(apex->place, a->place, b->place, c->place);
    const double spacing_m = (apex->spacing_m + a->spacing_m + b->spacing_m + c->spacing_m) / 4;
    const double by_shape =
        sqrt(SS_QUALITY_SCALE / (measures.area_m2 * measures.area_m2 * measures.area_m2));
    const double by_height = SCORE_PER_HEIGHT * 3 / (measures.largest_face_m2 * spacing_m);
    return measures.volume_m3 * SS_MIN(by_shape, by_height);
}

double ss_score_of(const ss_tetra_editor *editor, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    return ss_score_at(editor, editor->nodes + a, (uint32_t[]){b, c, d});
}

double ss_least_score(const ss_tetra_editor *editor, const uint32_t *elements, uint32_t count)
{
    double least = INFINITY;
    for (uint32_t i = 0; i < count; i++)
        least = SS_MIN(least, editor->elements[elements[i]].score);
    return least;
}

double ss_star_score(const ss_tetra_editor *editor, const ss_edited_node *apex, const ss_star *star,
                     double floor)
{
    double least = INFINITY;
    for (uint32_t i = 0; i < star->count && least > floor; i++) {
        const double score = ss_score_at(editor, apex, star->faces[i]);
        least = SS_MIN(least, score);
    }
    return least;
}

double ss_edge_span(const ss_edited_node *a, const ss_edited_node *b)
{
    return 2 * sqrt(ss_norm2(ss_sub(a->place, b->place))) / (a->spacing_m + b->spacing_m);
}
