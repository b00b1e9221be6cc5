/* A pattern as a slice sees it: cut along one line, and the same all the way across. */
#include "core/error.h"
#include "wafer/pattern.h"

#include <stdlib.h>

typedef struct crossing {
    double along_um;
    int winding;
} crossing;

static int compare_crossings(const void *one, const void *other)
{
    const crossing *a = one, *b = other;
    return a->along_um != b->along_um ? SS_ORDER(a->along_um, b->along_um)
                                      : a->winding - b->winding;
}

/* A vertex on the line counts as below it, so that shapes that abut along it leave no gap. */
static size_t find_crossings(const ss_slice *slice, const double *xy_um, size_t vertex_count,
                             crossing *found)
{
    const int across = slice->axis, along = !across;
    size_t count = 0;
    for (size_t v = 0; v < vertex_count; v++) {
        const double *from = xy_um + 2 * v, *to = xy_um + 2 * ((v + 1) % vertex_count);
        const int winding = (to[across] > slice->at_um) - (from[across] > slice->at_um);
        if (winding == 0)
            continue;
        const double share = (slice->at_um - from[across]) / (to[across] - from[across]);
        found[count++] = (crossing){from[along] + share * (to[along] - from[along]), winding};
    }
    qsort(found, count, sizeof *found, compare_crossings);
    return count;
}

static void add_strip(const ss_slice *slice, double from_um, double to_um, ss_pattern *strips)
{
    for (int corner = 0; corner < 4; corner++) {
        double *xy_um = strips->xy_um + 2 * strips->vertex_count++;
        xy_um[!slice->axis] = corner == 1 || corner == 2 ? to_um : from_um;
        xy_um[slice->axis] = slice->at_um + (corner < 2 ? -slice->reach_um : slice->reach_um);
    }
    strips->vertex_counts[strips->polygon_count++] = 4;
}

static void cut_polygons(const ss_slice *slice, const ss_pattern *pattern, crossing *crossings,
                         ss_pattern *strips)
{
    const double *xy_um = pattern->xy_um;
    for (size_t p = 0; p < pattern->polygon_count; p++) {
        const size_t count = find_crossings(slice, xy_um, pattern->vertex_counts[p], crossings);
        xy_um += 2 * pattern->vertex_counts[p];
        double from_um = 0;
        int winding = 0;
        for (size_t c = 0; c < count; c++) {
            from_um = winding == 0 ? crossings[c].along_um : from_um;
            winding += crossings[c].winding;
            if (winding == 0 && crossings[c].along_um > from_um)
                add_strip(slice, from_um, crossings[c].along_um, strips);
        }
    }
}

surfsim_status ss_pattern_slice(surfsim_context *ctx, const ss_slice *slice, ss_pattern *pattern)
{
    ss_pattern strips = *pattern;
    strips.polygon_count = strips.vertex_count = 0;
    /* Each strip takes two edges. */
    const size_t most_strips = pattern->vertex_count / 2;
    strips.xy_um = ss_alloc(ctx, 8 * most_strips, sizeof *strips.xy_um);
    strips.vertex_counts = ss_alloc(ctx, most_strips, sizeof *strips.vertex_counts);
    crossing *crossings = ss_alloc(ctx, pattern->vertex_count, sizeof *crossings);
    const bool has_room = strips.xy_um && strips.vertex_counts && crossings;
    if (has_room)
        cut_polygons(slice, pattern, crossings, &strips);
    if (has_room && strips.polygon_count == 0 && pattern->polygon_count > 0)
        ss_warn(ctx, "the slice at %c = %g µm crosses none of the mask's shapes. %s",
                "xy"[slice->axis], slice -> at_um,
                pattern -> drawn == SURFSIM_DRAWN_OPEN ? "The film has no opening"
                                                       : "No film is left");
    free(crossings);
    ss_pattern_release(pattern);
    *pattern = strips;
    return has_room ? SURFSIM_OK : SURFSIM_ERR_MEMORY;
}
