/* Reads the numbers of a mesher's file, in text or binary. The first failure is kept, and every
 * read after it gives 0, so that a reader need only check where it would otherwise go astray. */
#ifndef SSIO_TETRAHEDRA_CURSOR_H
#define SSIO_TETRAHEDRA_CURSOR_H

#include "io/pace.h"

typedef struct ssio_cursor {
    surfsim_context *ctx;
    ssio_pace *pace; /* in a stage whose steps are the file's bytes */
    const char *path;
    const char *start, *at, *end; /* a zero byte lies at `end` */
    const char *separators;       /* between the words of text */
    bool is_binary;               /* of the numbers that come next */
    bool has_lines;               /* so that a message can name one */
    bool swaps_bytes;
    surfsim_status status;
} ssio_cursor;

/* Puts the place before the message, unless there has been a failure already. */
__attribute__((format(printf, 2, 3))) void ssio_cursor_fail(ssio_cursor *cursor, const char *format,
                                                            ...);
/* Keeps a failure of some other call, and says whether all is still well. */
bool ssio_cursor_keep(ssio_cursor *cursor, surfsim_status status);

/* `what` follows "needs" in a message. `bytes`, 4 or 8, is the size in a binary file. */
int64_t ssio_cursor_integer(ssio_cursor *cursor, size_t bytes, const char *what);
double ssio_cursor_real(ssio_cursor *cursor, const char *what);
/* A count of things that follow, which the rest of the file must have room for. */
size_t ssio_cursor_count(ssio_cursor *cursor, size_t bytes, const char *what);

/* Finds things by the numbers that a file gives them. */
typedef struct ssio_numbering {
    struct ssio_numbered {
        int64_t label;
        size_t index;
    } * sorted; /* free() releases it */
    size_t count;
} ssio_numbering;

/* Fails if two of `labels` are the same. `things` is a plural, for the message. */
void ssio_numbering_make(ssio_cursor *cursor, const int64_t *labels, size_t count,
                         const char *things, ssio_numbering *out);
/* SIZE_MAX if nothing has the label. */
size_t ssio_numbering_find(const ssio_numbering *numbering, int64_t label);
/* Reads the label of a node, and gives its index. */
uint32_t ssio_cursor_node(ssio_cursor *cursor, size_t bytes, const ssio_numbering *nodes);

#endif
