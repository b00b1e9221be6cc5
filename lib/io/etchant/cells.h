/* What the cells of a table of plane rates may hold. */
#ifndef SSIO_ETCHANT_CELLS_H
#define SSIO_ETCHANT_CELLS_H

#include "io/table/cells.h"

#include <surfsim/etchant.h>

/* Reads 311, "3 1 1", (311), {3,1,1}, 3-11 and the like. Signs are dropped. */
bool ssio_parse_plane(const char *cell, surfsim_plane_rate *plane);

/* False unless the cell is a number, with a rate's unit or none. */
bool ssio_parse_rate(const char *cell, ssio_number_cell *rate);

#endif
