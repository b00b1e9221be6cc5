/* What a surfsim_layout holds. */
#ifndef SSIO_LAYOUT_H
#define SSIO_LAYOUT_H

#include "io/mask_file.h"

#include <surfsim/io.h>

struct surfsim_layout {
    ssio_shapes shapes;
};

/* Bits, so that they make sets. */
typedef enum ssio_mask_format {
    SSIO_GDS_FILE = 1,
    SSIO_DXF_FILE = 2,
    SSIO_PNG_FILE = 4
} ssio_mask_format;

ssio_mask_format ssio_mask_format_of(const char *path);

#endif
