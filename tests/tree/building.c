/* Budgets, hard meshes and bad input. */
#include "core/context.h"
#include "tree/cases.h"

#include <stdlib.h>

extern const ss_program ss_program_probe;

/* The context's own count must stay within the budget, whether or not the build succeeds. */
static surfsim_status build_within(const model *shape, uint64_t budget, uint64_t *digest,
                                   uint64_t *launches)
{
    const surfsim_counters before = ctx->counters;
    ctx->counters.peak_device_bytes = before.device_bytes;
    surfsim_tree *tree;
    const surfsim_status status = model_tree_within(shape, budget, &tree);
    const uint64_t peak = ctx->counters.peak_device_bytes - before.device_bytes;
    *launches = ctx->counters.kernel_launches - before.kernel_launches;
    assert_true(peak <= budget);
    if (status == SURFSIM_OK) {
        surfsim_tree_info info = {.size = sizeof info};
        surfsim_tree_describe(tree, &info);
        assert_int_equal(info.peak_bytes, peak);
        assert_int_equal(info.bytes, ctx->counters.device_bytes - before.device_bytes);
        *digest = tree_digest(tree);
    }
    surfsim_tree_destroy(tree);
    assert_int_equal(ctx->counters.device_bytes, before.device_bytes);
    return status;
}

/* Raises the budget as the refusals say, from none, until it suffices. Frees the model. */
static void check_budgets(model shape)
{
    uint64_t free_digest = 0, free_launches, digest = 1, launches, least = 0;
    assert_ok(build_within(&shape, SS_KD_NO_BUDGET, &free_digest, &free_launches));
    assert_fails(build_within(&shape, 0, &digest, &launches), SURFSIM_ERR_TOO_LARGE,
                 "max_bytes is 0, but this tree needs at least ");
    assert_int_equal(launches, 0);
    for (int tries = 0;; tries++) {
        const char *message = surfsim_context_message(ctx), *floor = strstr(message, "at least ");
        least = floor ? 2 * strtoull(floor + strlen("at least "), NULL, 10)
                      : strtoull(strstr(message, "needs ") + strlen("needs "), NULL, 10);
        const surfsim_status status = build_within(&shape, least, &digest, &launches);
        if (status == SURFSIM_OK)
            break;
        assert_true(status == SURFSIM_ERR_TOO_LARGE && floor && tries < 3);
    }
    assert_true(digest == free_digest && launches > free_launches);
    assert_ok(build_within(&shape, 2 * least, &digest, &launches));
    assert_true(digest == free_digest);
    model_free(&shape);
}

/* Just below what the tree needs, the build still learns the exact figure. Frees the model. */
static void check_exact_need(model shape)
{
    surfsim_tree *tree = model_tree(&shape);
    surfsim_tree_info info = {.size = sizeof info};
    surfsim_tree_describe(tree, &info);
    uint64_t digest = 0, launches;
    assert_fails(build_within(&shape, info.bytes, &digest, &launches), SURFSIM_ERR_TOO_LARGE,
                 "needs ");
    const uint64_t need = strtoull(strstr(surfsim_context_message(ctx), "needs ") + 6, NULL, 10);
    assert_true(need > info.bytes);
    assert_int_equal(build_within(&shape, need - 1, &digest, &launches), SURFSIM_ERR_TOO_LARGE);
    assert_ok(build_within(&shape, need, &digest, &launches));
    assert_true(digest == tree_digest(tree));
    surfsim_tree_destroy(tree);
    model_free(&shape);
}

void every_budget_gives_the_same_tree(void **state)
{
    (void)state;
    if (test_is_simulated())
        return;
    check_budgets(point_model(ON_SPHERE, 30000, 1));
    check_budgets(ball_model(60, 80, 0.01));
    check_budgets(block_model(KD_TETRAHEDRA, 12, 1));
    model rod = rod_model(100);
    model_turn(&rod);
    check_exact_need(rod);
}

/* The mean number of references in the leaf that a reference is in. */
static double crowding(const surfsim_tree *tree)
{
    const ss_kd_tree *device = ss_kd_of(tree);
    uint32_t *nodes = malloc(device->nodes.bytes);
    assert_ok(ss_buffer_read(ctx, &device->nodes, 0, device->nodes.bytes, nodes));
    double sum = 0;
    for (size_t n = 0; n < device->node_count; n++)
        if ((nodes[2 * n] & 3) == KD_LEAF)
            sum += pow(nodes[2 * n] >> 3, 2);
    free(nodes);
    return sum / device->reference_count;
}

