/* nanoflann with its default leaf of 10. From version 1.5 it builds on several threads. */
#include "peer.h"

#include <cmath>
#include <cstdio>
#include <nanoflann.hpp>

struct cloud {
    const float *xyz;
    size_t count;

    size_t kdtree_get_point_count() const
    {
        return count;
    }
    float kdtree_get_pt(size_t index, size_t axis) const
    {
        return xyz[3 * index + axis];
    }
    template <class box> bool kdtree_get_bbox(box &) const
    {
        return false;
    }
};

using kd_index = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, cloud>,
                                                     cloud, 3, uint32_t>;

struct indexed_cloud {
    cloud points;
    kd_index index;

    indexed_cloud(cloud given, const nanoflann::KDTreeSingleIndexAdaptorParams &params)
        : points(given), index(3, points, params)
    {
    }
};

static int thread_count;

static const char *start(int threads)
{
    static char name[32];
    thread_count = threads;
    snprintf(name, sizeof name, "nanoflann %d.%d.%d", NANOFLANN_VERSION >> 8,
             NANOFLANN_VERSION >> 4 & 15, NANOFLANN_VERSION & 15);
    return name;
}

static void *build(const float *xyz, size_t, const uint32_t *, size_t count)
{
    nanoflann::KDTreeSingleIndexAdaptorParams params(10);
#if NANOFLANN_VERSION >= 0x150
    params.n_thread_build = thread_count;
#endif
    return new indexed_cloud({xyz, count}, params);
}

static void search(void *tree, const float *queries, size_t count, size_t k, uint32_t *indices,
                   float *distances)
{
    const kd_index &index = static_cast<indexed_cloud *>(tree)->index;
#pragma omp parallel for num_threads(thread_count) schedule(dynamic, 1024)
    for (size_t i = 0; i < count; i++) {
        index.knnSearch(queries + 3 * i, k, indices + i * k, distances + i * k);
        for (size_t n = i * k; n < (i + 1) * k; n++)
            distances[n] = std::sqrt(distances[n]);
    }
}

static void destroy(void *tree)
{
    delete static_cast<indexed_cloud *>(tree);
}

extern "C" const tree_peer peer = {start, false, build, search, destroy};
