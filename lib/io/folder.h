/* Keeps a folder of results sound when runs meet in it, are killed or lose their power. */
#ifndef SSIO_FOLDER_H
#define SSIO_FOLDER_H

#include <surfsim/context.h>
#include <time.h>

/* Ends the name of a file that is still being written, after ".PID-N". */
#define SSIO_TEMPORARY_SUFFIX ".part"

/* Refuses a folder that another run has locked, and clears what killed runs left half written.
 * `*lock` is the open folder, or -1 after a failure. The lock also ends with the process. */
surfsim_status ssio_folder_lock(surfsim_context *ctx, const char *folder, int *lock);
void ssio_folder_unlock(int lock);

/* Puts the results that were written since then, and their names, on the disk. */
surfsim_status ssio_folder_sync(surfsim_context *ctx, const char *folder, time_t since);

/* Removes the temporary files that killed writers of `path` have left beside it. */
surfsim_status ssio_remove_temporaries_of(surfsim_context *ctx, const char *path);

/* Like fsync, but true on a file system that has no such thing. */
bool ssio_sync(int file);

#endif
