#include "geometry/poisson/facing.h"

#include "geometry/poisson/orient.h"

/* A surface is a scan if its vector area along z is this share of its area, and of the area that
 * it shows from above and below. */
#define SCAN_SHARE_OF_AREA 0.2
#define SCAN_SHARE_OF_VIEWS 0.7
/* It is closed enough to have an inside if its vector area is less than this share of its area. */
#define CLOSED_SHARE 0.25
/* The volume tells inside from outside if three times it, over the area, is this many sides of the
 * cube. Below that it may be lost in the errors of the areas. */
#define CLEAR_THICKNESS 0.05

typedef struct totals {
    double area, views; /* `views` is the area seen along z, from both ends */
    ss_vec3 vector_area, moment;
    double flux; /* of the position: three times the volume, if the surface is closed */
    double reach[6], facing[6]; /* of the outermost patch along +x, -x, +y and so on, that way */
} totals;

static void note_outermost(const poisson_patch *patch, totals *sum)
{
    for (int way = 0; way < 6; way++) {
        const double along = patch->centre[way / 2], reach = way % 2 ? 1 - along : along;
        if (reach > sum->reach[way]) {
            sum->reach[way] = reach;
            sum->facing[way] = way % 2 ? -patch->normal[way / 2] : patch->normal[way / 2];
        }
    }
}

static bool is_inside_out(const totals *sum)
{
    if (sum->flux >= 0 || sqrt(ss_norm2(sum->vector_area)) > CLOSED_SHARE * sum->area)
        return false;
    double facing = 0;
    for (int way = 0; way < 6; way++)
        facing += sum->facing[way];
    return facing < 0 || sum->flux < -CLEAR_THICKNESS * sum->area;
}

/* Adds the surface that is resolved at this depth and, unless it is the last, no deeper. */
static surfsim_status add_up(surfsim_context *ctx, const ss_patches *level, bool is_last,
                             totals *sum)
{
    void *mapped_patches = NULL, *mapped_weights = NULL;
    surfsim_status status = ss_buffer_map(ctx, &level->patches, SS_READ, &mapped_patches);
    if (status == SURFSIM_OK)
        status = ss_buffer_map(ctx, &level->weights, SS_READ, &mapped_weights);
    const double face = ldexp(1, -2 * (int)level->depth);
    for (uint32_t i = 0; status == SURFSIM_OK && i < level->count; i++) {
        const poisson_patch *patch = (const poisson_patch *)mapped_patches + i;
        const poisson_weight *weight = (const poisson_weight *)mapped_weights + i;
        const double area = face * weight->area * (weight->share - (is_last ? 0 : weight->passed));
        const ss_vec3 centre = ss_widen(patch->centre), normal = ss_widen(patch->normal);
        sum->area += area;
        sum->views += area * fabs(normal.z);
        sum->vector_area = ss_add(sum->vector_area, ss_scale(normal, area));
        sum->moment = ss_add(sum->moment, ss_scale(centre, area));
        sum->flux += area * (ss_dot(normal, centre) + patch->offset);
        if (is_last)
            note_outermost(patch, sum);
        status = ss_poll(ctx, i);
    }
    ss_buffer_unmap(ctx, &level->patches, mapped_patches);
    ss_buffer_unmap(ctx, &level->weights, mapped_weights);
    return status;
}

surfsim_status ss_survey_facing(surfsim_context *ctx, const ss_patches *by_depth, uint32_t last,
                                int32_t *shape, bool *point_inwards)
{
    totals sum = {0};
    for (uint32_t depth = POISSON_FULL_DEPTH; depth <= last; depth++)
        SS_TRY(add_up(ctx, &by_depth[depth], depth == last, &sum));
    sum.flux -= ss_dot(sum.vector_area, sum.moment) / sum.area;

    const double upwards = sum.vector_area.z;
    if (*shape == SURFSIM_CLOUD_AUTO)
        *shape =
            fabs(upwards) > fmax(SCAN_SHARE_OF_AREA * sum.area, SCAN_SHARE_OF_VIEWS * sum.views)
                ? SURFSIM_CLOUD_SCAN
                : SURFSIM_CLOUD_CLOSED;
    if (*shape == SURFSIM_CLOUD_SCAN)
        *point_inwards = upwards < -SCAN_SHARE_OF_VIEWS * sum.views;
    else
        *point_inwards = is_inside_out(&sum);
    return SURFSIM_OK;
}
