/* Names are UTF-8 from AutoCAD 2007 on. Before, they are in the header's code page, with \U+XXXX
 * for what that lacks. */
#include "io/dxf/dxf.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    ESCAPE_BYTES = sizeof "\\U+00B5" - 1
};

/* An encoding that the system lacks is left out. */
static surfsim_status open_converter(dxf_drawing *d, const char *encoding)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter != -1)
        d->converters[d->converter_count++] = converter;
    else if (errno != EINVAL)
        return ssio_fail(d->ctx, SURFSIM_ERR_MEMORY, "out of memory for reading %s text", encoding);
    return SURFSIM_OK;
}

surfsim_status ssio_dxf_open_converters(dxf_drawing *d)
{
    /* "ANSI_1251" and "dos850" are CP1251 and CP850. */
    const char *page = d->code_page ? d->code_page : "";
    char encoding[32];
    ssio_format(encoding, sizeof encoding, "CP%ld",
                strtol(page + strcspn(page, "0123456789"), NULL, 10));
    SS_TRY(open_converter(d, "UTF-8"));
    const int before = d->converter_count;
    SS_TRY(open_converter(d, encoding));
    return d->converter_count > before ? SURFSIM_OK : open_converter(d, "CP1252");
}

void ssio_dxf_close_converters(dxf_drawing *d)
{
    while (d->converter_count > 0)
        iconv_close(d->converters[--d->converter_count]);
}

/* False if `raw` is not in the converter's encoding, or is too long. */
static bool convert(iconv_t converter, const char *raw, dxf_name *name)
{
    char *source = (char *)raw, *end = name->text;
    size_t size = strlen(raw), room = sizeof name->text - 1;
    /* The second call writes a letter that was held back for a possible accent. */
    const bool is_whole = iconv(converter, &source, &size, &end, &room) != (size_t)-1;
    iconv(converter, NULL, NULL, &end, &room);
    *end = '\0';
    return is_whole;
}

/* 0 unless `text` starts with the escape of a printable character. */
static unsigned escaped_character(const char *text)
{
    char digits[5] = "";
    if (strncmp(text, "\\U+", 3) != 0 || strspn(text + 3, "0123456789abcdefABCDEF") < 4)
        return 0;
    memcpy(digits, text + 3, 4);
    const unsigned character = (unsigned)strtoul(digits, NULL, 16);
    return character < ' ' || (character >= 0xD800 && character < 0xE000) ? 0 : character;
}

static char *put_utf8(char *out, unsigned character)
{
    const int trailing = (character >= 0x80) + (character >= 0x800);
    *out++ = (char)((trailing ? 0xFF80U >> trailing : 0) | character >> 6 * trailing);
    for (int n = trailing - 1; n >= 0; n--)
        *out++ = (char)(0x80 | (character >> 6 * n & 0x3F));
    return out;
}

dxf_name ssio_dxf_name(const dxf_drawing *d, const char *raw)
{
    dxf_name name;
    bool is_converted = false;
    for (int n = 0; n < d->converter_count && !is_converted; n++)
        is_converted = convert(d->converters[n], raw, &name);
    if (!is_converted)
        ssio_format(name.text, sizeof name.text, "%s", raw);
    char *out = name.text;
    for (const char *in = name.text; *in;) {
        const unsigned character = escaped_character(in), byte = (unsigned char)*in;
        in += character ? ESCAPE_BYTES : 1;
        if (character)
            out = put_utf8(out, character);
        else
            *out++ = (char)(byte < ' ' || (byte > '~' && !is_converted) ? '?' : byte);
    }
    *out = '\0';
    return name;
}
