/* Writes an etchant as YAML. */
#include "io/etchant/format.h"
#include "io/file.h"
#include "io/report.h"

#include <math.h>
#include <surfsim/calibration.h>

/* The length of the UTF-8 character that starts `text`, or 0 if it is malformed. */
static int decode(const unsigned char *text, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    *code = text[0];
    if (text[0] < 0x80)
        return 1;
    if (text[0] < 0xC0 || text[0] > 0xF4)
        return 0;
    const int length = 2 + (text[0] >= 0xE0) + (text[0] >= 0xF0);
    *code &= 0x7FU >> length;
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | (text[i] & 0x3FU);
    }
    return *code < least[length] || *code > 0x10FFFF || (*code >= 0xD800 && *code < 0xE000)
               ? 0
               : length;
}

/* True of what YAML forbids in a file, or takes for the end of a line or a string. */
static bool needs_escape(uint32_t code)
{
    return code < ' ' || (code >= 0x7F && code < 0xA0) || code == '"' || code == '\\' ||
           code == 0x2028 || code == 0x2029 || code == 0xFEFF || code == 0xFFFE || code == 0xFFFF;
}

static void write_text(FILE *file, const char *key, const char *text)
{
    if (!*text)
        return;
    fprintf(file, "%s: \"", key);
    while (*text) {
        uint32_t code;
        const int length = decode((const unsigned char *)text, &code);
        if (length == 0 || needs_escape(code))
            fprintf(file, "\\u%04X", length ? code : 0xFFFD);
        else
            fprintf(file, "%.*s", length, text);
        text += length ? length : 1;
    }
    fputs("\"\n", file);
}

/* An unknown value leaves a comment that shows where to fill it in. */
static void write_optional(FILE *file, const char *key, double value, const char *meaning)
{
    if (isnan(value))
        fprintf(file, "# %s:  # %s\n", key, meaning);
    else
        fprintf(file, "%s: %.9g  # %s\n", key, value, meaning);
}

static surfsim_status write_etchant(surfsim_context *ctx, FILE *file, const void *etchant)
{
    (void)ctx;
    surfsim_etchant_info info = {.size = sizeof info};
    surfsim_etchant_describe(etchant, &info);
    fprintf(file,
            "# An etchant for surfsim. Give this file's path as a wet etch's `etchant`.\n"
            "etchant_format: %d\n",
            SSIO_ETCHANT_FORMAT);
    write_text(file, "name", info.name);
    write_text(file, "source", info.source);
    write_optional(file, "concentration", info.concentration_wt_percent, "wt%");
    write_optional(file, "temperature", info.temperature_c, "°C");
    write_optional(file, "oxide_selectivity", info.rate_100_um_per_min / info.oxide_rate_um_per_min,
                   "the (100) rate over that of thermal oxide");
    fputs("\n# Measured rates in µm/min, and how far the simulated ones are off.\nplanes:\n", file);
    for (size_t i = 0; i < info.plane_count; i++) {
        const surfsim_plane_rate *p = &info.planes[i];
        /* Adding 0 turns a negative zero into a plain one. */
        fprintf(file, "  - {plane: [%d, %d, %d], rate: %.9g, error_percent: %.2f}\n", p->h, p->k,
                p->l, p->rate_um_per_min,
                round(100 * ssio_fit_error_percent(etchant, p)) / 100 + 0.0);
    }
    fputs(
        "\n# The fit: atoms' rates in µm/min, by their first neighbours at the surface and in the\n"
        "# bulk, and their second ones likewise. Delete this list to have the planes fitted anew.\n"
        "sites:\n",
        file);
    for (size_t i = 0; i < info.site_count; i++) {
        const surfsim_site_rate *s = &info.sites[i];
        fprintf(file, "  - {neighbours: [%d, %d, %d, %d], rate: %.9g}\n", s->first_surface,
                s->first_bulk, s->second_surface, s->second_bulk, s->rate_um_per_min);
    }
    return SURFSIM_OK;
}

surfsim_status surfsim_etchant_write(surfsim_context *ctx, const surfsim_etchant *etchant,
                                     const char *path)
{
    if (!ctx)
        return SURFSIM_ERR_ARGUMENT;
    if (!etchant || !path)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "surfsim_etchant_write: an argument is NULL");
    return ssio_write_file(ctx, path, write_etchant, etchant);
}
