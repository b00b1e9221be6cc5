/* What needs the driver in one form only: its type errors, large spawns, doubles, and trees. */
#include "bsp/harness.h"

#include <stdio.h>

static void type_errors_name_the_users_place(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"b[i] = a[i]; b[i] = a[i] + v.w;",
         "test.pass:4:29: vector component access exceeds type 'float2'"},
        {"b[i] = a[i] + a[v.x * 2];", "test.pass:4:17: an index or a count must be one integer"},
        {"barrier; b[i] = a[i] + sqroot(v.x);",
         "test.pass:4:24: use of undeclared identifier 'sqroot'"},
        {"b[i] = a[i]\n  * (a[i] % 2);",
         "test.pass:5:11: invalid operands to binary expression ('float' and 'int')"}};
    for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
        char text[256];
        snprintf(text, sizeof text,
                 "pass p(in float a[], out float b[]) {\nspawn (len(a)) {\n"
                 "int i = thread.rank; float2 v = 0;\n%s\n}}",
                 cases[c][0]);
        surfsim_module *module = compile_text(text, false, false);
        surfsim_pass *pass;
        assert_fails(surfsim_pass_create(module, NULL, &pass), SURFSIM_ERR_ARGUMENT, cases[c][1]);
        surfsim_module_destroy(module);
    }
}

static void a_spawn_of_several_launches(void **state)
{
    (void)state;
    const double count = 9000001;
    surfsim_module *module = compile_text(
        "pass p(int n, out double sum) { spawn (n) sum = reduce(+, thread.rank + 0.5); }", false,
        false);
    surfsim_pass *pass = open_pass(module, NULL);
    set_scalar(pass, "n", count);
    assert_ok(surfsim_pass_run(pass, NULL));
    assert_near(scalar_of(pass, "sum"), count * count / 2, 0);
    surfsim_pass_destroy(pass);
    surfsim_module_destroy(module);
}

/* Each thread sends its rank to its mirror image, across the pieces in which values are moved. */
static void values_move_in_several_launches(void **state)
{
    (void)state;
    const double count = 2200001;
    surfsim_module *module =
        compile_text("pass p(int n, out long right) { spawn (n) {\n"
                     "  int parent = thread.rank, got = -1;\n"
                     "  int copy = thread.fork(2);\n"
                     "  thread.put(2 * n - 1 - thread.rank, got, 2 * parent + copy);\n"
                     "  barrier;\n"
                     "  right = reduce(+, got == 2 * n - 1 - thread.rank); } }",
                     false, false);
    surfsim_pass *pass = open_pass(module, NULL);
    set_scalar(pass, "n", count);
    assert_ok(surfsim_pass_run(pass, NULL));
    assert_near(scalar_of(pass, "right"), 2 * count, 0);
    surfsim_pass_destroy(pass);
    surfsim_module_destroy(module);
}

static void searches_of_trees(void **state)
{
    (void)state;
    /* One tetrahedron, away from the origin, with its faces and its vertices. */
    const double xyz[] = {100, 0, 0, 110, 0, 0, 100, 10, 0, 100, 0, 10};
    const uint32_t faces[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3}, cell[] = {0, 1, 2, 3};
    surfsim_tree *trees[3];
    assert_ok(surfsim_tree_create_points(ctx, NULL, xyz, 4, &trees[0]));
    assert_ok(surfsim_tree_create_triangles(ctx, NULL, xyz, 4, faces, 4, &trees[1]));
    assert_ok(surfsim_tree_create_tetrahedra(ctx, NULL, xyz, 4, cell, 1, &trees[2]));
    surfsim_module *module = compile_file("searches.pass", false);
    surfsim_pass *pass = open_pass(module, NULL);
    assert_fails(surfsim_pass_bind_tree(pass, "faces", trees[0]), SURFSIM_ERR_ARGUMENT,
                 "as a tree of triangles, but this one holds points");
    for (int t = 0; t < 3; t++)
        assert_ok(surfsim_pass_bind_tree(pass, (const char *[]){"points", "faces", "cells"}[t],
                                         trees[t]));
    bind_row(pass, "p", SURFSIM_FLOAT32, (const float[]){103, 1, 2, 109, 0.5f, -2, NAN, 0, 0}, 9);
    assert_ok(surfsim_pass_run(pass, NULL));
    assert_array(pass, "found", (const int[]){0, 0, 1, 0, 33, 1, -1, 0, 0, 21, -1, -1, -1, -1, -10},
                 15);
    const double expected[] = {sqrt(14),   2,        -1, 0, sqrt(74),
                               sqrt(5.25), INFINITY, 2,  2, sqrt(175.25)};
    float far[15];
    read_array(pass, "far", far, 15);
    for (int i = 0; i < 10; i++)
        assert_near(fmin(far[i], 1e9), fmin(expected[i], 1e9), 1e-5);
    surfsim_pass_destroy(pass);
    surfsim_module_destroy(module);
    for (int t = 0; t < 3; t++)
        surfsim_tree_destroy(trees[t]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(type_errors_name_the_users_place),
                                       cmocka_unit_test(a_spawn_of_several_launches),
                                       cmocka_unit_test(values_move_in_several_launches),
                                       cmocka_unit_test(searches_of_trees)};
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
