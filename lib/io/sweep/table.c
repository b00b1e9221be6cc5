#include "io/sweep/table.h"

#include "io/file.h"
#include "io/sweep/flatten.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct column {
    const char *name; /* it follows the struct in memory */
    struct column *next;
    const char *value; /* in the row at hand */
    size_t length;
} column;

/* Cases may differ in their figures, as in the number of openings. A figure that no earlier case
 * had gets its column after that of the figure before it. */
typedef struct column_list {
    surfsim_context *ctx;
    column head, *latest;
    void *index; /* for tsearch */
} column_list;

static int compare_names(const void *one, const void *other)
{
    return strcmp(((const column *)one)->name, ((const column *)other)->name);
}

static surfsim_status add_column(column_list *columns, const char *name)
{
    const size_t name_bytes = strlen(name) + 1;
    column *added = ssio_alloc(columns->ctx, sizeof *added + name_bytes, 1);
    if (added)
        added->name = memcpy(added + 1, name, name_bytes);
    if (!added || !tsearch(added, &columns->index, compare_names)) {
        free(added);
        return ssio_fail(columns->ctx, SURFSIM_ERR_MEMORY, "out of memory for results.csv");
    }
    added->next = columns->latest->next;
    columns->latest->next = added;
    columns->latest = added;
    return SURFSIM_OK;
}

static surfsim_status place_figure(void *user, const char *name, const char *value, size_t length)
{
    column_list *columns = user;
    /* How a hazard map's work was shared out is no result, and differs from run to run. */
    if (strncmp(name, "jobs.", strlen("jobs.")) == 0)
        return SURFSIM_OK;
    column *const *found = tfind(&(column){.name = name}, &columns->index, compare_names);
    if (found)
        columns->latest = *found;
    else
        SS_TRY(add_column(columns, name));
    columns->latest->value = value;
    columns->latest->length = length;
    return SURFSIM_OK;
}

static surfsim_status place_row(column_list *columns, const ssio_outcome *outcome)
{
    for (column *each = columns->head.next; each; each = each->next)
        each->length = 0;
    columns->latest = &columns->head;
    return ssio_flatten_json(outcome->figures, place_figure, columns);
}

/* A spreadsheet runs a cell that starts like a formula, even in quotes, but not after a "'". */
static void print_text(FILE *file, const char *text)
{
    double number;
    const bool seems_formula =
        text[0] && strchr("=+-@\t\r", text[0]) && !ssio_parse_number(text, NULL, &number);
    const char *quote = seems_formula || strpbrk(text, ",;\"\t\r\n") ? "\"" : "";
    fprintf(file, ",%s%s", quote, seems_formula ? "'" : "");
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', file);
        fputc(*text, file);
    }
    fputs(quote, file);
}

static bool is_varied(const ssio_axes *axes, const char *name)
{
    for (size_t i = 0; i < axes->count; i++)
        if (strcmp(axes->axes[i].key, name) == 0)
            return true;
    return false;
}

static void print_header(FILE *file, const ssio_axes *axes, const column_list *columns)
{
    fputs("case", file);
    for (size_t i = 0; i < axes->count; i++)
        print_text(file, axes->axes[i].key);
    fputs(",status", file);
    for (const column *each = columns->head.next; each; each = each->next)
        fprintf(file, ",%s%s", is_varied(axes, each->name) ? "result." : "", each->name);
    fputs(",message\n", file);
}

static void print_row(FILE *file, const ssio_sweep_table *table, size_t index,
                      const column_list *columns)
{
    const ssio_outcome *outcome = &table->outcomes[index];
    fprintf(file, "%zu", index + 1);
    for (size_t i = 0; i < table->axes.count; i++)
        print_text(file, ssio_axes_value(&table->axes, index, i)->text);
    print_text(file, outcome->status == SURFSIM_OK ? "ok" : "failed");
    for (const column *each = columns->head.next; each; each = each->next)
        fprintf(file, ",%.*s", (int)each->length, each->value);
    print_text(file, outcome->message);
    fputc('\n', file);
}

static surfsim_status print_rows(FILE *file, const ssio_sweep_table *table, column_list *columns)
{
    for (size_t i = 0; i < table->axes.case_count; i++)
        SS_TRY(place_row(columns, &table->outcomes[i]));
    print_header(file, &table->axes, columns);
    for (size_t i = 0; i < table->axes.case_count; i++) {
        SS_TRY(place_row(columns, &table->outcomes[i]));
        print_row(file, table, i, columns);
    }
    return SURFSIM_OK;
}

static surfsim_status print_table(surfsim_context *ctx, FILE *file, const void *table)
{
    column_list columns = {.ctx = ctx};
    const surfsim_status status = print_rows(file, table, &columns);
    for (column *each = columns.head.next, *next; each; each = next) {
        next = each->next;
        tdelete(each, &columns.index, compare_names);
        free(each);
    }
    return status;
}

surfsim_status ssio_write_sweep_table(surfsim_context *ctx, const char *path, const void *table)
{
    return ssio_write_file(ctx, path, print_table, table);
}
