/* What a surfsim_layout holds. */
#ifndef SSIO_LAYOUT_H
#define SSIO_LAYOUT_H

#include "io/mask_file.h"

#include <surfsim/io.h>

struct surfsim_layout {
    ssio_shapes shapes;
};

bool ssio_is_png_path(const char *path);

#endif
