#include "io/mesh/cursor.h"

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
        if (*at != *word && !(*at >= 'A' && *at <= 'Z' && *at - 'A' + 'a' == *word))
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

ssio_quote ssio_quote_text(const char *text, size_t length)
{
    ssio_quote quote = {{0}};
    const size_t room = sizeof quote.text - sizeof "...";
    for (size_t at = 0; at < length && at < room; at++)
        quote.text[at] = text[at] >= ' ' && text[at] <= '~' ? text[at] : '?';
    if (length > room)
        memcpy(quote.text + room, "...", sizeof "...");
    return quote;
}

ssio_quote ssio_quote_word(const char *text)
{
    size_t length = 0;
    while (length < sizeof(ssio_quote) && !ssio_ends_word(text[length]))
        length++;
    return ssio_quote_text(text, length);
}
