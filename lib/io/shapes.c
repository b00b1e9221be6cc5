#include "core/memory.h"
#include "io/mask_file.h"
#include "io/report.h"

#include <stdlib.h>

surfsim_status ssio_shapes_add(surfsim_context *ctx, ssio_shapes *shapes, const double *xy_um,
                               size_t vertex_count)
{
    SS_TRY(SS_RESERVE(ctx, shapes->vertex_counts, shapes->capacity, shapes->count + 1));
    SS_TRY(ss_reserve(ctx, &shapes->xy_um, &shapes->vertex_capacity,
                      shapes->vertex_count + vertex_count, sizeof(double[2])));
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
