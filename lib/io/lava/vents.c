#include "core/memory.h"
#include "io/input.h"
#include "io/lava/keys.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Each vent has its own copy of its rates and points, at 16 bytes each. */
    MAX_VENTS = 1 << 19,
    MAX_VENT_PAIRS = 1 << 22
};

typedef struct id_cell {
    int64_t column, row;
    double id;
    bool has_rates;
} id_cell;

/* A raster of ids is read once, however many vents name it. */
typedef struct id_grid {
    const ssio_node *node; /* the first that names it */
    id_cell *cells;        /* those above 0 */
    size_t count;
} id_grid;

typedef struct vent_reader {
    ssio_job *job;
    ssio_lava_plan *plan;
    id_grid *grids; /* room for one an item */
    size_t grid_count, pair_count;
    /* Of the item being read. */
    const ssio_node *item;
    ssio_lava_rates rates;
    double start_s;
} vent_reader;

static bool is_border(const surfsim_terrain *grid, int64_t cell)
{
    const int64_t row = cell / grid->columns, column = cell % grid->columns;
    if (row == 0 || column == 0 || row == grid->rows - 1 || column == grid->columns - 1)
        return true;
    for (int i = 0; i < 9; i++)
        if (isnan(grid->height_m[cell + (i / 3 - 1) * grid->columns + i % 3 - 1]))
            return true;
    return false;
}

static surfsim_status check_point(surfsim_context *ctx, const ssio_raster *terrain,
                                  const double xy_m[2])
{
    const surfsim_terrain *grid = &terrain->grid;
    const int64_t cell = ssio_raster_cell_at(terrain, xy_m[0], xy_m[1]);
    const bool may_be_degrees = fabs(xy_m[0]) <= 180 && fabs(xy_m[1]) <= 90 &&
                                hypot(grid->corner_m[0], grid->corner_m[1]) > 1e4;
    if (cell < 0)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                         "the vent at %.10g, %.10g lies outside the map, which has x from %.10g to "
                         "%.10g and y from %.10g to %.10g%s",
                         xy_m[0], xy_m[1], grid->corner_m[0],
                         grid->corner_m[0] + (double)grid->columns * grid->cell_m,
                         grid->corner_m[1], ssio_raster_north_m(terrain),
                         may_be_degrees ? "; longitude and latitude can be given only in GeoJSON"
                                        : "");
    if (!is_border(grid, cell))
        return SURFSIM_OK;
    return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "the vent at %.10g, %.10g lies %s", xy_m[0],
                     xy_m[1],
                     isnan(grid->height_m[cell])
                         ? "on NODATA, where the terrain has no height"
                         : "on the map's edge or beside NODATA, so all its lava would be lost");
}

surfsim_status ssio_lava_check_vent(surfsim_context *ctx, const ssio_node *node,
                                    const ssio_raster *terrain, const double xy_m[2])
{
    return ssio_lava_blame(ctx, node, check_point(ctx, terrain, xy_m));
}

surfsim_status ssio_lava_check_vent_shape(surfsim_context *ctx, const ssio_raster *terrain,
                                          const ssio_feature *shape)
{
    if (shape->kind == SSIO_FEATURE_POLYGON)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                         "a vent is a point, or a line for a fissure, and this is a polygon");
    for (size_t i = 0; i < shape->point_count; i++)
        SS_TRY(check_point(ctx, terrain, shape->xy_m + 2 * i));
    return SURFSIM_OK;
}

static surfsim_status add_vent(void *user, const ssio_feature *shape)
{
    vent_reader *reader = user;
    surfsim_context *ctx = reader->job->ctx;
    ssio_lava_plan *plan = reader->plan;
    SS_TRY(ssio_lava_check_vent_shape(ctx, &plan->setting.terrain, shape));
    double start_s = reader->start_s, scale = 1;
    const ssio_field properties[] = {
        {"start", .number = &start_s, .quantity = SSIO_TIME_S, .range = SSIO_NOT_NEGATIVE},
        {"scale", .number = &scale, .range = SSIO_NOT_NEGATIVE}};
    for (size_t i = 0; i < SS_COUNT(properties); i++)
        SS_TRY(ssio_lava_read_property(ctx, shape, &properties[i]));

    const size_t count = reader->rates.count;
    reader->pair_count += shape->point_count + count;
    if (plan->vent_count == MAX_VENTS || reader->pair_count > MAX_VENT_PAIRS)
        return ssio_fail(
            ctx, SURFSIM_ERR_ARGUMENT,
            "there are more than %d vents, or they have more than %d points and times in all",
            MAX_VENTS, MAX_VENT_PAIRS);
    SS_TRY(ssio_item_progress(ctx, plan->vent_count, MAX_VENTS));
    SS_TRY(SS_RESERVE_NEXT(ctx, plan->vents, plan->vent_count));
    SS_TRY(ss_reserve_next(ctx, &plan->vent_nodes, plan->vent_count, sizeof(const ssio_node *)));
    double *xy_m;
    SS_TRY(SSIO_ALLOC(ctx, xy_m, 2 * (shape->point_count + count)));
    memcpy(xy_m, shape->xy_m, 2 * shape->point_count * sizeof *xy_m);
    double *times_s = xy_m + 2 * shape->point_count, *rates_m3_per_s = times_s + count;
    for (size_t i = 0; i < count; i++) {
        times_s[i] = start_s + reader->rates.times_s[i];
        rates_m3_per_s[i] = shape->share * scale * reader->rates.rates_m3_per_s[i];
    }
    plan->vent_nodes[plan->vent_count] = reader->item;
    plan->vents[plan->vent_count++] =
        (surfsim_vent){xy_m, shape->point_count, times_s, rates_m3_per_s, count};
    return SURFSIM_OK;
}

