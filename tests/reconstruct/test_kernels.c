/* Each stage on the device, against whole grids in double precision. */
#include "geometry/mesh_checks.h"
#include "geometry/poisson/contour.h"
#include "plain.h"

#include <stdlib.h>

enum {
    FIRST = POISSON_FULL_DEPTH,
    MAX_POINTS = 1500
};

static void *download(const ss_buffer *buffer)
{
    void *copy = malloc(buffer->bytes);
    assert_ok(ss_buffer_read(ctx, buffer, 0, buffer->bytes, copy));
    return copy;
}

/* A ball whose points crowd to one side, and two stray points that set the cube. */
static ss_samples make_samples(size_t count, double radius)
{
    static ss_vec3 points[MAX_POINTS] = {{0, 0, 0}, {1, 1, 1}};
    static ss_vec3 normals[MAX_POINTS] = {{0, 0, -1}, {0, 0, 1}};
    uint64_t seed = count;
    for (size_t i = 2; i < count; i++) {
        const double z = 1 - 2 * pow(test_random(&seed), 3), turn = 2 * SS_PI * test_random(&seed);
        normals[i] = (ss_vec3){sqrt(1 - z * z) * cos(turn), sqrt(1 - z * z) * sin(turn), z};
        points[i] = ss_add((ss_vec3){0.11, 0.9, 0.1}, ss_scale(normals[i], radius));
    }
    ss_samples samples;
    assert_ok(ss_samples_create(ctx, (double *)points, (double *)normals, count, &samples));
    return samples;
}

static uint64_t plain_key(const poisson_patch *sample, int depth)
{
    uint64_t key = 0;
    for (int bit = 0; bit < 3 * depth; bit++)
        key |= ((uint64_t)ldexp(sample->centre[bit % 3], depth) >> bit / 3 & 1) << bit;
    return key;
}

static void samples_are_sorted_and_their_cells_counted(void **state)
{
    (void)state;
    static const size_t counts[] = {65, 3, 63, 131};
    for (size_t c = 0; c < (test_is_simulated() ? 1 : SS_COUNT(counts)); c++) {
        /* So small that only the last bits tell many of them apart. */
        ss_samples samples = make_samples(counts[c], 0.002);
        poisson_patch *sorted = download(&samples.sorted);
        for (int depth = 0; depth <= POISSON_MAX_DEPTH; depth++) {
            uint32_t cells = 1;
            for (size_t i = 1; i < counts[c]; i++) {
                assert_true(plain_key(sorted + i - 1, depth) <= plain_key(sorted + i, depth));
                cells += plain_key(sorted + i - 1, depth) < plain_key(sorted + i, depth);
            }
            assert_int_equal(samples.cells[depth], cells);
        }
        free(sorted);
        ss_buffer_release(ctx, &samples.sorted);
    }
}

static void assert_same_patches(const ss_patches *device, const plain_grid *grid)
{
    poisson_patch *patches = download(&device->patches);
    poisson_weight *weights = download(&device->weights);
    uint32_t filled = 0;
    for (int i = 0; i < 1 << 3 * grid->depth; i++)
        filled += grid->cells[i].samples > 0;
    assert_int_equal(device->count, filled);
    for (uint32_t i = 0; i < device->count; i++) {
        const ss_vec3 centre = ss_scale(ss_widen(patches[i].centre), grid->side);
        const plain_cell *cell = plain_at(grid, (int)centre.x, (int)centre.y, (int)centre.z);
        assert_near(patches[i].samples, cell->samples, 0);
        assert_near(ss_norm2(ss_sub(centre, cell->centre)), 0, 1e-9);
        assert_near(ss_norm2(ss_sub(ss_widen(patches[i].normal), cell->normal)), 0, 1e-9);
        assert_near(patches[i].offset * (double)grid->side, cell->offset, 1e-4);
        assert_near(weights[i].area, cell->area, 1e-4);
        assert_near(weights[i].trust, cell->trust, 1e-4);
        assert_near(weights[i].share, cell->share, 1e-4);
        assert_near(weights[i].passed, cell->passed, 1e-4);
    }
    free(patches);
    free(weights);
}

static int first_node(const poisson_brick *brick, int axis)
{
    int place = 0;
    for (int bit = 0; bit < 10; bit++)
        place |= (int)(brick->key >> (3 * bit + axis) & 1) << bit;
    return 4 * place;
}

static void assert_same_brick(const poisson_brick *bricks, uint32_t number, const float *field,
                              const plain_grid *grid)
{
    const poisson_brick *brick = &bricks[number];
    const int x = first_node(brick, 0), y = first_node(brick, 1), z = first_node(brick, 2);
    assert_int_equal(brick->is_core, plain_at(grid, x, y, z)->is_core);
    for (int link = 0; link < POISSON_LINKS; link++) {
        const int to[3] = {x + link % 3 * 4 - 4, y + link / 3 % 3 * 4 - 4, z + link / 9 * 4 - 4};
        const plain_cell *there = plain_at(grid, to[0], to[1], to[2]);
        assert_int_equal(brick->links[link] != POISSON_NONE, there && there->exists);
        for (int axis = 0; axis < 3 && brick->links[link] != POISSON_NONE; axis++)
            assert_int_equal(first_node(&bricks[brick->links[link]], axis), to[axis]);
    }
    for (int node = 0; node < POISSON_NODES; node++)
        assert_near(field[(size_t)number * POISSON_NODES + node],
                    plain_at(grid, x + node % 4, y + node / 4 % 4, z + node / 16)->field, 1e-4);
}

