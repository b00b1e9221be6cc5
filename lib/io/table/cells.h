/* The words, numbers and units in the cells of a table that a person has typed. */
#ifndef SSIO_TABLE_CELLS_H
#define SSIO_TABLE_CELLS_H

#include "io/table/csv.h"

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
    const char *unit;      /* the rest of the cell */
    char decimal_mark;     /* '.', ',' or 0 */
    bool may_be_thousands; /* as in 1,455 and 1.455 */
} ssio_number_cell;

/* False unless the cell is a number, followed at most by the words of a unit. */
bool ssio_parse_number_cell(const char *cell, ssio_number_cell *out);

/* True if some number in the column can only be read with a decimal comma. */
bool ssio_has_decimal_comma(ssio_csv body, int column);
/* True if the number's mark may separate thousands, given how the table marks decimals. */
bool ssio_is_ambiguous(const ssio_number_cell *cell, bool has_decimal_comma);

bool ssio_is_comment(const ssio_csv_row *row);
/* A cell without a heading may be a remark, but if it is a number a comma has split another. */
bool ssio_has_stray_number(const ssio_csv_row *row, int column_count);

#endif
