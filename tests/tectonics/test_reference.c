/* Against runs of DynEarthSol (commit be24e38) whose Jaumann term and top elements were mended. The
 * data are not ours to ship: SURFSIM_DATA names the folder that holds dynearthsol. */
#include "running.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct frame {
    size_t node_count, element_count;
    double *xyz_m, *temperature_k, *stress_pa, *strain, *plastic_strain;
    uint32_t *corners, *boundary, *rock;
} frame;

/* An inline array of a .vtu: base64 of its length and its bytes. */
static void *read_array(const char *text, const char *name, size_t item_bytes, size_t *count)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char key[64];
    snprintf(key, sizeof key, "Name=\"%s\"", name);
    assert_contains(text, key);
    const char *at = strchr(strstr(text, key), '\n') + 1;
    const size_t length = strspn(at, digits);
    unsigned char *bytes = test_malloc(length);
    uint32_t bits = 0, byte_count;
    for (size_t digit = 0, filled = 0; digit < length; digit++) {
        bits = bits << 6 | (uint32_t)(strchr(digits, at[digit]) - digits);
        if (digit % 4)
            bytes[filled++] = (unsigned char)(bits >> (6 - 2 * (digit % 4)));
    }
    memcpy(&byte_count, bytes, sizeof byte_count);
    *count = byte_count / item_bytes;
    return memmove(bytes, bytes + sizeof byte_count, byte_count);
}

/* The files have xz before yz. */
static double *read_tensors(const char *text, const char *name, size_t *count)
{
    double *tensors = read_array(text, name, 6 * sizeof(double), count);
    for (double *t = tensors; t < tensors + 6 * *count; t += 6) {
        const double xz = t[4];
        t[4] = t[5];
        t[5] = xz;
    }
    return tensors;
}

static frame read_frame(const char *name)
{
    const char *folder = getenv("SURFSIM_DATA");
    char path[4096];
    snprintf(path, sizeof path, "%s/dynearthsol/%s.vtu", folder ? folder : DEFAULT_DATA, name);
    FILE *file = fopen(path, "rb");
    if (!file) {
        print_message("    skipped: there is no %s\n", path);
        skip();
    }
    char *text = test_calloc(1 << 20, 1);
    assert_in_range(fread(text, 1, 1 << 20, file), 1, (1 << 20) - 1);
    fclose(file);
    frame f;
    f.xyz_m = read_array(text, "Points", 3 * sizeof(double), &f.node_count);
    f.temperature_k = read_array(text, "temperature", sizeof(double), &f.node_count);
    f.boundary = read_array(text, "boundary", sizeof(uint32_t), &f.node_count);
    f.corners = read_array(text, "connectivity", 4 * sizeof(uint32_t), &f.element_count);
    f.rock = read_array(text, "material", sizeof(uint32_t), &f.element_count);
    f.plastic_strain = read_array(text, "plastic_strain", sizeof(double), &f.element_count);
    f.stress_pa = read_tensors(text, "stress", &f.element_count);
    f.strain = read_tensors(text, "strain", &f.element_count);
    test_free(text);
    return f;
}

static void release_frame(frame *f)
{
    void *arrays[] = {f->xyz_m,          f->temperature_k, f->stress_pa, f->strain,
                      f->plastic_strain, f->corners,       f->boundary,  f->rock};
    for (size_t array = 0; array < sizeof arrays / sizeof *arrays; array++)
        test_free(arrays[array]);
}

/* Takes the mesh and its rocks from the first frame. The rest of that frame must follow from the
 * parameters. */
static surfsim_tectonics *start_on(model_case *c, const frame *first)
{
    use_own_mesh(c);
    c->mesh.xyz_m = first->xyz_m;
    c->mesh.node_count = first->node_count;
    c->mesh.corners = first->corners;
    c->mesh.element_count = first->element_count;
    c->mesh.rock = first->rock;
    c->params.layer_count = 0;
    surfsim_tectonics *run = start_case(c);
    uint32_t *boundary = copy_field(run, "boundary", NULL);
    assert_memory_equal(boundary, first->boundary, first->node_count * sizeof *boundary);
    test_free(boundary);
    assert_near(field_distance(run, "temperature", first->temperature_k, NULL), 0, 1e-14);
    assert_near(field_distance(run, "stress", first->stress_pa, NULL), 0, 1e-14);
    assert_near(field_distance(run, "strain", first->strain, NULL), 0, 1e-14);
    assert_near(field_distance(run, "plastic_strain", first->plastic_strain, NULL), 0, 0);
    surfsim_tectonics_destroy(run);
    /* The last bit of the first stress matters; see stress_invariant in the kernels. */
    c->mesh.stress_pa = first->stress_pa;
    return start_case(c);
}

