/* Builds indented JSON in memory. A failed allocation is remembered, so callers check once. */
#ifndef SSIO_JSON_H
#define SSIO_JSON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Starts zeroed, as the inside of the outermost object; free() releases `text`. */
typedef struct ssio_json {
    char *text;
    size_t length, capacity;
    int depth;
    bool needs_comma;
    bool out_of_memory;
} ssio_json;

/* `key` is NULL for an item of a list. `bracket` is '{' or '[' to open, '}' or ']' to close. */
void ssio_json_open(ssio_json *json, const char *key, char bracket);
void ssio_json_close(ssio_json *json, char bracket);

/* Bytes that are not UTF-8 become U+FFFD. NULL, NaN and infinity become null. */
void ssio_json_text(ssio_json *json, const char *key, const char *text);
void ssio_json_number(ssio_json *json, const char *key, double value);
/* With all its digits, where the other gives nine. */
void ssio_json_exact(ssio_json *json, const char *key, double value);
void ssio_json_numbers(ssio_json *json, const char *key, const double *values, size_t count);
void ssio_json_count(ssio_json *json, const char *key, uint64_t value);
void ssio_json_flag(ssio_json *json, const char *key, bool value);

/* Adds a text to a list, unless the list has it. True if it was new. */
bool ssio_json_text_once(ssio_json *list, const char *text);

/* Adds all that was built in `part`, at the present depth. */
void ssio_json_splice(ssio_json *json, const ssio_json *part);

#endif