void thin_triangles_get_small_leaves(void **state)
{
    (void)state;
    if (test_is_simulated())
        return;
    /* Of 4,000 triangles, the 2,000 sides span the rod, and their boxes all overlap once it is
     * turned. */
    model rod = rod_model(1000);
    for (int turn = 0; turn < 2; turn++) {
        surfsim_tree *tree = model_tree(&rod);
        assert_true(crowding(tree) < rod.count / 20.0);
        surfsim_tree_destroy(tree);
        model_turn(&rod);
    }
    /* No plane parts copies of one triangle. */
    for (uint32_t c = 3; c < 3 * rod.count; c++)
        rod.corners[c] = rod.corners[c % 3];
    surfsim_tree *tree = model_tree(&rod);
    assert_true(ss_kd_of(tree)->reference_count <= 32 * rod.count + (1 << 18));
    surfsim_tree_destroy(tree);
    model_free(&rod);
}

static ss_kd_tree device_tree(const model *shape, enum kd_kind kind)
{
    const ss_kd_frame same = {.unit = 1};
    ss_buffer points, corners = {0};
    assert_ok(ss_kd_upload(ctx, &same, &shape->points->x, shape->point_count, 0, &points));
    if (kind != KD_POINTS)
        assert_ok(ss_buffer_create_from(ctx, shape->corners, sizeof(uint32_t) * kind * shape->count,
                                        &corners));
    ss_kd_tree tree;
    assert_ok(ss_kd_build(ctx, kind, &points, kind == KD_POINTS ? NULL : &corners,
                          kind == KD_POINTS ? shape->point_count : shape->count, SS_KD_NO_BUDGET,
                          SS_WHOLE_SPAN, &tree));
    return tree;
}

void a_kernel_of_its_own_can_search(void **state)
{
    (void)state;
    if (test_is_simulated())
        return;
    model square = block_model(KD_TRIANGLES, 2, 1);
    ss_kd_tree mesh = device_tree(&square, KD_TRIANGLES), points = device_tree(&square, KD_POINTS);
    const float expected[] = {0, 2, INFINITY, 0, 1, INFINITY, 4, 1};
    float results[SS_COUNT(expected)];
    ss_buffer buffer;
    assert_ok(ss_buffer_create(ctx, sizeof results, &buffer));
    assert_ok(SS_RUN(ctx, &ss_program_probe, "probe", 2, SS_KD_ARGUMENTS(mesh),
                     SS_KD_ARGUMENTS(points), SS_BUFFER(buffer)));
    assert_ok(ss_buffer_read(ctx, &buffer, 0, sizeof results, results));
    for (size_t r = 0; r < SS_COUNT(expected); r++)
        assert_true(results[r] == expected[r] || fabsf(results[r] - expected[r]) < 1e-6);
    ss_buffer_release(ctx, &buffer);
    ss_kd_release(ctx, &mesh);
    ss_kd_release(ctx, &points);
    model_free(&square);
}

void empty_trees_find_nothing(void **state)
{
    (void)state;
    const double p[] = {1, 2, 3};
    uint32_t indices[4] = {0};
    double distances[4], values[4];
    size_t starts[2];
    surfsim_tree *points, *triangles, *tetrahedra;
    assert_ok(surfsim_tree_create_points(ctx, NULL, NULL, 0, &points));
    assert_ok(surfsim_tree_create_triangles(ctx, NULL, NULL, 0, NULL, 0, &triangles));
    assert_ok(surfsim_tree_create_tetrahedra(ctx, NULL, p, 1, NULL, 0, &tetrahedra));
    assert_ok(surfsim_tree_nearest(points, p, 1, 1, indices, distances));
    assert_ok(surfsim_tree_cast(triangles, p, p, 1, indices + 1, distances + 1, values));
    assert_ok(surfsim_tree_closest(triangles, p, 1, indices + 2, distances + 2, values));
    assert_ok(surfsim_tree_locate(tetrahedra, p, 1, indices + 3, distances + 3, values));
    for (int r = 0; r < 4; r++)
        assert_true(indices[r] == SURFSIM_TREE_NONE && distances[r] == INFINITY);
    assert_ok(surfsim_tree_within(points, p, 1, INFINITY, starts, indices, 0));
    assert_int_equal(starts[1], 0);
    assert_ok(surfsim_tree_normals(points, 3, values));
    assert_ok(surfsim_tree_nearest(points, NULL, 0, 1, NULL, NULL));
    assert_ok(surfsim_tree_cast(triangles, NULL, NULL, 0, NULL, NULL, NULL));
    surfsim_tree_destroy(points);
    surfsim_tree_destroy(triangles);
    surfsim_tree_destroy(tetrahedra);
}

