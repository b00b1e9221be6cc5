/* The words accepted in some place, for matching and for messages. */
#ifndef SSIO_WORDS_H
#define SSIO_WORDS_H

#include <stdbool.h>
#include <stddef.h>

/* Gathers the accepted words one by one, and keeps the nearest to the one given. */
typedef struct ssio_suggestion {
    const char *given;
    const char *nearest; /* NULL if none is near */
    size_t distance;
    char accepted[512];
} ssio_suggestion;

void ssio_suggestion_offer(ssio_suggestion *suggestion, const char *word);
/* 'did you mean "x"? Accepted: x, y', or the list alone. */
void ssio_suggestion_text(const ssio_suggestion *suggestion, char *text, size_t capacity);

/* Appends a name in quotes to a list with commas. One that does not fit whole is left out. */
void ssio_list_quoted(char *list, size_t capacity, const char *name);

/* `list` has a blank before and after each of its words. Case is ignored. */
bool ssio_is_listed(const char *list, const char *word);

#endif
