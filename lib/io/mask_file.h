/* Masks from GDSII, DXF and PNG files, as polygons in µm. */
#ifndef SSIO_MASK_FILE_H
#define SSIO_MASK_FILE_H

#include <surfsim/io.h>

/* Owned polygons, laid out as in surfsim_polygons. A zeroed struct is empty. */
typedef struct ssio_shapes {
    double *xy_um;
    size_t *vertex_counts;
    size_t count, vertex_count;
    size_t capacity, vertex_capacity;
    double extent_um[4]; /* x0, y0, x1, y1 of the polygons; for a PNG, of the whole picture */
} ssio_shapes;

enum {
    SSIO_GDS_ANY = -1,
    SSIO_MOST_MASK_VERTICES = 1 << 25
};

typedef struct ssio_gds_choice {
    int32_t layer;    /* SSIO_GDS_ANY: the only layer that the cell has; several are an error */
    int32_t datatype; /* SSIO_GDS_ANY: all of the layer's */
    const char *cell; /* NULL: the only top cell; several are an error */
} ssio_gds_choice;

typedef struct ssio_dxf_choice {
    const char *layer; /* NULL: the only layer with shapes; several are an error */
    const char *block; /* NULL: model space */
    double unit_um;    /* 0: the file's own, or 1 with a warning if it has none */
    int32_t nested;    /* a surfsim_nested */
} ssio_dxf_choice;

/* The readers leave `out` empty on failure, and name the file in the message. */

/* Flattens one layer of one cell. A layer with no shapes is an error that lists the others. */
surfsim_status ssio_read_gds(surfsim_context *ctx, const char *path, const ssio_gds_choice *choice,
                             ssio_shapes *out);
/* Likewise, with curves cut into chords. An outline that does not close is an error. */
surfsim_status ssio_read_dxf(surfsim_context *ctx, const char *path, const ssio_dxf_choice *choice,
                             ssio_shapes *out);
/* Dark pixels are the shapes; transparent ones count as white. The picture is upright, with its
 * lower left corner at `origin_um`, or at (0, 0) if that is NULL. */
surfsim_status ssio_read_png_mask(surfsim_context *ctx, const char *path, double pixel_um,
                                  const double origin_um[2], ssio_shapes *out);

/* Appends a copy of one polygon, and widens the extent to hold it. */
surfsim_status ssio_shapes_add(surfsim_context *ctx, ssio_shapes *shapes, const double *xy_um,
                               size_t vertex_count);
/* Valid until the shapes change. */
surfsim_polygons ssio_shapes_view(const ssio_shapes *shapes);
void ssio_shapes_release(ssio_shapes *shapes);

#endif
