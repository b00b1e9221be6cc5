/* The words, numbers and units in the cells of a table that a person has typed. */
#ifndef SSIO_TABLE_CELLS_H
#define SSIO_TABLE_CELLS_H

#include "io/table/csv.h"
#include "io/typed.h"

/* `words` is in lower case, each between blanks; a cell's words are its runs of ASCII letters. */
bool ssio_has_word(const char *cell, const char *words);
/* True if the cell has a word that is in neither `words` nor a unit. */
bool ssio_has_other_word(const char *cell, const char *words);

/* Finds a unit such as nm/s or um_per_h anywhere in the cell, and gives its size in µm/min.
 * Gives 0 if there is none, and NaN if there seems to be one that is not understood. */
double ssio_find_rate_unit(const char *cell);
/* Likewise for a length, in µm. */
double ssio_find_length_unit(const char *cell);

typedef struct ssio_number_cell {
    double number;
    const char *unit; /* the rest of the cell */
    char open_mark;   /* one that may separate thousands, as in 1,455 and 1.455; or 0 */
} ssio_number_cell;

/* False unless the cell is a number, followed at most by the words of a unit. */
bool ssio_parse_number_cell(const char *cell, ssio_number_cell *out);

/* What the numbers in these columns show of the decimal mark. */
surfsim_status ssio_find_marks(surfsim_context *ctx, ssio_csv body, const int *columns,
                               size_t count, ssio_marks *out);

bool ssio_is_comment(const ssio_csv_row *row);
/* True if a decimal comma seems to have split a number in two. A cell without a heading may be a
 * remark, but not if it is a number, or if digits follow the whole number in `last_number`. */
bool ssio_has_stray_number(const ssio_csv_row *row, int last_number, int column_count);

#endif
