#include "bsp/format.h"

#include <stdio.h>

bool ss_bsp_next_conversion(const char *text, bsp_conversion *out)
{
    static const char digits[] = "0123456789";
    while ((text = strchr(text, '%')) && text[1] == '%')
        text += 2;
    if (!text)
        return false;
    const char *at = text + 1;
    at += SS_MIN(strspn(at, "-+ #0"), 5);
    at += SS_MIN(strspn(at, digits), 2);
    if (*at == '.')
        at += 1 + SS_MIN(strspn(at + 1, digits), 2);
    *out = (bsp_conversion){text, .flags_length = (size_t)(at - text), .is_long = *at == 'l'};
    at += SS_MIN(strspn(at, "lh"), 2);
    out->letter = *at && strchr("diuxXocfFeEgGaA", *at) ? *at : '\0';
    out->end = at + (*at != '\0');
    return true;
}

static void convert(const surfsim_context *ctx, const bsp_conversion *conversion, uint64_t value,
                    bool has_double, char *out, size_t room)
{
    const bool is_whole = strchr("diuxXo", conversion->letter);
    char format[24];
    snprintf(format, sizeof format, "%.*s%s%c", (int)conversion->flags_length, conversion->start,
             is_whole ? "ll" : "", conversion->letter);
    if (conversion->letter == 'c')
        ss_print(ctx, out, room, format, (int)(unsigned char)value);
    else if (strchr("di", conversion->letter))
        ss_print(ctx, out, room, format, (long long)value);
    else if (is_whole)
        ss_print(ctx, out, room, format,
                 (unsigned long long)(conversion->is_long ? value : (uint32_t)value));
    else if (has_double)
        ss_print(ctx, out, room, format, ss_bsp_read_number(SURFSIM_FLOAT64, &value, 0));
    else
        ss_print(ctx, out, room, format,
                 ss_bsp_read_number(SURFSIM_FLOAT32, &(uint32_t){(uint32_t)value}, 0));
}

void ss_bsp_apply_format(const surfsim_context *ctx, const char *format, const uint64_t *values,
                         bool has_double, char *out, size_t room)
{
    size_t length = 0;
    bsp_conversion conversion;
    while (*format && length + 1 < room) {
        if (*format != '%' || format[1] == '%') {
            out[length++] = *format;
            format += *format == '%' ? 2 : 1;
        } else if (ss_bsp_next_conversion(format, &conversion)) {
            convert(ctx, &conversion, *values++, has_double, out + length, room - length);
            length += strlen(out + length);
            format = conversion.end;
        }
    }
    out[length] = '\0';
}
