#include "io/gis/scanner.h"

#include "io/decimal.h"
#include "io/file.h"
#include "io/report.h"
#include "io/words.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    BUFFER_BYTES = 1 << 16,
    MOST_WORD_BYTES = 512, /* the largest double, written out, fits */
    MOST_DEFLATE_RATIO = 1032,
    MOST_UTF16_BYTES = 1 << 30
};

static surfsim_status fail_to_read(const ssio_scanner *scanner, int code)
{
    char cause[128] = "its compressed data are damaged or cut off";
    if (code == Z_ERRNO)
        strerror_r(errno, cause, sizeof cause);
    return ssio_fail(scanner->ctx, SURFSIM_ERR_ARGUMENT, "cannot read %s: %s", scanner->path,
                     cause);
}

static void close_file(ssio_scanner *scanner)
{
    if (scanner->file)
        gzclose(scanner->file);
    scanner->file = NULL;
}

static surfsim_status refill(ssio_scanner *scanner)
{
    const size_t kept = (size_t)(scanner->end - scanner->next), room = BUFFER_BYTES - kept;
    memmove(scanner->buffer, scanner->next, kept);
    const int count = gzread(scanner->file, scanner->buffer + kept, (unsigned)room);
    int code;
    gzerror(scanner->file, &code);
    if (count < 0 || code != Z_OK)
        return fail_to_read(scanner, code);
    scanner->next = scanner->buffer;
    scanner->end = scanner->buffer + kept + count;
    *scanner->end = '\0';
    if ((size_t)count < room)
        close_file(scanner);
    return SURFSIM_OK;
}

/* What PowerShell's redirection writes. It is rare, so it is decoded whole. */
static surfsim_status reread_as_utf16(ssio_scanner *scanner)
{
    close_file(scanner);
    free(scanner->buffer);
    SSIO_TRY(ssio_read_text(scanner->ctx, scanner->path, MOST_UTF16_BYTES, &scanner->buffer));
    scanner->next = scanner->buffer;
    scanner->end = scanner->buffer + strlen(scanner->buffer);
    return SURFSIM_OK;
}

surfsim_status ssio_scanner_open(surfsim_context *ctx, const char *path, ssio_scanner *scanner)
{
    *scanner = (ssio_scanner){.ctx = ctx, .path = path, .line = 1, .most_bytes = INFINITY};
    SSIO_TRY(SSIO_ALLOC(ctx, scanner->buffer, BUFFER_BYTES + 1));
    scanner->next = scanner->end = scanner->buffer;
    scanner->file = gzopen(path, "rbe");
    if (!scanner->file)
        return fail_to_read(scanner, Z_ERRNO);
    const bool is_plain = gzdirect(scanner->file);
    struct stat facts;
    const bool is_regular = stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
    if (is_regular)
        scanner->most_bytes = (double)facts.st_size * (is_plain ? 1 : MOST_DEFLATE_RATIO);
    SSIO_TRY(refill(scanner));
    const char *start = scanner->buffer;
    if (is_regular && is_plain && scanner->end - start >= 4 &&
        (!start[0] != !start[1] || !strncmp(start, "\xFF\xFE", 2) ||
         !strncmp(start, "\xFE\xFF", 2)))
        return reread_as_utf16(scanner);
    while (strncmp(scanner->next, "\xEF\xBB\xBF", 3) == 0)
        scanner->next += 3;
    return SURFSIM_OK;
}

void ssio_scanner_close(ssio_scanner *scanner)
{
    close_file(scanner);
    free(scanner->buffer);
}

/* Control characters count too: DOS ends a file with one. */
static bool is_blank(char character)
{
    return (unsigned char)character <= ' ';
}

surfsim_status ssio_scan_word(ssio_scanner *scanner)
{
    for (char blank = scanner->after_word;; blank = *scanner->next++) {
        if (scanner->file && scanner->end - scanner->next <= MOST_WORD_BYTES)
            SSIO_TRY(refill(scanner));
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
    *value = NAN;
    /* The lowest double, rounded to fewer digits, overflows. */
    return strcmp(word, "*") == 0 || ssio_has_suffix(word, "e+308");
}
