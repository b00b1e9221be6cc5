#include "io/hazard/vents.h"

#include "core/memory.h"
#include "io/lava/keys.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

surfsim_status ssio_hazard_add_vent(const ssio_vent_source *source, const double *xy_m,
                                    size_t point_count, double weight)
{
    surfsim_context *ctx = source->job->ctx;
    ssio_hazard_vents *vents = source->vents;
    ssio_hazard_vent vent = {NULL, point_count, ++vents->listed_count, source->weight * weight};
    if (vent.probability == 0)
        return SURFSIM_OK;
    if (vents->count == SSIO_MOST_ERUPTIONS)
        return ssio_node_fail(ctx, source->place, "there are over %d vents; give a wider spacing",
                              SSIO_MOST_ERUPTIONS);
    SS_TRY(SS_RESERVE_NEXT(ctx, vents->items, vents->count));
    SS_TRY(SSIO_ALLOC(ctx, vent.xy_m, 2 * point_count));
    memcpy(vent.xy_m, xy_m, 2 * point_count * sizeof *xy_m);
    vents->items[vents->count++] = vent;
    return SURFSIM_OK;
}

void ssio_hazard_vents_release(ssio_hazard_vents *vents)
{
    for (size_t i = 0; i < vents->count; i++)
        free(vents->items[i].xy_m);
    free(vents->items);
}

static surfsim_status add_shape(void *user, const ssio_feature *shape)
{
    ssio_vent_source *source = user;
    surfsim_context *ctx = source->job->ctx;
    SS_TRY(ssio_lava_check_vent_shape(ctx, source->terrain, shape));
    double weight = NAN;
    const ssio_field property = {"probability", .number = &weight, .range = SSIO_NOT_NEGATIVE};
    SS_TRY(ssio_lava_read_property(ctx, shape, &property));
    source->shape_count++;
    source->weighted_shape_count += !isnan(weight);
    if (source->weighted_shape_count % source->shape_count != 0)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                         "only some features have the property \"probability\"; give it to all or "
                         "to none");
    return ssio_hazard_add_vent(source, shape->xy_m, shape->point_count,
                                isnan(weight) ? 1 : weight);
}

static surfsim_status read_item(ssio_vent_source source, const ssio_node *item)
{
    static const char *const places[] = {"at", "line", "file", "grid", NULL};
    surfsim_context *ctx = source.job->ctx;
    const char *name;
    const ssio_field fields[] = {
        {"probability", .number = &source.weight, .range = SSIO_NOT_NEGATIVE},
        {"spacing", .number = &source.spacing_m, .quantity = SSIO_LENGTH_M, .range = SSIO_POSITIVE},
        {"name", .text = &name},
        {"grid", .node = &source.place},
        {"file", .node = &source.place},
        {"line", .node = &source.place},
        {"at", .node = &source.place}};
    SS_TRY(ssio_read_fields(ctx, item, fields, SS_COUNT(fields)));
    SS_TRY(ssio_read_one_of(ctx, item, places, &source.place));
    if (strcmp(source.place->key, "grid") == 0)
        return ssio_hazard_lay_vents(&source);
    if (source.spacing_m > 0)
        return ssio_node_fail(ctx, ssio_node_find(item, "spacing"),
                              "spacing goes only with \"grid\", a raster of probabilities");
    return ssio_lava_read_shapes(source.job, item, source.place, source.terrain, add_shape,
                                 &source);
}

surfsim_status ssio_hazard_check_weights(surfsim_context *ctx, const ssio_node *list,
                                         const char *key)
{
    for (const ssio_node *item = list->first; item; item = item->next)
        if (!ssio_node_find(item, key) != !ssio_node_find(list->first, key))
            return ssio_node_fail(ctx, item,
                                  "only some of the %s have a %s; give one to all or to none",
                                  list->key, key);
    return SURFSIM_OK;
}

static surfsim_status normalise(ssio_job *job, const ssio_node *list, ssio_hazard_vents *vents)
{
    double total = vents->off_map_probability;
    for (size_t i = 0; i < vents->count; i++)
        total += vents->items[i].probability;
    if (vents->count == 0)
        return ssio_node_fail(job->ctx, list, "no vent %shas a probability above 0",
                              total > 0 ? "on the map " : "");
    if (isinf(total))
        return ssio_node_fail(job->ctx, list, "the vents' probabilities are too large to add up");
    for (size_t i = 0; i < vents->count; i++)
        vents->items[i].probability /= total;
    vents->off_map_probability /= total;
    if (vents->off_map_probability > 0)
        ssio_lava_warn(job, list,
                       "vents with %.3g %% of the probability lie off the map, on its edge or on "
                       "NODATA; they count as eruptions that cover nothing",
                       100 * vents->off_map_probability);
    return SURFSIM_OK;
}

surfsim_status ssio_hazard_read_vents(ssio_job *job, const ssio_node *list,
                                      const ssio_raster *terrain, ssio_hazard_vents *out)
{
    const ssio_vent_source source = {job, terrain, out, .weight = 1};
    for (const ssio_node *item = list->first; item; item = item->next)
        SS_TRY(read_item(source, item));
    SS_TRY(ssio_hazard_check_weights(job->ctx, list, "probability"));
    return normalise(job, list, out);
}
