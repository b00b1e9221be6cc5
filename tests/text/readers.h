/* Each reads one format, and prints every value that it got, so that two files can be compared. */
#ifndef TEST_TEXT_READERS_H
#define TEST_TEXT_READERS_H

#include <stdio.h>
#include <surfsim/context.h>

typedef surfsim_status reader_fn(surfsim_context *ctx, const char *path, FILE *out);

reader_fn show_recipe, show_etchant, show_plane_rates, show_effusion_rates, show_depths,
    show_raster, show_prj, show_geojson, show_points;

#endif
