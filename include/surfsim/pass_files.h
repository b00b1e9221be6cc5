/* libsurfsim-io: passes in files, run on arrays in files. A pass is code and is trusted as code. */
#ifndef SURFSIM_PASS_FILES_H
#define SURFSIM_PASS_FILES_H

#include <surfsim/pass.h>

#ifdef __cplusplus
extern "C" {
#endif

/** surfsim_module_create on the text of a file. Messages name `path`. `params` may be NULL. */
SURFSIM_API surfsim_status surfsim_module_read(surfsim_context *ctx, const char *path,
                                               const surfsim_module_params *params,
                                               surfsim_module **out);

/** A file that has been written. `value` is a scalar's, as text, and otherwise NULL. */
typedef void surfsim_pass_file_fn(void *user, const char *path, const char *name,
                                  const char *value);

typedef struct surfsim_pass_files_params {
    size_t size;
    const char *pass; /**< its name; default NULL: the file's only one */
    /** Each like "height=height.npy". A mesh file gives its vertices to an array of a floating
     * type, its triangles to any other, and both to a tree. */
    const char *const *arrays;
    size_t array_count;
    const char *const *values; /**< each like "floor=-2.5" or "centre=1,0,0" */
    size_t value_count;
    /** An element such as "count[12]" or "z[3,4]"; default NULL. why.html then tells who wrote it,
     * and from what, even if the pass fails. This turns checked mode on. */
    const char *why;
    surfsim_pass_event_fn *event;  /**< optional; gets what the pass prints, and its failure */
    surfsim_pass_file_fn *written; /**< optional */
    void *user;
    int32_t checked;  /**< as in surfsim_module_params */
    int32_t reserved; /**< 0 */
} surfsim_pass_files_params;

SURFSIM_API void surfsim_pass_files_params_init(surfsim_pass_files_params *params, size_t size);

/** Runs the pass in `path` and writes NAME.npy into `folder`, which is made if need be, for each of
 * its results and watches. Numbers are converted to the parameter's type, which must hold them. */
SURFSIM_API surfsim_status surfsim_pass_run_files(surfsim_context *ctx, const char *path,
                                                  const surfsim_pass_files_params *params,
                                                  const char *folder);

#ifdef __cplusplus
}
#endif
#endif
