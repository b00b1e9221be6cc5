/* A peer's tree, behind the functions of a shared library that bench_tree loads. A peer is given
 * floats, so its times hold no conversion. */
#ifndef BENCH_TREE_PEER_H
#define BENCH_TREE_PEER_H

#include <stddef.h>
#include <stdint.h>

typedef struct tree_peer {
    const char *(*start)(int threads); /* gives the name and version */
    int takes_triangles;
    void *(*build)(const float *xyz, size_t vertex_count, const uint32_t *corners, size_t count);
    /* The k nearest to each point, or the first hit of each ray: an origin and a unit direction. */
    void (*search)(void *tree, const float *queries, size_t count, size_t k, uint32_t *indices,
                   float *distances);
    void (*destroy)(void *tree);
} tree_peer;

#endif
