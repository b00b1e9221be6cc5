#include "tree/models.h"
#include "support/probes.h"

#include <stdlib.h>

ss_vec3 random_point(uint64_t *seed, double reach)
{
    double p[3];
    for (int axis = 0; axis < 3; axis++)
        p[axis] = reach * (floor(test_random(seed) * 0x1p21) * 0x1p-20 - 1);
    return (ss_vec3){p[0], p[1], p[2]};
}

static model empty_model(enum kd_kind kind, uint32_t point_count, uint32_t most_elements)
{
    return (model){kind, calloc(point_count + 1, sizeof(ss_vec3)),
                   calloc((size_t)kind * most_elements + 1, sizeof(uint32_t)), point_count, 0};
}

static ss_vec3 scattered(scatter how, uint32_t i, ss_vec3 p)
{
    switch (how) {
    case LATTICE:
        return (ss_vec3){round(6 * p.x) / 8, round(6 * p.y) / 8, round(6 * p.z) / 8};
    case COLLINEAR:
        return (ss_vec3){p.x, p.x / 2, -p.x};
    case ALL_EQUAL:
        return (ss_vec3){0.25, -0.5, 0.125};
    case HALVING:
        return (ss_vec3){i == 1 ? -1 : ldexp(1, -(int)(i % 120)), 0, 0};
    case CLUSTERS:
        return (ss_vec3){i % 3 * 0.5 + round(p.x * 1024) * 0x1p-16,
                         i % 2 + round(p.y * 1024) * 0x1p-20, round(p.z * 1024) * 0x1p-14};
    case ON_SPHERE:
        return ss_unit(p);
    default:
        return p;
    }
}

model point_model(scatter how, uint32_t count, uint64_t seed)
{
    model shape = empty_model(KD_POINTS, count, 0);
    for (; shape.count < count; shape.count++)
        shape.points[shape.count] = scattered(how, shape.count, random_point(&seed, 1));
    return shape;
}

static void add_triangle(model *shape, uint32_t a, uint32_t b, uint32_t c)
{
    memcpy(shape->corners + 3 * (size_t)shape->count++, (uint32_t[]){a, b, c}, 3 * sizeof a);
}

model ball_model(uint32_t rings, uint32_t spokes, double roughness)
{
    const uint32_t north = rings * spokes, south = north + 1;
    model shape = empty_model(KD_TRIANGLES, south + 1, 2 * north);
    uint64_t seed = north;
    shape.points[north] = (ss_vec3){0, 0, 1};
    shape.points[south] = (ss_vec3){0, 0, -1};
    for (uint32_t v = 0; v < north; v++) {
        const uint32_t ring = v / spokes, next = ring * spokes + (v + 1) % spokes;
        const double down = SS_PI * (ring + 1) / (rings + 1),
                     turn = 2 * SS_PI * (v % spokes) / spokes;
        shape.points[v] =
            ss_scale((ss_vec3){sin(down) * cos(turn), sin(down) * sin(turn), cos(down)},
                     1 + roughness * (2 * test_random(&seed) - 1));
        add_triangle(&shape, ring == 0 ? north : v - spokes, v, next);
        add_triangle(&shape, v, ring + 1 == rings ? south : next + spokes, next);
    }
    return shape;
}

model rod_model(uint32_t spokes)
{
    model shape = ball_model(2, spokes, 0);
    for (uint32_t v = 0; v < 2 * spokes; v++) {
        const ss_vec3 out = ss_unit((ss_vec3){shape.points[v].x, shape.points[v].y, 0});
        shape.points[v] = (ss_vec3){0.1 * out.x, 0.1 * out.y, v < spokes ? 1 : -1};
    }
    return shape;
}

model soup_model(uint32_t count, uint64_t seed)
{
    model shape = empty_model(KD_TRIANGLES, 3 * count, count);
    for (uint32_t t = 0; t < count; t++) {
        ss_vec3 *p = shape.points + 3 * (size_t)t;
        const double size = ldexp(1, -(int)(t % 7));
        p[0] = random_point(&seed, 1);
        p[1] = t % 13 == 5 ? p[0] : ss_add(p[0], random_point(&seed, size));
        p[2] = t % 11 == 5 || t % 26 == 5 ? ss_lerp(p[0], p[1], 0.5)
                                          : ss_add(p[0], random_point(&seed, t % 2 ? size : 0.01));
        const uint32_t first = 3 * (t % 17 == 9 ? t - 1 : t);
        add_triangle(&shape, first, first + 1, first + 2);
    }
    return shape;
}

