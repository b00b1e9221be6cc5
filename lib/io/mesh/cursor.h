/* A place among the words of a text mesh file. */
#ifndef SSIO_MESH_CURSOR_H
#define SSIO_MESH_CURSOR_H

#include "io/mesh/soup.h"

typedef struct ssio_cursor {
    const char *at; /* in terminated text; a line ends in LF, CR LF or CR */
    size_t line;    /* from 1 */
} ssio_cursor;

/* A word for a message: cut short, and in ASCII, so that a no-break space shows as <U+00A0>. */
typedef struct ssio_quote {
    char text[40];
} ssio_quote;

static inline bool ssio_ends_line(char character)
{
    return character == '\n' || character == '\r' || !character;
}

static inline bool ssio_ends_word(char character)
{
    return (unsigned char)character <= ' ';
}

static inline void ssio_skip_blanks(ssio_cursor *cursor)
{
    while (ssio_ends_word(*cursor->at) && !ssio_ends_line(*cursor->at))
        cursor->at++;
}

/* Goes to the start of the next line, or the end of the text. */
void ssio_skip_line(ssio_cursor *cursor);
/* Goes over blanks and the ends of lines. False at the end of the text. */
bool ssio_find_word(ssio_cursor *cursor);
/* Both go over the word and the blanks after it. `word` is in lower case, and matches any. */
void ssio_skip_word(ssio_cursor *cursor);
bool ssio_take_word(ssio_cursor *cursor, const char *word);

/* Reads a number on this line, with a decimal point or comma, and the blanks after it. */
surfsim_status ssio_take_number(const ssio_soup *soup, ssio_cursor *cursor, double *value);

ssio_quote ssio_quote_text(const char *text, size_t length);
ssio_quote ssio_quote_word(const char *text);

#endif
