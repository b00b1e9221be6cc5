/* Mesh files that claim too much are refused early, and long reads and writes can be cancelled. */
#include "io/pace.h"
#include "io/tetrahedra/tetrahedra.h"
#include "masks/effort.h"

#include <stdlib.h>
#include <surfsim/io.h>

enum {
    MANY = 60000
};

static surfsim_status read_surface(surfsim_context *own, const char *path)
{
    surfsim_mesh_file *file;
    const surfsim_status status = surfsim_mesh_file_read(own, path, &file);
    assert_true((status == SURFSIM_OK) == (file != NULL));
    surfsim_mesh_file_destroy(file);
    return status;
}

static surfsim_status read_volume(surfsim_context *own, const char *path)
{
    ssio_tetrahedra mesh;
    const surfsim_status status = ssio_tetrahedra_read(own, path, &mesh);
    ssio_tetrahedra_release(&mesh);
    return status;
}

static const char *write_list(const char *path, const char *start, int count, const char *format,
                              const char *end)
{
    FILE *file = start_file(path);
    fputs(start, file);
    put_repeated(file, count, format);
    fputs(end, file);
    fclose(file);
    return path;
}

#define PLY(count)                                                                                 \
    "ply\nformat ascii 1.0\nelement vertex " #count                                                \
    "\nproperty float x\nproperty float y\nproperty float z\nend_header\n"
#define MSH "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n"
#define VTU "<VTKFile type='UnstructuredGrid' compressor='vtkZLibDataCompressor'><UnstructuredGrid>"
#define PIECE(points, cells) VTU "<Piece NumberOfPoints='" #points "' NumberOfCells='" #cells "'>"
#define VTU_END "</Piece></UnstructuredGrid></VTKFile>"
#define CORNERS "<Points><DataArray>0 0 0 1 0 0 0 1 0 0 0 1</DataArray></Points>"

static void claims_are_refused(void **state)
{
    (void)state;
    static const struct {
        file_job *read;
        const char *name, *text, *words;
    } cases[] = {
        {read_surface, "a.ply", PLY(10000000000) "0 0 0\n", "has room for only 1"},
        {read_surface, "a.xyz", "10000000000\n0 0 0\n", "claims 9999999999 more points"},
        {read_surface, "a.obj", "v 0 0 0\nf 1 1 10000000000\n", "but the file has 1"},
        {read_volume, "a.msh", MSH "10000000000\n1 0 0 0\n", "the rest of the file cannot hold"},
        {read_volume, "a.node", "10000000000 3\n1 0 0 0\n", "the rest of the file cannot hold"},
        {read_volume, "a.vtu", PIECE(4, 10000000000) VTU_END, "claims 10000000000 cells"},
        /* Compressed zeros of these sizes fit into a small file. */
        {read_volume, "a.vtu", PIECE(1000000, 1) VTU_END, "claims 1000000 points"},
        {read_volume, "a.vtu",
         PIECE(4, 1) CORNERS "<Cells><DataArray Name='offsets'>2000000</DataArray>"
                             "<DataArray Name='types'>7</DataArray></Cells>" VTU_END,
         "claims 2000000 corners"}};
    for (size_t c = 0; c < SS_COUNT(cases); c++)
        assert_refused_early(cases[c].read, scratch_text(cases[c].name, cases[c].text),
                             cases[c].words, 0);
    unsigned char stl[200] = {[80] = 0xFF, 0xFF, 0xFF, 0xFF, [199] = 1};
    assert_refused_early(read_surface, scratch_bytes("a.stl", stl, sizeof stl),
                         "claims 4294967295 triangles", 0);
}

static void nesting_is_refused(void **state)
{
    (void)state;
    assert_refused_early(read_volume, write_list("a.vtu", VTU, 10000, "<a>", ""),
                         "nested more than 64 deep", 0);
    assert_refused_early(read_volume,
                         write_list("a.vtu", "<!DOCTYPE a [<!ENTITY e0 'ha'>", 10000,
                                    "<!ENTITY e%2$d '&e%1$d;&e%1$d;'>", "]>" VTU "&e10000;"),
                         "has declarations", 0);
}

static void an_intricate_face_is_refused(void **state)
{
    (void)state;
    FILE *file = start_file("comb.obj");
    put_repeated(file, MANY / 2, "v %1$d 1 0\nv %1$d.5 2 0\n");
    fputs("v 0 -1e9 0\nf", file);
    for (int corner = 1; corner <= MANY + 1; corner++)
        fprintf(file, " %d", corner);
    fclose(file);
    assert_refused_early(read_surface, "comb.obj", "too intricate", 8);
}

