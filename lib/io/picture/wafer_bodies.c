#include "io/picture/wafer_bodies.h"

#include "core/ascii.h"
#include "io/report.h"

#include <stdlib.h>

ssio_colour ssio_material_colour(const char *material, size_t *others_seen)
{
    static const struct {
        const char *material;
        ssio_colour colour;
    } usual[] = {{"silicon", {150, 158, 172}},
                 {"nitride", {232, 152, 40}},
                 {"oxide", {160, 96, 200}},
                 {"resist", {214, 72, 104}}};
    static const ssio_colour others[] = {{70, 160, 90},   {150, 100, 60},  {200, 190, 40},
                                         {30, 150, 200},  {240, 170, 200}, {20, 100, 100},
                                         {170, 220, 130}, {50, 60, 150}};
    for (size_t i = 0; i < SS_COUNT(usual); i++)
        if (ss_alike(material, usual[i].material))
            return usual[i].colour;
    return others[(*others_seen)++ % SS_COUNT(others)];
}

static surfsim_status list_materials(surfsim_context *ctx, const surfsim_wafer *wafer,
                                     ssio_bodies *out)
{
    surfsim_wafer_info info = {.size = sizeof info};
    surfsim_wafer_describe(wafer, &info);
    SS_TRY(SSIO_ALLOC(ctx, out->items, info.layer_count));
    size_t others_seen = 0;
    for (size_t i = 0; i < info.layer_count; i++) {
        surfsim_layer_info layer = {.size = sizeof layer};
        SS_TRY(surfsim_wafer_layer(wafer, i, &layer));
        size_t at = 0;
        while (at < out->count && !ss_alike(out->items[at].layer.material, layer.material))
            at++;
        if (at == out->count)
            out->items[out->count++] = (ssio_body){
                .layer = layer, .colour = ssio_material_colour(layer.material, &others_seen)};
        out->items[at].is_thickened |=
            layer.stored_um > layer.thickness_um + 0.1 * info.resolution_um;
    }
    return SURFSIM_OK;
}

surfsim_status ssio_bodies_make(surfsim_context *ctx, surfsim_wafer *wafer,
                                const surfsim_mesh_params *params, ssio_bodies *out)
{
    *out = (ssio_bodies){0};
    SS_TRY(list_materials(ctx, wafer, out));
    for (size_t i = 0; i < out->count; i++) {
        ssio_body *body = &out->items[i];
        const surfsim_status status =
            surfsim_wafer_mesh(wafer, body->layer.material, params, &body->mesh);
        /* A budget that suits the silicon may be too small for a film with more holes. */
        if (status == SURFSIM_ERR_ARGUMENT && i > 0)
            ssio_warn(ctx, "the %s has no mesh: %s", body->layer.material,
                      surfsim_context_message(ctx));
        else if (status != SURFSIM_OK)
            return status;
    }
    return SURFSIM_OK;
}

void ssio_bodies_release(ssio_bodies *bodies)
{
    for (size_t i = 0; i < bodies->count; i++)
        surfsim_mesh_destroy(bodies->items[i].mesh);
    free(bodies->items);
    *bodies = (ssio_bodies){0};
}
