/* The page that says who wrote an element, and from what. */
#include "io/pass/origins.h"

#include <math.h>
#include <string.h>

static const char style[] =
    "body{font:15px/1.45 sans-serif;color:#1c2430;max-width:72em;margin:2em auto;padding:0 1em}\n"
    "h1{font-size:1.5em}h2{font-size:1.1em;margin:0 0 .4em}p{margin:.4em 0}\n"
    "section{border:1px solid #c9d1db;border-radius:6px;padding:.8em 1em;margin:1em 0}\n"
    "section:target,tr:target{outline:2px solid #1f66c1}\n"
    "table{border-collapse:collapse;width:100%}th{text-align:left;color:#566273;font-size:.85em}\n"
    "td,th{padding:.12em .6em;vertical-align:top}td{white-space:nowrap}\n"
    "code{font:13px monospace}td.code{white-space:pre-wrap;width:99%}\n"
    ".write{background:#fdeed6}.read{background:#e6f0fb}.note{color:#566273}\n"
    ".failure{background:#fde3e1;padding:.6em 1em;border-radius:6px}\n"
    "a{color:#1f66c1;text-decoration:none}\n";

static void print_part(FILE *file, const char *text, size_t length)
{
    for (const char *end = text + length; text < end; text++) {
        if (strchr("&<>\"'", *text))
            fprintf(file, "&#%d;", *text);
        else
            fputc(*text, file);
    }
}

static void print_text(FILE *file, const char *text)
{
    print_part(file, text, strlen(text));
}

static void print_element(FILE *file, const ssio_access *access)
{
    fputs("<code>", file);
    print_text(file, access->name);
    fprintf(file, access->kind == SURFSIM_PASS_GOT ? "</code> of thread %lld" : "[%lld]</code>",
            (long long)access->index);
}

/* The record gives doubles. One that a float holds is shown with a float's digits. */
static void print_value(FILE *file, const char *before, const ssio_access *access)
{
    bool is_single = true, is_whole = true;
    for (size_t i = 0; i < access->value_count; i++) {
        const double value = access->values[i];
        is_single &= isnan(value) || (float)value == value;
        is_whole &= value == floor(value) && fabs(value) <= (double)UINT64_MAX;
    }
    char text[SSIO_VECTOR_TEXT_BYTES];
    ssio_format_vector(text, access->values, access->value_count,
                       is_whole    ? SURFSIM_INT64
                       : is_single ? SURFSIM_FLOAT32
                                   : SURFSIM_FLOAT64);
    if (access->value_count > 0)
        fprintf(file, access->value_count > 1 ? "%s(%s)" : "%s%s", before, text);
}

static void print_thread(FILE *file, int64_t thread)
{
    if (thread < 0)
        fputs("the code that runs once", file);
    else
        fprintf(file, "thread %lld", (long long)thread);
}

static void print_source_line(FILE *file, const char *text, int line)
{
    for (; line > 1 && strchr(text, '\n'); line--)
        text = strchr(text, '\n') + 1;
    text += strspn(text, " \t");
    print_part(file, text, strcspn(text, "\n"));
}

static void print_action(FILE *file, const ssio_access *access)
{
    if (access->kind == SURFSIM_PASS_RENUMBERED) {
        fprintf(file, "thread %lld became thread %lld", (long long)access->index,
                (long long)access->thread);
        return;
    }
    const bool is_atomic = access->kind == SURFSIM_PASS_ATOMIC;
    fputs(is_atomic ? "changed " : access->kind == SURFSIM_PASS_WROTE ? "wrote " : "read ", file);
    print_element(file, access);
    print_value(file, is_atomic ? " atomically, from " : " = ", access);
}

static void print_source(FILE *file, const ssio_access *access)
{
    if (access->kind != SURFSIM_PASS_READ && access->kind != SURFSIM_PASS_GOT)
        return;
    if (access->source >= 0)
        fprintf(file, "<a href=\"#origin%d\">see %d</a>", access->source + 1, access->source + 1);
    else
        fputs(access->source == SSIO_FROM_INPUT       ? "the input"
              : access->source == SSIO_FROM_OWN_WRITE ? "its own write"
                                                      : "not followed",
              file);
}

static const char *class_of(int32_t kind)
{
    return kind == SURFSIM_PASS_WROTE || kind == SURFSIM_PASS_ATOMIC ? "write"
           : kind == SURFSIM_PASS_RENUMBERED                         ? "note"
                                                                     : "read";
}

