#include "wafer/flat_films.h"

#include "wafer/coating.h"
#include "wafer/shaping.h"

#include <math.h>

/* Lays film `l` on a plain slab and on those earlier films that `fields` holds. */
static surfsim_status lay_on_slab(const surfsim_wafer *wafer, const ss_grid *grid, size_t l,
                                  double stored_um, ss_distance *fields)
{
    surfsim_context *ctx = wafer->ctx;
    ss_distance slab, solid = {0};
    SS_TRY(ss_distance_slab(ctx, grid, -wafer->thickness_um / grid->cell_um, 0, &slab));
    const ss_distance *under[SS_MAX_LAYERS] = {&slab};
    size_t count = 1;
    for (size_t earlier = ss_first_film(wafer); earlier < l; earlier++)
        if (fields[earlier].brick_count > 0)
            under[count++] = &fields[earlier];
    const ss_coating coating = {grid, &wafer->patterns[wafer->layers[l].pattern], &solid,
                                .cells = stored_um / grid->cell_um};
    surfsim_status status = ss_distance_union(ctx, under, count, &solid);
    if (status == SURFSIM_OK)
        status = ss_coating_lay(ctx, &coating, &fields[l]);
    ss_distance_release(ctx, &slab);
    ss_distance_release(ctx, &solid);
    return status;
}

static surfsim_status compare_heights(surfsim_context *ctx, const ss_buffer *one,
                                      const ss_buffer *other, bool *alike)
{
    const float rounding_cells = 0.002F;
    void *mapped[2] = {NULL, NULL};
    surfsim_status status = ss_buffer_map(ctx, one, SS_READ, &mapped[0]);
    if (status == SURFSIM_OK)
        status = ss_buffer_map(ctx, other, SS_READ, &mapped[1]);
    const float *a = mapped[0], *b = mapped[1];
    for (size_t cell = 0; status == SURFSIM_OK && cell < one->bytes / sizeof(float); cell++)
        *alike &= fabsf(a[cell] - b[cell]) < rounding_cells || (isnan(a[cell]) && isnan(b[cell]));
    ss_buffer_unmap(ctx, one, mapped[0]);
    ss_buffer_unmap(ctx, other, mapped[1]);
    return status;
}

static surfsim_status compare_films(surfsim_context *ctx, const ss_distance *one,
                                    const ss_distance *other, bool *alike)
{
    ss_buffer heights[4] = {0};
    surfsim_status status = ss_add_heights(ctx, one, 1, &heights[0], &heights[1]);
    if (status == SURFSIM_OK)
        status = ss_add_heights(ctx, other, 1, &heights[2], &heights[3]);
    *alike = true;
    for (int face = 0; face < 2 && status == SURFSIM_OK; face++)
        status = compare_heights(ctx, &heights[face], &heights[2 + face], alike);
    for (int h = 0; h < 4; h++)
        ss_buffer_release(ctx, &heights[h]);
    return status;
}

/* The faces, as bits of surfsim_side, with a film that is stored thicker than it is. */
static int32_t faces_with_thickened_films(const surfsim_wafer *wafer)
{
    int32_t faces = 0;
    for (size_t l = ss_first_film(wafer); l < wafer->layer_count; l++) {
        const ss_layer *film = &wafer->layers[l];
        faces |= film->stored_um > film->thickness_um ? film->side : 0;
    }
    return faces;
}

static bool joins_the_faces(const surfsim_wafer *wafer)
{
    for (size_t l = ss_first_film(wafer); l < wafer->layer_count; l++)
        if (wafer->layers[l].side == SURFSIM_SIDE_BOTH)
            return true;
    return false;
}

/* Lays the films again as they were laid, and drops each face on which one comes out otherwise. */
static surfsim_status keep_flat_faces(const surfsim_wafer *wafer, ss_distance *fields,
                                      int32_t *faces)
{
    const int32_t joined = joins_the_faces(wafer) ? SURFSIM_SIDE_BOTH : 0;
    *faces |= *faces ? joined : 0;
    for (size_t l = ss_first_film(wafer); l < wafer->layer_count; l++) {
        const ss_layer *film = &wafer->layers[l];
        if (!(film->side & *faces))
            continue;
        bool alike;
        SS_TRY(lay_on_slab(wafer, &wafer->grid, l, film->stored_um, fields));
        SS_TRY(compare_films(wafer->ctx, &film->field, &fields[l], &alike));
        *faces &= alike ? ~0 : ~(film->side | joined);
    }
    return SURFSIM_OK;
}

surfsim_status ss_flat_films_lay_anew(const surfsim_wafer *wafer, const ss_grid *grid,
                                      ss_distance fields[SS_MAX_LAYERS],
                                      double stored_um[SS_MAX_LAYERS])
{
    /* Larger cells round the silicon's edges off, and only a film that is thickened follows them.
     */
    int32_t faces = grid->cell_um < wafer->grid.cell_um ? faces_with_thickened_films(wafer) : 0;
    SS_TRY(keep_flat_faces(wafer, fields, &faces));
    for (size_t l = 0; l < wafer->layer_count; l++)
        ss_distance_release(wafer->ctx, &fields[l]);
    for (size_t l = ss_first_film(wafer); l < wafer->layer_count; l++) {
        if (!(wafer->layers[l].side & faces))
            continue;
        stored_um[l] = fmax(wafer->layers[l].thickness_um, SS_THINNEST_FILM_CELLS * grid->cell_um);
        SS_TRY(lay_on_slab(wafer, grid, l, stored_um[l], fields));
    }
    return SURFSIM_OK;
}
