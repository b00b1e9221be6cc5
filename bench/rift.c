/* Rifts stretched by half through many remeshes, and the dips of shear bands. Prints the tables of
 * docs/validation.md. Usage: bench_rift [CASE]... The imported meshes need Gmsh. */
#include "harness.h"
#include "io/tetrahedra/tetrahedra.h"
#include "rift_case.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct trial {
    const char *name;
    bool is_plate, is_imported, is_graded;
    double min_quality; /* 0 restores the bottom instead */
    double dilation_deg;
} trial;

static const trial TRIALS[] = {
    {"box", .min_quality = 0},
    {"box-graded", .is_graded = true},
    {"box-free", .min_quality = 0.78},
    {"mesh", .is_imported = true},
    {"mesh-free", .is_imported = true, .min_quality = 0.67},
    {"plate-box", .is_plate = true},
    {"plate-box-dilatant", .is_plate = true, .dilation_deg = 10},
    {"plate-mesh", .is_plate = true, .is_imported = true},
    {"plate-mesh-dilatant", .is_plate = true, .is_imported = true, .dilation_deg = 10}};

/* Edges of 1.3 cells give about as many elements as a box one cell long has. Gmsh's usual faces are
 * a lattice at 60 degrees, which bands would follow, so a plate gets Delaunay triangles. */
static ssio_tetrahedra mesh_with_gmsh(const surfsim_tectonics_box *box, bool is_plate)
{
    char folder[] = "/tmp/surfsim-rift-XXXXXX";
    FILE *script = mkdtemp(folder) && chdir(folder) == 0 ? fopen("box.geo", "w") : NULL;
    if (!script)
        exit(EXIT_FAILURE);
    fprintf(script,
            "SetFactory(\"OpenCASCADE\");\nBox(1) = {0, 0, %g, %g, %g, %g};\n"
            "Mesh.MeshSizeMax = %g;\nMesh.Algorithm = %d;\n",
            -box->length_m[2], box->length_m[0], box->length_m[1], box->length_m[2],
            1.3 * box->resolution_m, is_plate ? 5 : 6);
    if (fclose(script) != 0 || system("gmsh -3 box.geo -o box.msh -v 2") != 0)
        exit(EXIT_FAILURE);
    ssio_tetrahedra mesh = {0};
    require(ssio_tetrahedra_read(ctx, "box.msh", &mesh));
    remove("box.geo");
    remove("box.msh");
    rmdir(folder);
    return mesh;
}

static surfsim_tectonics *start(const trial *chosen, const rift_case *rift)
{
    ssio_tetrahedra file = {0};
    if (chosen->is_imported)
        file = mesh_with_gmsh(&rift->box, chosen->is_plate);
    surfsim_tetrahedra mesh;
    surfsim_tetrahedra_init(&mesh, sizeof mesh);
    mesh.xyz_m = file.xyz;
    mesh.node_count = file.node_count;
    mesh.corners = file.corners;
    mesh.element_count = file.element_count;
    surfsim_tectonics *run;
    require(rift_create(ctx, rift, chosen->is_imported ? &mesh : NULL, &run));
    ssio_tetrahedra_release(&file);
    return run;
}

static void measure_plate(const char *name, const void *job)
{
    const trial *chosen = job;
    rift_case plate = brittle_plate(400, 2e4);
    plate.rocks[0].dilation_deg[0] = plate.rocks[0].dilation_deg[1] = chosen->dilation_deg;
    surfsim_tectonics *run = start(chosen, &plate);
    rift_record record;
    double dip_deg;
    require(rift_stretch(run, &plate, 0.005, &record));
    require(rift_band_dip(run, &plate, &dip_deg));
    printf("%s: %zu elements, %d remeshes; dip %.1f degrees; Roscoe %g, Coulomb 60\n", name,
           record.first_elements, (int)record.end.remeshes, dip_deg, 45 + chosen->dilation_deg / 2);
    surfsim_tectonics_destroy(run);
}

static void measure_rift(const char *name, const void *job)
{
    const trial *chosen = job;
    rift_case rift = continental_rift(2e3, 3000);
    rift.remeshing.restores_bottom = chosen->min_quality == 0;
    rift.remeshing.min_quality = chosen->min_quality > 0 ? chosen->min_quality : 0.4;
    rift.box.length_m[1] = chosen->is_imported ? 4e3 : 2e3;
    if (chosen->is_graded)
        memcpy(rift.box.fine, (double[3][2]){{0.25, 0.75}, {0, 1}, {0, 0.5}}, sizeof rift.box.fine);
    surfsim_tectonics *run = start(chosen, &rift);
    rift_record record;
    const double start_s = work_clock_s();
    require(rift_stretch(run, &rift, 0.5, &record));
    const double total_s = work_clock_s() - start_s;
    printf(
        "%s: %d steps, %d remeshes; %zu elements, at most %zu; volume %.2f %%; force jump %.1f %%, "
        "swing %.1f %%, calm %.1f %%; %.0f s, of which remeshing %.1f %%\n",
        name, (int)record.end.time_steps, (int)record.end.remeshes, record.first_elements,
        record.most_elements, 100 * record.volume_change, 100 * record.force_jump,
        100 * record.force_swing, 100 * record.calm_swing, total_s,
        100 * record.remesh_s / total_s);
    surfsim_tectonics_destroy(run);
}

int main(int count, char **names)
{
    int found = 0;
    for (const trial *at = TRIALS; at < TRIALS + sizeof TRIALS / sizeof *TRIALS; at++) {
        bool is_wanted = count == 1;
        for (int i = 1; i < count; i++)
            is_wanted |= strcmp(names[i], at->name) == 0;
        if (is_wanted)
            run_apart(at->is_plate ? measure_plate : measure_rift, at->name, at, NULL);
        found += is_wanted;
    }
    if (found < count - 1)
        fprintf(stderr, "unknown case; bench/rift.c lists them\n");
    return found < count - 1 ? 2 : 0;
}
