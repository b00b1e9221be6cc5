/* The pairing of elements that share a face. */
#include "cl/tectonics/layout.h"
#include "rough.h"
#include "running.h"
#include "tectonics/solver.h"
#include "tectonics/twins.h"

/* Of every `stride`th element. Checks what the kernels count on, and gives the number of twins. */
static uint32_t twins_among(uint32_t element_count, uint32_t stride)
{
    model_case c;
    rough_case(&c, element_count);
    surfsim_tectonics *run = start_case(&c);
    ss_snapshot mesh;
    assert_ok(ss_tectonics_take(run, &mesh));
    const uint32_t count = element_count / stride;
    uint32_t *element_at = test_malloc(count * sizeof *element_at), twins;
    uint32_t(*corners)[4] = test_malloc(count * sizeof *corners);
    bool *is_placed = test_calloc(element_count, sizeof *is_placed);
    for (uint32_t at = 0; at < count; at++)
        element_at[at] = at * stride;
    assert_ok(ss_pair_elements(ctx, &mesh, count, element_at, corners[0], &twins));

    assert_int_equal(twins % (2 * CPU_PACK), 0);
    ss_snapshot turned = mesh;
    turned.corners = corners;
    for (uint32_t at = 0; at < count; at++) {
        const uint32_t element = element_at[at];
        assert_true(element % stride == 0 && !is_placed[element]);
        is_placed[element] = true;
        assert_near(ss_element_shape(&turned, at, NULL) / ss_element_shape(&mesh, element, NULL), 1,
                    1e-12);
        for (int k = 0; k < 3 && at < twins && at / CPU_PACK % 2; k++)
            assert_int_equal(corners[at][TWINS_CORNER(k)], corners[at - CPU_PACK][k]);
    }
    test_free(is_placed);
    test_free(corners);
    test_free(element_at);
    ss_snapshot_release(&mesh);
    surfsim_tectonics_destroy(run);
    release_rough_case(&c);
    return twins;
}

static void nearly_all_of_a_mesh_is_paired(void **state)
{
    (void)state;
    assert_in_range(twins_among(1999, 1), 1960, 1999);
    assert_in_range(twins_among(65, 1), 56, 64);
}

static void what_fills_no_packs_stays_single(void **state)
{
    (void)state;
    assert_int_equal(twins_among(1, 1), 0);
    assert_int_equal(twins_among(7, 1), 0);
    assert_in_range(twins_among(1999, 3), 8, 600);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(nearly_all_of_a_mesh_is_paired),
                                       cmocka_unit_test(what_fills_no_packs_stays_single)};
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
