/* .prj files: well-known text in ESRI's, OGC's or the 2019 dialect, or ArcInfo's keywords. */
#include "core/ascii.h"
#include "io/decimal.h"
#include "io/file.h"
#include "io/gis/crs.h"
#include "io/report.h"
#include "io/typed.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_PRJ_BYTES = 1 << 16,
    MOST_GEOTIFF_CODE = 32766
};

/* Drops the blanks outside quotes, and raises the letters there. */
static void compact(char *text)
{
    bool is_quoted = false;
    char *end = text;
    for (; *text; text++) {
        is_quoted ^= *text == '"';
        if (!is_quoted && *text >= 'a' && *text <= 'z')
            *end++ = (char)(*text - 'a' + 'A');
        else if (is_quoted || !strchr(" \t\n", *text))
            *end++ = *text;
    }
    *end = '\0';
}

/* What follows `opening` (such as "UNIT[") among the items that start at `text`, or NULL. */
static const char *find_item(const char *text, const char *opening)
{
    bool is_quoted = false, is_start = true;
    for (int depth = 0; text && *text && depth >= 0; text++) {
        if (is_start && ss_starts_alike(text, opening))
            return text + strlen(opening);
        is_quoted ^= *text == '"';
        if (!is_quoted)
            depth += (*text == '[') - (*text == ']');
        is_start = !is_quoted && depth == 0 && *text == ',';
    }
    return NULL;
}

static const char *find_either(const char *text, const char *first, const char *second)
{
    const char *item = find_item(text, first);
    return item ? item : find_item(text, second);
}

/* The number that follows an item's name, or 0. */
static double number_after_name(const char *item)
{
    const char *end = item ? strstr(item, "\",") : NULL;
    double value = 0;
    /* No second number follows in a unit or a code, so a comma before a digit marks decimals. */
    return end && ssio_scan_decimal(end + 2 + (end[2] == '"'), ',', &value) && isfinite(value)
               ? value
               : 0;
}

static double unit_of(const char *system)
{
    const char *unit = find_either(system, "UNIT[", "LENGTHUNIT[");
    return number_after_name(unit ? unit : find_item(find_item(system, "AXIS["), "LENGTHUNIT["));
}

/* ESRI's dialect has no codes, but its names of the commonest systems are fixed. */
static int code_of_name(const char *system)
{
    static const struct {
        const char *start, *end;
        int family, first_zone, last_zone;
    } names[] = {{"\"WGS_1984_UTM_Zone_", "N\"", 32600, 1, 60},
                 {"\"WGS_1984_UTM_Zone_", "S\"", 32700, 1, 60},
                 {"\"WGS 84 / UTM zone ", "N\"", 32600, 1, 60},
                 {"\"WGS 84 / UTM zone ", "S\"", 32700, 1, 60},
                 {"\"ETRS_1989_UTM_Zone_", "N\"", 25800, 28, 37},
                 {"\"NAD_1983_UTM_Zone_", "N\"", 26900, 1, 23}};
    for (size_t i = 0; i < SS_COUNT(names); i++) {
        if (!ss_starts_alike(system, names[i].start))
            continue;
        char *end;
        const long zone = strtol(system + strlen(names[i].start), &end, 10);
        if (zone >= names[i].first_zone && zone <= names[i].last_zone &&
            ss_starts_alike(end, names[i].end))
            return names[i].family + (int)zone;
    }
    return ss_starts_alike(system, "\"WGS_1984_Web_Mercator_Auxiliary_Sphere\"") ? 3857 : 0;
}

static int code_of(const char *system)
{
    const char *authority = find_either(system, "AUTHORITY[", "ID[");
    const double code = number_after_name(authority);
    if (authority && ss_starts_alike(authority, "\"EPSG\"") && code > 0 &&
        code <= MOST_GEOTIFF_CODE)
        return (int)code;
    return code_of_name(system);
}

