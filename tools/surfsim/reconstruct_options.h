/* The command line of surfsim reconstruct. */
#ifndef SURFSIM_TOOL_RECONSTRUCT_OPTIONS_H
#define SURFSIM_TOOL_RECONSTRUCT_OPTIONS_H

#include <surfsim/reconstruct.h>

typedef struct reconstruct_options {
    const char *points, *out, *device;
    surfsim_reconstruction_params params;
    surfsim_mesh_params merge;
    bool estimates_normals; /* even if the file has some */
    bool wants_help;
} reconstruct_options;

extern const char RECONSTRUCT_HELP[];

/* Gives EXIT_SUCCESS if the command can go on. */
int read_reconstruct_options(int argc, char **argv, reconstruct_options *options);

#endif
