/* Numbers in files that hold millions of them. */
#ifndef SSIO_DECIMAL_H
#define SSIO_DECIMAL_H

/* Parses the number that starts `text` and returns its end, or NULL if there is none. It is rounded
 * as strtod rounds it, several times faster. The decimal mark is '.' or `other_mark`. The words
 * that programs print for NaN, infinity or an error give NaN, and overflow gives infinity. */
const char *ssio_scan_decimal(const char *text, char other_mark, double *value);

#endif