static void print_table(FILE *file, const char *text, const ssio_accesses *list, size_t most)
{
    const size_t shown = list->count < most ? list->count : most;
    if (list->total > shown)
        fprintf(file, "<p class=\"note\">Only the last %zu are shown.</p>\n", shown);
    fputs("<table><tr><th>Superstep</th><th>Thread</th><th>Access</th><th>From</th><th>Line</th>"
          "<th></th></tr>\n",
          file);
    for (size_t i = list->count - shown; i < list->count; i++) {
        const ssio_access *access = &list->items[i];
        fprintf(file, "<tr class=\"%s\"><td>%lld</td><td>", class_of(access->kind),
                (long long)access->superstep);
        if (access->thread >= 0)
            fprintf(file, "%lld", (long long)access->thread);
        fputs("</td><td>", file);
        print_action(file, access);
        fputs("</td><td>", file);
        print_source(file, access);
        fprintf(file, "</td><td><a href=\"#line%d\">%d</a></td><td class=\"code\"><code>",
                access->line, access->line);
        print_source_line(file, text, access->line);
        fputs("</code></td></tr>\n", file);
    }
    fputs("</table>\n", file);
}

static void print_writers(FILE *file, const char *text, const ssio_accesses *writes)
{
    const ssio_access *last = &writes->items[writes->count - 1];
    const bool is_atomic = last->kind == SURFSIM_PASS_ATOMIC;
    if (writes->total > 1) {
        fprintf(file, "<p>It was written %llu times.%s</p>\n", (unsigned long long)writes->total,
                is_atomic ? " Atomic changes come in any order, and are listed by thread." : "");
        print_table(file, text, writes, SSIO_SHOWN_WRITES);
    }
    fputs(writes->total > 1 ? "<p>The last of these is <b>" : "<p>It was written by <b>", file);
    print_thread(file, last->thread);
    fprintf(file, "</b>, on <a href=\"#line%d\">line %d</a> in superstep %lld. Up to then:</p>\n",
            last->line, last->line, (long long)last->superstep);
}

static void print_origin(FILE *file, const ssio_origins *origins, size_t index)
{
    const ssio_origin *origin = &origins->items[index];
    const ssio_accesses *writes = &origin->writes;
    const char *text = origins->open->setup->text;
    fprintf(file, "<section id=\"origin%zu\"><h2>%zu. ", index + 1, index + 1);
    print_element(file, &origin->read);
    print_value(file, " = ", &origin->read);
    if (index > 0)
        fprintf(file, " <span class=\"note\">as read in superstep %lld</span>",
                (long long)origin->read.superstep);
    fputs("</h2>\n", file);
    if (origin->read.kind == SURFSIM_PASS_GOT)
        fprintf(file, "<p>Up to then, that thread had touched %s</p>\n",
                origin->history.count ? "these:" : "no array.");
    else if (writes->count > 0)
        print_writers(file, text, writes);
    else
        fprintf(file, "<p>Nothing wrote it%s, so it holds the value that it started with.</p>\n",
                index > 0 ? " before that superstep" : "");
    if (origin->history.count > 0)
        print_table(file, text, &origin->history, SSIO_SHOWN_ACCESSES);
    fputs("</section>\n", file);
}

/* A write outranks a read. */
static const char *class_of_line(const ssio_origins *origins, int line)
{
    const char *found = "";
    for (size_t i = 0; i < origins->count; i++) {
        const ssio_accesses *history = &origins->items[i].history;
        for (size_t at = 0; at < history->count; at++)
            if (history->items[at].line == line && strcmp(found, "write") != 0)
                found = class_of(history->items[at].kind);
    }
    return found;
}

static void print_listing(FILE *file, const ssio_origins *origins)
{
    fputs("<section><h2>", file);
    print_text(file, origins->open->setup->path);
    fputs("</h2>\n<table>\n", file);
    const char *text = origins->open->setup->text;
    for (int line = 1; *text; line++) {
        const size_t length = strcspn(text, "\n");
        fprintf(file,
                "<tr id=\"line%d\" class=\"%s\"><td class=\"note\"><code>%d</code></td>"
                "<td class=\"code\"><code>",
                line, class_of_line(origins, line), line);
        print_part(file, text, length);
        fputs("</code></td></tr>\n", file);
        text += length + (text[length] == '\n');
    }
    fputs("</table></section>\n", file);
}

surfsim_status ssio_print_origins_page(surfsim_context *ctx, FILE *file, const void *content)
{
    (void)ctx;
    const ssio_origins *origins = content;
    fputs("<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n<title>Who wrote ",
          file);
    print_text(file, origins->question);
    fprintf(file, "?</title>\n<style>\n%s</style></head><body>\n<h1>Who wrote ", style);
    print_text(file, origins->question);
    fputs(", and from what?</h1>\n", file);
    if (origins->failure[0]) {
        fputs("<p class=\"failure\">The pass failed, and this is the record up to there: ", file);
        print_text(file, origins->failure);
        fputs("</p>\n", file);
    }
    fputs("<p class=\"note\">Each box lists a writer's <span class=\"read\">reads</span> and <span "
          "class=\"write\">writes</span> in order. What came to it through reduce, scan, "
          "thread.put or a tree is not listed.</p>\n",
          file);
    for (size_t i = 0; i < origins->count; i++)
        print_origin(file, origins, i);
    print_listing(file, origins);
    fputs("</body></html>\n", file);
    return SURFSIM_OK;
}
