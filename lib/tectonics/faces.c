#include "tectonics/faces.h"

#include "tectonics/setting.h"

#include <math.h>
#include <stdlib.h>

/* Filed under its lowest node. */
typedef struct filed_face {
    uint32_t middle, highest;
    uint32_t number; /* element * 4 + face */
} filed_face;

const uint8_t ss_face_corners[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};

void ss_face_nodes(const ss_snapshot *mesh, uint32_t element, int face, uint32_t nodes[3])
{
    for (int k = 0; k < 3; k++)
        nodes[k] = mesh->corners[element][ss_face_corners[face][k]];
}

static uint32_t shared_sides(const ss_snapshot *mesh, const uint32_t nodes[3])
{
    return mesh->boundary[nodes[0]] & mesh->boundary[nodes[1]] & mesh->boundary[nodes[2]];
}

/* Counts into `ends` while `faces` is NULL. */
static void file_faces(const ss_snapshot *mesh, bool everywhere, uint32_t *ends, filed_face *faces)
{
    for (uint32_t number = 0; number < 4 * mesh->element_count; number++) {
        uint32_t n[3];
        ss_face_nodes(mesh, number / 4, (int)(number % 4), n);
        if (!everywhere && !shared_sides(mesh, n))
            continue;
        const uint32_t lowest = SS_MIN(n[0], SS_MIN(n[1], n[2]));
        const uint32_t highest = SS_MAX(n[0], SS_MAX(n[1], n[2]));
        if (faces)
            faces[ends[lowest]++] =
                (filed_face){n[0] ^ n[1] ^ n[2] ^ lowest ^ highest, highest, number};
        else
            ends[lowest + 1]++;
    }
}

static int by_nodes(const void *a, const void *b)
{
    const filed_face *p = a, *q = b;
    const uint64_t first = (uint64_t)p->middle << 32 | p->highest;
    const uint64_t second = (uint64_t)q->middle << 32 | q->highest;
    return SS_ORDER(first, second);
}

static surfsim_status mark_lone_faces(surfsim_context *ctx, filed_face *faces, uint32_t count,
                                      uint8_t *outer)
{
    qsort(faces, count, sizeof *faces, by_nodes);
    for (uint32_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && by_nodes(&faces[first], &faces[end]) == 0;)
            end++;
        if (end - first > 2)
            return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                           "elements %u, %u and %u (counting from 0) share a face, so they overlap",
                           faces[first].number / 4, faces[first + 1].number / 4,
                           faces[first + 2].number / 4);
        if (end - first == 1)
            outer[faces[first].number / 4] |= 1 << faces[first].number % 4;
    }
    return SURFSIM_OK;
}

static surfsim_status find_outer_faces(surfsim_context *ctx, const ss_snapshot *mesh,
                                       bool everywhere, uint8_t **out)
{
    uint32_t *ends;
    filed_face *faces = NULL;
    SS_TRY(SS_ALLOC(ctx, ends, mesh->node_count + 1));
    file_faces(mesh, everywhere, ends, NULL);
    for (uint32_t node = 0; node < mesh->node_count; node++)
        ends[node + 1] += ends[node];
    *out = NULL;
    surfsim_status status = ss_progress(ctx, 0);
    if (status == SURFSIM_OK)
        status = SS_ALLOC(ctx, *out, mesh->element_count);
    if (status == SURFSIM_OK)
        status = SS_ALLOC(ctx, faces, ends[mesh->node_count]);
    if (status == SURFSIM_OK)
        file_faces(mesh, everywhere, ends, faces);
    for (uint32_t node = 0, first = 0; node < mesh->node_count && status == SURFSIM_OK;
         first = ends[node++]) {
        status = mark_lone_faces(ctx, faces + first, ends[node] - first, *out);
        if (status == SURFSIM_OK)
            status = ss_progress_every(ctx, 1 << 13, node, 0);
    }
    free(ends);
    free(faces);
    if (status != SURFSIM_OK) {
        free(*out);
        *out = NULL;
    }
    return status;
}

surfsim_status ss_side_faces(surfsim_context *ctx, const ss_snapshot *mesh, uint8_t **out)
{
    return find_outer_faces(ctx, mesh, false, out);
}

/* Of the sides in `among`, the one that the face looks at most squarely, and the cosine of that. */
static int side_faced(const ss_snapshot *mesh, uint32_t element, int face, uint32_t among,
                      double *cosine)
{
    double gradients[4][3];
    ss_element_shape(mesh, element, gradients);
    const double *inward = gradients[face];
    const double length = hypot(hypot(inward[0], inward[1]), inward[2]);
    int best = 0;
    *cosine = -INFINITY;
    for (int side = 0; side < SS_SIDES; side++) {
        const double towards = (side % 2 ? -1 : 1) * inward[side / 2] / length;
        if (among >> side & 1 && towards > *cosine) {
            *cosine = towards;
            best = side;
        }
    }
    return best;
}

int ss_face_side(const ss_snapshot *mesh, uint32_t element, int face)
{
    uint32_t nodes[3];
    double cosine;
    ss_face_nodes(mesh, element, face, nodes);
    return side_faced(mesh, element, face, shared_sides(mesh, nodes), &cosine);
}

/* Cliffs up to 60 degrees belong to the top or the bottom; steeper faces do unless they are near
 * the wall that they look at, or within 10 degrees of upright. */
static int likely_side(const ss_snapshot *mesh, uint32_t element, int face, const uint32_t nodes[3],
                       const double low_m[3], const double high_m[3])
{
    double level, upright;
    const int cap = side_faced(mesh, element, face, SS_ON_BOTTOM | SS_ON_TOP, &level);
    const int wall = side_faced(mesh, element, face, SS_ON_BOTTOM - 1, &upright), axis = wall / 2;
    const double apart = fabs(mesh->position_m[nodes[0]][axis] - (wall % 2 ? high_m : low_m)[axis]);
    const bool is_near = apart < 0.1 * (high_m[axis] - low_m[axis]);
    return level > (is_near ? 0.5 : 0.17) ? cap : wall;
}

surfsim_status ss_find_sides(surfsim_context *ctx, ss_snapshot *mesh, const double low_m[3],
                             const double high_m[3])
{
    uint8_t *outer;
    SS_TRY(find_outer_faces(ctx, mesh, true, &outer));
    for (uint32_t element = 0; element < mesh->element_count; element++) {
        for (int face = 0; face < 4; face++) {
            if (!(outer[element] >> face & 1))
                continue;
            uint32_t nodes[3];
            ss_face_nodes(mesh, element, face, nodes);
            const int side = likely_side(mesh, element, face, nodes, low_m, high_m);
            for (int k = 0; k < 3; k++)
                mesh->boundary[nodes[k]] |= 1U << side;
        }
    }
    free(outer);
    return SURFSIM_OK;
}
