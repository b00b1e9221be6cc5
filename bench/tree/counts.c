#include "counts.h"

#include "../harness.h"
#include "geometry/tree/state.h"

#include <stdlib.h>

/* A prime, so that it does not keep to some of a picture's columns. */
#define QUERIES_PER_SAMPLE 13

typedef struct node {
    uint32_t word;
    float plane;
} node;

typedef struct walk {
    node *nodes;
    double from[3], direction[3], reach; /* in the tree's frame */
    work_counts counts;
} walk;

static walk start_walk(const surfsim_tree *tree)
{
    const ss_buffer *nodes = &ss_kd_of(tree)->nodes;
    const walk made = {.nodes = allocate(nodes->bytes, 1)};
    require(ss_buffer_read(ctx, nodes, 0, nodes->bytes, made.nodes));
    return made;
}

/* Counts the node, and tells whether it has children. */
static bool enter(walk *w, node here)
{
    const bool is_inner = (here.word & 3) != KD_LEAF;
    w->counts.steps += is_inner;
    w->counts.references += is_inner ? 0 : here.word >> 3;
    return is_inner;
}

/* Gives the references below. A cut through empty space moves none. */
static double count_below(walk *w, uint32_t number)
{
    const uint32_t word = w->nodes[number].word;
    if ((word & 3) == KD_LEAF)
        return word >> 3;
    const double left = count_below(w, word >> 2), right = count_below(w, (word >> 2) + 1);
    w->counts.steps += left > 0 && right > 0 ? left + right : 0;
    return left + right;
}

work_counts count_build(const surfsim_tree *tree)
{
    walk w = start_walk(tree);
    w.counts.references = count_below(&w, 0);
    free(w.nodes);
    return w.counts;
}

static void follow_ball(walk *w, uint32_t number, ss_vec3 gaps)
{
    const node here = w->nodes[number];
    if (ss_norm2(gaps) > w->reach * w->reach || !enter(w, here))
        return;
    const uint32_t axis = here.word & 3, children = here.word >> 2;
    const double gap = w->from[axis] - here.plane;
    follow_ball(w, children + (gap > 0), gaps);
    *(axis == 0 ? &gaps.x : axis == 1 ? &gaps.y : &gaps.z) = gap;
    follow_ball(w, children + !(gap > 0), gaps);
}

static void follow_ray(walk *w, uint32_t number, double from, double to)
{
    const node here = w->nodes[number];
    if (from > to || !enter(w, here))
        return;
    const uint32_t axis = here.word & 3, children = here.word >> 2;
    const double crossing = (here.plane - w->from[axis]) / w->direction[axis];
    const bool backwards = signbit(w->direction[axis]);
    follow_ray(w, children + backwards, from, fmin(to, crossing));
    follow_ray(w, children + !backwards, fmax(from, crossing), to);
}

static void cast(walk *w, const kd_box *bounds)
{
    double from = 0, to = w->reach;
    for (int axis = 0; axis < 3; axis++) {
        const double low = (bounds->low[axis] - w->from[axis]) / w->direction[axis];
        const double high = (bounds->high[axis] - w->from[axis]) / w->direction[axis];
        from = fmax(from, fmin(low, high));
        to = fmin(to, fmax(low, high));
    }
    follow_ray(w, 0, from, to);
}

static void store(ss_vec3 value, double out[3])
{
    out[0] = value.x;
    out[1] = value.y;
    out[2] = value.z;
}

work_counts count_search(const surfsim_tree *tree, const query_set *set, const double *distances)
{
    const ss_kd_frame *frame = ss_kd_frame_in(tree);
    walk w = start_walk(tree);
    for (size_t i = 0; i < set->count; i += QUERIES_PER_SAMPLE) {
        store(ss_kd_into(frame, set->points[i]), w.from);
        w.reach = distances[(i + 1) * set->k - 1] / frame->unit;
        if (set->directions) {
            store(set->directions[i], w.direction);
            cast(&w, &ss_kd_of(tree)->bounds);
        } else {
            follow_ball(&w, 0, (ss_vec3){0});
        }
    }
    free(w.nodes);
    return (work_counts){w.counts.steps * QUERIES_PER_SAMPLE,
                         w.counts.references * QUERIES_PER_SAMPLE};
}
