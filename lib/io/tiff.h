/* Writes a field as an uncompressed float32 GeoTIFF. */
#ifndef SSIO_TIFF_H
#define SSIO_TIFF_H

#include <surfsim/field.h>

/* The view's last row comes first. Its origin and spacing go into the tie-point and scale tags. */
surfsim_status ssio_write_tiff(surfsim_context *ctx, const char *path, const surfsim_view *view);

#endif
