#include "io/json.h"

#include "io/report.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    USUAL_DIGITS = 9,
    ALL_DIGITS = 17
};

static void put_bytes(ssio_json *json, const char *bytes, size_t count)
{
    if (json->length + count >= json->capacity && !json->out_of_memory) {
        const size_t capacity = 2 * (json->length + count) + 1;
        char *grown = realloc(json->text, capacity);
        json->out_of_memory = !grown;
        if (grown) {
            json->text = grown;
            json->capacity = capacity;
        }
    }
    if (json->out_of_memory)
        return;
    memcpy(json->text + json->length, bytes, count);
    json->length += count;
    json->text[json->length] = '\0';
}

static void put(ssio_json *json, const char *text)
{
    put_bytes(json, text, strlen(text));
}

static void put_indent(ssio_json *json, int depth)
{
    for (int i = 0; i < depth; i++)
        put(json, "  ");
}

/* The length of the well-formed character that starts `text`, or 0 (Unicode 15, table 3-7). */
static size_t utf8_length(const unsigned char *text)
{
    const unsigned lead = text[0];
    if (lead < 0x80)
        return 1;
    if (lead < 0xC2 || lead > 0xF4)
        return 0;
    const size_t length = 2 + (lead >= 0xE0) + (lead >= 0xF0);
    for (size_t i = 1; i < length; i++)
        if ((text[i] & 0xC0) != 0x80)
            return 0;
    const bool is_overlong = (lead == 0xE0 && text[1] < 0xA0) || (lead == 0xF0 && text[1] < 0x90);
    const bool is_no_character =
        (lead == 0xED && text[1] > 0x9F) || (lead == 0xF4 && text[1] > 0x8F);
    return is_overlong || is_no_character ? 0 : length;
}

static void put_string(ssio_json *json, const char *text)
{
    put(json, "\"");
    while (*text) {
        const unsigned char first = (unsigned char)*text;
        const size_t length = utf8_length((const unsigned char *)text);
        if (length == 0 || first < ' ') {
            char escape[8];
            ssio_format(escape, sizeof escape, "\\u%04x", length ? first : 0xFFFD);
            put(json, escape);
            text++;
            continue;
        }
        if (first == '"' || first == '\\')
            put(json, "\\");
        put_bytes(json, text, length);
        text += length;
    }
    put(json, "\"");
}

static void put_number(ssio_json *json, double value, int digits)
{
    char text[32] = "null";
    if (isfinite(value))
        ssio_format(text, sizeof text, "%.*g", digits, value == 0 ? 0 : value);
    put(json, text);
}

static void start_member(ssio_json *json, const char *key)
{
    put(json, json->needs_comma ? ",\n" : "\n");
    put_indent(json, json->depth + 1);
    if (key) {
        put_string(json, key);
        put(json, ": ");
    }
    json->needs_comma = true;
}

void ssio_json_open(ssio_json *json, const char *key, char bracket)
{
    start_member(json, key);
    put_bytes(json, &bracket, 1);
    json->depth++;
    json->needs_comma = false;
}

void ssio_json_close(ssio_json *json, char bracket)
{
    if (json->needs_comma) {
        put(json, "\n");
        put_indent(json, json->depth);
    }
    put_bytes(json, &bracket, 1);
    json->depth--;
    json->needs_comma = true;
}

void ssio_json_text(ssio_json *json, const char *key, const char *text)
{
    start_member(json, key);
    if (text)
        put_string(json, text);
    else
        put(json, "null");
}

/* No text holds a line break, so a match is a whole item. */
bool ssio_json_text_once(ssio_json *list, const char *text)
{
    const size_t end = list->length, start = end + list->needs_comma;
    ssio_json_text(list, NULL, text);
    if (list->out_of_memory || strstr(list->text, list->text + start) == list->text + start)
        return true;
    list->length = end;
    list->text[end] = '\0';
    return false;
}

void ssio_json_number(ssio_json *json, const char *key, double value)
{
    start_member(json, key);
    put_number(json, value, USUAL_DIGITS);
}

void ssio_json_exact(ssio_json *json, const char *key, double value)
{
    start_member(json, key);
    put_number(json, value, ALL_DIGITS);
}

void ssio_json_numbers(ssio_json *json, const char *key, const double *values, size_t count)
{
    start_member(json, key);
    put(json, "[");
    for (size_t i = 0; i < count; i++) {
        put(json, i ? ", " : "");
        put_number(json, values[i], USUAL_DIGITS);
    }
    put(json, "]");
}

void ssio_json_count(ssio_json *json, const char *key, uint64_t value)
{
    char text[32];
    ssio_format(text, sizeof text, "%" PRIu64, value);
    start_member(json, key);
    put(json, text);
}

void ssio_json_flag(ssio_json *json, const char *key, bool value)
{
    start_member(json, key);
    put(json, value ? "true" : "false");
}

void ssio_json_splice(ssio_json *json, const ssio_json *part)
{
    json->out_of_memory |= part->out_of_memory;
    if (part->length == 0)
        return;
    put(json, json->needs_comma ? "," : "");
    for (size_t i = 0; i < part->length; i++) {
        put_bytes(json, part->text + i, 1);
        if (part->text[i] == '\n')
            put_indent(json, json->depth);
    }
    json->needs_comma = true;
}