static surfsim_mesh_file *strip;

static surfsim_status write_strip(surfsim_context *own, const char *path)
{
    remove(path);
    const surfsim_status status =
        surfsim_mesh_write(own, surfsim_mesh_file_mesh(strip), path, NULL);
    assert_int_equal(scratch_count(path), status == SURFSIM_OK);
    return status;
}

static void surfaces_answer_a_cancel(void **state)
{
    (void)state;
    assert_answers_cancel(read_surface, write_list("a.xyz", "", MANY, "%d.5 %d.5 0\n", ""), 3);
    assert_answers_cancel(read_surface, write_list("a.ply", PLY(60000), MANY, "%d.5 %d.5 0\n", ""),
                          3);
    assert_answers_cancel(read_surface,
                          write_list("a.stl", "solid\n", MANY / 4,
                                     "facet vertex %d 0 0 vertex %d 0 0 vertex 0 1 0 endfacet\n",
                                     ""),
                          3);
    write_list("a.obj", "v 0 1 0\nv 0 0 0\n", MANY, "v %d.1 0 %d\nf 1 -1 -2\n", "");
    assert_answers_cancel(read_surface, "a.obj", 5);
    assert_ok(surfsim_mesh_file_read(ctx, "a.obj", &strip));
    assert_answers_cancel(write_strip, "strip.ply", 5);
    assert_answers_cancel(write_strip, "strip.stl", 4);
    assert_ok(write_strip(ctx, "strip.stl"));
    surfsim_mesh_file_destroy(strip);
    assert_answers_cancel(read_surface, "strip.stl", 10);
    test_take_warnings();
}

static void volumes_answer_a_cancel(void **state)
{
    (void)state;
    scratch_text("a.node", "4\n1 0 0 0\n2 1 0 0\n3 0 1 0\n4 0 0 1\n");
    assert_answers_cancel(read_volume, write_list("a.ele", "60000\n", MANY, "%d 1 2 3 4\n", ""), 6);
    write_list("a.msh", MSH "4\n1 0 0 0\n2 1 0 0\n3 0 1 0\n4 0 0 1\n$EndNodes\n$Elements\n60000\n",
               MANY / 2, "%1$d0 4 0 1 2 3 4\n%1$d1 4 0 2 3 1 4\n", "$EndElements\n");
    assert_answers_cancel(read_volume, "a.msh", 6);

    FILE *file = start_file("a.vtu");
    fputs(PIECE(4, 30000) CORNERS "<Cells><DataArray Name='connectivity'>", file);
    put_repeated(file, MANY / 2, "0 1 2 3 ");
    fputs("</DataArray><DataArray Name='types'>", file);
    put_repeated(file, MANY / 2, "10 ");
    fputs("</DataArray><DataArray Name='offsets'>", file);
    for (int cell = 1; cell <= MANY / 2; cell++)
        fprintf(file, "%d ", 4 * cell);
    fputs("</DataArray></Cells>" VTU_END, file);
    fclose(file);
    assert_answers_cancel(read_volume, "a.vtu", 6);
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

static void a_cancelled_sort_loses_nothing(void **state)
{
    (void)state;
    enum {
        COUNT = 100003
    };
    static int numbers[COUNT];
    for (int calls = 1; calls <= 3; calls++) {
        for (int i = 0; i < COUNT; i++)
            numbers[i] = i * 7919 % COUNT;
        ssio_pace pace = {.ctx = ctx, .unreported = SSIO_STEPS_BETWEEN_REPORTS * 3 / 4};
        test_cancel_after(calls);
        assert_int_equal(ssio_pace_sort(&pace, numbers, COUNT, sizeof(int), compare_numbers),
                         SURFSIM_CANCELLED);
        test_cancel_after(0);
        assert_ok(ssio_pace_sort(&pace, numbers, COUNT, sizeof(int), compare_numbers));
        for (int i = 0; i < COUNT; i++)
            assert_int_equal(numbers[i], i);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(claims_are_refused),
                                       cmocka_unit_test(nesting_is_refused),
                                       cmocka_unit_test(an_intricate_face_is_refused),
                                       cmocka_unit_test(surfaces_answer_a_cancel),
                                       cmocka_unit_test(volumes_answer_a_cancel),
                                       cmocka_unit_test(a_cancelled_sort_loses_nothing)};
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
