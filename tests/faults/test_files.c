/* The readers and writers of libsurfsim-io. Recipes reach the rest: SCIARA's and DynEarthSol's
 * files, tables of rates, VTK frames and the pictures of flows and plates. */
#include "faults/folder.h"
#include "io/file.h"
#include "io/gis/geojson.h"
#include "io/tetrahedra/tetrahedra.h"

#include <stdlib.h>
#include <surfsim/calibration.h>
#include <surfsim/checkpoint.h>
#include <surfsim/io.h>
#include <surfsim/pass_files.h>

#define SEEDS "tests/fuzz/seeds/"
#define MASKS "tests/masks/fixtures/"
#define FRAMES "tests/tectonic_files/fixtures/"

static void read_mask(const char *name, int32_t layer, const char *layer_name)
{
    surfsim_layout_params params;
    surfsim_layout_params_init(&params, sizeof params);
    params.layer = layer;
    params.layer_name = layer_name;
    params.pixel_um = strstr(name, ".png") ? 1 : 0;
    surfsim_layout *layout;
    CALL_NEW(surfsim_layout_read(ctx, in_source(name), &params, &layout), layout,
             surfsim_layout_destroy);
    const surfsim_polygons shapes = surfsim_layout_polygons(layout);
    const double *xy_um = shapes.xy_um;
    for (size_t p = 0; p < shapes.count; xy_um += 2 * shapes.vertex_counts[p++])
        note(xy_um, 2 * shapes.vertex_counts[p] * sizeof *xy_um);
}

static void gds_masks(void)
{
    for (int32_t layer = 1; layer <= 3; layer++)
        read_mask(MASKS "gdstk.gds", layer, NULL);
}

static void dxf_masks(void)
{
    const char *const names[] = {SEEDS "dxf/binary.dxf",  SEEDS "dxf/curves.dxf",
                                 SEEDS "dxf/hatch.dxf",   SEEDS "dxf/holes.dxf",
                                 SEEDS "dxf/klayout.dxf", SEEDS "dxf/lines.dxf",
                                 SEEDS "dxf/splines.dxf", SEEDS "dxf/strokes.dxf"};
    for (size_t n = 0; n < SS_COUNT(names); n++)
        read_mask(names[n], -1, NULL);
    read_mask(SEEDS "dxf/blocks.dxf", -1, "top");
}

static void png_masks(void)
{
    read_mask(SEEDS "png_mask/palette.png", -1, NULL);
    read_mask(SEEDS "png_mask/interlaced.png", -1, NULL);
}

static void read_mesh(const char *path)
{
    surfsim_mesh_file *file;
    CALL_NEW(surfsim_mesh_file_read(ctx, path, &file), file, surfsim_mesh_file_destroy);
    note_mesh(surfsim_mesh_file_mesh(file));
}

static void meshes_are_read(void)
{
    const char *const names[] = {SEEDS "ply/dart.ply",      SEEDS "ply/little.ply",
                                 SEEDS "stl/binary.stl",    SEEDS "stl/text.stl",
                                 SEEDS "obj/faces.obj",     SEEDS "obj/cloud.obj",
                                 SEEDS "points/header.xyz", SEEDS "points/utf16.xyz"};
    for (size_t n = 0; n < SS_COUNT(names); n++)
        read_mesh(in_source(names[n]));
}

static void meshes_are_written(void)
{
    const surfsim_mesh *mesh = ball(2, 1);
    make_out();
    CALL(surfsim_mesh_write(ctx, mesh, "out/ball.ply", NULL));
    CALL(surfsim_mesh_write(ctx, mesh, "out/ball.stl", NULL));
    note_out();
}

/* The reader leaves it to its caller to release what it has read, even after a failure. */
static surfsim_status read_tetrahedra(const char *path)
{
    ssio_tetrahedra mesh;
    const surfsim_status status = ssio_tetrahedra_read(ctx, path, &mesh);
    if (status == SURFSIM_OK) {
        note(mesh.xyz, 3 * mesh.node_count * sizeof *mesh.xyz);
        note(mesh.corners, 4 * mesh.element_count * sizeof *mesh.corners);
        for (int field = 0; field < SSIO_TET_FIELD_COUNT; field++)
            note(mesh.fields[field], mesh.fields[field] ? sizeof(double) : 0);
    }
    ssio_tetrahedra_release(&mesh);
    return status;
}

