#include "tectonics/twins.h"

#include "cl/tectonics/layout.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Enough to pair some 99 % of a mesh. */
    MAX_EXCHANGES = 3,
    /* A pack's lanes add to their nodes in turn, and a CPU stalls where those are the same. So the
     * lanes take pairs that lie this far apart; further, and fewer packs are all of one kind. */
    LANE_SPACING = 8
};

#define NONE UINT32_MAX

typedef struct member {
    uint32_t element;
    uint32_t across[4]; /* the face that meets the one opposite each corner: 4 * member + corner */
    uint32_t twin;      /* one of those */
    uint32_t visitor;   /* the last member to search here, plus 1 */
} member;

typedef struct pairing {
    const ss_snapshot *mesh;
    member *members;
    uint32_t count;
    uint32_t *table; /* of faces, by hash; later the first member of each pair */
    uint32_t table_size;
} pairing;

/* The corners, turned so that the one opposite `face` comes last. */
static void turn_corners(const pairing *p, uint32_t face, uint32_t out[4])
{
    for (uint32_t k = 0; k < 4; k++)
        out[k] = p->mesh->corners[p->members[face / 4].element][k ^ (3 - face % 4)];
}

static bool faces_meet(const uint32_t a[3], const uint32_t b[3])
{
    return (a[0] == b[0] && a[1] == b[2] && a[2] == b[1]) ||
           (a[0] == b[1] && a[1] == b[0] && a[2] == b[2]) ||
           (a[0] == b[2] && a[1] == b[1] && a[2] == b[0]);
}

static uint32_t mixed(uint32_t node)
{
    const uint32_t product = node * 2654435761U;
    return (product ^ product >> 15) * 2246822519U >> 8;
}

static void find_neighbours(const pairing *p)
{
    memset(p->table, 0xFF, p->table_size * sizeof *p->table);
    for (uint32_t face = 0; face < 4 * p->count; face++) {
        uint32_t own[4], other[4];
        turn_corners(p, face, own);
        uint32_t at = (mixed(own[0]) + mixed(own[1]) + mixed(own[2])) & (p->table_size - 1);
        for (; p->table[at] != NONE; at = (at + 1) & (p->table_size - 1)) {
            turn_corners(p, p->table[at], other);
            if (faces_meet(own, other) &&
                p->members[p->table[at] / 4].across[p->table[at] % 4] == NONE)
                break;
        }
        const uint32_t met = p->members[face / 4].across[face % 4] = p->table[at];
        if (met == NONE)
            p->table[at] = face;
        else
            p->members[met / 4].across[met % 4] = face;
    }
}

/* Takes a free neighbour, or else one whose twin can find another. */
static bool find_twin(const pairing *p, uint32_t seeker, uint32_t visitor, int exchanges)
{
    member *all = p->members;
    all[seeker].visitor = visitor;
    uint32_t best = NONE;
    for (int k = 0; k < 4; k++) {
        const uint32_t face = all[seeker].across[k];
        if (face < best && all[face / 4].twin == NONE && all[face / 4].visitor != visitor)
            best = face;
    }
    for (int k = 0; k < 4 && best == NONE && exchanges > 0; k++) {
        const uint32_t face = all[seeker].across[k];
        if (face == NONE || all[face / 4].visitor == visitor)
            continue;
        all[face / 4].visitor = visitor;
        if (find_twin(p, all[face / 4].twin / 4, visitor, exchanges - 1))
            best = face;
    }
    if (best == NONE)
        return false;
    all[seeker].twin = best;
    all[best / 4].twin = all[best / 4].across[best % 4];
    return true;
}

/* Lists the pairs in `table`, in whole packs, and gives their number. */
static uint32_t match(const pairing *p)
{
    uint32_t pairs = 0;
    for (uint32_t at = 0; at < p->count; at++)
        if (p->members[at].twin == NONE)
            find_twin(p, at, at + 1, MAX_EXCHANGES);
    for (uint32_t at = 0; at < p->count; at++)
        if (p->members[at].twin != NONE && p->members[at].twin / 4 > at)
            p->table[pairs++] = at;
    for (; pairs % CPU_PACK; pairs--) {
        member *first = &p->members[p->table[pairs - 1]];
        p->members[first->twin / 4].twin = NONE;
        first->twin = NONE;
    }
    return pairs;
}

static void lay_out(const pairing *p, uint32_t pairs, uint32_t *element_at, uint32_t (*corners)[4])
{
    for (uint32_t at = 0; at < pairs; at++) {
        const uint32_t start = at - at % (LANE_SPACING * CPU_PACK), lane = at % CPU_PACK;
        const uint32_t spacing = SS_MIN((pairs - start) / CPU_PACK, LANE_SPACING);
        const member *first =
            &p->members[p->table[start + lane * spacing + (at - start) / CPU_PACK]];
        const member *second = &p->members[first->twin / 4];
        const uint32_t e = 2 * at - lane, twin = e + CPU_PACK;
        element_at[e] = first->element;
        element_at[twin] = second->element;
        turn_corners(p, second->twin, corners[e]);
        turn_corners(p, first->twin, corners[twin]);
        for (int k = 0; k < 3; k++)
            corners[twin][k] = corners[e][TWINS_CORNER(k)];
    }
    for (uint32_t at = 0, e = 2 * pairs; at < p->count; at++) {
        if (p->members[at].twin != NONE)
            continue;
        element_at[e] = p->members[at].element;
        turn_corners(p, 4 * at + 3, corners[e++]);
    }
}

surfsim_status ss_pair_elements(surfsim_context *ctx, const ss_snapshot *mesh, uint32_t count,
                                uint32_t *element_at, uint32_t *corners, uint32_t *twin_count)
{
    pairing p = {.mesh = mesh, .count = count, .table_size = 1};
    while (p.table_size < 8 * count)
        p.table_size *= 2;
    SS_TRY(SS_ALLOC(ctx, p.members, count));
    const surfsim_status status = SS_ALLOC(ctx, p.table, p.table_size);
    if (status == SURFSIM_OK) {
        for (uint32_t at = 0; at < count; at++)
            p.members[at] = (member){element_at[at], {NONE, NONE, NONE, NONE}, NONE, 0};
        find_neighbours(&p);
        const uint32_t pairs = match(&p);
        lay_out(&p, pairs, element_at, (uint32_t(*)[4])corners);
        *twin_count = 2 * pairs;
    }
    free(p.members);
    free(p.table);
    return status;
}
