/* Questions about a wafer's shape: what is at a point, its openings, its mesh. */
#include "wafer/inspect.h"

#include "wafer/columns.h"
#include "wafer/shaping.h"
#include "wafer/slices.h"
#include "wafer/surface.h"

#include <math.h>
#include <stdlib.h>

enum {
    PROBES_AT_ONCE = 1 << 18 /* for ss_slice_items() */
};

/* Far enough out to be empty, near enough for a kernel's integers. */
static const double farthest_cells = 1e6;

static float in_cells(double um, double cell_um)
{
    const double at = um / cell_um;
    return (float)(fabs(at) < farthest_cells ? at : copysign(farthest_cells, at));
}

static surfsim_status points_in_cells(const surfsim_wafer *wafer, const double *xyz_um,
                                      size_t count, ss_buffer *out)
{
    const ss_grid *grid = &wafer->grid;
    for (size_t n = 0; n < 3 * count; n++)
        if (!isfinite(xyz_um[n]))
            return ss_require_finite(wafer->ctx, "a probe's coordinate", xyz_um[n]);
    void *mapped;
    SS_TRY(ss_buffer_create(wafer->ctx, 3 * count * sizeof(float), out));
    SS_TRY(ss_buffer_map(wafer->ctx, out, SS_OVERWRITE, &mapped));
    float *cells = mapped;
    const double cell_um = grid->cell_um;
    for (size_t n = 0; n < 3 * count; n += 3) {
        cells[n] = in_cells(xyz_um[n] - grid->x0_um, cell_um);
        cells[n + 1] = in_cells(xyz_um[n + 1] - grid->y0_um, cell_um);
        cells[n + 2] = in_cells(xyz_um[n + 2], cell_um);
    }
    ss_buffer_unmap(wafer->ctx, out, mapped);
    return SURFSIM_OK;
}

surfsim_status surfsim_wafer_probe(surfsim_wafer *wafer, const double *xyz_um, size_t count,
                                   int32_t *layers)
{
    if (!wafer)
        return SURFSIM_ERR_ARGUMENT;
    surfsim_context *ctx = wafer->ctx;
    if (count > INT32_MAX || (count > 0 && (!xyz_um || !layers)))
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "a probe needs points and room for its answers, at most 2^31 - 1 of each");
    SS_TRY(ss_wafer_show(wafer));
    ss_buffer points = {0}, found = {0};
    surfsim_status status = points_in_cells(wafer, xyz_um, count, &points);
    if (status == SURFSIM_OK)
        status = ss_buffer_create(ctx, count * sizeof *layers, &found);
    if (status == SURFSIM_OK)
        status = ss_buffer_fill(ctx, &found, 0, found.bytes, UINT32_MAX);
    for (size_t l = 0; l < wafer->layer_count && status == SURFSIM_OK; l++)
        status = SS_RUN_IN_SLICES(ctx, &ss_program_fields, "probe", (uint32_t)count, PROBES_AT_ONCE,
                                  SS_DISTANCE(wafer->layers[l].field), SS_BUFFER(points),
                                  SS_INT((int32_t)l), SS_BUFFER(found));
    if (status == SURFSIM_OK)
        status = ss_buffer_read(ctx, &found, 0, count * sizeof *layers, layers);
    ss_buffer_release(ctx, &points);
    ss_buffer_release(ctx, &found);
    return status;
}

static surfsim_status find_depths(surfsim_wafer *wafer, surfsim_side face, float *depth_um)
{
    surfsim_view view = {.size = sizeof view};
    SS_TRY(surfsim_wafer_map(wafer, face == SURFSIM_SIDE_TOP ? "height" : "bottom_height", &view));
    const float *height_um = view.data;
    for (int64_t cell = 0; cell < view.shape[0] * view.shape[1]; cell++)
        depth_um[cell] = face == SURFSIM_SIDE_TOP ? 0 - height_um[cell]
                                                  : (float)(height_um[cell] + wafer->thickness_um);
    surfsim_wafer_unmap(wafer, &view);
    return SURFSIM_OK;
}

surfsim_status ss_visit_masked_faces(surfsim_wafer *wafer, ss_masked_face_fn *visit,
                                     const void *user)
{
    float *depth_um;
    SS_TRY(SS_ALLOC(wafer->ctx, depth_um, (size_t)wafer->grid.nx * (size_t)wafer->grid.ny));
    surfsim_status status = SURFSIM_OK;
    for (size_t p = 0; p < wafer->pattern_count; p++)
        for (int face = SURFSIM_SIDE_TOP; face <= SURFSIM_SIDE_BOTTOM && status == SURFSIM_OK;
             face++) {
            if (!(wafer->patterns[p].side & face))
                continue;
            status = find_depths(wafer, (surfsim_side)face, depth_um);
            if (status == SURFSIM_OK)
                status = visit(wafer, p, (surfsim_side)face, depth_um, user);
        }
    free(depth_um);
    return status;
}

typedef struct opening_visitor {
    surfsim_opening_fn *visit;
    void *user;
} opening_visitor;

static surfsim_status measure_face(const surfsim_wafer *wafer, size_t pattern, surfsim_side face,
                                   const float *depth_um, const void *user)
{
    const opening_visitor *caller = user;
    return ss_pattern_measure(wafer->ctx, &wafer->grid, &wafer->patterns[pattern], face, depth_um,
                              wafer->thickness_um, caller->visit, caller->user);
}

surfsim_status surfsim_wafer_openings(surfsim_wafer *wafer, surfsim_opening_fn *visit, void *user)
{
    if (!wafer || !visit)
        return SURFSIM_ERR_ARGUMENT;
    return ss_visit_masked_faces(wafer, measure_face, &(opening_visitor){visit, user});
}

surfsim_status surfsim_wafer_mesh(surfsim_wafer *wafer, const char *material,
                                  const surfsim_mesh_params *params, surfsim_mesh **out)
{
    if (!wafer || !material || !out)
        return SURFSIM_ERR_ARGUMENT;
    surfsim_context *ctx = wafer->ctx;
    *out = NULL;
    const ss_distance *fields[SS_MAX_LAYERS];
    size_t count = 0;
    for (size_t l = 0; l < wafer->layer_count; l++)
        if (ss_same_material(wafer->layers[l].material, material))
            fields[count++] = &wafer->layers[l].field;
    if (count == 0) {
        ss_set_message(ctx, "the wafer has no \"%s\"; it has silicon", material);
        for (size_t l = wafer->body_count; l < wafer->layer_count; l++)
            ss_set_message(ctx, "%s, %s", surfsim_context_message(ctx), wafer->layers[l].material);
        return SURFSIM_ERR_ARGUMENT;
    }
    SS_TRY(ss_wafer_show(wafer));
    /* Bodies of silicon never touch, but films of one material may. */
    if (ss_same_material(material, "silicon"))
        return ss_surface_mesh(ctx, &wafer->grid, fields, count, params, out);
    ss_distance merged;
    SS_TRY(ss_distance_union(ctx, fields, count, &merged));
    fields[0] = &merged;
    const surfsim_status status = ss_surface_mesh(ctx, &wafer->grid, fields, 1, params, out);
    ss_distance_release(ctx, &merged);
    return status;
}
