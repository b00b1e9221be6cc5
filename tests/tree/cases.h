/* The kd-tree's cases. They make one program, so that Oclgrind compiles each kernel once. */
#ifndef TEST_TREE_CASES_H
#define TEST_TREE_CASES_H

#include "tree/plain.h"

#define TREE_CASES(X)                                                                              \
    X(nearest_points_are_those_of_brute_force)                                                     \
    X(nearest_points_of_small_sets)                                                                \
    X(points_far_from_the_origin_and_at_any_scale)                                                 \
    X(many_queries_go_in_batches_that_can_be_cancelled)                                            \
    X(long_lists_are_made_in_pieces)                                                               \
    X(a_batch_is_put_in_order_of_place)                                                            \
    X(normals_are_those_of_the_surface)                                                            \
    X(rays_hit_what_brute_force_hits)                                                              \
    X(a_ray_has_the_same_answer_in_any_company)                                                    \
    X(no_ray_leaks_from_a_closed_mesh)                                                             \
    X(rays_from_afar_and_of_any_length)                                                            \
    X(closest_points_are_those_of_brute_force)                                                     \
    X(a_kernel_of_its_own_can_search)                                                              \
    X(transfer_keeps_a_linear_field)                                                               \
    X(transfer_to_the_same_mesh_is_the_identity)                                                   \
    X(points_outside_are_clamped_to_the_mesh)                                                      \
    X(flat_elements_hold_nothing)                                                                  \
    X(every_budget_gives_the_same_tree)                                                            \
    X(thin_triangles_get_small_leaves)                                                             \
    X(empty_trees_find_nothing)                                                                    \
    X(bad_input_is_refused_by_name)

#define DECLARE_CASE(name) void name(void **state);
TREE_CASES(DECLARE_CASE)

/* Oclgrind is thousands of times slower than a device. */
#define SIZED(real, simulated) (test_is_simulated() ? (simulated) : (real))
/* A northing at which a float steps by half a metre. */
#define FAR_AWAY ((ss_vec3){500000, 4200000, 3000})

#endif
