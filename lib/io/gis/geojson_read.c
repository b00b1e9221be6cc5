/* The features of a GeoJSON file (RFC 7946, and the "crs" member that GDAL and QGIS add). */
#include "core/ascii.h"
#include "io/file.h"
#include "io/gis/formats.h"
#include "io/gis/json_file.h"
#include "io/gis/placing.h"
#include "io/input.h"
#include "io/report.h"

#include <stdlib.h>
#include <string.h>

/* The file is walked twice: first to count, while `features` has no arrays, and then to fill. */
typedef struct walk {
    surfsim_context *ctx;
    const char *path;
    ssio_features *features;
    size_t number, first_property; /* of the present feature */
} walk;

static surfsim_status refuse(const walk *at, const char *fault)
{
    return ssio_fail(at->ctx, SURFSIM_ERR_ARGUMENT, "%s: feature %zu: %s", at->path, at->number,
                     fault);
}

static const char *type_of(const json_t *object)
{
    const char *type = json_string_value(ssio_json_member(object, "type"));
    return type ? type : "";
}

static surfsim_status add_property(walk *at, const char *name, const json_t *value)
{
    char number[32];
    const char *text = json_string_value(value);
    if (json_is_boolean(value))
        text = json_is_true(value) ? "true" : "false";
    if (json_is_number(value)) {
        ssio_format(number, sizeof number, "%.15g", json_number_value(value));
        double short_value;
        if (!ssio_parse_number(number, NULL, &short_value) ||
            short_value != json_number_value(value))
            ssio_format(number, sizeof number, "%.17g", json_number_value(value));
        text = number;
    }
    if (!text)
        return SURFSIM_OK;
    const size_t index = at->features->property_count++;
    if (!at->features->properties)
        return SURFSIM_OK;
    ssio_property *property = &at->features->properties[index];
    property->name = ssio_copy_text(at->ctx, name, strlen(name));
    property->text = ssio_copy_text(at->ctx, text, strlen(text));
    return property->name && property->text ? SURFSIM_OK : SURFSIM_ERR_MEMORY;
}

static const char COMMA_ADVICE[] =
    "its points must all have two numbers, or all three, with decimal points and no other mark";

/* A third number, the height, is ignored. */
static surfsim_status read_position(const walk *at, const json_t *position, double xy[2])
{
    if (json_array_size(position) > 3 && json_is_number(json_array_get(position, 0)))
        return refuse(at, COMMA_ADVICE);
    for (size_t axis = 0; axis < 2; axis++) {
        const json_t *number = json_array_get(position, axis);
        if (!json_is_number(number))
            return refuse(at, "its coordinates are not pairs of numbers, nested as its type needs");
        xy[axis] = json_number_value(number);
    }
    return SURFSIM_OK;
}

/* Appends to the `*count` points of `xy`. A ring that is left open is closed. */
static surfsim_status read_path(const walk *at, const json_t *path, bool is_ring, double *xy,
                                size_t *count)
{
    const size_t first = *count;
    for (size_t i = 0; i < json_array_size(path); i++) {
        const json_t *position = json_array_get(path, i);
        SS_TRY(read_position(at, position, xy + 2 * (*count)++));
        if (json_array_size(position) != json_array_size(json_array_get(path, 0)))
            return refuse(at, COMMA_ADVICE);
    }
    if (*count - first < (is_ring ? 3 : 2))
        return refuse(at, is_ring ? "a ring of a polygon needs at least three points"
                                  : "a line needs at least two points");
    const double *start = xy + 2 * first, *last = xy + 2 * (*count - 1);
    if (is_ring && (start[0] != last[0] || start[1] != last[1]))
        memcpy(xy + 2 * (*count)++, start, 2 * sizeof *xy);
    return SURFSIM_OK;
}

static surfsim_status read_polygon(const walk *at, const json_t *rings, ssio_feature *feature)
{
    size_t room = 0, count = 0;
    for (size_t i = 0; i < json_array_size(rings); i++)
        room += json_array_size(json_array_get(rings, i)) + 1;
    SS_TRY(SSIO_ALLOC(at->ctx, feature->xy_m, 2 * room));
    SS_TRY(SSIO_ALLOC(at->ctx, feature->hole_ends, json_array_size(rings)));
    SS_TRY(read_path(at, json_array_get(rings, 0), true, feature->xy_m, &count));
    feature->point_count = count;
    for (size_t i = 1; i < json_array_size(rings); i++) {
        SS_TRY(read_path(at, json_array_get(rings, i), true, feature->xy_m, &count));
        feature->hole_ends[feature->hole_count++] = count;
    }
    return SURFSIM_OK;
}

static surfsim_status add_part(walk *at, ssio_feature_kind kind, const json_t *coordinates)
{
    ssio_features *features = at->features;
    if (!json_is_array(coordinates))
        return refuse(at, "it lacks its list of coordinates");
    if (json_array_size(coordinates) == 0)
        return SURFSIM_OK;
    const size_t index = features->count++;
    if (!features->items)
        return SURFSIM_OK;
    ssio_feature *feature = &features->items[index];
    *feature = (ssio_feature){.kind = kind,
                              .number = at->number,
                              .properties = features->properties + at->first_property,
                              .property_count = features->property_count - at->first_property};
    if (kind == SSIO_FEATURE_POLYGON)
        return read_polygon(at, coordinates, feature);
    SS_TRY(SSIO_ALLOC(at->ctx, feature->xy_m, 2 * json_array_size(coordinates)));
    if (kind == SSIO_FEATURE_LINE)
        return read_path(at, coordinates, false, feature->xy_m, &feature->point_count);
    feature->point_count = 1;
    return read_position(at, coordinates, feature->xy_m);
}

