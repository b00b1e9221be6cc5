/* A mesh of tetrahedra that local operations can change. It knows the elements round each node, and
 * finds neighbours and outer faces from those. Operations run one after another in a fixed order.
 */
#ifndef SS_TECTONICS_REMESH_EDITOR_H
#define SS_TECTONICS_REMESH_EDITOR_H

#include "tectonics/remesh/quality.h"

enum {
    SS_MAX_STAR = 192
};

typedef struct ss_edited_node {
    ss_vec3 place;
    double spacing_m; /* the length that its edges should have */
    uint32_t first;   /* 4 * element + corner, which starts its list; SS_NONE once it is removed */
    uint32_t sides;
    uint32_t changed; /* the last round that changed an element round it */
    bool is_outer;
} ss_edited_node;

typedef struct ss_edited_element {
    uint32_t corners[4]; /* the first is SS_NONE once it is removed */
    uint32_t next[4];    /* in each corner's list */
    uint32_t origin;     /* its number in the snapshot; SS_NONE once it has changed */
    double score;
} ss_edited_element;

typedef struct ss_tetra_editor {
    surfsim_context *ctx;
    ss_edited_node *nodes;
    ss_edited_element *elements;
    uint32_t node_count, node_room, element_count, element_room;
    uint32_t vacant; /* removed elements, chained through next[0] */
    uint32_t round;
    double give; /* how far, in spacings, an operation may shift a side that is not smooth */
} ss_tetra_editor;

/* The faces opposite a point, each in the order that makes (point, face) a positive element. */
typedef struct ss_star {
    uint32_t count;
    uint32_t elements[SS_MAX_STAR];
    uint32_t faces[SS_MAX_STAR][3];
} ss_star;

/* The outer faces at a node: (node, edge) runs clockwise as seen from inside. */
typedef struct ss_rim {
    uint32_t count;
    uint32_t edges[SS_MAX_STAR][2];
} ss_rim;

/* The elements round an edge: element i is (ends, ring[i], ring[i + 1]). Unless the edge is outer,
 * ring[count] is ring[0]. */
typedef struct ss_shell {
    uint32_t ends[2], count;
    uint32_t elements[SS_MAX_STAR];
    uint32_t ring[SS_MAX_STAR + 1];
    bool is_outer;
} ss_shell;

/* `spacing_m` has a value for each node. Close the editor whatever the status. */
surfsim_status ss_tetra_open(surfsim_context *ctx, const ss_snapshot *mesh, const double *spacing_m,
                             ss_tetra_editor *out);
void ss_tetra_close(ss_tetra_editor *editor);
/* A snapshot with positions, boundary bits, spacings and corners alone; and each element's origin.
 */
surfsim_status ss_tetra_export(const ss_tetra_editor *editor, ss_snapshot *out, uint32_t **origins);

/* Makes room for any one operation. */
surfsim_status ss_tetra_reserve(ss_tetra_editor *editor);
uint32_t ss_tetra_add_node(ss_tetra_editor *editor, ss_edited_node node);
void ss_tetra_add(ss_tetra_editor *editor, uint32_t a, uint32_t b, uint32_t c, uint32_t d);
void ss_tetra_remove(ss_tetra_editor *editor, uint32_t element);
void ss_tetra_move(ss_tetra_editor *editor, uint32_t node, ss_vec3 place);

/* In star.c. These three give false where there are too many elements, or no such edge. */
bool ss_star_of(const ss_tetra_editor *editor, uint32_t node, ss_star *out);
bool ss_rim_of(const ss_star *star, ss_rim *out);
bool ss_shell_of(const ss_tetra_editor *editor, uint32_t a, uint32_t b, ss_shell *out);
bool ss_are_joined(const ss_tetra_editor *editor, uint32_t a, uint32_t b);
/* Whether `node` stays on all its sides if it moves along its edge to `toward`. */
bool ss_may_slide(const ss_tetra_editor *editor, uint32_t node, const ss_rim *rim, uint32_t toward);
/* Whether the outer faces keep their planes, nearly, if `node` moves to `place`. Those that hold
 * `lost` vanish, and are passed over. */
bool ss_keeps_surface(const ss_tetra_editor *editor, uint32_t node, const ss_rim *rim,
                      ss_vec3 place, uint32_t lost);
/* How far a face may leave its plane when it moves by `travel_m`. */
double ss_leeway_m(const ss_tetra_editor *editor, uint32_t node, uint32_t sides, double travel_m);

/* In score.c. A score is 1 for a regular element, and negative for an inverted one. It is the
 * quality to the power 3/2, or less if the element is so low for its spacing that it would shorten
 * the time step. */
double ss_score_at(const ss_tetra_editor *editor, const ss_edited_node *apex,
                   const uint32_t face[3]);
double ss_score_of(const ss_tetra_editor *editor, uint32_t a, uint32_t b, uint32_t c, uint32_t d);
double ss_least_score(const ss_tetra_editor *editor, const uint32_t *elements, uint32_t count);
/* The least score of the elements that join `apex` to the star; it stops at any below `floor`. */
double ss_star_score(const ss_tetra_editor *editor, const ss_edited_node *apex, const ss_star *star,
                     double floor);
/* An edge's length in spacings. */
double ss_edge_span(const ss_edited_node *a, const ss_edited_node *b);

/* Operations, in resize.c, flip.c and smooth.c. Each needs ss_tetra_reserve first, and says whether
 * it acted. It does so only if the least score of the new elements is above `share` of the old
 * least, or above `enough`. */
typedef struct ss_demand {
    double share, enough;
    double longest; /* no new edge of a collapse has a greater span */
} ss_demand;

static inline double ss_demanded(const ss_demand *demand, double old_score)
{
    return fmax(fmin(demand->share * old_score, demand->enough), 0);
}

bool ss_split_edge(ss_tetra_editor *editor, uint32_t a, uint32_t b, const ss_demand *demand);
bool ss_collapse_edge(ss_tetra_editor *editor, uint32_t from, uint32_t to, const ss_demand *demand);
/* The 3-2 and 4-4 flips and their larger kin; on the surface the 2-2 flip and its kin. */
bool ss_flip_edge(ss_tetra_editor *editor, uint32_t a, uint32_t b, const ss_demand *demand);
/* The 2-3 flip, of the face opposite a corner. */
bool ss_flip_face(ss_tetra_editor *editor, uint32_t element, int corner, const ss_demand *demand);
bool ss_smooth_node(ss_tetra_editor *editor, uint32_t node, const ss_demand *demand);
/* Moves a point that is free in space to a better place in its star. */
void ss_place_in_star(const ss_tetra_editor *editor, ss_edited_node *apex, const ss_star *star);

#endif
