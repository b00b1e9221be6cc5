#include "io/lava/sciara_words.h"

#include <string.h>

static const char DIGITS[] = "0123456789";

static void blank_comments(char *text)
{
    /* A spreadsheet's #N/A and the like stand where a number should. */
    for (char *mark = strchr(text, '#'); mark; mark = strchr(mark + 1, '#')) {
        const char *after = mark + 1 + strspn(mark + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
        const bool is_error = strncmp(mark, "#N/A", 4) == 0 || *after == '!' || *after == '?';
        if (!is_error && (mark == text || strchr(SSIO_WORD_BREAKS, mark[-1])))
            memset(mark, ' ', strcspn(mark, "\n"));
    }
}

ssio_words ssio_words_of(const char *path, char *text)
{
    ssio_make_plain(text);
    ssio_straighten_quotes(text);
    blank_comments(text);
    ssio_words words = {.rest = text, .rest_line = 1, .place = {.origin = path, .line = 1}};
    words.marks.suggests_comma = strchr(text, ';') != NULL;
    for (const char *word = text; *word; word += strcspn(word, SSIO_WORD_BREAKS)) {
        word += strspn(word, SSIO_WORD_BREAKS);
        ssio_marks_note(&words.marks, word);
    }
    return words;
}

const char *ssio_words_next(ssio_words *text)
{
    for (; *text->rest && strchr(SSIO_WORD_BREAKS, *text->rest); text->rest++)
        text->rest_line += *text->rest == '\n';
    text->word = text->rest;
    text->count++;
    if (*text->word)
        text->place.line = text->rest_line;
    text->rest += strcspn(text->rest, SSIO_WORD_BREAKS);
    text->rest_line += *text->rest == '\n';
    text->may_go_on = *text->rest == ' ' && strspn(text->rest + 1, DIGITS) == 3;
    if (*text->rest)
        *text->rest++ = '\0';
    return text->word;
}

void ssio_words_skip_line(ssio_words *text)
{
    if (text->rest_line == text->place.line)
        text->rest += strcspn(text->rest, "\n");
}

surfsim_status ssio_words_number(surfsim_context *ctx, const ssio_words *text, const char *name,
                                 ssio_typed_number *out)
{
    const char *word = text->word, *end = ssio_scan_typed(word, out);
    if (!end || *end)
        return ssio_node_fail(ctx, &text->place, "%s is \"%.80s\"; it must be a number", name,
                              word);
    if (out->may_be_thousands && ssio_marks_leave_open(&text->marks, out->mark))
        return ssio_node_fail(ctx, &text->place, "the '%c' in " SSIO_OPEN_MARK_ADVICE, out->mark,
                              word);
    if (text->may_go_on && word[0] != '0' && strlen(word) <= 3 && !word[strspn(word, DIGITS)])
        return ssio_node_fail(ctx, &text->place,
                              "\"%s %.3s\" could be one number or two; leave out a blank between "
                              "thousands, and give each number a line of its own",
                              word, text->rest);
    return SURFSIM_OK;
}