static surfsim_status add_geometry(walk *at, const json_t *geometry)
{
    static const char *const types[] = {[SSIO_FEATURE_POINT] = "Point",
                                        [SSIO_FEATURE_LINE] = "LineString",
                                        [SSIO_FEATURE_POLYGON] = "Polygon"};
    const json_t *coordinates = ssio_json_member(geometry, "coordinates");
    const char *type = type_of(geometry);
    const bool is_multi = ss_starts_alike(type, "Multi");
    for (size_t kind = 0; kind < SS_COUNT(types); kind++) {
        if (!ss_alike(type + (is_multi ? strlen("Multi") : 0), types[kind]))
            continue;
        if (!is_multi || !json_is_array(coordinates))
            return add_part(at, (ssio_feature_kind)kind, coordinates);
        for (size_t i = 0; i < json_array_size(coordinates); i++)
            SS_TRY(add_part(at, (ssio_feature_kind)kind, json_array_get(coordinates, i)));
        return SURFSIM_OK;
    }
    return ssio_fail(at->ctx, SURFSIM_ERR_ARGUMENT,
                     "%s: feature %zu has the type \"%.40s\"; accepted: Point, LineString, Polygon "
                     "and their Multi forms",
                     at->path, at->number, type);
}

/* A bare geometry counts as a feature without properties. */
static surfsim_status add_feature(walk *at, json_t *feature)
{
    at->number++;
    at->first_property = at->features->property_count;
    const char *name;
    json_t *value, *properties = ssio_json_member(feature, "properties");
    json_object_foreach(properties, name, value) SS_TRY(add_property(at, name, value));
    const json_t *geometry =
        ss_alike(type_of(feature), "Feature") ? ssio_json_member(feature, "geometry") : feature;
    const json_t *members = ssio_json_member(geometry, "geometries");
    const size_t earlier = at->features->count;
    for (size_t i = 0; i < json_array_size(members); i++)
        SS_TRY(add_geometry(at, json_array_get(members, i)));
    if (!members && geometry && !json_is_null(geometry))
        SS_TRY(add_geometry(at, geometry));
    if (at->features->count == earlier && at->features->items)
        ssio_warn(at->ctx, "%s: feature %zu has no geometry, and is left out", at->path,
                  at->number);
    return SURFSIM_OK;
}

static surfsim_status add_features(walk at, json_t *root)
{
    if (!ss_alike(type_of(root), "FeatureCollection"))
        return add_feature(&at, root);
    const json_t *list = ssio_json_member(root, "features");
    for (size_t i = 0; i < json_array_size(list); i++) {
        SS_TRY(ssio_item_progress(at.ctx, i, json_array_size(list)));
        SS_TRY(add_feature(&at, json_array_get(list, i)));
    }
    return SURFSIM_OK;
}

static surfsim_status read_root(surfsim_context *ctx, const char *path, json_t *root,
                                const ssio_raster *terrain, ssio_features *features)
{
    if (!*type_of(root))
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "%s is not GeoJSON: it has no \"type\"", path);
    ssio_features counted = {.items = NULL};
    SS_TRY(add_features((walk){.ctx = ctx, .path = path, .features = &counted}, root));
    if (counted.count == 0)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                         "%s holds no shapes; in QGIS, save the layer's edits first", path);
    SS_TRY(SSIO_ALLOC(ctx, features->items, counted.count));
    SS_TRY(SSIO_ALLOC(ctx, features->properties, counted.property_count));
    SS_TRY(add_features((walk){.ctx = ctx, .path = path, .features = features}, root));
    const json_t *system = ssio_json_member(ssio_json_member(root, "crs"), "properties");
    SS_TRY(ssio_features_place(ctx, path, json_string_value(ssio_json_member(system, "name")),
                               terrain, features));
    ssio_features_share_out(features);
    return SURFSIM_OK;
}

static bool names_other_format(const char *path)
{
    static const char *const endings[] = {".shp", ".gpkg", ".kml", ".kmz", ".gml", ".gpx", ".fgb"};
    for (size_t i = 0; i < SS_COUNT(endings); i++)
        if (ss_ends_alike(path, endings[i]))
            return true;
    return false;
}

bool ssio_names_shapes(const char *path)
{
    return ss_ends_alike(path, ".geojson") || ss_ends_alike(path, ".json") ||
           names_other_format(path);
}

surfsim_status ssio_geojson_read(surfsim_context *ctx, const char *path, const ssio_raster *terrain,
                                 ssio_features *features)
{
    *features = (ssio_features){.items = NULL};
    if (names_other_format(path)) {
        char word[SSIO_SHELL_WORD_BYTES];
        ssio_shell_word(path, word);
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                         "%s is not GeoJSON. Convert it with: ogr2ogr converted.geojson %s", path,
                         word);
    }
    json_t *root;
    SS_TRY(ssio_json_read_file(ctx, path, &root));
    const surfsim_status status = read_root(ctx, path, root, terrain, features);
    json_decref(root);
    if (status != SURFSIM_OK)
        ssio_features_release(features);
    return status;
}
