/* Text files in the encodings that editors and spreadsheets save, and the numbers in them. */
#include "core/c_locale.h"
#include "io/file.h"
#include "io/input.h"
#include "io/report.h"

#include <errno.h>
#include <iconv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* No character of the encodings read here takes more UTF-8 than this for each of its bytes. */
enum {
    UTF8_GROWTH = 3,
    PIECE_BYTES = 1 << 22
};

/* Text without a byte-order mark still starts with ASCII, whose UTF-16 has one zero byte. */
static const char *guess_encoding(const unsigned char *data, size_t size)
{
    if (size >= 2 && ((data[0] == 0xFF && data[1] == 0xFE) || (data[0] && !data[1])))
        return "UTF-16LE";
    if (size >= 2 && ((data[0] == 0xFE && data[1] == 0xFF) || (!data[0] && data[1])))
        return "UTF-16BE";
    return "UTF-8";
}

/* SURFSIM_ERR_ARGUMENT, with no message, if the data is not text in this encoding. */
static surfsim_status decode(surfsim_context *ctx, const char *encoding, unsigned char *data,
                             size_t size, char *text)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return errno == EINVAL ? SURFSIM_ERR_ARGUMENT
                               : ssio_fail(ctx, SURFSIM_ERR_MEMORY,
                                           "out of memory for reading %s text", encoding);
    surfsim_status status = SURFSIM_OK;
    char *source = (char *)data;
    for (size_t left = size; left > 0 && status == SURFSIM_OK;) {
        const char *piece = text;
        size_t room = left * UTF8_GROWTH < PIECE_BYTES ? left * UTF8_GROWTH : PIECE_BYTES;
        const bool is_bad =
            iconv(converter, &source, &left, &text, &room) == (size_t)-1 && errno != E2BIG;
        if (is_bad || text == piece || memchr(piece, 0, (size_t)(text - piece)))
            status = SURFSIM_ERR_ARGUMENT;
        else if (left > 0)
            status = ssio_read_progress(ctx, (double)(size - left), (double)size);
    }
    iconv_close(converter);
    *text = '\0';
    return status;
}

static surfsim_status normalise(surfsim_context *ctx, char *text, size_t size)
{
    const char *start = text, *source = text;
    while (strncmp(source, "\xEF\xBB\xBF", 3) == 0)
        source += 3;
    for (size_t done = 1; *source; source++, done++) {
        const bool is_dos_end_mark = source[0] == '\x1A' && !source[1];
        if (source[0] == '\r' && source[1] != '\n')
            *text++ = '\n';
        else if (source[0] != '\r' && !is_dos_end_mark)
            *text++ = *source;
        if (done % PIECE_BYTES == 0)
            SS_TRY(ssio_read_progress(ctx, (double)(source - start), (double)size));
    }
    *text = '\0';
    return SURFSIM_OK;
}

surfsim_status ssio_read_text(surfsim_context *ctx, const char *path, size_t limit_bytes,
                              char **text)
{
    unsigned char *data;
    size_t size;
    *text = NULL;
    SS_TRY(ssio_input_read_whole(ctx, path, limit_bytes, &data, &size));
    char *decoded = ssio_alloc(ctx, size + 1, UTF8_GROWTH);
    surfsim_status status =
        decoded ? decode(ctx, guess_encoding(data, size), data, size, decoded) : SURFSIM_ERR_MEMORY;
    if (status == SURFSIM_ERR_ARGUMENT)
        status = decode(ctx, "WINDOWS-1252", data, size, decoded);
    free(data);
    if (status == SURFSIM_ERR_ARGUMENT)
        ssio_set_message(ctx, "%s is not a text file; save it as UTF-8", path);
    if (status == SURFSIM_OK)
        status = normalise(ctx, decoded, size);
    if (status == SURFSIM_OK)
        *text = decoded;
    else
        free(decoded);
    return status;
}

surfsim_status ssio_make_text(surfsim_context *ctx, unsigned char **data, size_t size)
{
    const char *encoding = guess_encoding(*data, size);
    if (strcmp(encoding, "UTF-8") != 0) {
        char *decoded = ssio_alloc(ctx, size + 1, UTF8_GROWTH);
        const surfsim_status status =
            decoded ? decode(ctx, encoding, *data, size, decoded) : SURFSIM_ERR_MEMORY;
        if (status != SURFSIM_OK) {
            free(decoded);
            return status;
        }
        free(*data);
        *data = (unsigned char *)decoded;
        size = strlen(decoded);
    }
    char *text = (char *)*data;
    while (size > 0 && !text[size - 1])
        size--;
    if (strlen(text) < size)
        return SURFSIM_ERR_ARGUMENT;
    if (size > 0 && (text[0] == '\xEF' || text[size - 1] == '\x1A' || strchr(text, '\r')))
        return normalise(ctx, text, size);
    return SURFSIM_OK;
}

bool ssio_parse_number(const char *text, const char **end, double *value)
{
    char *stop;
    const locale_t host_locale = ss_c_locale_enter();
    const double parsed = strtod(text, &stop);
    ss_c_locale_leave(host_locale);
    const bool is_decimal = stop > text && stop <= text + strspn(text, "+-.0123456789eE");
    if (!is_decimal || !isfinite(parsed) || (!end && *stop))
        return false;
    if (end)
        *end = stop;
    *value = parsed;
    return true;
}
