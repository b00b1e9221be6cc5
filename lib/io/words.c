#include "io/words.h"

#include "core/ascii.h"
#include "io/report.h"

#include <string.h>

enum {
    MAX_WORD_LENGTH = 40,
    FAR = 1000
};

void ssio_list_quoted(char *list, size_t capacity, const char *name)
{
    const size_t used = strlen(list);
    if (used + strlen(name) + sizeof ", \"\"" <= capacity)
        ssio_format(list + used, capacity - used, "%s\"%s\"", used ? ", " : "", name);
}

bool ssio_is_listed(const char *list, const char *word)
{
    const size_t length = strlen(word);
    if (length == 0 || strchr(word, ' '))
        return false;
    for (const char *blank = list; blank; blank = strchr(blank + 1, ' '))
        if (ss_starts_alike(blank + 1, word) && blank[1 + length] == ' ')
            return true;
    return false;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours. */
static size_t edit_distance(const char *a, const char *b)
{
    const size_t a_length = strlen(a), b_length = strlen(b);
    if (a_length > MAX_WORD_LENGTH || b_length > MAX_WORD_LENGTH)
        return FAR;
    size_t edits[MAX_WORD_LENGTH + 1][MAX_WORD_LENGTH + 1];
    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            edits[i][j] = i + j;
            if (i == 0 || j == 0)
                continue;
            edits[i][j] = least(least(edits[i - 1][j], edits[i][j - 1]) + 1,
                                edits[i - 1][j - 1] + (ss_lower(a[i - 1]) != ss_lower(b[j - 1])));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                edits[i][j] = least(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    return edits[a_length][b_length];
}

/* A slip in a third of the letters is near, and so is a part: "temp", "etch", "thickness_um". */
static bool is_near(const char *given, const char *word, size_t distance)
{
    const bool is_part = strlen(given) >= 3 && (strstr(word, given) || strstr(given, word));
    return is_part || distance <= (strlen(word) + 1) / 3;
}

void ssio_suggestion_offer(ssio_suggestion *suggestion, const char *word)
{
    const size_t used = strlen(suggestion->accepted);
    ssio_format(suggestion->accepted + used, sizeof suggestion->accepted - used, "%s%s",
                used ? ", " : "", word);
    const size_t distance = edit_distance(suggestion->given, word);
    if (is_near(suggestion->given, word, distance) &&
        (!suggestion->nearest || distance < suggestion->distance)) {
        suggestion->nearest = word;
        suggestion->distance = distance;
    }
}

void ssio_suggestion_text(const ssio_suggestion *suggestion, char *text, size_t capacity)
{
    if (suggestion->nearest)
        ssio_format(text, capacity, "did you mean \"%s\"? Accepted: %s", suggestion->nearest,
                    suggestion->accepted);
    else
        ssio_format(text, capacity, "accepted: %s", suggestion->accepted);
}