/* The simplices of a cell are the ways from one corner to the opposite one, an axis at a time. */
static void add_cell(model *shape, uint32_t vertex, uint32_t side)
{
    static const int ways[6][3] = {{0, 1, 2}, {1, 0, 2}, {0, 2, 1},
                                   {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    const uint32_t strides[] = {1, side, side * side};
    for (int way = 0; way < (shape->kind == KD_TRIANGLES ? 2 : 6); way++) {
        uint32_t *corners = shape->corners + (size_t)shape->kind * shape->count++;
        corners[0] = vertex;
        for (uint32_t corner = 1; corner < shape->kind; corner++)
            corners[corner] = corners[corner - 1] + strides[ways[way][corner - 1]];
    }
}

model block_model(enum kd_kind kind, uint32_t n, uint64_t seed)
{
    const uint32_t side = n + 1, count = side * side * (kind == KD_TRIANGLES ? 1 : side);
    model shape = empty_model(kind, count, 6 * count);
    for (uint32_t v = 0; v < count; v++) {
        const uint32_t i = v % side, j = v / side % side, k = v / side / side;
        const ss_vec3 shake = random_point(&seed, 0.15);
        shape.points[v] =
            (ss_vec3){(i + (i % n ? shake.x : 0)) / n, (j + (j % n ? shake.y : 0)) / n,
                      (k + (k % n ? shake.z : 0)) / n};
        if (i < n && j < n && k < n)
            add_cell(&shape, v, side);
    }
    return shape;
}

void model_free(model *shape)
{
    free(shape->points);
    free(shape->corners);
}

void model_turn(model *shape)
{
    const ss_vec3 z = ss_unit((ss_vec3){1, 1.2, 0.9}), x = ss_unit(ss_cross(z, (ss_vec3){0, 1, 3}));
    const ss_vec3 y = ss_cross(z, x);
    for (ss_vec3 *p = shape->points; p < shape->points + shape->point_count; p++)
        *p = ss_add(ss_add(ss_scale(x, p->x), ss_scale(y, p->y)), ss_scale(z, p->z));
}

void model_move(model *shape, double scale, ss_vec3 shift)
{
    for (ss_vec3 *p = shape->points; p < shape->points + shape->point_count; p++)
        *p = ss_add(ss_scale(*p, scale), shift);
}

ss_vec3 model_corner(const model *shape, uint32_t element, uint32_t corner)
{
    return shape->points[shape->corners[(size_t)shape->kind * element + corner]];
}

surfsim_status model_tree_within(const model *shape, uint64_t max_bytes, surfsim_tree **out)
{
    surfsim_tree_params params;
    surfsim_tree_params_init(&params, sizeof params);
    params.max_bytes = max_bytes;
    const double *xyz = (const double *)shape->points;
    if (shape->kind == KD_POINTS)
        return surfsim_tree_create_points(ctx, &params, xyz, shape->count, out);
    return (shape->kind == KD_TRIANGLES ? surfsim_tree_create_triangles
                                        : surfsim_tree_create_tetrahedra)(
        ctx, &params, xyz, shape->point_count, shape->corners, shape->count, out);
}

surfsim_tree *model_tree(const model *shape)
{
    surfsim_tree *tree;
    assert_ok(model_tree_within(shape, SS_KD_NO_BUDGET, &tree));
    return tree;
}

static uint64_t digest_below(const uint32_t *nodes, const float *leaves, size_t rows, size_t node,
                             uint64_t digest)
{
    const uint32_t word = nodes[2 * node], value = nodes[2 * node + 1];
    if ((word & 3) == KD_LEAF)
        return test_digest(test_digest(digest, &word, sizeof word), leaves + rows * value,
                           rows * (word >> 3) * sizeof *leaves);
    const uint32_t split[] = {word & 3, value};
    digest = digest_below(nodes, leaves, rows, word >> 2, test_digest(digest, split, sizeof split));
    return digest_below(nodes, leaves, rows, (word >> 2) + 1, digest);
}

uint64_t tree_shape_digest(const surfsim_tree *tree)
{
    const ss_kd_tree *device = ss_kd_of(tree);
    void *nodes, *leaves;
    assert_ok(ss_buffer_map(ctx, &device->nodes, SS_READ, &nodes));
    assert_ok(ss_buffer_map(ctx, &device->leaves, SS_READ, &leaves));
    const uint64_t digest = digest_below(nodes, leaves, KD_ROWS(device->kind), 0, device->depth);
    ss_buffer_unmap(ctx, &device->nodes, nodes);
    ss_buffer_unmap(ctx, &device->leaves, leaves);
    return digest;
}

uint64_t tree_digest(const surfsim_tree *tree)
{
    const ss_buffer *buffers[] = {&ss_kd_of(tree)->nodes, &ss_kd_of(tree)->leaves};
    uint64_t digest = 1;
    for (size_t b = 0; b < SS_COUNT(buffers); b++) {
        void *data;
        assert_ok(ss_buffer_map(ctx, buffers[b], SS_READ, &data));
        digest = test_digest(digest, data, buffers[b]->bytes);
        ss_buffer_unmap(ctx, buffers[b], data);
    }
    return digest;
}
