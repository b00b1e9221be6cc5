/* A deviation as a coloured PLY file, or as a picture. */
#include "io/mesh/deviation_map.h"

#include "core/ascii.h"
#include "core/params.h"
#include "io/report.h"

#include <math.h>
#include <stdlib.h>

static const surfsim_deviation_map_params default_params = {
    .size = sizeof default_params,
    .azimuth_deg = 30,
    .elevation_deg = 50,
};

void surfsim_deviation_map_params_init(surfsim_deviation_map_params *params, size_t size)
{
    ss_struct_write(params, size, &default_params, sizeof default_params);
}

ssio_colour ssio_diverging_ramp(double share)
{
    static const ssio_colour stops[] = {{36, 70, 160},   {64, 136, 204},  {150, 198, 228},
                                        {236, 236, 230}, {246, 186, 130}, {226, 104, 64},
                                        {166, 24, 40}};
    return ssio_along_stops(stops, SS_COUNT(stops), (share + 1) / 2);
}

/* A round number. A few stray points must not leave the rest of the map blank. */
static double choose_range(const surfsim_deviation *deviation)
{
    surfsim_deviation_info info = {.size = sizeof info};
    surfsim_deviation_describe(deviation, &info);
    const double wanted = fmin(info.max, 4 * info.rms);
    if (wanted == 0)
        return 1;
    static const double steps[] = {1, 1.5, 2, 3, 4, 5, 6, 8, 10};
    const double decade = pow(10, floor(log10(wanted)));
    size_t step = 0;
    while (steps[step] < 10 && steps[step] * decade < 0.999 * wanted)
        step++;
    return steps[step] * decade;
}

static surfsim_status write_ply(surfsim_context *ctx, const surfsim_deviation *deviation,
                                const char *path, double range)
{
    surfsim_vertex_values distances = {.name = "distance"};
    const surfsim_mesh *mesh = surfsim_deviation_mesh(deviation);
    distances.values = surfsim_deviation_distances(deviation);
    size_t count;
    surfsim_mesh_vertices(mesh, &count);
    uint8_t *colours;
    SS_TRY(SSIO_ALLOC(ctx, colours, 3 * count));
    for (size_t v = 0; v < count; v++) {
        const ssio_colour colour = ssio_diverging_ramp(distances.values[v] / range);
        colours[3 * v] = (uint8_t)lroundf(colour.red);
        colours[3 * v + 1] = (uint8_t)lroundf(colour.green);
        colours[3 * v + 2] = (uint8_t)lroundf(colour.blue);
    }
    char comment[96];
    ssio_format(comment, sizeof comment, "the distance is blue at %g and red at %g", -range, range);
    surfsim_mesh_write_params params;
    surfsim_mesh_write_params_init(&params, sizeof params);
    params.values = &distances;
    params.value_count = 1;
    params.colours = colours;
    params.comment = comment;
    const surfsim_status status = surfsim_mesh_write(ctx, mesh, path, &params);
    free(colours);
    return status;
}

surfsim_status surfsim_deviation_write_map(surfsim_context *ctx, const surfsim_deviation *deviation,
                                           const char *path,
                                           const surfsim_deviation_map_params *params)
{
    if (!ctx || !deviation || !path)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "surfsim_deviation_write_map was given NULL");
    surfsim_deviation_map_params full = default_params;
    SS_TRY(ss_params_read(ctx, &full, sizeof full, params));
    if (!(full.range >= 0 && isfinite(full.range)))
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "range is %g; it must be finite and 0 or more",
                         full.range);
    if (!isfinite(full.azimuth_deg) || !(fabs(full.elevation_deg) <= 90))
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                         "the view is from an azimuth of %g and an elevation of %g; the first must "
                         "be finite, and the second from -90 to 90",
                         full.azimuth_deg, full.elevation_deg);
    full.range = full.range > 0 ? full.range : choose_range(deviation);
    if (ss_ends_alike(path, ".ply"))
        return write_ply(ctx, deviation, path, full.range);
    if (ss_ends_alike(path, ".png"))
        return ssio_write_deviation_picture(ctx, deviation, path, &full);
    return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "%s must end in .ply or .png", path);
}