static void assert_same_bricks(const ss_bricks *device, const plain_grid *grid)
{
    poisson_brick *bricks = download(&device->bricks);
    float *field = download(&device->field);
    uint32_t nodes = 0;
    for (int i = 0; i < 1 << 3 * grid->depth; i++)
        nodes += grid->cells[i].exists;
    assert_int_equal(device->count * POISSON_NODES, nodes);
    for (uint32_t number = 0; number < device->count; number++)
        assert_same_brick(bricks, number, field, grid);
    free(bricks);
    free(field);
}

/* Off the walls, a vertex lies on an edge of the grid, where the field is zero. */
static void assert_on_the_field(const surfsim_mesh *mesh, const plain_grid *grid, ss_box inner)
{
    uint32_t checked = 0;
    for (uint32_t i = 0; i < mesh->point_count; i++) {
        const ss_vec3 p = mesh->points[i];
        if (ss_norm2(ss_sub(p, ss_lowest(ss_highest(p, inner.low), inner.high))) > 0)
            continue;
        const plain_cell *low = plain_at(grid, (int)p.x, (int)p.y, (int)p.z);
        const plain_cell *high = plain_at(grid, (int)ceil(p.x), (int)ceil(p.y), (int)ceil(p.z));
        const double along = fmod(p.x + p.y + p.z, 1);
        assert_true(low->exists && high->exists);
        assert_near(low->field + along * (high->field - low->field), 0, 3e-3);
        checked++;
    }
    assert_true(checked > 0);
}

static void check_stages(ss_poisson_problem problem, const ss_box *walls)
{
    const int last = (int)problem.depth;
    ss_samples samples = make_samples(test_is_simulated() ? 23 : MAX_POINTS, 0.09);
    poisson_patch *sorted = download(&samples.sorted);
    ss_patches patches[POISSON_MAX_DEPTH + 2] = {{0}};
    plain_grid grids[POISSON_MAX_DEPTH + 1] = {{0}};
    patches[last + 1] = (ss_patches){.count = samples.count, .patches = samples.sorted};
    for (int depth = last; depth >= FIRST; depth--) {
        assert_ok(ss_patches_merge(ctx, &patches[depth + 1], (uint32_t)depth, &patches[depth]));
        assert_ok(ss_patches_weigh(ctx, &samples, &patches[depth]));
        grids[depth] = plain_create(depth);
        if (depth == last)
            plain_add_samples(&grids[depth], sorted, samples.count);
        else
            plain_add_finer(&grids[depth], &grids[depth + 1]);
        plain_weigh(&grids[depth], pow(4, depth - (int)samples.spacing_depth) *
                                       samples.cells[samples.spacing_depth] / samples.count);
        assert_same_patches(&patches[depth], &grids[depth]);
    }

    ss_octree tree = {0};
    for (int depth = FIRST; depth <= last; depth++) {
        const ss_relaxation plan = {test_is_simulated() ? depth - FIRST + 1
                                    : depth == FIRST    ? 30
                                                        : 5,
                                    0.05};
        assert_ok(ss_octree_grow(ctx, &patches[depth], &tree));
        assert_ok(ss_octree_solve(ctx, &problem, &patches[depth], plan, &tree));
        plain_solve(&grids[depth], depth == FIRST ? NULL : &grids[depth - 1], &problem, plan);
        assert_same_bricks(&tree.fine, &grids[depth]);
    }

    surfsim_mesh *mesh = calloc(1, sizeof *mesh);
    assert_ok(ss_octree_contour(ctx, &tree, walls, mesh));
    assert_true(is_closed_manifold(mesh));
    const ss_box box =
        walls ? *walls : (ss_box){{0, 0, 0}, {grids[last].side, grids[last].side, INFINITY}};
    const ss_vec3 margin = {1.5, 1.5, 1.5};
    assert_on_the_field(mesh, &grids[last],
                        (ss_box){ss_add(box.low, margin), ss_sub(box.high, margin)});

    surfsim_mesh_destroy(mesh);
    ss_octree_release(ctx, &tree);
    for (int depth = FIRST; depth <= last; depth++) {
        ss_patches_release(ctx, &patches[depth]);
        free(grids[depth].cells);
    }
    ss_buffer_release(ctx, &samples.sorted);
    free(sorted);
}

static void a_closed_shape_matches(void **state)
{
    (void)state;
    const ss_box walls = {{1.6, 24.6, 1.2}, {7.4, 30.4, INFINITY}};
    if (test_is_simulated())
        check_stages((ss_poisson_problem){false, 1, FIRST + 1}, &walls);
    else
        check_stages((ss_poisson_problem){false, 1, FIRST + 2}, NULL);
}

static void a_scan_with_turned_normals_matches(void **state)
{
    (void)state;
    const ss_box walls = {{8, 6.4, -3}, {55.6, 53.3, INFINITY}};
    if (test_is_simulated())
        skip();
    check_stages((ss_poisson_problem){true, -1, FIRST + 2}, &walls);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_are_sorted_and_their_cells_counted),
        cmocka_unit_test(a_closed_shape_matches),
        cmocka_unit_test(a_scan_with_turned_normals_matches),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
