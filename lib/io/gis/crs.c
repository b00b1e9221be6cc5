/* GeoTIFF's keys, as OGC 19-008 defines them. */
#include "io/gis/crs.h"

#include "io/report.h"
#include "io/tiff.h"

#include <string.h>

enum {
    KEY_MODEL = 1024,
    KEY_RASTER_TYPE = 1025,
    KEY_PROJECTED_CODE = 3072,
    KEY_PROJECTED_CITATION = 3073,
    KEY_UNIT = 3076,
    KEY_UNIT_SIZE = 3077,
    KEY_VERTICAL_CODE = 4096,
    KEY_HEIGHT_UNIT = 4099
};

enum {
    MODEL_PROJECTED = 1,
    MODEL_GEOGRAPHIC = 2,
    PIXEL_IS_AREA = 1,
    PIXEL_IS_POINT = 2,
    USER_DEFINED = 32767
};

/* The directory is a heading and then keys, each of these four shorts. */
enum {
    ID,
    LOCATION,
    COUNT,
    VALUE,
    KEY_SHORTS
};

#define FOOT_M 0.3048
#define US_FOOT_M (1200.0 / 3937)

/* How ESRI and GDAL store a system that has no code. */
static const char wkt_prefix[] = "ESRI PE String = ";

static uint16_t *find_key(ssio_crs *crs, int id)
{
    for (size_t i = KEY_SHORTS; i < crs->key_shorts; i += KEY_SHORTS)
        if (crs->keys[i + ID] == id)
            return &crs->keys[i];
    return NULL;
}

static int key_value(ssio_crs *crs, int id)
{
    const uint16_t *key = find_key(crs, id);
    return key && key[LOCATION] == 0 ? key[VALUE] : 0;
}

static double unit_m(int code)
{
    switch (code) {
    case 9001:
        return 1;
    case 9002:
        return FOOT_M;
    case 9003:
        return US_FOOT_M;
    case 9036:
        return 1000;
    default:
        return code > 9003 && code < 9100 ? -1 : 0;
    }
}

/* GeoTIFF 1.1 leaves out the units of a system that has a code, but EPSG's names show feet, as in
 * "NAD83 / Hawaii zone 3 (ftUS) + NAVD88 height (ft)". */
static void find_feet_in_names(ssio_crs *crs)
{
    const char *plus = strstr(crs->text, " + ");
    for (const char *feet = strstr(crs->text, "(ft"); feet; feet = strstr(feet + 1, "(ft")) {
        double *unit = plus && feet > plus ? &crs->height_unit_m : &crs->unit_m;
        if (*unit == 0)
            *unit = feet[3] == 'U' ? US_FOOT_M : FOOT_M;
    }
}

static bool keys_are_whole(const ssio_crs *crs)
{
    for (size_t i = KEY_SHORTS; i < crs->key_shorts; i += KEY_SHORTS) {
        const uint16_t *key = &crs->keys[i];
        if (key[LOCATION] == SSIO_TAG_GEO_DOUBLES &&
            (key[COUNT] == 0 || (size_t)key[VALUE] + key[COUNT] > crs->double_count))
            return false;
    }
    return true;
}

bool ssio_crs_interpret_keys(ssio_crs *crs)
{
    const size_t shorts = ((size_t)crs->keys[VALUE] + 1) * KEY_SHORTS;
    if (shorts > crs->key_shorts)
        return false;
    crs->key_shorts = shorts;
    if (!keys_are_whole(crs))
        return false;
    const int code = key_value(crs, KEY_PROJECTED_CODE);
    crs->epsg = code < USER_DEFINED ? code : 0;
    crs->in_degrees = key_value(crs, KEY_MODEL) == MODEL_GEOGRAPHIC;
    crs->unit_m = unit_m(key_value(crs, KEY_UNIT));
    const uint16_t *size = find_key(crs, KEY_UNIT_SIZE);
    if (size && size[LOCATION] == SSIO_TAG_GEO_DOUBLES)
        crs->unit_m = crs->doubles[size[VALUE]];
    crs->height_unit_m = unit_m(key_value(crs, KEY_HEIGHT_UNIT));
    find_feet_in_names(crs);
    return true;
}

bool ssio_crs_take_pixel_is_point(ssio_crs *crs)
{
    uint16_t *key = find_key(crs, KEY_RASTER_TYPE);
    if (!key || key[VALUE] != PIXEL_IS_POINT)
        return false;
    key[VALUE] = PIXEL_IS_AREA;
    return true;
}

void ssio_crs_drop_heights(ssio_crs *crs)
{
    while (crs->key_shorts > KEY_SHORTS &&
           crs->keys[crs->key_shorts - KEY_SHORTS + ID] >= KEY_VERTICAL_CODE) {
        crs->key_shorts -= KEY_SHORTS;
        crs->keys[VALUE]--;
    }
    crs->height_unit_m = 0;
}

static void set_keys(ssio_crs *crs, uint16_t model, const uint16_t last_key[KEY_SHORTS])
{
    const uint16_t keys[][KEY_SHORTS] = {
        {1, 1, 0, 3}, {KEY_MODEL, 0, 1, model}, {KEY_RASTER_TYPE, 0, 1, PIXEL_IS_AREA}};
    memcpy(crs->keys, keys, sizeof keys);
    memcpy(crs->keys + SS_COUNT(keys) * KEY_SHORTS, last_key, sizeof keys[0]);
    crs->key_shorts = (SS_COUNT(keys) + 1) * KEY_SHORTS;
    crs->double_count = 0;
}

void ssio_crs_set_epsg(ssio_crs *crs, int epsg)
{
    crs->text[0] = '\0';
    set_keys(crs, MODEL_PROJECTED, (uint16_t[]){KEY_PROJECTED_CODE, 0, 1, (uint16_t)epsg});
}

bool ssio_crs_set_wkt(ssio_crs *crs, const char *wkt)
{
    const size_t length = strlen(wkt_prefix) + strlen(wkt) + 1;
    if (length >= sizeof crs->text)
        return false;
    ssio_format(crs->text, sizeof crs->text, "%s%s|", wkt_prefix, wkt);
    set_keys(crs, USER_DEFINED,
             (uint16_t[]){KEY_PROJECTED_CITATION, SSIO_TAG_GEO_TEXT, (uint16_t)length, 0});
    return true;
}

bool ssio_crs_get_wkt(const ssio_crs *crs, char wkt[SSIO_CRS_TEXT_BYTES])
{
    const char *start = strstr(crs->text, wkt_prefix);
    if (!start)
        return false;
    start += strlen(wkt_prefix);
    ssio_format(wkt, SSIO_CRS_TEXT_BYTES, "%.*s", (int)strcspn(start, "|"), start);
    return true;
}
