#include "io/mesh/cursor.h"

#include "core/ascii.h"
#include "io/decimal.h"

#include <string.h>

void ssio_skip_line(ssio_cursor *cursor)
{
    const char *at = cursor->at;
    while (!ssio_ends_line(*at))
        at++;
    cursor->line += *at != '\0';
    cursor->at = at + (*at != '\0') + (at[0] == '\r' && at[1] == '\n');
}

bool ssio_find_word(ssio_cursor *cursor)
{
    for (ssio_skip_blanks(cursor); *cursor->at && ssio_ends_line(*cursor->at);
         ssio_skip_blanks(cursor))
        ssio_skip_line(cursor);
    return *cursor->at != '\0';
}

void ssio_skip_word(ssio_cursor *cursor)
{
    while (!ssio_ends_word(*cursor->at))
        cursor->at++;
    ssio_skip_blanks(cursor);
}

bool ssio_take_word(ssio_cursor *cursor, const char *word)
{
    const char *at = cursor->at;
    for (; *word; word++, at++)
        if (*at != *word && ss_lower(*at) != *word)
            return false;
    if (!ssio_ends_word(*at))
        return false;
    cursor->at = at;
    ssio_skip_blanks(cursor);
    return true;
}

surfsim_status ssio_take_number(const ssio_soup *soup, ssio_cursor *cursor, double *value)
{
    const char *end = ssio_scan_decimal(cursor->at, ',', value);
    if (end && (ssio_ends_word(*end) || *end == '#' || *end == '\\')) {
        cursor->at = end;
        ssio_skip_blanks(cursor);
        return SURFSIM_OK;
    }
    if (ssio_ends_line(*cursor->at))
        return ssio_soup_fail(soup, cursor->line, "the %s ends where a number should be",
                              *cursor->at ? "line" : "file");
    return ssio_soup_fail(soup, cursor->line, "\"%s\" is not a number",
                          ssio_quote_word(cursor->at).text);
}

/* The bytes of the UTF-8 character below U+10000 that starts `text`; 0 for ASCII or anything else.
 */
static size_t decode_character(const unsigned char *text, size_t length, unsigned *character)
{
    const size_t bytes = text[0] < 0xC2 || text[0] > 0xEF ? 0 : text[0] < 0xE0 ? 2 : 3;
    *character = text[0] & (0x7FU >> bytes);
    for (size_t at = 1; at < bytes; at++) {
        if (at == length || (text[at] & 0xC0) != 0x80)
            return 0;
        *character = *character << 6 | (text[at] & 0x3FU);
    }
    return bytes;
}

ssio_quote ssio_quote_text(const char *text, size_t length)
{
    ssio_quote quote = {{0}};
    size_t at = 0;
    for (size_t used = 0; at < length; used = strlen(quote.text)) {
        char piece[sizeof "<U+00A0>"] = {text[at] >= ' ' && text[at] <= '~' ? text[at] : '?'};
        unsigned character;
        const size_t bytes =
            decode_character((const unsigned char *)text + at, length - at, &character);
        if (bytes > 0)
            ssio_format(piece, sizeof piece, "<U+%04X>", character);
        const bool fits = used + strlen(piece) + sizeof "..." <= sizeof quote.text;
        ssio_format(quote.text + used, sizeof quote.text - used, "%s", fits ? piece : "...");
        at = fits ? at + (bytes ? bytes : 1) : length;
    }
    return quote;
}

ssio_quote ssio_quote_word(const char *text)
{
    size_t length = 0;
    while (length < sizeof(ssio_quote) && !ssio_ends_word(text[length]))
        length++;
    return ssio_quote_text(text, length);
}
