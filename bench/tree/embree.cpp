/* Embree 3 or 4: medium quality, robust (that is, watertight), single rays. */
#include "peer.h"

#include <cmath>
#include <string>

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

static RTCDevice device;
static int thread_count;

static const char *start(int threads)
{
    thread_count = threads;
    device = rtcNewDevice(("threads=" + std::to_string(threads)).c_str());
    return "Embree " RTC_VERSION_STRING;
}

static void *build(const float *xyz, size_t vertex_count, const uint32_t *corners, size_t count)
{
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
    rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_MEDIUM);
    RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, xyz, 0,
                               3 * sizeof *xyz, vertex_count);
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, corners, 0,
                               3 * sizeof *corners, count);
    rtcCommitGeometry(mesh);
    rtcAttachGeometry(scene, mesh);
    rtcReleaseGeometry(mesh);
    rtcCommitScene(scene);
    return scene;
}

static void search(void *tree, const float *rays, size_t count, size_t, uint32_t *triangles,
                   float *distances)
{
#pragma omp parallel for num_threads(thread_count) schedule(dynamic, 4096)
    for (size_t i = 0; i < count; i++) {
        const float *r = rays + 6 * i;
        RTCRayHit query;
        query.ray = {r[0], r[1], r[2], 0, r[3], r[4], r[5], 0, INFINITY, ~0U, 0, 0};
        query.hit.geomID = query.hit.primID = RTC_INVALID_GEOMETRY_ID;
#if RTC_VERSION_MAJOR >= 4
        rtcIntersect1(static_cast<RTCScene>(tree), &query);
#else
        RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        rtcIntersect1(static_cast<RTCScene>(tree), &context, &query);
#endif
        triangles[i] = query.hit.primID;
        distances[i] = query.ray.tfar;
    }
}

static void destroy(void *tree)
{
    rtcReleaseScene(static_cast<RTCScene>(tree));
}

extern "C" const tree_peer peer = {start, true, build, search, destroy};
