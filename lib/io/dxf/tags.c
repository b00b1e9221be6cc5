/* A DXF file is a list of tags: a group code, and a value whose type follows from the code. */
#include "core/ascii.h"
#include "core/memory.h"
#include "io/dxf/dxf.h"
#include "io/file.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_FILE_BYTES ((size_t)1 << 29)

enum {
    COMMENT = 999, /* extended data has the codes above this */
    LAST_CODE = 1071,
    LONG_CODE_MARK = 255
};

static const char binary_mark[] = "AutoCAD Binary DXF\r\n\x1A";

/* The integers are named by their bytes in a binary file. */
typedef enum value_type {
    TEXT = 0,
    INT8 = 1,
    INT16 = 2,
    INT32 = 4,
    INT64 = 8,
    REAL,
    BYTES
} value_type;

static value_type type_of(int32_t code)
{
    static const struct {
        int32_t last;
        value_type type;
    } ranges[] = {
        {9, TEXT},     {59, REAL},         {79, INT16},  {89, TEXT},    {99, INT32},  {109, TEXT},
        {149, REAL},   {159, TEXT},        {169, INT64}, {179, INT16},  {209, TEXT},  {239, REAL},
        {269, TEXT},   {289, INT16},       {299, INT8},  {309, TEXT},   {319, BYTES}, {369, TEXT},
        {389, INT16},  {399, TEXT},        {409, INT16}, {419, TEXT},   {429, INT32}, {439, TEXT},
        {459, INT32},  {469, REAL},        {1003, TEXT}, {1004, BYTES}, {1009, TEXT}, {1059, REAL},
        {1070, INT16}, {LAST_CODE, INT32},
    };
    for (size_t i = 0; i < SS_COUNT(ranges); i++)
        if (code <= ranges[i].last)
            return ranges[i].type;
    return TEXT;
}

bool ssio_dxf_is_number(int32_t code)
{
    const value_type type = type_of(code);
    return type != TEXT && type != BYTES;
}

static surfsim_status add_tag(dxf_drawing *d, dxf_tag tag)
{
    if (tag.code >= COMMENT)
        return SURFSIM_OK;
    SS_TRY(SS_RESERVE(d->ctx, d->tags, d->tag_capacity, d->tag_count + 1));
    d->tags[d->tag_count++] = tag;
    return SURFSIM_OK;
}

static bool is_finished(const dxf_drawing *d)
{
    const dxf_tag *last = d->tag_count ? &d->tags[d->tag_count - 1] : NULL;
    return last && last->code == DXF_TYPE && ss_alike(last->text, "EOF");
}

/* Terminates the line at `*rest`, without the blanks round it, and moves on. */
static char *take_line(char **rest)
{
    char *line = *rest + strspn(*rest, " \t"), *end = line + strcspn(line, "\r\n");
    const size_t returns = strspn(end, "\r") > 1 && end[2] == '\n' ? 2 : *end == '\r';
    *rest = end + returns + (end[returns] == '\n');
    while (end > line && (end[-1] == ' ' || end[-1] == '\t' || end[-1] == '\x1A'))
        end--;
    *end = '\0';
    return line;
}

/* Some exporters write their locale's decimal comma. */
static double parse_number(char *text)
{
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    double number;
    return ssio_parse_number(text, NULL, &number) ? number : NAN;
}

static surfsim_status read_lines(dxf_drawing *d, char *rest)
{
    while (strncmp(rest, "\xEF\xBB\xBF", 3) == 0)
        rest += 3;
    for (uint32_t line = 1; *rest && !is_finished(d); line++) {
        SS_TRY(ssio_pace_reach(d->pace, (size_t)(rest - (char *)d->data)));
        char *word = take_line(&rest), *end;
        if (!word[0])
            continue;
        const long code = strtol(word, &end, 10);
        if (*end || code < 0 || code > LAST_CODE)
            return dxf_fail(d, line, "a group code from 0 to %d must stand here; %s", LAST_CODE,
                            d->tag_count ? "a line before it is missing or broken in two"
                                         : "this is not a DXF file");
        char *value = take_line(&rest);
        dxf_tag tag = {.text = value, .place = ++line, .code = (int32_t)code};
        if (ssio_dxf_is_number(tag.code))
            tag.number = parse_number(value);
        SS_TRY(add_tag(d, tag));
    }
    return SURFSIM_OK;
}

