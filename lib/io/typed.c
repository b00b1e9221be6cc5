#include "io/typed.h"

#include "core/ascii.h"
#include "io/file.h"

#include <string.h>

static const char DIGITS[] = "0123456789";

/* The length of whichever of `signs` starts the text, or 0. The list ends with NULL. */
static size_t sign_at(const char *text, const char *const *signs)
{
    for (; *signs; signs++)
        if (strncmp(text, *signs, strlen(*signs)) == 0)
            return strlen(*signs);
    return 0;
}

#define SIGN_AT(text, ...) sign_at(text, (const char *const[]){__VA_ARGS__, NULL})

static bool dash_is_minus(const char *start, const char *dash, const char *after)
{
    if (ss_is_digit(*after) || *after == '.')
        return dash == start || strchr(" \t\n[,;:=", dash[-1]) ||
               (dash > start + 1 && strchr("eE", dash[-1]) && ss_is_digit(dash[-2]));
    while (dash > start && dash[-1] == ' ')
        dash--;
    return dash == start || dash[-1] == '\n';
}

/* Writes what stands for the sign at `sign`, and gives its length; 0 if it is to stay. */
static size_t replace_sign(const char *start, const char *sign, char **end)
{
    const size_t blank = SIGN_AT(sign, "\u00A0"), dash = SIGN_AT(sign, "\u2013", "\u2011");
    const size_t minus =
        dash && dash_is_minus(start, *end, sign + dash) ? dash : SIGN_AT(sign, "\u2212");
    if (!blank && !minus)
        return SIGN_AT(sign, "\u200B", "\uFEFF");
    *(*end)++ = blank ? ' ' : '-';
    return blank + minus;
}

size_t ssio_make_plain(char *text)
{
    char *end = text;
    for (const char *at = text; *at;) {
        const size_t length = (unsigned char)*at < 0xC2 ? 0 : replace_sign(text, at, &end);
        if (length == 0)
            *end++ = *at++;
        at += length;
    }
    *end = '\0';
    return (size_t)(end - text);
}

static size_t curly_quote_at(const char *text)
{
    return *text == '\xE2' ? SIGN_AT(text, "\u201C", "\u201D", "\u201E") : 0;
}

void ssio_straighten_quotes(char *text)
{
    if (strchr(text, '"') || !strchr(text, '\xE2'))
        return;
    char *end = text;
    while (*text) {
        const size_t length = curly_quote_at(text);
        *end++ = (char)(length ? '"' : *text);
        text += length ? length : 1;
    }
    *end = '\0';
}

static size_t quote_at(const char *text)
{
    return curly_quote_at(text) + SIGN_AT(text, "\"", "'", "\u2018", "\u2019");
}

void ssio_unquote(char *text)
{
    const size_t length = strlen(text), quote = quote_at(text);
    if (quote == 0 || length < 2 * quote || quote_at(text + length - quote) != quote)
        return;
    memmove(text, text + quote, length - 2 * quote);
    text[length - 2 * quote] = '\0';
}

typedef struct number_shape {
    const char *whole_end; /* past any groups of thousands */
    char mark, group_mark;
    bool may_be_thousands;
} number_shape;

static number_shape shape_of(const char *text)
{
    const char *first = text + (*text == '+' || *text == '-'),
               *next = first + strspn(first, DIGITS);
    const char *past_groups = next;
    if (next > first && next - first <= 3 && *first != '0' && *next && strchr(",. '", *next))
        while (*past_groups == *next && strspn(past_groups + 1, DIGITS) == 3)
            past_groups += 4;
    const bool has_mark = *next == '.' || *next == ',';
    const char other_mark = *next == ',' ? '.' : ',';
    if (past_groups > next && !has_mark) {
        const bool has_decimals = *past_groups == '.' || *past_groups == ',';
        return (number_shape){past_groups, (char)(has_decimals ? *past_groups : 0), *next, false};
    }
    if (past_groups > next + 4 ||
        (past_groups > next && *past_groups == other_mark && ss_is_digit(past_groups[1])))
        return (number_shape){past_groups, other_mark, *next, false};
    const bool may_be_thousands = past_groups > next && (*past_groups | ' ') != 'e';
    return (number_shape){next, (char)(has_mark ? *next : 0), 0, may_be_thousands};
}

const char *ssio_scan_typed(const char *text, ssio_typed_number *out)
{
    const number_shape shape = shape_of(text);
    out->mark = shape.mark;
    out->may_be_thousands = shape.may_be_thousands;
    size_t length = 0, dropped = 0;
    for (const char *at = text; *at && length + 1 < sizeof out->plain; at++) {
        if (at < shape.whole_end && *at == shape.group_mark)
            dropped++;
        else if (at == shape.whole_end && *at == shape.group_mark)
            break;
        else
            out->plain[length++] = (char)(at == shape.whole_end && *at == shape.mark ? '.' : *at);
    }
    out->plain[length] = '\0';
    const char *end;
    /* One that nearly fills the copy may have been cut, even in its exponent. */
    if (!ssio_parse_number(out->plain, &end, &out->value) ||
        end + 4 > out->plain + sizeof out->plain)
        return NULL;
    out->plain[end - out->plain] = '\0';
    return text + (end - out->plain) + dropped;
}

char ssio_marks_note(ssio_marks *marks, const char *text)
{
    const number_shape shape = shape_of(text);
    if (shape.may_be_thousands)
        return shape.mark;
    if (shape.group_mark || (shape.mark && ss_is_digit(shape.whole_end[1]))) {
        marks->has_point |= shape.mark == '.';
        marks->has_comma |= shape.mark == ',';
    }
    return 0;
}

bool ssio_marks_leave_open(const ssio_marks *marks, char mark)
{
    if (mark == ',')
        return !marks->has_comma;
    return mark == '.' && !marks->has_point && (marks->has_comma || marks->suggests_comma);
}
