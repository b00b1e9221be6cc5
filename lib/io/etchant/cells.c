#include "io/etchant/cells.h"

#include "io/report.h"

#include <string.h>

enum {
    MAX_INDEX_DIGITS = 4
};

/* Drops what only decorates a plane: Si, brackets, quotes, overbars and a spreadsheet's ".0". */
static void strip_plane(const char *cell, char bare[SSIO_CSV_CELL_BYTES])
{
    static const char *const decorations[] = {
        "Si", "si", "SI", "(",  ")",      "{",      "}",      "[",      "]",
        "<",  ">",  "'",  "\"", "\u201C", "\u201D", "\u0304", "\u0305", "\u00AF"};
    size_t length = 0;
    while (*cell && length < SSIO_CSV_CELL_BYTES - 1) {
        size_t i = 0;
        while (i < SS_COUNT(decorations) &&
               strncmp(cell, decorations[i], strlen(decorations[i])) != 0)
            i++;
        if (i < SS_COUNT(decorations))
            cell += strlen(decorations[i]);
        else if (*cell == ' ' && length == 0)
            cell++;
        else
            bare[length++] = *cell++;
    }
    while (length > 0 && bare[length - 1] == ' ')
        length--;
    bare[length] = '\0';
    char *mark = strpbrk(bare, ".,");
    if (mark && strspn(bare, "+-0123456789") >= 3 && mark[1] &&
        mark[1 + strspn(mark + 1, "0")] == '\0')
        *mark = '\0';
}

/* Reads exactly three numbers of at most `digits` digits each. */
static bool read_indices(const char *at, const char *separators, size_t digits, int32_t indices[3])
{
    for (int i = 0; i < 3; i++) {
        at += strspn(at, separators);
        const size_t run = strspn(at, "0123456789");
        if (run == 0 || (digits > 1 && run > digits))
            return false;
        indices[i] = 0;
        for (size_t d = 0; d < run && d < digits; d++)
            indices[i] = 10 * indices[i] + (*at++ - '0');
    }
    return *at == '\0';
}

bool ssio_parse_plane(const char *cell, surfsim_plane_rate *plane)
{
    char bare[SSIO_CSV_CELL_BYTES];
    strip_plane(cell, bare);
    int32_t indices[3];
    if (!read_indices(bare, "+-", 1, indices) &&
        !read_indices(bare, "+- ,;_", MAX_INDEX_DIGITS, indices))
        return false;
    *plane = (surfsim_plane_rate){indices[0], indices[1], indices[2], 0};
    return true;
}

bool ssio_parse_rate(const char *cell, ssio_number_cell *rate)
{
    return ssio_parse_number_cell(cell, rate) &&
           (!*rate->unit || ssio_find_rate_unit(rate->unit) > 0);
}