static uint64_t little_endian(const unsigned char *bytes, size_t count)
{
    uint64_t bits = 0;
    while (count > 0)
        bits = bits << 8 | bytes[--count];
    return bits;
}

static double binary_number(const unsigned char *bytes, value_type type)
{
    if (type != REAL) {
        const double unsigned_value = (double)little_endian(bytes, type);
        return unsigned_value - (bytes[type - 1] & 0x80 ? ldexp(1, 8 * (int)type) : 0);
    }
    const uint64_t bits = little_endian(bytes, sizeof bits);
    double number;
    memcpy(&number, &bits, sizeof number);
    return isfinite(number) ? number : NAN;
}

/* A tag that the file's end cuts is left out, and its section then lacks an end. */
static surfsim_status read_binary(dxf_drawing *d, size_t size)
{
    const unsigned char *data = d->data;
    size_t at = sizeof binary_mark;
    /* The first code is 0. Up to R12 it takes one byte, and text follows. */
    const bool has_short_codes = at + 1 < size && data[at + 1] != 0;
    while (at + 3 < size && !is_finished(d)) {
        SS_TRY(ssio_pace_reach(d->pace, at));
        dxf_tag tag = {.text = "", .place = (uint32_t)at};
        const bool is_marked = has_short_codes && data[at] == LONG_CODE_MARK;
        const size_t code_bytes = has_short_codes && !is_marked ? 1 : 2;
        tag.code = (int32_t)little_endian(data + at + is_marked, code_bytes);
        if (tag.code > LAST_CODE)
            return dxf_fail(d, at, "%d is not a group code; the file is damaged", tag.code);
        at += is_marked + code_bytes;
        const value_type type = type_of(tag.code);
        const size_t length = type == TEXT    ? strlen((const char *)data + at) + 1
                              : type == BYTES ? data[at] + 1U
                              : type == REAL  ? sizeof(double)
                                              : type;
        if (length > size - at)
            break;
        if (type == TEXT)
            tag.text = (const char *)data + at;
        else if (type != BYTES)
            tag.number = binary_number(data + at, type);
        at += length;
        SS_TRY(add_tag(d, tag));
    }
    return SURFSIM_OK;
}

surfsim_status ssio_dxf_read_tags(dxf_drawing *d)
{
    size_t size;
    SS_TRY(ssio_read_file(d->ctx, d->path, MOST_FILE_BYTES, &d->data, &size));
    ssio_pace_stage(d->pace, 0.4, size);
    d->is_binary = size >= sizeof binary_mark && !memcmp(d->data, binary_mark, sizeof binary_mark);
    if (d->is_binary)
        return read_binary(d, size);
    if (strncmp((const char *)d->data, "AC10", 4) == 0)
        return ssio_fail(d->ctx, SURFSIM_ERR_ARGUMENT, "%s is a DWG file; save it as DXF", d->path);
    /* Zero bytes at the start mean UTF-16. Other text is left as it is, since only the header
     * tells its code page. */
    if (size >= 4 && memchr(d->data, 0, 4)) {
        char *text;
        SS_TRY(ssio_read_text(d->ctx, d->path, MOST_FILE_BYTES, &text));
        free(d->data);
        d->data = (unsigned char *)text;
    }
    return read_lines(d, (char *)d->data);
}

const dxf_tag *ssio_dxf_find(dxf_tags tags, int32_t code)
{
    while (tags.first < tags.end && tags.first->code != code)
        tags.first++;
    return tags.first;
}

double ssio_dxf_number(dxf_tags tags, int32_t code, double absent)
{
    const dxf_tag *tag = ssio_dxf_find(tags, code);
    return tag < tags.end ? tag->number : absent;
}

int ssio_dxf_integer(dxf_tags tags, int32_t code, int absent)
{
    const double number = ssio_dxf_number(tags, code, absent);
    return isnan(number) ? absent : (int)fmax(fmin(number, INT_MAX), INT_MIN);
}

const char *ssio_dxf_text(dxf_tags tags, int32_t code, const char *absent)
{
    const dxf_tag *tag = ssio_dxf_find(tags, code);
    return tag < tags.end ? tag->text : absent;
}

bool ssio_dxf_next_run(dxf_tags *rest, int32_t code, dxf_tags *run)
{
    run->first = ssio_dxf_find(*rest, code);
    if (run->first == rest->end)
        return false;
    rest->first = run->end = ssio_dxf_find((dxf_tags){run->first + 1, rest->end}, code);
    return true;
}
