/* Whole files in and out, and text as users save it. */
#ifndef SSIO_FILE_H
#define SSIO_FILE_H

#include <stdio.h>
#include <surfsim/context.h>

/* Reads a file or a pipe of at most `limit_bytes`. A zero byte follows the data, which free()
 * releases. A missing, unreadable or larger file is SURFSIM_ERR_ARGUMENT. */
surfsim_status ssio_read_file(surfsim_context *ctx, const char *path, size_t limit_bytes,
                              unsigned char **data, size_t *size);

/* Reads UTF-8, UTF-16 or Windows-1252 with any line ending, and gives terminated UTF-8 whose lines
 * end in '\n', with no byte-order mark. A binary file is refused. free() releases `*text`. */
surfsim_status ssio_read_text(surfsim_context *ctx, const char *path, size_t limit_bytes,
                              char **text);

/* For large files in which only ASCII has a meaning. Turns the bytes from ssio_read_file into text
 * as ssio_read_text does, but in place, and leaves any 8-bit encoding as it is. `*data` may move,
 * and stays the caller's to free. SURFSIM_ERR_ARGUMENT, with no message, if they are not text. */
surfsim_status ssio_make_text(surfsim_context *ctx, unsigned char **data, size_t size);

/* Parses the decimal number that starts `text`, in any locale, and points `*end` past it. With a
 * NULL `end` the number must be all of the text. Blanks, hexadecimal, NaN, infinity and overflow
 * give false. */
bool ssio_parse_number(const char *text, const char **end, double *value);

/* Need not check its writes: ssio_write_file does. It runs in the C locale, so fprintf is safe. */
typedef surfsim_status ssio_writer_fn(surfsim_context *ctx, FILE *file, const void *content);

/* Writes under a temporary name and renames, so that `path` appears whole or not at all. */
surfsim_status ssio_write_file(surfsim_context *ctx, const char *path, ssio_writer_fn *writer,
                               const void *content);
/* The same, even if the power fails: it waits for the disk. */
surfsim_status ssio_write_file_durably(surfsim_context *ctx, const char *path,
                                       ssio_writer_fn *writer, const void *content);

/* Fails with "cannot ACTION PATH" and the cause that errno holds. */
#define ssio_fail_with_errno(ctx, status, action, path)                                            \
    (ssio_set_errno_message(ctx, action, path), (status))
void ssio_set_errno_message(surfsim_context *ctx, const char *action, const char *path);

/* Makes a folder and those above it, unless they exist. */
surfsim_status ssio_make_folder(surfsim_context *ctx, const char *path);

/* `name` as seen from the folder that holds `file`. free() releases it; NULL if memory ran out. */
char *ssio_path_beside(surfsim_context *ctx, const char *file, const char *name);

#endif
