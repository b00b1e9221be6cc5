/* ESRI ASCII grids: keys with their values, and then the cells from the north-west. */
#include "core/ascii.h"
#include "io/gis/formats.h"
#include "io/gis/scanner.h"
#include "io/report.h"
#include "io/typed.h"
#include "io/words.h"

#include <string.h>

/* Each key for y follows its key for x. */
typedef enum header_key {
    NCOLS,
    NROWS,
    XLLCORNER,
    YLLCORNER,
    XLLCENTER,
    YLLCENTER,
    DX,
    DY,
    CELLSIZE,
    NODATA,
    KEY_COUNT
} header_key;

static const char *const key_names[KEY_COUNT] = {
    "ncols",     "nrows", "xllcorner", "yllcorner", "xllcenter",
    "yllcenter", "dx",    "dy",        "cellsize",  "NODATA_value"};

enum {
    MOST_TITLE_WORDS = 1000
};

typedef struct grid_header {
    double values[KEY_COUNT];
    bool has[KEY_COUNT];
} grid_header;

/* The first number, such as 1,455, whose mark may separate thousands: with a point, and a comma. */
typedef struct doubts {
    ssio_marks marks, header_marks;
    char words[2][16];
    size_t lines[2];
} doubts;

#define FAIL_AT(scanner, format, ...)                                                              \
    ssio_fail((scanner)->ctx, SURFSIM_ERR_ARGUMENT, "%s:%zu: " format, (scanner)->path,            \
              (scanner)->line, __VA_ARGS__)

static void note_marks(const ssio_scanner *scanner, doubts *seen)
{
    if ((seen->marks.has_point || seen->header_marks.has_point) && !scanner->has_comma)
        return;
    const char mark = ssio_marks_note(&seen->marks, scanner->word);
    const int which = mark == ',';
    if (mark && !seen->lines[which]) {
        ssio_format(seen->words[which], sizeof seen->words[which], "%s", scanner->word);
        seen->lines[which] = scanner->line;
    }
}

/* Cells may be pasted under a header with another mark, so theirs counts first. */
static void start_cells(doubts *seen)
{
    seen->header_marks = seen->marks;
    seen->marks.has_point = seen->marks.has_comma = false;
    if (seen->header_marks.has_point)
        seen->lines[0] = 0;
    if (seen->header_marks.has_comma)
        seen->lines[1] = 0;
    seen->header_marks.has_point &= !seen->marks.suggests_comma;
}

static surfsim_status check_marks(const ssio_scanner *scanner, const doubts *seen)
{
    const bool cells_show_mark = seen->marks.has_point || seen->marks.has_comma;
    const ssio_marks *marks = cells_show_mark ? &seen->marks : &seen->header_marks;
    for (int which = 0; which < 2; which++)
        if (seen->lines[which] && ssio_marks_leave_open(marks, ".,"[which]))
            return ssio_fail(scanner->ctx, SURFSIM_ERR_ARGUMENT,
                             "%s:%zu: the '%c' in " SSIO_OPEN_MARK_ADVICE, scanner->path,
                             seen->lines[which], ".,"[which], seen -> words[which]);
    return SURFSIM_OK;
}

static header_key find_key(const char *word)
{
    static const struct {
        const char *name;
        header_key key;
    } other_names[] = {{"xllcentre", XLLCENTER}, {"yllcentre", YLLCENTER}, {"nodata", NODATA}};
    for (size_t i = 0; i < SS_COUNT(other_names); i++)
        if (ss_alike(word, other_names[i].name))
            return other_names[i].key;
    header_key key = NCOLS;
    while (key < KEY_COUNT && !ss_alike(word, key_names[key]))
        key++;
    return key;
}

static surfsim_status read_key(ssio_scanner *scanner, header_key key, grid_header *header,
                               doubts *seen)
{
    if (header->has[key])
        return FAIL_AT(scanner, "%s is given twice", key_names[key]);
    header->has[key] = true;
    SS_TRY(ssio_scan_word(scanner));
    if (!*scanner->word)
        return FAIL_AT(scanner, "the file is cut off after %s", key_names[key]);
    double value;
    const char *wanted = NULL;
    if (!ssio_parse_grid_value(scanner->word, &value) || (isnan(value) && key != NODATA))
        wanted = "a number";
    else if (key <= NROWS && (value < 1 || value != floor(value)))
        wanted = "a whole number above 0, with no mark of thousands";
    else if (key >= DX && key <= CELLSIZE && value <= 0)
        wanted = "above 0";
    if (wanted)
        return FAIL_AT(scanner, "%s is \"%.40s\"; it must be %s", key_names[key], scanner->word,
                       wanted);
    header->values[key] = value;
    note_marks(scanner, seen);
    return ssio_scan_word(scanner);
}

static surfsim_status refuse_key(const ssio_scanner *scanner)
{
    ssio_suggestion suggestion = {.given = scanner->word};
    for (size_t i = 0; i < KEY_COUNT; i++)
        ssio_suggestion_offer(&suggestion, key_names[i]);
    char advice[640];
    ssio_suggestion_text(&suggestion, advice, sizeof advice);
    return FAIL_AT(scanner, "\"%.40s\" is neither a number nor a key; %s", scanner->word, advice);
}

/* Stops at the first key that starts a line. */
static surfsim_status skip_title(ssio_scanner *scanner, bool *finds_key)
{
    size_t line = 0, lines = 0;
    for (int words = 0;
         *scanner->word && words < MOST_TITLE_WORDS && lines <= SSIO_MOST_TITLE_LINES; words++) {
        *finds_key = scanner->line > line && find_key(scanner->word) < KEY_COUNT;
        if (*finds_key)
            break;
        lines += scanner->line > line;
        line = scanner->line;
        SS_TRY(ssio_scan_word(scanner));
    }
    return SURFSIM_OK;
}

