/* Signs and numbers as people, word processors and spreadsheets type them. */
#ifndef SSIO_TYPED_H
#define SSIO_TYPED_H

#include <stdbool.h>
#include <stddef.h>

/* These change terminated UTF-8 in place. */

/* Makes no-break spaces and minus signs ASCII, and drops characters without a width. A dash counts
 * as a minus before a number or at the start of a line; in a name it stays. Gives the new length.
 */
size_t ssio_make_plain(char *text);
/* Makes curly double quotes straight, unless straight ones show that they are part of some name. */
void ssio_straighten_quotes(char *text);
/* Takes off a pair of straight or curly quotes round all of the text. */
void ssio_unquote(char *text);

typedef struct ssio_typed_number {
    char mark;             /* of decimals, as shown or as the mark of thousands implies; or 0 */
    bool may_be_thousands; /* as in 1,455 and 1.455, which are read with decimals */
    double value;
    char plain[128]; /* with a decimal point and no other mark */
} ssio_typed_number;

/* Reads a number such as 1234.5, 1234,5, 1,234.5, 1.234,5, 1 234,5 or 1'234.5, and gives its end,
 * or NULL as ssio_parse_number gives false. */
const char *ssio_scan_typed(const char *text, ssio_typed_number *out);

/* What a file's numbers show of its decimal marks. It starts zeroed. */
typedef struct ssio_marks {
    bool has_point, has_comma; /* some number can be read only with this one */
    bool suggests_comma;       /* as semicolons between cells do */
} ssio_marks;

/* Notes the number that starts `text`. Gives its mark if that may separate thousands, or else 0. */
char ssio_marks_note(ssio_marks *marks, const char *text);
/* True if a mark that may separate thousands is not known to be this file's for decimals. */
bool ssio_marks_leave_open(const ssio_marks *marks, char mark);

/* For a message about such a number; it takes the number's text. */
#define SSIO_OPEN_MARK_ADVICE                                                                      \
    "%.80s could mark decimals or thousands; leave out a mark of thousands, or add a 0 to the "    \
    "decimals"

#endif