static surfsim_status list_ids(surfsim_context *ctx, const ssio_raster *ids, id_grid *grid)
{
    const int64_t columns = ids->grid.columns;
    for (int64_t cell = 0; cell < columns * ids->grid.rows; cell++) {
        SS_TRY(ssio_cell_progress(ctx, (size_t)cell, (size_t)(columns * ids->grid.rows)));
        if (ids->values[cell] <= 0)
            continue;
        if (grid->count == MAX_VENTS)
            return ssio_node_fail(ctx, grid->node,
                                  "%s has an id in more than %d cells; is it the grid of vents?",
                                  grid->node->text, MAX_VENTS);
        SS_TRY(SS_RESERVE_NEXT(ctx, grid->cells, grid->count));
        grid->cells[grid->count++] =
            (id_cell){cell % columns, cell / columns, ids->values[cell], false};
    }
    return SURFSIM_OK;
}

static surfsim_status find_grid(vent_reader *reader, const ssio_node *node, id_grid **found)
{
    for (*found = reader->grids; *found < reader->grids + reader->grid_count; ++*found)
        if (node->text && strcmp((*found)->node->text, node->text) == 0)
            return SURFSIM_OK;
    (*found)->node = node;
    reader->grid_count++;
    ssio_raster ids = {0};
    surfsim_status status = ssio_lava_read_raster(reader->job, node, SSIO_RASTER_AMOUNTS,
                                                  &reader->plan->setting.terrain, &ids);
    if (status == SURFSIM_OK)
        status = list_ids(reader->job->ctx, &ids, *found);
    ssio_raster_release(&ids);
    return status;
}

/* Each cell with the id is a vent of its own. */
static surfsim_status add_cells(vent_reader *reader, const ssio_node *node, int32_t id)
{
    surfsim_context *ctx = reader->job->ctx;
    const surfsim_terrain *map = &reader->plan->setting.terrain.grid;
    if (id == 0)
        return ssio_node_fail(ctx, node, "a vent with \"grid\" needs the key \"id\"");
    id_grid *grid;
    SS_TRY(find_grid(reader, node, &grid));
    const size_t earlier = reader->plan->vent_count;
    for (size_t i = 0; i < grid->count; i++) {
        id_cell *cell = &grid->cells[i];
        if (cell->id != id)
            continue;
        cell->has_rates = true;
        double xy_m[2] = {map->corner_m[0] + ((double)cell->column + 0.5) * map->cell_m,
                          map->corner_m[1] + ((double)(map->rows - cell->row) - 0.5) * map->cell_m};
        const ssio_feature point = {
            .kind = SSIO_FEATURE_POINT, .share = 1, .xy_m = xy_m, .point_count = 1};
        SS_TRY(ssio_lava_blame(ctx, node, add_vent(reader, &point)));
    }
    if (reader->plan->vent_count == earlier)
        return ssio_node_fail(ctx, node, "no cell of %s holds the id %d", node->text, id);
    return SURFSIM_OK;
}

static surfsim_status read_item(vent_reader *reader)
{
    static const char *const places[] = {"at", "line", "file", "grid", NULL};
    surfsim_context *ctx = reader->job->ctx;
    const ssio_node *place, *rate = NULL;
    const char *name;
    int32_t id = 0;
    reader->start_s = 0;
    const ssio_field fields[] = {
        {"at", .node = &place},
        {"line", .node = &place},
        {"file", .node = &place},
        {"name", .text = &name},
        {"grid", .node = &place},
        {"id", .integer = &id, .range = SSIO_POSITIVE},
        {"rate", .node = &rate},
        {"start", .number = &reader->start_s, .quantity = SSIO_TIME_S, .range = SSIO_NOT_NEGATIVE}};
    SS_TRY(ssio_read_fields(ctx, reader->item, fields, SS_COUNT(fields)));
    SS_TRY(ssio_read_one_of(ctx, reader->item, places, &place));
    if (!rate)
        return ssio_node_fail(ctx, reader->item,
                              "the vent has no rates; add one such as "
                              "\"rate: {constant: 5, duration: 2 d}\"");
    ssio_lava_rates_release(&reader->rates);
    SS_TRY(ssio_lava_read_rates(reader->job, rate, &reader->rates));
    if (strcmp(place->key, "grid") == 0)
        return add_cells(reader, place, id);
    return ssio_lava_read_shapes(reader->job, reader->item, place, &reader->plan->setting.terrain,
                                 add_vent, reader);
}

static surfsim_status check_ids(surfsim_context *ctx, const id_grid *grid)
{
    for (size_t i = 0; i < grid->count; i++) {
        const id_cell *cell = &grid->cells[i];
        if (!cell->has_rates)
            return ssio_node_fail(
                ctx, grid->node, "vent %g has no rates; %s has it in row %lld, column %lld",
                cell->id, grid->node->text, (long long)cell->row + 1, (long long)cell->column + 1);
    }
    return SURFSIM_OK;
}

surfsim_status ssio_lava_read_vents(ssio_job *job, const ssio_node *list, ssio_lava_plan *plan)
{
    vent_reader reader = {.job = job, .plan = plan};
    SS_TRY(SSIO_ALLOC(job->ctx, reader.grids, list->count));
    surfsim_status status = SURFSIM_OK;
    for (reader.item = list->first; reader.item && status == SURFSIM_OK;
         reader.item = reader.item->next)
        status = read_item(&reader);
    for (size_t i = 0; i < reader.grid_count; i++) {
        if (status == SURFSIM_OK)
            status = check_ids(job->ctx, &reader.grids[i]);
        free(reader.grids[i].cells);
    }
    free(reader.grids);
    ssio_lava_rates_release(&reader.rates);
    return status;
}
