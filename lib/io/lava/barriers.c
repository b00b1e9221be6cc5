#include "core/memory.h"
#include "io/lava/keys.h"

#include <math.h>
#include <string.h>

typedef struct barrier_item {
    surfsim_context *ctx;
    ssio_lava_setting *setting;
    ssio_lava_barrier common; /* what a feature's properties do not say */
} barrier_item;

/* By its bounding box, which is enough to catch coordinates in another system. */
static bool may_touch_map(const surfsim_terrain *grid, const ssio_feature *shape, double width_m)
{
    const int64_t cells[2] = {grid->columns, grid->rows};
    for (int axis = 0; axis < 2; axis++) {
        double low_m = INFINITY, high_m = -INFINITY;
        for (size_t i = 0; i < shape->point_count; i++) {
            low_m = fmin(low_m, shape->xy_m[2 * i + axis] - grid->corner_m[axis]);
            high_m = fmax(high_m, shape->xy_m[2 * i + axis] - grid->corner_m[axis]);
        }
        if (high_m + width_m / 2 < 0 || low_m - width_m / 2 > (double)cells[axis] * grid->cell_m)
            return false;
    }
    return true;
}

static surfsim_status check_barrier(const barrier_item *item, const ssio_feature *shape,
                                    const surfsim_barrier *barrier)
{
    const char *fault = NULL;
    if (shape->kind == SSIO_FEATURE_POINT)
        fault = "a barrier is a line or a polygon, and this is a point";
    else if (shape->hole_count > 0)
        fault = "a barrier cannot have holes; draw a ring as a line with a width";
    else if (isnan(barrier->height_m))
        fault = "the barrier needs a height";
    else if (!may_touch_map(&item->setting->terrain.grid, shape, barrier->width_m))
        fault = "the barrier lies outside the map; give it in the terrain's coordinates";
    return fault ? ssio_fail(item->ctx, SURFSIM_ERR_ARGUMENT, "%s", fault) : SURFSIM_OK;
}

enum {
    PROPERTY_COUNT = 3
};

/* The keys that a feature's properties can give too. */
static void list_properties(ssio_lava_barrier *barrier, ssio_field fields[PROPERTY_COUNT])
{
    fields[0] =
        (ssio_field){"height", .number = &barrier->shape.height_m, .quantity = SSIO_LENGTH_M};
    fields[1] = (ssio_field){"width", .number = &barrier->shape.width_m, .quantity = SSIO_LENGTH_M,
                             .range = SSIO_NOT_NEGATIVE};
    fields[2] = (ssio_field){"start", .number = &barrier->start_s, .quantity = SSIO_TIME_S,
                             .range = SSIO_NOT_NEGATIVE};
}

static surfsim_status add_barrier(void *user, const ssio_feature *shape)
{
    const barrier_item *item = user;
    ssio_lava_setting *setting = item->setting;
    ssio_lava_barrier barrier = item->common;
    ssio_field properties[PROPERTY_COUNT];
    list_properties(&barrier, properties);
    for (size_t i = 0; i < PROPERTY_COUNT; i++)
        SS_TRY(ssio_lava_read_property(item->ctx, shape, &properties[i]));
    SS_TRY(check_barrier(item, shape, &barrier.shape));

    SS_TRY(SS_RESERVE_NEXT(item->ctx, setting->barriers, setting->barrier_count));
    double *xy_m;
    SS_TRY(SSIO_ALLOC(item->ctx, xy_m, 2 * shape->point_count));
    barrier.shape.xy_m = memcpy(xy_m, shape->xy_m, 2 * shape->point_count * sizeof *xy_m);
    barrier.shape.point_count = shape->point_count;
    barrier.shape.filled = shape->kind == SSIO_FEATURE_POLYGON;
    setting->barriers[setting->barrier_count++] = barrier;
    return SURFSIM_OK;
}

static surfsim_status read_item(ssio_job *job, const ssio_node *node, ssio_lava_setting *setting)
{
    static const char *const places[] = {"line", "polygon", "file", NULL};
    barrier_item item = {.ctx = job->ctx, .setting = setting, .common = {.node = node}};
    surfsim_barrier_init(&item.common.shape, sizeof item.common.shape);
    item.common.shape.height_m = NAN;
    const ssio_node *place;
    const char *name;
    ssio_field fields[] = {[PROPERTY_COUNT] = {"line", .node = &place},
                           {"polygon", .node = &place},
                           {"file", .node = &place},
                           {"name", .text = &name}};
    list_properties(&item.common, fields);
    SS_TRY(ssio_read_fields(job->ctx, node, fields, SS_COUNT(fields)));
    SS_TRY(ssio_read_one_of(job->ctx, node, places, &place));
    return ssio_lava_read_shapes(job, node, place, &setting->terrain, add_barrier, &item);
}

surfsim_status ssio_lava_read_barriers(ssio_job *job, const ssio_node *list,
                                       ssio_lava_setting *setting)
{
    for (const ssio_node *node = list ? list->first : NULL; node; node = node->next)
        SS_TRY(read_item(job, node, setting));
    return SURFSIM_OK;
}
