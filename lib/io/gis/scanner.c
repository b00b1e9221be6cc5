#include "io/gis/scanner.h"

#include "core/ascii.h"
#include "io/decimal.h"
#include "io/report.h"
#include "io/typed.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    BUFFER_BYTES = 1 << 16,
    MOST_WORD_BYTES = 512, /* the largest double, written out, fits */
    MOST_BLANKS = 1 << 20
};

/* Grids that programs write have no others. It has no branches, so that its loop is vectorised. */
static bool is_usual(unsigned char character)
{
    return (character != 0) & (character < 0x80) & (character != ';') & (character != '"');
}

static bool is_all_usual(const char *text, size_t length)
{
    unsigned char odd = 0;
    for (size_t i = 0; i < length; i++)
        odd |= !is_usual((unsigned char)text[i]);
    return !odd;
}

/* A character that the end of the buffer has cut stays, and is seen again after the next refill. */
static size_t clean(char *text, size_t length, bool commas_part)
{
    for (size_t i = 0; i < length; i++) {
        const bool is_windows_1252 = i == 0 || (unsigned char)text[i - 1] < 0x80;
        if (strchr(commas_part ? ";\"," : ";\"", text[i]) || (is_windows_1252 && text[i] == '\xA0'))
            text[i] = ' ';
        else if (is_windows_1252 && text[i] == '\x96')
            text[i] = '-';
    }
    return ssio_make_plain(text);
}

static bool is_saved_as_csv(const char *text, char delimiter)
{
    for (int line = 0; text && line < SSIO_MOST_TITLE_LINES; line++, text = strchr(text, '\n')) {
        text += strspn(text, "\n\"\xEF\xBB\xBF");
        if (ss_starts_alike(text, "ncols"))
            return text[strlen("ncols") + (text[strlen("ncols")] == '"')] == delimiter;
    }
    return false;
}

static surfsim_status refill(ssio_scanner *scanner)
{
    const size_t kept = (size_t)(scanner->end - scanner->next), room = BUFFER_BYTES - kept;
    size_t count;
    memmove(scanner->buffer, scanner->next, kept);
    SS_TRY(ssio_stream_read(&scanner->stream, scanner->buffer + kept, room, &count));
    scanner->has_ended = count < room;
    count += kept;
    scanner->buffer[count] = '\0';
    if (!scanner->word) {
        scanner->commas_part = is_saved_as_csv(scanner->buffer, ',');
        scanner->has_semicolon = is_saved_as_csv(scanner->buffer, ';');
    }
    if (scanner->commas_part || !is_all_usual(scanner->buffer, count))
        count = clean(scanner->buffer, count, scanner->commas_part);
    scanner->has_comma = memchr(scanner->buffer, ',', count) != NULL;
    scanner->next = scanner->buffer;
    scanner->end = scanner->buffer + count;
    return SURFSIM_OK;
}

surfsim_status ssio_scanner_open(surfsim_context *ctx, const char *path, ssio_scanner *scanner)
{
    *scanner = (ssio_scanner){.ctx = ctx, .path = path, .line = 1};
    SS_TRY(ssio_stream_open(ctx, path, &scanner->stream));
    SS_TRY(SSIO_ALLOC(ctx, scanner->buffer, BUFFER_BYTES + 1));
    scanner->next = scanner->end = scanner->buffer;
    SS_TRY(refill(scanner));
    scanner->word = "";
    return SURFSIM_OK;
}

void ssio_scanner_close(ssio_scanner *scanner)
{
    ssio_stream_close(&scanner->stream);
    free(scanner->buffer);
}

/* Control characters count too: DOS ends a file with one. */
static bool is_blank(char character)
{
    return (unsigned char)character <= ' ';
}

surfsim_status ssio_scan_word(ssio_scanner *scanner)
{
    size_t refills = 0;
    for (char blank = scanner->after_word;; blank = *scanner->next++) {
        while (!scanner->has_ended && scanner->end - scanner->next <= MOST_WORD_BYTES) {
            if (refills++ > MOST_BLANKS / BUFFER_BYTES)
                return ssio_fail(
                    scanner->ctx, SURFSIM_ERR_ARGUMENT,
                    "%s:%zu: there is nothing but blanks or zero bytes for over %d MiB",
                    scanner->path, scanner->line, MOST_BLANKS >> 20);
            SS_TRY(refill(scanner));
        }
        scanner->line += blank == '\n' || (blank == '\r' && *scanner->next != '\n');
        if (scanner->next == scanner->end || !is_blank(*scanner->next))
            break;
    }
    char *end = scanner->next;
    while (!is_blank(*end))
        end++;
    scanner->word = scanner->next;
    scanner->after_word = *end;
    *end = '\0';
    /* No number is so long, and the end of the buffer may have cut it. */
    if (end - scanner->next >= MOST_WORD_BYTES)
        memcpy(scanner->next + 20, "...", 4);
    scanner->next = end + (end < scanner->end);
    return SURFSIM_OK;
}

bool ssio_parse_grid_value(const char *word, double *value)
{
    const char *end = ssio_scan_decimal(word, ',', value);
    if (end && !*end && !isinf(*value))
        return true;
    ssio_typed_number grouped;
    end = ssio_scan_typed(word, &grouped);
    *value = end && !*end ? grouped.value : NAN;
    /* The lowest double, rounded to fewer digits, overflows. */
    return !isnan(*value) || strcmp(word, "*") == 0 || ss_ends_alike(word, "e+308");
}