static void tetrahedra_are_read(void)
{
    const char *const names[] = {FRAMES "ascii.vtu",       FRAMES "inline_zlib.vtu",
                                 FRAMES "raw_lz4.vtu",     FRAMES "raw_lzma.vtu",
                                 SEEDS "gmsh/text_22.msh", SEEDS "gmsh/binary_41.msh"};
    for (size_t n = 0; n < SS_COUNT(names); n++)
        CALL(read_tetrahedra(in_source(names[n])));
    CALL(read_tetrahedra("one.node"));
}

static void read_raster(const char *path, ssio_raster *out)
{
    CALL_NEW(ssio_raster_read(ctx, path, SSIO_RASTER_TERRAIN, out), out, ssio_raster_release);
    note(out->values, (size_t)(out->grid.columns * out->grid.rows) * sizeof *out->values);
}

static void maps_are_read_and_written(void)
{
    static ssio_raster terrain, again, mask;
    static ssio_features features;
    make_out();
    read_raster("valley.asc", &terrain);
    CALL_NEW(ssio_geojson_read(ctx, "flow.geojson", &terrain, &features), &features,
             ssio_features_release);
    CALL_NEW(ssio_features_fill(ctx, &features, &terrain, &mask), &mask, ssio_raster_release);
    const ssio_layer layer = {mask.values, SURFSIM_FLOAT64};
    CALL(ssio_geojson_write_outline(ctx, "out/outline.geojson", &terrain, layer));
    CALL(ssio_raster_write(ctx, "out/mask.tif", &terrain, layer));
    if (has_tiff_reader)
        read_raster("out/mask.tif", &again);
    note_out();
}

static void etchant_is_calibrated(void)
{
    surfsim_etchant *fitted;
    CALL_NEW(surfsim_etchant_calibrate(ctx, "rates.csv", &fitted), fitted, surfsim_etchant_destroy);
    NOTE((double){surfsim_etchant_plane_rate(fitted, (double[]){3, 1, 1})});
}

static void etchants_are_read_and_written(void)
{
    surfsim_etchant *fitted = quick_etchant(), *again;
    make_out();
    CALL(surfsim_etchant_write(ctx, fitted, "out/bath.yaml"));
    CALL_NEW(surfsim_etchant_read(ctx, "out/bath.yaml", NULL, &again), again,
             surfsim_etchant_destroy);
    NOTE((double){surfsim_etchant_plane_rate(again, (double[]){3, 1, 1})});
    note_out();
}

static void pass_runs_on_files(void)
{
    surfsim_pass_files_params params;
    surfsim_pass_files_params_init(&params, sizeof params);
    params.arrays = (const char *const[]){"corners=triangle.obj"};
    params.array_count = 1;
    params.why = "triangles[1]";
    const char *path = in_source("examples/passes/vertex_triangles.pass");
    make_out();
    CALL(surfsim_pass_run_files(ctx, path, &params, "out/first"));
    params.arrays = (const char *const[]){"corners=out/first/first.npy"};
    params.why = NULL;
    params.checked = 1;
    CALL(surfsim_pass_run_files(ctx, path, &params, "out/second"));
    note_out();
}

static void deviation_is_written(void)
{
    surfsim_deviation_params params;
    surfsim_deviation_params_init(&params, sizeof params);
    params.samples = 100;
    const surfsim_mesh *from = ball(2, 1.1), *to = ball(3, 1);
    surfsim_deviation *deviation;
    GIVEN_NEW(surfsim_deviation_create(ctx, &params, from, to, &deviation), deviation,
              surfsim_deviation_destroy);
    make_out();
    CALL(surfsim_deviation_write_map(ctx, deviation, "out/map.ply", NULL));
    CALL(surfsim_deviation_write_map(ctx, deviation, "out/map.png", NULL));
    note_out();
}

