/* Tables of points: their rows, and which of their columns hold what. */
#ifndef SSIO_MESH_XYZ_H
#define SSIO_MESH_XYZ_H

#include "io/mesh/cursor.h"

enum {
    SSIO_XYZ_MOST_CELLS = 64, /* further cells are counted, but not kept */
    SSIO_XYZ_POINT = 1,
    SSIO_XYZ_COMMA = 2
};

/* Without its quotes and outer blanks. */
typedef struct ssio_xyz_cell {
    const char *text;
    size_t length;
    bool is_number; /* NaN and the like are numbers, but an empty cell is not */
    double value;   /* NaN unless it is a number */
} ssio_xyz_cell;

typedef struct ssio_xyz_row {
    int count;       /* with any empty cells at the end */
    int filled;      /* without them */
    const char *end; /* of the cells: a comment or the end of the line */
    ssio_xyz_cell cells[SSIO_XYZ_MOST_CELLS];
} ssio_xyz_row;

typedef struct ssio_xyz_layout {
    char delimiter; /* ' ' stands for any run of blanks */
    int cell_count;
    int columns[6];   /* of x, y, z, nx, ny and nz; -1 for none */
    double scales[3]; /* from the units of x, y and z to that of x */
    bool is_named;    /* by a header */
} ssio_xyz_layout;

/* The length of the comment sign that `line` starts with, or 0. */
size_t ssio_xyz_comment_sign(const char *line);
void ssio_xyz_split(const char *line, char delimiter, ssio_xyz_row *row);
/* SSIO_XYZ_POINT or SSIO_XYZ_COMMA for a number's decimal mark; 0 if it has none. */
unsigned ssio_xyz_mark(const ssio_xyz_cell *cell);

/* Takes the columns from a line that names x, y and z; false if it does not. */
bool ssio_xyz_name_columns(const char *line, char delimiter, ssio_xyz_layout *layout);
/* True if the line has a heading such as "longitude". */
bool ssio_xyz_names_degrees(const char *line);
/* Judges the columns of a table without a header by rows from all through `body`. The layout has
 * its delimiter and its count, and the first numbers as x, y and z. */
void ssio_xyz_guess_columns(const ssio_soup *soup, const char *body, ssio_xyz_layout *layout);

#endif
