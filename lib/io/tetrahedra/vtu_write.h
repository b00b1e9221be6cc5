/* Tetrahedra as a .vtu file, compressed with zlib and in base64, so that it is well-formed XML. */
#ifndef SSIO_TETRAHEDRA_VTU_WRITE_H
#define SSIO_TETRAHEDRA_VTU_WRITE_H

#include <stdio.h>
#include <surfsim/field.h>

typedef struct ssio_vtu_writer {
    surfsim_context *ctx;
    FILE *file;
    bool rounds_to_single; /* of the float64 fields, but never the positions */
} ssio_vtu_writer;

typedef struct ssio_vtu_number {
    const char *name;
    double value;
} ssio_vtu_number;

/* Names go into the XML as they are. A view holds uint32 or float64, and shape[0] counts items. */
surfsim_status ssio_vtu_begin(const ssio_vtu_writer *out, const surfsim_view *positions,
                              const surfsim_view *corners, const ssio_vtu_number *numbers,
                              size_t number_count);
/* The fields on points come first, then this, then those on cells. */
void ssio_vtu_turn_to_cells(const ssio_vtu_writer *out);
surfsim_status ssio_vtu_put_field(const ssio_vtu_writer *out, const char *name,
                                  const surfsim_view *field);
void ssio_vtu_end(const ssio_vtu_writer *out);

#endif