static void cutaway_is_written(void)
{
    surfsim_wafer *wafer = etched_wafer();
    surfsim_cutaway_params params;
    surfsim_cutaway_params_init(&params, sizeof params);
    params.width = params.height = 64;
    make_out();
    CALL(surfsim_wafer_write_height(ctx, wafer, "out/height.tif"));
    CALL(surfsim_wafer_write_cutaway(ctx, wafer, "out/cutaway.png", &params));
    note_out();
}

static void write_and_read(surfsim_checkpoint state)
{
    char notes[] = "step 2", again[sizeof notes];
    surfsim_checkpoint read = {.size = sizeof read, .notes = again, .note_bytes = sizeof again};
    state.size = sizeof state;
    state.notes = notes;
    state.note_bytes = sizeof notes;
    CALL(surfsim_checkpoint_write(ctx, "out/state.bin", &state));
    CALL(surfsim_checkpoint_read(ctx, "out/state.bin", &read));
    OWN(read.wafer, surfsim_wafer_destroy);
    OWN(read.lava, surfsim_lava_destroy);
    OWN(read.tectonics, surfsim_tectonics_destroy);
    GIVEN(surfsim_checkpoint_write(ctx, "out/state.bin", &read));
    note_out();
}

static void checkpoints(void)
{
    plate given;
    plate_init(&given);
    make_out();
    write_and_read((surfsim_checkpoint){.wafer = etched_wafer()});
    write_and_read((surfsim_checkpoint){.lava = flowing_lava()});
    write_and_read((surfsim_checkpoint){.tectonics = make_plate(&given)});
}

static void read_text(const char *path)
{
    char *text;
    CALL_NEW(ssio_read_text(ctx, path, 1000, &text), text, free);
    note(text, strlen(text));
}

static void texts_are_decoded(void)
{
    static ssio_raster terrain;
    read_text("utf8.txt");
    read_text("windows.txt");
    read_text(in_source(SEEDS "points/utf16.xyz"));
    read_raster("commas.asc", &terrain);
}

static int write_inputs(void **state)
{
    if (folder_setup(state) != 0)
        return -1;
    write_valley();
    scratch_text("flow.geojson", valley_shapes);
    scratch_text("rates.csv", "Our bath\r\nPlane;Rate\r\n100;1\r\n110;1,6\r\n111;0,02\r\n");
    scratch_text("utf8.txt", "5 µm\r\n");
    scratch_text("windows.txt", "5 \xB5m\r\n");
    scratch_text("commas.asc", "\xEF\xBB\xBFNCOLS 2\r\nNROWS 2\r\nXLLCORNER 0\r\nYLLCORNER 0\r\n"
                               "CELLSIZE 2,5\r\n1,5 2,5\r\n3,5 4,5\r\n");
    scratch_text("one.node", "4 3 0 0\n1 0 0 0\n2 1 0 0\n3 0 1 0\n4 0 0 1\n");
    scratch_text("one.ele", "1 4 1\n1 1 2 3 4 7\n");
    scratch_text("triangle.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENARIO(gds_masks, 100),
        SCENARIO(dxf_masks, 100),
        SCENARIO(png_masks, 100),
        SCENARIO(meshes_are_read, 100),
        SCENARIO(meshes_are_written, 100),
        SCENARIO(tetrahedra_are_read, 100),
        SCENARIO(maps_are_read_and_written, 100),
        LONG_SCENARIO(etchant_is_calibrated, 2, 8),
        LONG_SCENARIO(etchants_are_read_and_written, 8, 8),
        SCENARIO(texts_are_decoded, 100),
        SCENARIO(checkpoints, 20),
        LONG_SCENARIO(pass_runs_on_files, 20, 2),
        SAMPLED_SCENARIO(deviation_is_written, 1, 16),
        LONG_SCENARIO(cutaway_is_written, 10, 4),
    };
    return cmocka_run_group_tests(tests, write_inputs, folder_teardown);
}