/* The limits are for displacement, stress and plastic strain. */
static void compare(surfsim_tectonics *run, const frame *first, const char *name, uint64_t step,
                    double time_s, const double limits[3])
{
    frame later = read_frame(name);
    run_to(run, step);
    const double found[3] = {field_distance(run, "position", later.xyz_m, first->xyz_m),
                             field_distance(run, "stress", later.stress_pa, NULL),
                             field_distance(run, "plastic_strain", later.plastic_strain, NULL)};
    print_message("    %s: displacement %.1e, stress %.1e, plastic strain %.1e\n", name, found[0],
                  found[1], found[2]);
    for (int field = 0; field < 3; field++)
        assert_near(found[field], 0, limits[field]);
    assert_near(field_distance(run, "strain", later.strain, first->strain), 0, 3 * limits[0]);
    assert_near(field_distance(run, "temperature", later.temperature_k, NULL), 0, limits[2]);
    assert_near(info_of(run).time_s / time_s, 1, limits[2] / 100);
    release_frame(&later);
}

/* Once elements yield, round-off grows until it levels off: an early frame tests the arithmetic,
 * and a late one the behaviour. */
static const double early[3] = {1e-6, 1e-6, 1e-6}, late[3] = {2e-2, 5e-3, 1e-3};

static void a_brittle_plate_on_an_unstructured_mesh(void **state)
{
    (void)state;
    frame first = read_frame("fault_ep/step0000");
    model_case c;
    fault_case(&c, 1.6e3);
    surfsim_tectonics *run = start_on(&c, &first);
    compare(run, &first, "fault_ep/step0300_corrected", 300, 1.7258046665e10, early);
    compare(run, &first, "fault_ep/step2000_corrected", 2000, 1.1504087787e11, late);
    surfsim_tectonics_destroy(run);
    release_frame(&first);
}

static void a_rift_with_creep_heat_and_water(void **state)
{
    (void)state;
    frame first = read_frame("rift_evp/step0000");
    model_case c;
    rift_case(&c, 80e3, 20e3, 5e3);
    surfsim_tectonics *on_our_grid = start_case(&c), *run = start_on(&c, &first);
    compare(run, &first, "rift_evp/step0500_corrected", 500, 9.0207257872e10, early);

    /* Our grid is theirs in another numbering, but our first stress differs in its last bit. */
    run_to(on_our_grid, 500);
    const surfsim_tectonics_totals ours = totals_of(on_our_grid);
    assert_near(ours.mean_stress_pa[0] - ours.mean_stress_pa[2], 85.34095e6, 0.1e6);
    assert_near(ours.mean_plastic_strain, 0.012511, 2e-6);
    assert_near(ours.lowest_top_m, -149.486, 0.3);
    assert_near(ours.highest_top_m, -146.105, 0.3);

    compare(run, &first, "rift_evp/step2000_corrected", 2000, 3.6045553793e11, late);
    surfsim_tectonics_destroy(on_our_grid);
    surfsim_tectonics_destroy(run);
    release_frame(&first);
}

static void an_oedometer(void **state)
{
    (void)state;
    frame first = read_frame("oedometer/step0000"), last = read_frame("oedometer/step2000");
    model_case c;
    cube_case(&c);
    hold(&c, SURFSIM_WALL_X1, 0, -1e-5);
    surfsim_tectonics *run = start_on(&c, &first);
    run_to(run, 2000);
    assert_near(field_distance(run, "position", last.xyz_m, first.xyz_m), 0, 1e-11);
    assert_near(field_distance(run, "plastic_strain", last.plastic_strain, NULL), 0, 1e-11);
    /* Which of the two lateral stresses is the greater is round-off's choice. */
    double *ours = copy_field(run, "stress", NULL), *theirs = last.stress_pa;
    for (size_t at = 0; at < 6 * last.element_count; at += 6) {
        assert_near(ours[at] / theirs[at], 1, 1e-11);
        assert_near((ours[at + 1] + ours[at + 2]) / (theirs[at + 1] + theirs[at + 2]), 1, 1e-11);
    }
    test_free(ours);
    surfsim_tectonics_destroy(run);
    release_frame(&first);
    release_frame(&last);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_oedometer),
                                       cmocka_unit_test(a_brittle_plate_on_an_unstructured_mesh),
                                       cmocka_unit_test(a_rift_with_creep_heat_and_water)};
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