/* Leaves the scanner at the first cell. */
static surfsim_status read_header(const ssio_raster_source *source, ssio_scanner *scanner,
                                  grid_header *header, doubts *seen)
{
    SS_TRY(ssio_scan_word(scanner));
    if (!*scanner->word)
        return ssio_fail(source->ctx, SURFSIM_ERR_ARGUMENT, "%s is empty", source->path);
    bool finds_key = false;
    SS_TRY(skip_title(scanner, &finds_key));
    if (!finds_key)
        return ssio_fail(source->ctx, SURFSIM_ERR_ARGUMENT,
                         "%s is neither a GeoTIFF nor an ESRI ASCII grid, which starts with ncols. "
                         "Convert it with: gdal_translate %s converted.tif",
                         source->path, source->word);
    for (header_key key; (key = find_key(scanner->word)) < KEY_COUNT;)
        SS_TRY(read_key(scanner, key, header, seen));
    double value;
    if (*scanner->word > '9' && !ssio_parse_grid_value(scanner->word, &value))
        return refuse_key(scanner);
    return SURFSIM_OK;
}

/* The header must have just one of two keys. */
static surfsim_status choose_key(const ssio_scanner *scanner, const grid_header *header,
                                 header_key usual, header_key other, double *value)
{
    if (!header->has[usual] && !header->has[other])
        return FAIL_AT(scanner, "the header ends without %s", key_names[usual]);
    if (header->has[usual] && header->has[other] && usual != other)
        return FAIL_AT(scanner, "the header has both %s and %s; keep one", key_names[usual],
                       key_names[other]);
    *value = header->values[header->has[usual] ? usual : other];
    return SURFSIM_OK;
}

static surfsim_status make_frame(const ssio_scanner *scanner, const grid_header *header,
                                 ssio_frame *frame)
{
    double *counts[2] = {&frame->columns, &frame->rows}, *edges[2] = {&frame->west, &frame->south};
    for (int axis = 0; axis < 2; axis++) {
        SS_TRY(choose_key(scanner, header, NCOLS + axis, NCOLS + axis, counts[axis]));
        SS_TRY(choose_key(scanner, header, XLLCORNER + axis, XLLCENTER + axis, edges[axis]));
        SS_TRY(choose_key(scanner, header, CELLSIZE, DX + axis, &frame->cell[axis]));
        if (header->has[XLLCENTER + axis])
            *edges[axis] -= frame->cell[axis] / 2;
    }
    frame->north = frame->south + frame->rows * frame->cell[1];
    return SURFSIM_OK;
}

/* A grid of floats may give its no-data value to other digits in the header than in the cells. */
static bool is_no_data(double value, double no_data)
{
    if (!ssio_is_measured(value) || value == no_data)
        return true;
    return no_data != floor(no_data) && (float)value == (float)no_data;
}

static surfsim_status read_cells(ssio_scanner *scanner, double no_data, doubts *seen,
                                 ssio_raster *raster)
{
    const size_t columns = (size_t)raster->grid.columns, rows = (size_t)raster->grid.rows;
    start_cells(seen);
    for (size_t i = 0; i < columns * rows; i++) {
        double value;
        if (!*scanner->word)
            return FAIL_AT(scanner,
                           "the grid is short or cut off: it ends in row %zu, after %zu of the %zu "
                           "values that %zu columns and %zu rows need",
                           i / columns + 1, i, columns * rows, columns, rows);
        if (!ssio_parse_grid_value(scanner->word, &value))
            return FAIL_AT(scanner, "\"%.40s\" (row %zu, column %zu) is not a number",
                           scanner->word, i / columns + 1, i % columns + 1);
        note_marks(scanner, seen);
        raster->values[i] = is_no_data(value, no_data) ? NAN : value;
        SS_TRY(ssio_scan_word(scanner));
    }
    SS_TRY(check_marks(scanner, seen));
    if (*scanner->word)
        return FAIL_AT(scanner,
                       "\"%.40s\" follows the %zu values that %zu columns and %zu rows need; check "
                       "ncols and nrows, and that no number has a blank in it",
                       scanner->word, columns * rows, columns, rows);
    return SURFSIM_OK;
}

static surfsim_status read_grid(const ssio_raster_source *source, ssio_scanner *scanner,
                                ssio_raster *raster)
{
    grid_header header = {.values[NODATA] = -9999}; /* ESRI's default */
    ssio_frame frame;
    doubts seen = {.marks.suggests_comma = scanner->has_semicolon};
    SS_TRY(read_header(source, scanner, &header, &seen));
    SS_TRY(make_frame(scanner, &header, &frame));
    if (frame.columns * frame.rows > scanner->stream.most_bytes)
        return ssio_fail(source->ctx, SURFSIM_ERR_ARGUMENT,
                         "%s is short or cut off: it is too small to hold the values of %.12g "
                         "columns and %.12g rows",
                         source->path, frame.columns, frame.rows);
    SS_TRY(ssio_crs_read_prj(source->ctx, source->path, &raster->crs));
    SS_TRY(ssio_raster_allocate(source, &frame, raster));
    return read_cells(scanner, header.values[NODATA], &seen, raster);
}

surfsim_status ssio_read_ascii_grid(const ssio_raster_source *source, ssio_raster *raster)
{
    ssio_scanner scanner;
    surfsim_status status = ssio_scanner_open(source->ctx, source->path, &scanner);
    if (status == SURFSIM_OK)
        status = read_grid(source, &scanner, raster);
    ssio_scanner_close(&scanner);
    return status;
}
