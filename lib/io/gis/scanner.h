/* The words of a text file that may be gzipped and too large to hold. */
#ifndef SSIO_GIS_SCANNER_H
#define SSIO_GIS_SCANNER_H

#include <surfsim/context.h>
#include <zlib.h>

typedef struct ssio_scanner {
    surfsim_context *ctx;
    const char *path;
    gzFile file;       /* NULL once it has all been read */
    double most_bytes; /* that the text can have, to judge by the file's size */
    char *buffer, *next, *end;
    const char *word; /* empty at the end of the file; valid until the next is scanned */
    size_t line;      /* of the word, from 1 */
    char after_word;  /* the blank that the word's terminator replaced */
} ssio_scanner;

/* Close the scanner even after a failure. */
surfsim_status ssio_scanner_open(surfsim_context *ctx, const char *path, ssio_scanner *scanner);
void ssio_scanner_close(ssio_scanner *scanner);
surfsim_status ssio_scan_word(ssio_scanner *scanner);

/* A number with a decimal point or comma, rounded as strtod rounds it; or NaN, for the words that
 * programs print for it and for infinity. */
bool ssio_parse_grid_value(const char *word, double *value);

#endif
