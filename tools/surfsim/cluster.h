/* Running as one of mpirun's ranks. */
#ifndef SURFSIM_TOOL_CLUSTER_H
#define SURFSIM_TOOL_CLUSTER_H

#include <surfsim/io.h>

/* Fills `cluster` if mpirun has started several ranks, and zeroes it otherwise. Call it before any
 * device is opened. Only rank 0 keeps its standard output. Gives EXIT_SUCCESS if the command can go
 * on. */
int cluster_join(surfsim_cluster *cluster);

/* As finish(), but the ranks print one message between them, and all of them end. */
int cluster_finish(const surfsim_cluster *cluster, surfsim_status status, const char *message);

#endif
