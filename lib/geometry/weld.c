#include "geometry/weld.h"

#include "cl/geometry/isosurface_layout.h"
#include "core/memory.h"
#include "core/random.h"

#include <stdlib.h>
#include <string.h>

/* A key names a site of the whole grid: its axis in two bits, then its sample's x, y and z. */
enum {
    KEY_BITS = 20,
    BLOCKS_AT_ONCE = 1024
};

typedef struct ordered_block {
    uint64_t morton;
    uint32_t listed_at;
} ordered_block;

typedef struct welder {
    surfsim_context *ctx;
    const ss_iso_blocks *blocks;
    surfsim_mesh *mesh;
    uint32_t first_point, triangle_capacity;
    ordered_block *order;
    uint64_t *keys;  /* of the points from `first_point` on */
    uint32_t *table; /* open addressing: a position in `keys` + 1 */
    size_t table_size;
    uint32_t *coarse; /* the triangles before their long sides are split */
    uint32_t coarse_count;
} welder;

static int key_shift(int axis)
{
    return 2 + axis * KEY_BITS;
}

static uint32_t key_coordinate(uint64_t key, int axis)
{
    return key >> key_shift(axis) & ((1U << KEY_BITS) - 1);
}

static uint64_t key_of(uint64_t x, uint64_t y, uint64_t z)
{
    return x << key_shift(0) | y << key_shift(1) | z << key_shift(2);
}

static uint64_t block_key(const ss_iso_blocks *blocks, uint32_t listed_at)
{
    const uint32_t number = blocks->numbers[listed_at], row = number / blocks->blocks_x;
    return ISO_BLOCK_CUBES *
           key_of(number % blocks->blocks_x, row % blocks->blocks_y, row / blocks->blocks_y);
}

static int compare_blocks(const void *first, const void *second)
{
    const ordered_block *a = first, *b = second;
    return SS_ORDER(a->morton, b->morton);
}

static void order_blocks(const welder *weld)
{
    for (uint32_t at = 0; at < weld->blocks->count; at++) {
        const uint64_t key = block_key(weld->blocks, at);
        uint64_t morton = 0;
        for (int bit = 0; bit < KEY_BITS; bit++)
            for (int axis = 0; axis < 3; axis++)
                morton |= (uint64_t)(key_coordinate(key, axis) >> bit & 1) << (3 * bit + axis);
        weld->order[at] = (ordered_block){morton, at};
    }
    qsort(weld->order, weld->blocks->count, sizeof *weld->order, compare_blocks);
}

/* The table entry that holds this key, or the empty one where it belongs. */
static uint32_t *find_entry(const welder *weld, uint64_t key)
{
    size_t at = (size_t)((key * SS_GOLDEN_STEP >> 32) * weld->table_size >> 32);
    while (weld->table[at] && weld->keys[weld->table[at] - 1] != key)
        at = at + 1 < weld->table_size ? at + 1 : 0;
    return &weld->table[at];
}

static ss_vec3 sample_position(const ss_iso_blocks *blocks, uint64_t key)
{
    const ss_vec3 steps = {key_coordinate(key, 0), key_coordinate(key, 1), key_coordinate(key, 2)};
    return ss_lowest(ss_highest(ss_add(blocks->origin, steps), blocks->bounds.low),
                     blocks->bounds.high);
}

static uint32_t point_of(const welder *weld, uint64_t block, uint32_t word)
{
    const uint32_t sample = (word & 0xFFFF) >> 2, row = sample / ISO_BLOCK_EDGE, axis = word & 3;
    const uint64_t key =
        block + key_of(sample % ISO_BLOCK_EDGE, row % ISO_BLOCK_EDGE, row / ISO_BLOCK_EDGE) + axis;
    uint32_t *entry = find_entry(weld, key);
    if (!*entry) {
        const uint64_t end = axis == ISO_ON_SAMPLE ? key : key + (1ULL << key_shift((int)axis));
        surfsim_mesh *mesh = weld->mesh;
        weld->keys[mesh->point_count - weld->first_point] = key;
        mesh->points[mesh->point_count++] =
            ss_lerp(sample_position(weld->blocks, key), sample_position(weld->blocks, end),
                    (double)(word >> 16) / ISO_WHOLE_EDGE);
        *entry = mesh->point_count - weld->first_point;
    }
    return weld->first_point + *entry - 1;
}

static void weld_block(welder *weld, uint32_t listed_at)
{
    const ss_iso_blocks *blocks = weld->blocks;
    const uint32_t first = blocks->first_triangles[listed_at];
    const uint32_t end = listed_at + 1 < blocks->count ? blocks->first_triangles[listed_at + 1]
                                                       : blocks->triangle_count;
    if (first == end)
        return;
    const uint64_t block = block_key(blocks, listed_at);
    uint32_t known[ISO_SITE_COUNT]; /* saves most visits to the table, which miss the cache */
    memset(known, 0xFF, sizeof known);
    for (size_t t = first; t < end; t++) {
        const uint32_t *words = blocks->corners + 3 * t;
        /* Where two caps meet, the padding gives triangles with a corner twice over. */
        if (words[0] == words[1] || words[1] == words[2] || words[2] == words[0])
            continue;
        for (int corner = 0; corner < 3; corner++) {
            uint32_t *point = &known[words[corner] & 0xFFFF];
            if (*point == SS_NO_INDEX)
                *point = point_of(weld, block, words[corner]);
            weld->coarse[3 * (size_t)weld->coarse_count + corner] = *point;
        }
        weld->coarse_count++;
    }
}

