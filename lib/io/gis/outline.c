/* The outline of covered cells as GeoJSON. A polygon is a patch of cells joined by their sides, and
 * no ring touches itself, as the simple-features rules demand. */
#include "io/file.h"
#include "io/gis/geojson.h"
#include "io/json.h"
#include "io/report.h"

#include <stdlib.h>

enum {
    BARE,
    COVERED,
    IN_PATCH,    /* the one being written */
    NORTH_TRACED /* in it too, and its north side is in a ring already */
};

/* Anticlockwise, so that adding 1 turns left. */
enum {
    WEST,
    SOUTH,
    EAST,
    NORTH,
    DIRECTIONS
};

typedef struct cover {
    const ssio_raster *terrain;
    ssio_cell_bounds bounds;
    int64_t width, height; /* of the bounds with a bare ring round them */
    int64_t steps[DIRECTIONS];
    uint8_t *cells;
    int64_t *patch; /* with room for every covered cell */
    size_t covered_count;
    ssio_json system; /* the member that names it */
} cover;

/* The corner of a cell that lies ahead and to the right. */
static void put_corner(FILE *file, const cover *map, int64_t cell, int direction)
{
    const surfsim_terrain *grid = &map->terrain->grid;
    const int64_t column = map->bounds.first[0] + cell % map->width - 1;
    const int64_t row = map->bounds.first[1] + cell / map->width - 1;
    const int64_t east = column + (direction == EAST || direction == NORTH);
    const int64_t north = grid->rows - row - (direction == SOUTH || direction == EAST);
    fprintf(file, "[%.15g, %.15g]", grid->corner_m[0] + (double)east * grid->cell_m,
            grid->corner_m[1] + (double)north * grid->cell_m);
}

/* Walks with the patch on the left, from the north side of `start`. Where the patch meets itself at
 * a corner the walk crosses over, which parts the bare ground there into two rings. */
static void put_ring(FILE *file, const cover *map, int64_t start)
{
    int64_t cell = start, first_cell = -1;
    int direction = WEST, first_direction = WEST;
    fputc('[', file);
    do {
        if (direction == WEST)
            map->cells[cell] = NORTH_TRACED;
        const int right = (direction + DIRECTIONS - 1) % DIRECTIONS;
        const int64_t ahead = cell + map->steps[direction];
        const bool turns_right = map->cells[ahead + map->steps[right]] >= IN_PATCH;
        if (!turns_right && map->cells[ahead] >= IN_PATCH) {
            cell = ahead;
            continue;
        }
        if (first_cell < 0) {
            first_cell = cell;
            first_direction = direction;
        }
        put_corner(file, map, cell, direction);
        fputs(", ", file);
        cell = turns_right ? ahead + map->steps[right] : cell;
        direction = turns_right ? right : (direction + 1) % DIRECTIONS;
    } while (cell != start || direction != WEST);
    put_corner(file, map, first_cell, first_direction);
    fputc(']', file);
}

static size_t flood_patch(const cover *map, int64_t seed)
{
    size_t count = 0;
    map->patch[count++] = seed;
    map->cells[seed] = IN_PATCH;
    for (size_t i = 0; i < count; i++)
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            const int64_t next = map->patch[i] + map->steps[direction];
            if (map->cells[next] == COVERED) {
                map->cells[next] = IN_PATCH;
                map->patch[count++] = next;
            }
        }
    return count;
}

/* `seed` is in the patch's top row, so the first ring is the outer one. The patch is then bare. */
static void put_polygon(FILE *file, const cover *map, int64_t seed)
{
    const size_t count = flood_patch(map, seed);
    for (size_t i = 0; i < count; i++) {
        const int64_t cell = map->patch[i];
        if (map->cells[cell] == IN_PATCH && map->cells[cell + map->steps[NORTH]] < IN_PATCH) {
            fputs(i == 0 ? "[" : ",\n ", file);
            put_ring(file, map, cell);
        }
    }
    fputc(']', file);
    for (size_t i = 0; i < count; i++)
        map->cells[map->patch[i]] = BARE;
}

static void put_feature(FILE *file, const cover *map)
{
    const double cell_m = map->terrain->grid.cell_m;
    fprintf(file,
            "\n{\"type\": \"Feature\", \"properties\": {\"area_m2\": %.15g}, \"geometry\": "
            "{\"type\": \"MultiPolygon\", \"coordinates\": [",
            (double)map->covered_count * cell_m * cell_m);
    const char *separator = "\n";
    for (int64_t cell = 0; cell < map->width * map->height; cell++)
        if (map->cells[cell] == COVERED) {
            fputs(separator, file);
            put_polygon(file, map, cell);
            separator = ",\n";
        }
    fputs("\n]}}", file);
}

static surfsim_status write_cover(surfsim_context *ctx, FILE *file, const void *content)
{
    (void)ctx;
    const cover *map = content;
    fprintf(file, "{\n  \"type\": \"FeatureCollection\",%s,\n  \"features\": [", map->system.text);
    if (map->covered_count > 0)
        put_feature(file, map);
    fputs("]\n}\n", file);
    return SURFSIM_OK;
}

/* Without this member, readers would take the coordinates for degrees. */
static void name_system(const ssio_crs *crs, ssio_json *json)
{
    char name[SSIO_CRS_TEXT_BYTES] = "LOCAL_CS[\"the terrain's\",UNIT[\"metre\",1]]";
    if (crs->epsg)
        ssio_format(name, sizeof name, "urn:ogc:def:crs:EPSG::%d", crs->epsg);
    else
        ssio_crs_get_wkt(crs, name);
    ssio_json_open(json, "crs", '{');
    ssio_json_text(json, "type", "name");
    ssio_json_open(json, "properties", '{');
    ssio_json_text(json, "name", name);
    ssio_json_close(json, '}');
    ssio_json_close(json, '}');
}

static surfsim_status mark_cover(surfsim_context *ctx, ssio_layer layer, cover *map)
{
    const surfsim_terrain *grid = &map->terrain->grid;
    const ssio_cell_bounds bounds = map->bounds = ssio_layer_bounds(grid, layer);
    map->width = bounds.end[0] - bounds.first[0] + 2;
    map->height = bounds.end[1] - bounds.first[1] + 2;
    map->steps[WEST] = -1;
    map->steps[SOUTH] = map->width;
    map->steps[EAST] = 1;
    map->steps[NORTH] = -map->width;
    SS_TRY(SSIO_ALLOC(ctx, map->cells, (size_t)(map->width * map->height)));
    for (int64_t row = bounds.first[1]; row < bounds.end[1]; row++)
        for (int64_t column = bounds.first[0]; column < bounds.end[0]; column++)
            if (ssio_layer_at(layer, (size_t)(row * grid->columns + column)) > 0) {
                map->cells[(row - bounds.first[1] + 1) * map->width + column - bounds.first[0] +
                           1] = COVERED;
                map->covered_count++;
            }
    return SSIO_ALLOC(ctx, map->patch, map->covered_count);
}

surfsim_status ssio_geojson_write_outline(surfsim_context *ctx, const char *path,
                                          const ssio_raster *terrain, ssio_layer layer)
{
    cover map = {.terrain = terrain};
    name_system(&terrain->crs, &map.system);
    surfsim_status status = map.system.out_of_memory
                                ? ssio_fail(ctx, SURFSIM_ERR_MEMORY, "out of memory for %s", path)
                                : mark_cover(ctx, layer, &map);
    if (status == SURFSIM_OK)
        status = ssio_write_file(ctx, path, write_cover, &map);
    free(map.cells);
    free(map.patch);
    free(map.system.text);
    return status;
}
