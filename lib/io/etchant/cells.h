/* What the cells of a table of plane rates may hold. */
#ifndef SSIO_ETCHANT_CELLS_H
#define SSIO_ETCHANT_CELLS_H

#include <surfsim/etchant.h>

/* `words` is in lower case, each between blanks; a cell's words are its runs of ASCII letters. */
bool ssio_has_word(const char *cell, const char *words);
/* True if the cell has a word that is in neither `words` nor a rate's unit. */
bool ssio_has_other_word(const char *cell, const char *words);

/* Reads 311, "3 1 1", (311), {3,1,1}, 3-11 and the like. Signs are dropped. */
bool ssio_parse_plane(const char *cell, surfsim_plane_rate *plane);

/* Finds a unit such as nm/s or um_per_h anywhere in the cell, and gives its size in µm/min.
 * Gives 0 if there is none, and NaN if there seems to be one that is not understood. */
double ssio_find_rate_unit(const char *cell);

typedef struct ssio_rate_cell {
    double number;
    double unit_um_per_min; /* 0 if the cell has no unit */
    char decimal_mark;      /* '.', ',' or 0 */
    bool may_be_thousands;  /* as in 1,455 and 1.455 */
} ssio_rate_cell;

bool ssio_parse_rate(const char *cell, ssio_rate_cell *rate);

#endif
