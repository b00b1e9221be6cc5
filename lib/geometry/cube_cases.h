/* The table of marching cubes, derived from one rule for a cube's faces. */
#ifndef SS_GEOMETRY_CUBE_CASES_H
#define SS_GEOMETRY_CUBE_CASES_H

#include "cl/geometry/isosurface_layout.h"

#include <stdint.h>

void ss_cube_cases(uint8_t cases[ISO_CASE_COUNT][ISO_CASE_BYTES]);

#endif
