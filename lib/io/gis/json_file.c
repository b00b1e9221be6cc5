#include "io/gis/json_file.h"

#include "core/ascii.h"
#include "core/c_locale.h"
#include "io/file.h"
#include "io/input.h"
#include "io/report.h"
#include "io/typed.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_FILE_BYTES = 64 << 20,
    MOST_VALUES = 2000000,
    MOST_DEPTH = 32,
    BYTES_BETWEEN_REPORTS = 1 << 18
};

/* Jansson takes some hundred bytes for each value, and has no limit of its own on their number. */
static surfsim_status check_size(surfsim_context *ctx, const char *path, const char *text,
                                 size_t length)
{
    size_t values = 0, line = 1;
    long depth = 0;
    bool is_quoted = false;
    for (size_t at = 0; at < length; at++) {
        SS_TRY(ssio_cell_progress(ctx, at, length));
        const char character = text[at];
        line += character == '\n';
        is_quoted ^= character == '"';
        at += is_quoted && character == '\\';
        if (is_quoted)
            continue;
        const bool opens = character == '[' || character == '{';
        depth += opens - (character == ']' || character == '}');
        values += opens || character == ',';
        if (depth > MOST_DEPTH)
            return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                             "%s:%zu: lists and objects are nested too deeply; the limit is %d",
                             path, line, MOST_DEPTH);
        if (values > MOST_VALUES)
            return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                             "%s has more than %d values; thin it out with ogr2ogr -simplify", path,
                             MOST_VALUES);
    }
    return SURFSIM_OK;
}

typedef struct feeder {
    surfsim_context *ctx;
    const char *text;
    size_t length, fed, reported;
    surfsim_status status;
    locale_t host_locale;
} feeder;

static size_t feed(void *buffer, size_t room, void *user)
{
    feeder *in = user;
    if (in->fed - in->reported >= BYTES_BETWEEN_REPORTS) {
        in->reported = in->fed;
        ss_c_locale_leave(in->host_locale);
        in->status = ssio_read_progress(in->ctx, (double)in->fed, (double)in->length);
        in->host_locale = ss_c_locale_enter();
    }
    if (in->status != SURFSIM_OK)
        return 0;
    const size_t count = strnlen(in->text + in->fed, room);
    memcpy(buffer, in->text + in->fed, count);
    in->fed += count;
    return count;
}

static surfsim_status parse(feeder in, const char *path, json_t **root)
{
    SS_TRY(check_size(in.ctx, path, in.text, in.length));
    json_error_t error;
    in.host_locale = ss_c_locale_enter();
    *root = json_load_callback(feed, &in, JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &error);
    ss_c_locale_leave(in.host_locale);
    if (*root && in.status == SURFSIM_OK)
        return SURFSIM_OK;
    json_decref(*root);
    *root = NULL;
    SS_TRY(in.status);
    if (!error.text[0] || json_error_code(&error) == json_error_out_of_memory)
        return ssio_fail(in.ctx, SURFSIM_ERR_MEMORY, "out of memory in %s", path);
    return ssio_fail(in.ctx, SURFSIM_ERR_ARGUMENT, "%s:%d:%d: this is not valid GeoJSON: %s", path,
                     error.line, error.column, error.text);
}

surfsim_status ssio_json_read_file(surfsim_context *ctx, const char *path, json_t **root)
{
    char *text;
    *root = NULL;
    SS_TRY(ssio_read_text(ctx, path, MOST_FILE_BYTES, &text));
    ssio_make_plain(text);
    ssio_straighten_quotes(text);
    const surfsim_status status =
        parse((feeder){.ctx = ctx, .text = text, .length = strlen(text)}, path, root);
    free(text);
    return status;
}

json_t *ssio_json_member(const json_t *object, const char *name)
{
    json_t *value = json_object_get(object, name);
    if (value)
        return value;
    const char *key;
    json_object_foreach((json_t *)object, key, value)
    {
        if (ss_alike(key, name))
            return value;
    }
    return NULL;
}
