#include "io/mask_file.h"
#include "io/report.h"

#include <stdlib.h>

static surfsim_status make_room(surfsim_context *ctx, ssio_shapes *shapes, size_t vertex_count)
{
    if (shapes->count == shapes->capacity) {
        const size_t capacity = 2 * shapes->capacity + 16;
        size_t *counts = ssio_realloc(ctx, shapes->vertex_counts, capacity, sizeof *counts);
        if (!counts)
            return SURFSIM_ERR_MEMORY;
        shapes->vertex_counts = counts;
        shapes->capacity = capacity;
    }
    if (!shapes->xy_um || vertex_count > shapes->vertex_capacity - shapes->vertex_count) {
        const size_t capacity = 2 * shapes->vertex_capacity + vertex_count;
        double *xy_um = ssio_realloc(ctx, shapes->xy_um, capacity, 2 * sizeof *xy_um);
        if (!xy_um)
            return SURFSIM_ERR_MEMORY;
        shapes->xy_um = xy_um;
        shapes->vertex_capacity = capacity;
    }
    return SURFSIM_OK;
}

surfsim_status ssio_shapes_add(surfsim_context *ctx, ssio_shapes *shapes, const double *xy_um,
                               size_t vertex_count)
{
    SSIO_TRY(make_room(ctx, shapes, vertex_count));
    for (size_t v = 0; v < vertex_count; v++, shapes->vertex_count++)
        for (size_t axis = 0; axis < 2; axis++) {
            const double value_um = xy_um[2 * v + axis];
            shapes->xy_um[2 * shapes->vertex_count + axis] = value_um;
            if (shapes->vertex_count == 0 || value_um < shapes->extent_um[axis])
                shapes->extent_um[axis] = value_um;
            if (shapes->vertex_count == 0 || value_um > shapes->extent_um[axis + 2])
                shapes->extent_um[axis + 2] = value_um;
        }
    shapes->vertex_counts[shapes->count++] = vertex_count;
    return SURFSIM_OK;
}

surfsim_polygons ssio_shapes_view(const ssio_shapes *shapes)
{
    return (surfsim_polygons){shapes->xy_um, shapes->vertex_counts, shapes->count};
}

void ssio_shapes_release(ssio_shapes *shapes)
{
    free(shapes->xy_um);
    free(shapes->vertex_counts);
    *shapes = (ssio_shapes){0};
}
