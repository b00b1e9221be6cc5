/* The records of a GDSII stream. Each has a length of two bytes, a type, a data type and its data,
 * all with the most significant byte first. */
#include "core/memory.h"
#include "io/gds/gds.h"

#include <math.h>
#include <string.h>

enum {
    HEAD_BYTES = 4,
    POINT_BYTES = 8
};

typedef struct record {
    size_t offset, size; /* size is of the data */
    const unsigned char *data;
    uint8_t type;
} record;

static const struct record_kind {
    const char *name;
    size_t least_bytes;
} kinds[256] = {
    [GDS_HEADER] = {"HEADER", 0},
    [GDS_UNITS] = {"UNITS", 16},
    [GDS_ENDLIB] = {"ENDLIB", 0},
    [GDS_BGNSTR] = {"BGNSTR", 0},
    [GDS_STRNAME] = {"STRNAME", 0},
    [GDS_ENDSTR] = {"ENDSTR", 0},
    [GDS_BOUNDARY] = {"BOUNDARY", 0},
    [GDS_PATH] = {"PATH", 0},
    [GDS_SREF] = {"SREF", 0},
    [GDS_AREF] = {"AREF", 0},
    [GDS_TEXT] = {"TEXT", 0},
    [GDS_LAYER] = {"LAYER", 2},
    [GDS_DATATYPE] = {"DATATYPE", 2},
    [GDS_WIDTH] = {"WIDTH", 4},
    [GDS_XY] = {"XY", 0},
    [GDS_ENDEL] = {"ENDEL", 0},
    [GDS_SNAME] = {"SNAME", 0},
    [GDS_COLROW] = {"COLROW", 4},
    [GDS_NODE] = {"NODE", 0},
    [GDS_STRANS] = {"STRANS", 2},
    [GDS_MAG] = {"MAG", 8},
    [GDS_ANGLE] = {"ANGLE", 8},
    [GDS_PATHTYPE] = {"PATHTYPE", 2},
    [GDS_BOX] = {"BOX", 0},
    [GDS_BOXTYPE] = {"BOXTYPE", 2},
    [GDS_BGNEXTN] = {"BGNEXTN", 4},
    [GDS_ENDEXTN] = {"ENDEXTN", 4},
};

