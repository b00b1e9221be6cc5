/* Reads an input as a mask or a mesh, and checks what the reader promises of its result. */
#ifndef FUZZ_SHAPES_H
#define FUZZ_SHAPES_H

#include "fuzz.h"

/* A small file may stand for millions of vertices, so these targets cancel a long read. */
#define FUZZ_PATIENCE 1

surfsim_status fuzz_read_mask(surfsim_context *ctx, const char *path);
surfsim_status fuzz_read_mesh(surfsim_context *ctx, const char *path);
surfsim_status fuzz_read_tetrahedra(surfsim_context *ctx, const char *path);

#endif
