#include "geometry/half_edges.h"

#include <stdlib.h>
#include <string.h>

static void pair(const ss_half_edges *edges, uint32_t a, uint32_t b)
{
    edges->twins[a] = b;
    edges->twins[b] = a;
}

/* Each vertex lists the half-edges that leave it and are still unpaired, linked through `twins`. */
static surfsim_status pair_all(surfsim_context *ctx, const ss_half_edges *edges)
{
    const surfsim_mesh *mesh = edges->mesh;
    uint32_t *unpaired = edges->leaving;
    memset(unpaired, 0xFF, mesh->point_count * sizeof *unpaired);
    for (uint32_t edge = 0; edge < 3 * mesh->triangle_count; edge++) {
        SS_TRY(ss_progress_every(ctx, 3 * (size_t)SS_TRIANGLES_AT_ONCE, edge, 0));
        const uint32_t from = mesh->corners[edge], to = mesh->corners[ss_next_edge(edge)];
        uint32_t *link = &unpaired[to];
        while (*link != SS_NO_INDEX && mesh->corners[ss_next_edge(*link)] != from)
            link = &edges->twins[*link];
        const uint32_t twin = *link;
        if (twin == SS_NO_INDEX) {
            edges->twins[edge] = unpaired[from];
            unpaired[from] = edge;
        } else {
            *link = edges->twins[twin];
            pair(edges, edge, twin);
        }
    }
    return SURFSIM_OK;
}

surfsim_status ss_half_edges_create(surfsim_context *ctx, surfsim_mesh *mesh, ss_half_edges *out)
{
    *out = (ss_half_edges){.mesh = mesh, .live_triangles = mesh->triangle_count};
    SS_TRY(SS_ALLOC(ctx, out->twins, 3 * (size_t)mesh->triangle_count));
    SS_TRY(SS_ALLOC(ctx, out->leaving, mesh->point_count));
    SS_TRY(pair_all(ctx, out));
    for (uint32_t edge = 0; edge < 3 * mesh->triangle_count; edge++)
        out->leaving[mesh->corners[edge]] = edge;
    return SURFSIM_OK;
}

void ss_half_edges_release(ss_half_edges *edges)
{
    free(edges->twins);
    free(edges->leaving);
    *edges = (ss_half_edges){0};
}

static uint32_t next_spoke(const ss_half_edges *edges, uint32_t spoke)
{
    return edges->twins[ss_previous_edge(spoke)];
}

bool ss_star_gather(const ss_half_edges *edges, uint32_t vertex, ss_star *star)
{
    const surfsim_mesh *mesh = edges->mesh;
    const ss_vec3 centre = mesh->points[vertex];
    uint32_t spoke = edges->leaving[vertex];
    int count = 0;
    do {
        if (count == SS_MAX_VALENCE)
            return false;
        star->spokes[count] = spoke;
        star->ring[count] = mesh->corners[ss_next_edge(spoke)];
        star->offsets[count] = ss_sub(mesh->points[star->ring[count]], centre);
        count++;
        spoke = next_spoke(edges, spoke);
    } while (spoke != star->spokes[0]);
    star->centre = vertex;
    star->position = centre;
    star->count = count;
    star->ring[count] = star->ring[0];
    star->offsets[count] = star->offsets[0];
    for (int i = 0; i < count; i++)
        star->area_normals[i] = ss_cross(star->offsets[i], star->offsets[i + 1]);
    return true;
}

bool ss_collapse_keeps_manifold(const ss_half_edges *edges, const ss_star *star, int target)
{
    const uint32_t first = edges->leaving[star->ring[target]];
    int valence = 0, shared = 0;
    uint32_t spoke = first;
    do {
        const uint32_t neighbour = edges->mesh->corners[ss_next_edge(spoke)];
        for (int i = 0; i < star->count; i++)
            shared += neighbour == star->ring[i];
        valence++;
        spoke = next_spoke(edges, spoke);
    } while (spoke != first);
    const int merged_valence = valence + star->count - 4;
    return shared == 2 && merged_valence >= 3 && merged_valence <= SS_MAX(valence, SS_MAX_VALENCE);
}

void ss_collapse(ss_half_edges *edges, const ss_star *star, int target)
{
    const int after = ss_star_wrap(star, target + 1);
    const int before = ss_star_wrap(star, target + star->count - 1);
    const uint32_t to_after = star->spokes[after];
    const uint32_t from_before = edges->twins[star->spokes[before]];
    pair(edges, to_after, edges->twins[ss_next_edge(star->spokes[target])]);
    pair(edges, from_before, edges->twins[ss_next_edge(star->spokes[before])]);
    edges->leaving[star->ring[target]] = to_after;
    edges->leaving[star->ring[after]] = ss_next_edge(to_after);
    edges->leaving[star->ring[before]] = from_before;
    edges->leaving[star->centre] = SS_NO_INDEX;

    uint32_t *corners = edges->mesh->corners;
    for (int i = 0; i < star->count; i++)
        corners[star->spokes[i]] = star->ring[target];
    corners[star->spokes[target] / 3 * 3] = SS_NO_INDEX;
    corners[star->spokes[before] / 3 * 3] = SS_NO_INDEX;
    edges->live_triangles -= 2;
}

void ss_drop_removed_triangles(ss_half_edges *edges)
{
    surfsim_mesh *mesh = edges->mesh;
    uint32_t kept = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        if (ss_triangle_is_removed(mesh, t))
            continue;
        for (uint32_t i = 0; i < 3; i++) {
            const uint32_t from = 3 * t + i, to = 3 * kept + i;
            mesh->corners[to] = mesh->corners[from];
            pair(edges, to, edges->twins[from]);
            edges->leaving[mesh->corners[to]] = to;
        }
        kept++;
    }
    mesh->triangle_count = kept;
}

void ss_drop_removed_vertices(ss_half_edges *edges)
{
    surfsim_mesh *mesh = edges->mesh;
    uint32_t *renumbered = edges->leaving, kept = 0;
    for (uint32_t vertex = 0; vertex < mesh->point_count; vertex++)
        if (edges->leaving[vertex] != SS_NO_INDEX) {
            mesh->points[kept] = mesh->points[vertex];
            renumbered[vertex] = kept++;
        }
    mesh->point_count = kept;
    for (uint32_t edge = 0; edge < 3 * mesh->triangle_count; edge++)
        mesh->corners[edge] = renumbered[mesh->corners[edge]];
}
