/* The words and numbers in the files of a SCIARA project. */
#ifndef SSIO_LAVA_SCIARA_WORDS_H
#define SSIO_LAVA_SCIARA_WORDS_H

#include "io/recipe/tree.h"
#include "io/typed.h"

#define SSIO_WORD_BREAKS " \t\n\v\f;=\""

typedef struct ssio_words {
    char *rest;
    size_t rest_line;
    ssio_node place;  /* of `word` */
    const char *word; /* empty at the end */
    size_t count;     /* so far */
    bool may_go_on;   /* a blank and three digits follow it, as in 1 500 */
    ssio_marks marks; /* of the whole text */
} ssio_words;

/* `text` is cut up in place. A # starts a comment. */
ssio_words ssio_words_of(const char *path, char *text);
const char *ssio_words_next(ssio_words *text);
/* Passes what is left of the word's line. */
void ssio_words_skip_line(ssio_words *text);
/* Reads the word as a number, which messages call `name`. */
surfsim_status ssio_words_number(surfsim_context *ctx, const ssio_words *text, const char *name,
                                 ssio_typed_number *out);

#endif
