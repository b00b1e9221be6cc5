/* Where vents and barriers lie: typed into the recipe, or drawn in a GIS. */
#include "io/lava/keys.h"
#include "io/words.h"

#include <stdlib.h>
#include <string.h>

static surfsim_status read_point(surfsim_context *ctx, const ssio_node *node, const char *key,
                                 double *xy_m)
{
    ssio_field point = {key, .count = 2, .quantity = SSIO_LENGTH_M};
    point.number = xy_m;
    return ssio_read_field(ctx, node, &point);
}

static surfsim_status read_points(surfsim_context *ctx, const ssio_node *place, ssio_feature *shape)
{
    const size_t least = shape->kind == SSIO_FEATURE_POLYGON ? 3 : 2;
    if (place->kind != SSIO_NODE_LIST || place->count < least ||
        place->first->kind != SSIO_NODE_LIST)
        return ssio_node_fail(ctx, place, "%s needs %zu or more points, as in [[x, y], [x, y]%s]",
                              place->key, least, least > 2 ? ", [x, y]" : "");
    SS_TRY(SSIO_ALLOC(ctx, shape->xy_m, 2 * place->count));
    for (const ssio_node *point = place->first; point; point = point->next)
        SS_TRY(read_point(ctx, point, "a point", shape->xy_m + 2 * shape->point_count++));
    return SURFSIM_OK;
}

static surfsim_status take_typed(surfsim_context *ctx, const ssio_node *place, ssio_shape_fn *take,
                                 void *user)
{
    if (strcmp(place->key, "at") == 0) {
        double xy_m[2];
        SS_TRY(read_point(ctx, place, "at", xy_m));
        const ssio_feature point = {
            .kind = SSIO_FEATURE_POINT, .share = 1, .xy_m = xy_m, .point_count = 1};
        return ssio_lava_blame(ctx, place, take(user, &point));
    }
    const bool is_line = strcmp(place->key, "line") == 0;
    ssio_feature shape = {.kind = is_line ? SSIO_FEATURE_LINE : SSIO_FEATURE_POLYGON, .share = 1};
    surfsim_status status = read_points(ctx, place, &shape);
    if (status == SURFSIM_OK)
        status = ssio_lava_blame(ctx, place, take(user, &shape));
    free(shape.xy_m);
    return status;
}

static surfsim_status take_features(surfsim_context *ctx, const char *path, const char *wanted,
                                    const ssio_features *features, ssio_shape_fn *take, void *user)
{
    char others[512] = "";
    bool found = false;
    for (size_t i = 0; i < features->count; i++) {
        const ssio_feature *feature = &features->items[i];
        const char *name = ssio_feature_property(feature, "name");
        if (wanted && !(name && strcmp(name, wanted) == 0)) {
            if (name)
                ssio_list_quoted(others, sizeof others, name);
            continue;
        }
        found = true;
        const surfsim_status status = take(user, feature);
        if (status != SURFSIM_OK)
            return ssio_fail(ctx, status, "%s, feature %zu: %s", path, feature->number,
                             surfsim_context_message(ctx));
    }
    if (found)
        return SURFSIM_OK;
    return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "no feature of %s has the name \"%.80s\"; %s%s",
                     path, wanted, others[0] ? "it has " : "none has the property \"name\"",
                     others);
}

surfsim_status ssio_lava_read_shapes(ssio_job *job, const ssio_node *item, const ssio_node *place,
                                     const ssio_raster *terrain, ssio_shape_fn *take, void *user)
{
    const ssio_node *name = ssio_node_find(item, "name");
    if (strcmp(place->key, "file") != 0)
        return take_typed(job->ctx, place, take, user);
    char *path;
    SS_TRY(ssio_lava_read_path(job, place, &path));
    ssio_features features = {0};
    surfsim_status status = ssio_geojson_read(job->ctx, path, terrain, &features);
    if (status == SURFSIM_OK)
        status = take_features(job->ctx, path, name ? name->text : NULL, &features, take, user);
    ssio_features_release(&features);
    free(path);
    return ssio_lava_blame(job->ctx, place, status);
}

surfsim_status ssio_lava_read_property(surfsim_context *ctx, const ssio_feature *shape,
                                       const ssio_field *field)
{
    const char *text = ssio_feature_property(shape, field->key);
    if (!text || !text[0])
        return SURFSIM_OK;
    const bool is_signed = field->range == SSIO_ANY_SIGN;
    if (ssio_parse_quantity(text, field->quantity, field->number) &&
        (is_signed || *field->number >= 0))
        return SURFSIM_OK;
    return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "%s is \"%.80s\"; it must be %s%s", field->key,
                     text, ssio_quantity_description(field->quantity),
                     is_signed ? "" : ", and not negative");
}
