/* Prints digests of trees and of the answers to every search, for same_digest.sh. */
#include "support/probes.h"
#include "tree/models.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    COUNT = 3001,
    K = 5
};

static uint32_t indices[COUNT * K];
static double distances[COUNT * K], values[COUNT * K];

static void print_answers(const char *name)
{
    uint64_t digest = test_digest(1, indices, sizeof indices);
    digest = test_digest(digest, distances, sizeof distances);
    printf("%s %016" PRIx64 " ", name, test_digest(digest, values, sizeof values));
}

static void search(model shape, const double *xyz, const double *directions)
{
    surfsim_tree *tree = model_tree(&shape);
    if (shape.kind == KD_POINTS) {
        assert_ok(surfsim_tree_nearest(tree, xyz, COUNT, K, indices, distances));
        assert_ok(surfsim_tree_normals(tree, 12, values));
    } else if (shape.kind == KD_TRIANGLES) {
        assert_ok(surfsim_tree_cast(tree, xyz, directions, COUNT, indices, distances, values));
        print_answers("rays");
        assert_ok(surfsim_tree_closest(tree, xyz, COUNT, indices, distances, values));
    } else {
        assert_ok(surfsim_tree_locate(tree, xyz, COUNT, indices, distances, values));
    }
    print_answers("answers");
    printf("tree %016" PRIx64 " ", tree_shape_digest(tree));
    printf("nodes %u ", ss_kd_of(tree)->node_count);
    surfsim_tree_destroy(tree);
    model_free(&shape);
}

int main(void)
{
    if (test_setup(NULL) != 0)
        return 1;
    model queries = point_model(RANDOM, 2 * COUNT, 1), rod = rod_model(200);
    const double *xyz = (const double *)queries.points;
    const double *directions = (const double *)(queries.points + COUNT);
    model_turn(&rod);
    search(point_model(ON_SPHERE, COUNT * K / 3, 2), xyz, directions);
    search(ball_model(70, 90, 0.05), xyz, directions);
    search(rod, xyz, directions);
    search(block_model(KD_TETRAHEDRA, 8, 3), xyz, directions);
    model_free(&queries);
    return test_teardown(NULL);
}
