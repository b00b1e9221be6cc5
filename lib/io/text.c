/* Text files in the encodings that editors and spreadsheets save, and the numbers in them. */
#include "io/c_locale.h"
#include "io/file.h"
#include "io/report.h"

#include <iconv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* No character of the encodings read here takes more UTF-8 than this for each of its bytes. */
enum {
    UTF8_GROWTH = 3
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

/* False if the data is not text in this encoding. */
static bool decode(const char *encoding, unsigned char *data, size_t size, char *text)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;
    char *source = (char *)data, *end = text;
    size_t room = size * UTF8_GROWTH;
    const bool converted = iconv(converter, &source, &size, &end, &room) != (size_t)-1;
    iconv_close(converter);
    *end = '\0';
    return converted && strlen(text) == (size_t)(end - text);
}

static void normalise(char *text)
{
    const char *source = text;
    while (strncmp(source, "\xEF\xBB\xBF", 3) == 0)
        source += 3;
    for (; *source; source++) {
        const bool is_dos_end_mark = source[0] == '\x1A' && !source[1];
        if (source[0] == '\r' && source[1] != '\n')
            *text++ = '\n';
        else if (source[0] != '\r' && !is_dos_end_mark)
            *text++ = *source;
    }
    *text = '\0';
}

surfsim_status ssio_read_text(surfsim_context *ctx, const char *path, size_t limit_bytes,
                              char **text)
{
    unsigned char *data;
    size_t size;
    *text = NULL;
    SSIO_TRY(ssio_read_file(ctx, path, limit_bytes, &data, &size));
    char *decoded = ssio_alloc(ctx, size + 1, UTF8_GROWTH);
    const bool is_text = decoded && (decode(guess_encoding(data, size), data, size, decoded) ||
                                     decode("WINDOWS-1252", data, size, decoded));
    free(data);
    if (!decoded)
        return SURFSIM_ERR_MEMORY;
    if (!is_text) {
        free(decoded);
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "%s is not a text file; save it as UTF-8",
                         path);
    }
    normalise(decoded);
    *text = decoded;
    return SURFSIM_OK;
}

bool ssio_make_text(unsigned char **data, size_t size)
{
    const char *encoding = guess_encoding(*data, size);
    if (strcmp(encoding, "UTF-8") != 0) {
        char *decoded = calloc(size + 1, UTF8_GROWTH);
        if (!decoded || !decode(encoding, *data, size, decoded)) {
            free(decoded);
            return false;
        }
        free(*data);
        *data = (unsigned char *)decoded;
        size = strlen(decoded);
    }
    char *text = (char *)*data;
    while (size > 0 && !text[size - 1])
        size--;
    if (strlen(text) < size)
        return false;
    if (size > 0 && (text[0] == '\xEF' || text[size - 1] == '\x1A' || strchr(text, '\r')))
        normalise(text);
    return true;
}

bool ssio_parse_number(const char *text, const char **end, double *value)
{
    char *stop;
    const locale_t host_locale = ssio_c_locale_enter();
    const double parsed = strtod(text, &stop);
    ssio_c_locale_leave(host_locale);
    const bool is_decimal = stop > text && stop <= text + strspn(text, "+-.0123456789eE");
    if (!is_decimal || !isfinite(parsed) || (!end && *stop))
        return false;
    if (end)
        *end = stop;
    *value = parsed;
    return true;
}