#define assert_refused(call, part) assert_fails(call, SURFSIM_ERR_ARGUMENT, part)

void bad_input_is_refused_by_name(void **state)
{
    (void)state;
    const double xyz[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, NAN, 0}, remote[] = {1e300, 0, 0};
    const uint32_t corners[] = {0, 1, 2, 3};
    surfsim_tree *points, *mesh;
    assert_refused(surfsim_tree_create_points(ctx, NULL, xyz, 4, &points),
                   "point 3 is (0, nan, 0)");
    assert_null(points);
    assert_refused(surfsim_tree_create_tetrahedra(ctx, NULL, xyz, 3, corners, 1, &mesh),
                   "tetrahedron 0 names vertex 3");
    assert_refused(surfsim_tree_create_triangles(ctx, NULL, xyz, 3, NULL, 1, &mesh), "NULL");
    assert_fails(surfsim_tree_create_points(ctx, NULL, xyz, 1 << 30, &points),
                 SURFSIM_ERR_TOO_LARGE, "the limit is 536870911");

    assert_ok(surfsim_tree_create_points(ctx, NULL, xyz, 3, &points));
    assert_ok(surfsim_tree_create_triangles(ctx, NULL, xyz, 3, corners, 1, &mesh));
    size_t starts[2];
    uint32_t indices[2];
    assert_refused(surfsim_tree_nearest(points, xyz, 4, 1, NULL, NULL), "query 3 is");
    assert_refused(surfsim_tree_nearest(points, NULL, 1, 1, NULL, NULL), "array is NULL");
    assert_refused(surfsim_tree_cast(mesh, xyz, NULL, 1, NULL, NULL, NULL), "array is NULL");
    assert_refused(surfsim_tree_nearest(points, remote, 1, 1, NULL, NULL), "must lie within");
    assert_refused(surfsim_tree_nearest(points, xyz, 1, 65, NULL, NULL), "from 1 to 64");
    assert_refused(surfsim_tree_normals(points, 2, NULL), "k is 2; it must be from 3");
    assert_refused(surfsim_tree_within(points, xyz, 1, NAN, starts, NULL, 0), "radius is nan");
    assert_refused(surfsim_tree_within(points, xyz, 1, 1, NULL, NULL, 0), "starts is NULL");
    assert_fails(surfsim_tree_within(points, xyz, 1, 1, starts, indices, 2), SURFSIM_ERR_TOO_LARGE,
                 "capacity is 2, but the lists need 3");
    assert_refused(surfsim_tree_cast(mesh, xyz, xyz, 1, NULL, NULL, NULL),
                   "direction 0 is (0, 0, 0)");
    assert_refused(surfsim_tree_cast(mesh, xyz, xyz + 3, 3, NULL, NULL, NULL), "direction 2 is");
    assert_refused(surfsim_tree_cast(mesh, xyz + 9, xyz + 3, 1, NULL, NULL, NULL), "origin 0 is");
    assert_refused(surfsim_tree_nearest(mesh, xyz, 1, 1, NULL, NULL),
                   "surfsim_tree_nearest needs a tree of points, but this one holds triangles");
    assert_refused(surfsim_tree_locate(points, xyz, 1, NULL, NULL, NULL),
                   "triangles or tetrahedra");
    assert_int_equal(surfsim_tree_closest(NULL, xyz, 1, NULL, NULL, NULL), SURFSIM_ERR_ARGUMENT);
    surfsim_tree_destroy(points);
    surfsim_tree_destroy(mesh);
}
