/* TetGen's .node and .ele files: a line of counts, then a line for each node or element. */
#include "core/ascii.h"
#include "io/file.h"
#include "io/tetrahedra/cursor.h"
#include "io/tetrahedra/formats.h"

#include <stdlib.h>
#include <string.h>

typedef void part_reader(ssio_cursor *text, ssio_tetrahedra *mesh, ssio_numbering *nodes);

static void blank_comments(char *text)
{
    for (char *mark = strchr(text, '#'); mark; mark = strchr(mark, '#'))
        memset(mark, ' ', strcspn(mark, "\n"));
}

static bool line_goes_on(ssio_cursor *text)
{
    text->at += strspn(text->at, text->separators);
    return *text->at && *text->at != '\n';
}

static int64_t optional_integer(ssio_cursor *text, int64_t otherwise, const char *what)
{
    return line_goes_on(text) ? ssio_cursor_integer(text, 0, what) : otherwise;
}

/* A column too many is how a decimal comma shows, since TetGen takes a comma for a blank. */
static void end_line(ssio_cursor *text, int64_t columns_left)
{
    for (; columns_left > 0 && text->status == SURFSIM_OK && line_goes_on(text); columns_left--)
        ssio_cursor_real(text, "an attribute or a marker");
    if (line_goes_on(text))
        ssio_cursor_fail(text, "this line has more columns than it should; numbers need a decimal "
                               "point, and the first line must count the attributes");
    text->at += strspn(text->at, " \t,\n");
}

static void end_file(ssio_cursor *text, size_t count, const char *things)
{
    if (*text->at)
        ssio_cursor_fail(text, "there are more %s than the %zu that the first line counts", things,
                         count);
}

static void read_nodes(ssio_cursor *text, ssio_tetrahedra *mesh, ssio_numbering *nodes)
{
    const size_t count = ssio_cursor_count(text, 0, "the count of nodes");
    if (optional_integer(text, 3, "the dimension") != 3)
        ssio_cursor_fail(text, "the dimension, the second number here, must be 3");
    int64_t extra_columns = optional_integer(text, 0, "the count of attributes");
    extra_columns += optional_integer(text, 0, "1 or 0, for boundary markers or none") != 0;
    end_line(text, 0);
    int64_t *labels = NULL;
    if (text->status != SURFSIM_OK ||
        !ssio_cursor_keep(text, SSIO_ALLOC(text->ctx, mesh->xyz, 3 * count)) ||
        !ssio_cursor_keep(text, SSIO_ALLOC(text->ctx, labels, count)))
        return;
    mesh->node_count = count;
    for (size_t i = 0; i < count && text->status == SURFSIM_OK; i++) {
        labels[i] = ssio_cursor_integer(text, 0, "the number of a node");
        for (size_t axis = 0; axis < 3; axis++)
            mesh->xyz[3 * i + axis] = ssio_cursor_real(text, "a coordinate");
        end_line(text, extra_columns);
    }
    end_file(text, count, "nodes");
    ssio_numbering_make(text, labels, count, "nodes", nodes);
    free(labels);
}

static void read_elements(ssio_cursor *text, ssio_tetrahedra *mesh, ssio_numbering *nodes)
{
    const size_t count = ssio_cursor_count(text, 0, "the count of elements");
    const int64_t node_count = optional_integer(text, 4, "the count of nodes in an element");
    if (node_count != 4 && node_count != 10)
        ssio_cursor_fail(text, "elements have %lld nodes; a tetrahedron has 4 or 10",
                         (long long)node_count);
    const int64_t attributes = optional_integer(text, 0, "the count of attributes");
    end_line(text, 0);
    if (text->status != SURFSIM_OK ||
        !ssio_cursor_keep(text, ssio_tetrahedra_reserve(text->ctx, mesh, count)))
        return;
    if (attributes > 0)
        ssio_cursor_keep(text, SSIO_ALLOC(text->ctx, mesh->fields[SSIO_TET_REGION], count));
    if (node_count == 10)
        ssio_warn_of_curved_elements(text->ctx, text->path);
    mesh->element_count = count;
    for (size_t i = 0; i < count && text->status == SURFSIM_OK; i++) {
        mesh->element_labels[i] = ssio_cursor_integer(text, 0, "the number of an element");
        for (size_t k = 0; k < (size_t)node_count; k++) {
            const uint32_t node = ssio_cursor_node(text, 0, nodes);
            if (k < 4)
                mesh->corners[4 * i + k] = node;
        }
        /* TetGen puts the region after any other attributes. */
        for (int64_t k = 0; k < attributes && text->status == SURFSIM_OK; k++)
            mesh->fields[SSIO_TET_REGION][i] = ssio_cursor_real(text, "the element's region");
        end_line(text, 0);
    }
    end_file(text, count, "elements");
}

static surfsim_status read_part(ssio_pace *pace, const char *path, part_reader *read,
                                ssio_tetrahedra *mesh, ssio_numbering *nodes)
{
    char *text;
    SS_TRY(ssio_read_text(pace->ctx, path, SSIO_MAX_TETRAHEDRA_FILE_BYTES, &text));
    blank_comments(text);
    ssio_cursor cursor = {.ctx = pace->ctx,
                          .pace = pace,
                          .path = path,
                          .start = text,
                          .at = text + strspn(text, " \t\n"),
                          .end = text + strlen(text),
                          .separators = " \t,",
                          .has_lines = true};
    /* The nodes take about a third of the time. */
    ssio_pace_stage(pace, SSIO_TET_READ_FRACTION / (read == read_nodes ? 3 : 1),
                    (size_t)(cursor.end - text));
    read(&cursor, mesh, nodes);
    free(text);
    return cursor.status;
}

surfsim_status ssio_tetgen_read(ssio_pace *pace, const char *path, ssio_tetrahedra *mesh)
{
    const char *dot = strrchr(path, '.');
    const bool is_node = ss_ends_alike(path, ".node"), in_capitals = dot[1] < 'a';
    const char *const endings[2][2] = {{".node", ".NODE"}, {".ele", ".ELE"}};
    const size_t capacity = strlen(path) + 2;
    char *other;
    SS_TRY(SSIO_ALLOC(pace->ctx, other, capacity));
    ssio_format(other, capacity, "%.*s%s", (int)(dot - path), path, endings[is_node][in_capitals]);
    ssio_numbering nodes = {0};
    surfsim_status status = read_part(pace, is_node ? path : other, read_nodes, mesh, &nodes);
    if (status == SURFSIM_OK)
        status = read_part(pace, is_node ? other : path, read_elements, mesh, &nodes);
    free(nodes.sorted);
    free(other);
    return status;
}