static uint16_t uint16_at(const unsigned char *bytes)
{
    return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

static int32_t int32_at(const unsigned char *bytes)
{
    const int64_t value = (int64_t)uint16_at(bytes) << 16 | uint16_at(bytes + 2);
    return (int32_t)(value > INT32_MAX ? value - ((int64_t)1 << 32) : value);
}

/* A sign, a power of 16 in excess 64, and a fraction of 56 bits. */
static double real_at(const unsigned char *bytes)
{
    uint64_t fraction = 0;
    for (int i = 1; i < 8; i++)
        fraction = fraction << 8 | bytes[i];
    const double size = ldexp((double)fraction, 4 * ((bytes[0] & 0x7F) - 64) - 56);
    return bytes[0] & 0x80 ? -size : size;
}

static gds_name name_in(const record *r)
{
    return (gds_name){(const char *)r->data, strnlen((const char *)r->data, r->size)};
}

/* Moves to the next record of a type that matters. */
static surfsim_status advance(const gds_library *lib, record *r)
{
    do {
        const size_t offset = (size_t)(r->data - lib->data) + r->size, left = lib->size - offset;
        SS_TRY(ssio_pace_reach(lib->pace, offset));
        const size_t length = left < HEAD_BYTES ? HEAD_BYTES : uint16_at(lib->data + offset);
        if (length > left)
            return gds_fail(lib, SURFSIM_ERR_ARGUMENT, offset,
                            "the file is cut off: it ends at byte %zu, with no ENDLIB record",
                            lib->size);
        if (length < HEAD_BYTES || length % 2 != 0)
            return gds_fail(lib, SURFSIM_ERR_ARGUMENT, offset,
                            "the file is damaged or cut off: a record gives its length as %zu",
                            length);
        *r = (record){offset, length - HEAD_BYTES, lib->data + offset + HEAD_BYTES,
                      lib->data[offset + 2]};
    } while (!kinds[r->type].name);
    if (r->size < kinds[r->type].least_bytes || (r->type == GDS_XY && r->size % POINT_BYTES != 0))
        return gds_fail(lib, SURFSIM_ERR_ARGUMENT, r->offset,
                        "the file is damaged: a record of type %s cannot hold %zu bytes",
                        kinds[r->type].name, r->size);
    return SURFSIM_OK;
}

static surfsim_status fail_unexpected(const gds_library *lib, const record *r, const char *expected)
{
    return gds_fail(lib, SURFSIM_ERR_ARGUMENT, r->offset,
                    "the file is damaged: found %s where %s should be", kinds[r->type].name,
                    expected);
}

/* Returns false for a record that has no place in an element. */
static bool take_attribute(const record *r, gds_element *e)
{
    switch (r->type) {
    case GDS_LAYER:
        e->layer = uint16_at(r->data);
        return true;
    case GDS_DATATYPE:
    case GDS_BOXTYPE:
        e->datatype = uint16_at(r->data);
        return true;
    case GDS_PATHTYPE:
        e->path_type = uint16_at(r->data);
        return true;
    case GDS_WIDTH:
        e->width = int32_at(r->data);
        return true;
    case GDS_BGNEXTN:
    case GDS_ENDEXTN:
        e->extensions[r->type == GDS_ENDEXTN] = int32_at(r->data);
        return true;
    case GDS_SNAME:
        e->name = name_in(r);
        return true;
    case GDS_STRANS:
        e->flags = uint16_at(r->data);
        return true;
    case GDS_MAG:
        e->magnification = real_at(r->data);
        return true;
    case GDS_ANGLE:
        e->angle_deg = real_at(r->data);
        return true;
    case GDS_COLROW:
        e->columns = uint16_at(r->data);
        e->rows = uint16_at(r->data + 2);
        return true;
    case GDS_XY: /* long lists of points go on in further records */
        e->xy_offset = e->xy_offset ? e->xy_offset : r->offset;
        e->point_count += r->size / POINT_BYTES;
        e->xy_bytes = r->offset + HEAD_BYTES + r->size - e->xy_offset;
        return true;
    default:
        return false;
    }
}

/* What is wrong with a whole element, or NULL. */
static const char *fault_of(const gds_element *e, bool has_layer)
{
    if (!e->xy_offset)
        return "has no XY record";
    if (!gds_is_reference(e))
        return has_layer ? NULL : "has no LAYER record";
    if (!e->name.text)
        return "has no SNAME record";
    if (e->point_count != (e->type == GDS_AREF ? 3 : 1))
        return e->type == GDS_AREF ? "needs 3 points" : "needs 1 point";
    if (e->columns == 0 || e->rows == 0)
        return "needs at least 1 column and 1 row";
    return e->magnification > 0 ? NULL : "needs a magnification above 0";
}

static surfsim_status add_element(gds_library *lib, const gds_element *element)
{
    SS_TRY(SS_RESERVE(lib->ctx, lib->elements, lib->element_capacity, lib->element_count + 1));
    lib->elements[lib->element_count++] = *element;
    return SURFSIM_OK;
}

static surfsim_status parse_element(gds_library *lib, record *r)
{
    gds_element e = {.offset = r->offset, .type = r->type, .magnification = 1};
    bool has_layer = false;
    do {
        SS_TRY(advance(lib, r));
        has_layer = has_layer || r->type == GDS_LAYER;
    } while (take_attribute(r, &e));
    if (r->type != GDS_ENDEL)
        return fail_unexpected(lib, r, "ENDEL");
    if (e.type == GDS_TEXT || e.type == GDS_NODE)
        return SURFSIM_OK;
    if (e.type != GDS_AREF)
        e.columns = e.rows = 1;
    const char *fault = fault_of(&e, has_layer);
    if (fault)
        return gds_fail(lib, SURFSIM_ERR_ARGUMENT, e.offset, "this %s element %s",
                        kinds[e.type].name, fault);
    return add_element(lib, &e);
}

static bool starts_element(uint8_t type)
{
    return (type >= GDS_BOUNDARY && type <= GDS_TEXT) || type == GDS_NODE || type == GDS_BOX;
}

static surfsim_status add_cell(gds_library *lib, const gds_cell *cell)
{
    SS_TRY(SS_RESERVE(lib->ctx, lib->cells, lib->cell_capacity, lib->cell_count + 1));
    lib->cells[lib->cell_count++] = *cell;
    return SURFSIM_OK;
}

static surfsim_status parse_cell(gds_library *lib, record *r)
{
    gds_cell cell = {.offset = r->offset};
    const size_t first = lib->element_count;
    SS_TRY(advance(lib, r));
    if (r->type != GDS_STRNAME)
        return fail_unexpected(lib, r, "STRNAME");
    cell.name = name_in(r);
    SS_TRY(advance(lib, r));
    while (starts_element(r->type)) {
        SS_TRY(parse_element(lib, r));
        SS_TRY(advance(lib, r));
    }
    if (r->type != GDS_ENDSTR)
        return fail_unexpected(lib, r, "an element or ENDSTR");
    cell.element_count = lib->element_count - first;
    return add_cell(lib, &cell);
}

static surfsim_status parse_units(gds_library *lib, const record *r)
{
    if (r->type != GDS_UNITS)
        return fail_unexpected(lib, r, "UNITS");
    const double unit_m = real_at(r->data + 8);
    if (unit_m < 1e-18 || unit_m > 1)
        return gds_fail(lib, SURFSIM_ERR_ARGUMENT, r->offset,
                        "the database unit is %g m; it must be from 1e-18 to 1", unit_m);
    /* Dividing by a whole number makes 1500 nm exactly 1.5 µm. */
    const double per_um = 1e-6 / unit_m;
    lib->units_per_um = fabs(per_um - round(per_um)) < 1e-12 * per_um ? round(per_um) : per_um;
    return SURFSIM_OK;
}

static bool starts_with(const gds_library *lib, const char *bytes, size_t count)
{
    return lib->size >= count && memcmp(lib->data, bytes, count) == 0;
}

static surfsim_status check_format(const gds_library *lib)
{
    if (starts_with(lib, "\x00\x06\x00\x02", HEAD_BYTES))
        return SURFSIM_OK;
    const char *cause = "it does not start with a HEADER record";
    if (lib->size == 0)
        cause = "it is empty";
    else if (starts_with(lib, "\x1F\x8B", 2))
        cause = "it is compressed; unpack it with gunzip";
    else if (starts_with(lib, "%SEMI-OASIS", 11))
        cause = "it is OASIS; save it as GDSII";
    else if (starts_with(lib, "version https://git-lfs", 23))
        cause = "it is a Git LFS pointer; run git lfs pull";
    return gds_fail(lib, SURFSIM_ERR_ARGUMENT, 0, "not a GDSII file: %s", cause);
}

surfsim_status ssio_gds_parse(gds_library *library)
{
    record r = {.data = library->data};
    SS_TRY(check_format(library));
    SS_TRY(advance(library, &r));
    SS_TRY(advance(library, &r));
    SS_TRY(parse_units(library, &r));
    SS_TRY(advance(library, &r));
    while (r.type == GDS_BGNSTR) {
        SS_TRY(parse_cell(library, &r));
        SS_TRY(advance(library, &r));
    }
    /* Whatever follows ENDLIB is padding. */
    if (r.type != GDS_ENDLIB)
        return fail_unexpected(library, &r, "a cell or ENDLIB");
    size_t first = 0;
    for (size_t c = 0; c < library->cell_count && library->elements; c++) {
        library->cells[c].elements = library->elements + first;
        first += library->cells[c].element_count;
    }
    return SURFSIM_OK;
}

void ssio_gds_points(const gds_library *library, const gds_element *element, double *xy)
{
    const unsigned char *head = library->data + element->xy_offset;
    for (size_t n = 0; n < 2 * element->point_count; head += uint16_at(head))
        for (size_t at = HEAD_BYTES; head[2] == GDS_XY && at < uint16_at(head); at += 4)
            xy[n++] = int32_at(head + at);
}
