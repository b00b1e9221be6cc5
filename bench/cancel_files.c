/* How long a cancel waits while large mesh and mask files are read and written. The files, up to
 * 200 MB each, are made in the current folder and removed. */
#include "cancel.h"
#include "io/tetrahedra/tetrahedra.h"

#include <stdio.h>
#include <stdlib.h>
#include <surfsim/io.h>

enum {
    SIDE = 1400, /* a square of vertices, which makes four million triangles */
    ROWS = 3000000
};

static FILE *create(const char *path)
{
    FILE *file = fopen(path, "wbx");
    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    return file;
}

static surfsim_mesh_file *read_and_remove(const char *label, const char *path)
{
    surfsim_mesh_file *file;
    GAP(label, surfsim_mesh_file_read(ctx, path, &file));
    remove(path);
    return file;
}

static void surfaces(void)
{
    FILE *file = create("cancel.obj");
    for (int v = 0; v < SIDE * SIDE; v++)
        fprintf(file, "v %d %d %d\n", v % SIDE, v / SIDE, v % 7);
    for (int v = 1; v <= SIDE * (SIDE - 1); v++)
        if (v % SIDE != 0)
            fprintf(file, "f %d %d %d %d\n", v, v + 1, v + SIDE + 1, v + SIDE);
    fclose(file);
    surfsim_mesh_file *grid = read_and_remove("read OBJ, 4 million triangles", "cancel.obj");
    GAP("write PLY", surfsim_mesh_write(ctx, surfsim_mesh_file_mesh(grid), "cancel.ply", NULL));
    surfsim_mesh_file_destroy(read_and_remove("read PLY", "cancel.ply"));
    GAP("write STL", surfsim_mesh_write(ctx, surfsim_mesh_file_mesh(grid), "cancel.stl", NULL));
    surfsim_mesh_file_destroy(read_and_remove("read STL", "cancel.stl"));
    surfsim_mesh_file_destroy(grid);

    file = create("cancel.xyz");
    for (int row = 0; row < ROWS; row++)
        fprintf(file, "%d.123456 234.567891 345.678912\r\n", row);
    fclose(file);
    surfsim_mesh_file_destroy(read_and_remove("read XYZ, 3 million points", "cancel.xyz"));
}

static void volume(void)
{
    FILE *file = create("cancel.msh");
    fprintf(file,
            "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n4\n1 0 0 0\n2 1 0 0\n3 0 1 0\n4 0 0 1\n"
            "$EndNodes\n$Elements\n%d\n",
            ROWS);
    for (int row = 0; row < ROWS; row++)
        fprintf(file, "%d 4 2 1 1 %s\n", ROWS - row, row % 2 ? "1 2 3 4" : "2 3 1 4");
    fputs("$EndElements\n", file);
    fclose(file);
    ssio_tetrahedra mesh;
    GAP("read Gmsh, 3 million elements", ssio_tetrahedra_read(ctx, "cancel.msh", &mesh));
    ssio_tetrahedra_release(&mesh);
    remove("cancel.msh");
}

static void mask(void)
{
    FILE *file = create("cancel.dxf");
    fputs("0\nSECTION\n2\nBLOCKS\n0\nBLOCK\n2\nA\n0\nLINE\n11\n5\n0\nLINE\n21\n5\n"
          "0\nCIRCLE\n10\n1\n20\n1\n40\n0.5\n0\nLINE\n10\n5\n21\n5\n0\nENDBLK\n0\nENDSEC\n"
          "0\nSECTION\n2\nENTITIES\n0\nINSERT\n2\nA\n70\n300\n71\n300\n44\n9\n45\n9\n0\nENDSEC\n",
          file);
    fclose(file);
    surfsim_layout *layout;
    GAP("read DXF, 6 million vertices", surfsim_layout_read(ctx, "cancel.dxf", NULL, &layout));
    surfsim_layout_destroy(layout);
    remove("cancel.dxf");
}

int main(int argc, char **argv)
{
    const cancel_case cases[] = {{"surfaces", surfaces}, {"volume", volume}, {"mask", mask}};
    return run_cancel_cases(cases, SS_COUNT(cases), argc, argv);
}
