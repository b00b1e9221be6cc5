/* The words of a text file that may be gzipped and too large to hold. Blanks, semicolons and
 * quotes part them. */
#ifndef SSIO_GIS_SCANNER_H
#define SSIO_GIS_SCANNER_H

#include "io/gis/stream.h"

enum {
    SSIO_MOST_TITLE_LINES = 32
};

typedef struct ssio_scanner {
    surfsim_context *ctx;
    const char *path;
    ssio_stream stream;
    bool has_ended; /* the stream has; the buffer may hold more */
    char *buffer, *next, *end;
    const char *word;   /* empty at the end of the file; valid until the next is scanned */
    size_t line;        /* of the word, from 1 */
    char after_word;    /* the blank that the word's terminator replaced */
    bool commas_part;   /* the words, as in a grid that was saved as CSV */
    bool has_semicolon; /* it was saved as CSV where commas mark decimals */
    bool has_comma;     /* the buffer has one, so the word may */
} ssio_scanner;

/* Close the scanner even after a failure. */
surfsim_status ssio_scanner_open(surfsim_context *ctx, const char *path, ssio_scanner *scanner);
void ssio_scanner_close(ssio_scanner *scanner);
surfsim_status ssio_scan_word(ssio_scanner *scanner);

/* A number with a decimal point or comma and perhaps marks of thousands, rounded as strtod rounds
 * it; or NaN, for the words that programs print for it and for infinity. */
bool ssio_parse_grid_value(const char *word, double *value);

#endif