static bool read_wkt(const char *wkt, ssio_crs *crs)
{
    const char *compound = find_either(wkt, "COMPD_CS[", "COMPOUNDCRS[");
    const char *parts = compound ? compound : wkt;
    const char *vertical = find_either(parts, "VERTCS[", "VERT_CS[");
    crs->height_unit_m = unit_of(vertical ? vertical : find_item(parts, "VERTCRS["));
    crs->in_degrees = find_either(parts, "GEOGCS[", "GEOGCRS[") || find_item(parts, "GEODCRS[");
    const char *system = find_either(parts, "PROJCS[", "PROJCRS[");
    if (!system)
        system = find_either(parts, "LOCAL_CS[", "ENGCRS[");
    if (!system)
        return crs->in_degrees;
    crs->unit_m = unit_of(system);
    crs->epsg = code_of(system);
    return crs->epsg || ssio_crs_set_wkt(crs, wkt);
}

/* Without its blanks, such a file reads "PROJECTIONUTMZONE33DATUMWGS84ZUNITSNOUNITSMETERS". */
static bool read_keywords(const char *text, ssio_crs *crs)
{
    crs->in_degrees = ss_starts_alike(text, "PROJECTIONGEOGRAPHIC");
    for (const char *feet = strstr(text, "UNITSFEET"); feet; feet = strstr(feet + 1, "UNITSFEET"))
        *(feet[-1] == 'Z' ? &crs->height_unit_m : &crs->unit_m) = 0.3048;
    const char *zone_text = strstr(text, "ZONE");
    const long zone = zone_text ? strtol(zone_text + strlen("ZONE"), NULL, 10) : 0;
    if (ss_starts_alike(text, "PROJECTIONUTM") && strstr(text, "DATUMWGS84") && zone != 0 &&
        zone >= -60 && zone <= 60)
        crs->epsg = (zone < 0 || strstr(text, "YSHIFT10000000") ? 32700 : 32600) + (int)labs(zone);
    return crs->in_degrees || crs->epsg;
}

/* The first line that starts a system in either form. */
static char *skip_title(char *text)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";
    for (char *line = text; *line; line += strcspn(line, "\n")) {
        line += strspn(line, " \t\n");
        const char *after = line + strspn(line, letters);
        if (ss_starts_alike(line, "Projection") || after[strspn(after, " \t")] == '[')
            return line;
    }
    return text;
}

static surfsim_status read_prj(surfsim_context *ctx, const char *path, ssio_crs *crs)
{
    char *whole;
    SS_TRY(ssio_read_text(ctx, path, MOST_PRJ_BYTES, &whole));
    ssio_make_plain(whole);
    ssio_straighten_quotes(whole);
    char *text = skip_title(whole);
    compact(text);
    const bool has_keywords = ss_starts_alike(text, "PROJECTION");
    if (!(has_keywords ? read_keywords(text, crs) : read_wkt(text, crs)))
        ssio_warn(ctx,
                  "the coordinate system in %s is not understood, so the results have none; "
                  "gdal_translate can put it into a GeoTIFF",
                  path);
    if (crs->epsg)
        ssio_crs_set_epsg(crs, crs->epsg);
    free(whole);
    return SURFSIM_OK;
}

static void cut_suffix(char *path)
{
    char *dot = strrchr(path, '.');
    if (dot && !strchr(dot, '/'))
        *dot = '\0';
}

surfsim_status ssio_crs_read_prj(surfsim_context *ctx, const char *raster_path, ssio_crs *crs)
{
    static const char suffixes[][5] = {".prj", ".PRJ", ".Prj"};
    char *path;
    SS_TRY(SSIO_ALLOC(ctx, path, strlen(raster_path) + sizeof suffixes[0]));
    memcpy(path, raster_path, strlen(raster_path) + 1);
    if (ss_ends_alike(path, ".gz"))
        cut_suffix(path);
    cut_suffix(path);
    char *suffix = path + strlen(path);
    surfsim_status status = SURFSIM_OK;
    for (size_t i = 0; i < SS_COUNT(suffixes); i++) {
        memcpy(suffix, suffixes[i], sizeof suffixes[i]);
        if (access(path, F_OK) == 0) {
            status = read_prj(ctx, path, crs);
            break;
        }
    }
    free(path);
    return status;
}