/* The point that a finer block has put halfway along this side, if any. */
static uint32_t point_between(const welder *weld, uint32_t a, uint32_t b)
{
    const uint64_t key_a = weld->keys[a - weld->first_point];
    const uint64_t key_b = weld->keys[b - weld->first_point];
    const uint64_t low = SS_MIN(key_a, key_b), apart = SS_MAX(key_a, key_b) - low;
    for (int axis = 0; axis < 3; axis++) {
        const uint64_t step = 1ULL << key_shift(axis);
        if (apart == 2 * step || apart == 4 * step || apart == ISO_BLOCK_CUBES * step) {
            const uint32_t entry = *find_entry(weld, low + apart / 2);
            return entry ? weld->first_point + entry - 1 : SS_NO_INDEX;
        }
    }
    return SS_NO_INDEX;
}

static surfsim_status reserve_triangles(welder *weld, uint64_t count)
{
    if (count > SS_MAX_TRIANGLES)
        return ss_fail(weld->ctx, SURFSIM_ERR_TOO_LARGE,
                       "the surface has over %u triangles before its facets are merged; use a "
                       "coarser resolution",
                       SS_MAX_TRIANGLES);
    SS_TRY(ss_resize(weld->ctx, &weld->mesh->corners, count, 3 * sizeof *weld->mesh->corners));
    weld->triangle_capacity = (uint32_t)count;
    return SURFSIM_OK;
}

static surfsim_status add_split(welder *weld, const uint32_t corners[3])
{
    for (int side = 0; side < 3; side++) {
        const uint32_t a = corners[side], b = corners[(side + 1) % 3], c = corners[(side + 2) % 3];
        const uint32_t middle = point_between(weld, a, b);
        if (middle != SS_NO_INDEX) {
            SS_TRY(add_split(weld, (const uint32_t[]){c, a, middle}));
            return add_split(weld, (const uint32_t[]){b, c, middle});
        }
    }
    surfsim_mesh *mesh = weld->mesh;
    if (mesh->triangle_count == weld->triangle_capacity)
        SS_TRY(reserve_triangles(weld, (uint64_t)mesh->triangle_count * 5 / 4 + 16));
    memcpy(mesh->corners + 3 * (size_t)mesh->triangle_count++, corners, 3 * sizeof *corners);
    return SURFSIM_OK;
}

static surfsim_status allocate(welder *weld)
{
    const size_t triangles = weld->blocks->triangle_count;
    SS_TRY(reserve_triangles(weld, (uint64_t)weld->mesh->triangle_count + triangles));
    /* Each point is a corner of at least two triangles. Pages beyond those used stay untouched. */
    const size_t most_points = 3 * triangles / 2;
    SS_TRY(SS_RESIZE(weld->ctx, weld->mesh->points, weld->first_point + most_points));
    weld->table_size = most_points + 1;
    SS_TRY(SS_ALLOC(weld->ctx, weld->table, weld->table_size));
    SS_TRY(SS_ALLOC(weld->ctx, weld->keys, most_points));
    SS_TRY(SS_ALLOC(weld->ctx, weld->coarse, 3 * triangles));
    return SS_ALLOC(weld->ctx, weld->order, weld->blocks->count);
}

static surfsim_status weld_all(welder *weld)
{
    SS_TRY(allocate(weld));
    order_blocks(weld);
    for (uint32_t at = 0; at < weld->blocks->count; at++) {
        weld_block(weld, weld->order[at].listed_at);
        SS_TRY(ss_progress_every(weld->ctx, BLOCKS_AT_ONCE, at, 0));
    }
    for (size_t t = 0; t < weld->coarse_count; t++) {
        SS_TRY(add_split(weld, weld->coarse + 3 * t));
        SS_TRY(ss_progress_every(weld->ctx, SS_TRIANGLES_AT_ONCE, t, 0));
    }
    return SURFSIM_OK;
}

static surfsim_status weld_mapped(surfsim_context *ctx, const ss_iso_blocks *blocks,
                                  surfsim_mesh *mesh)
{
    welder weld = {.ctx = ctx, .blocks = blocks, .mesh = mesh, .first_point = mesh->point_count};
    const surfsim_status status = weld_all(&weld);
    free(weld.order);
    free(weld.keys);
    free(weld.table);
    free(weld.coarse);
    return status;
}

static surfsim_status map_words(surfsim_context *ctx, const ss_buffer *buffer, const uint32_t **out)
{
    void *data;
    SS_TRY(ss_buffer_map(ctx, buffer, SS_READ, &data));
    *out = data;
    return SURFSIM_OK;
}

surfsim_status ss_weld(surfsim_context *ctx, ss_iso_blocks blocks, const ss_buffer *numbers,
                       const ss_buffer *first_triangles, const ss_buffer *corners,
                       surfsim_mesh *mesh)
{
    surfsim_status status = map_words(ctx, numbers, &blocks.numbers);
    if (status == SURFSIM_OK)
        status = map_words(ctx, first_triangles, &blocks.first_triangles);
    if (status == SURFSIM_OK)
        status = map_words(ctx, corners, &blocks.corners);
    if (status == SURFSIM_OK)
        status = weld_mapped(ctx, &blocks, mesh);
    ss_buffer_unmap(ctx, numbers, blocks.numbers);
    ss_buffer_unmap(ctx, first_triangles, blocks.first_triangles);
    ss_buffer_unmap(ctx, corners, blocks.corners);
    return status;
}
