#include "wafer/saving.h"

#include "wafer/distance_builder.h"

#include <stdlib.h>

#define BRICK_BYTES (VOXEL_BRICK_SIZE * sizeof(int16_t))

enum {
    FARTHEST_K = 1 << 18
};

static bool archive_size(ss_archive *archive, ss_extent *extent, uint32_t *brick_count)
{
    SS_ARCHIVE(archive, extent->k0);
    SS_ARCHIVE(archive, extent->bricks_z);
    ss_archive_bytes(archive, brick_count, sizeof *brick_count);
    ss_archive_checksum(archive);
    return ss_archive_require(
        archive,
        extent->k0 > -FARTHEST_K && extent->k0 < FARTHEST_K &&
            (extent->k0 - VOXEL_BRICK_PHASE) % VOXEL_BRICK_EDGE == 0 && extent->bricks_z > 0 &&
            extent->bricks_z < 2 * FARTHEST_K / VOXEL_BRICK_EDGE &&
            ss_extent_places(extent) <= INT32_MAX && *brick_count > VOXEL_BRICK_INSIDE &&
            *brick_count - 2 <= ss_extent_places(extent),
        "a field's size");
}

/* Bricks are numbered in the order of their first use, whatever a dry etch's pool has done. */
static void write_field(ss_archive *archive, const ss_distance *field, const uint32_t *index,
                        int16_t *bricks, uint32_t *numbers, uint32_t *order)
{
    ss_extent extent = field->extent;
    const size_t places = ss_extent_places(&extent);
    uint32_t used = 2;
    order[VOXEL_BRICK_INSIDE] = numbers[VOXEL_BRICK_INSIDE] = VOXEL_BRICK_INSIDE;
    for (size_t place = 0; place < places; place++) {
        if (index[place] == VOXEL_BRICK_OUTSIDE || numbers[index[place]])
            continue;
        order[used] = index[place];
        numbers[index[place]] = used++;
    }
    archive_size(archive, &extent, &used);
    uint32_t piece[4096];
    for (size_t first = 0; first < places && archive->status == SURFSIM_OK;
         first += SS_COUNT(piece)) {
        const size_t count = SS_MIN(places - first, SS_COUNT(piece));
        for (size_t n = 0; n < count; n++)
            piece[n] = numbers[index[first + n]];
        ss_archive_bytes(archive, piece, count * sizeof *piece);
    }
    for (uint32_t first = 0, end = 1; first < used; first = end++) {
        while (end < used && order[end] == order[end - 1] + 1)
            end++;
        ss_archive_array(archive, bricks + (size_t)order[first] * VOXEL_BRICK_SIZE, end - first,
                         BRICK_BYTES);
    }
}

static void save_field(ss_archive *archive, const ss_distance *field)
{
    surfsim_context *ctx = archive->ctx;
    void *index = NULL, *bricks = NULL;
    uint32_t *numbers = NULL;
    archive->status = SS_ALLOC(ctx, numbers, 2 * (size_t)field->brick_count);
    if (archive->status == SURFSIM_OK)
        archive->status = ss_buffer_map(ctx, &field->index, SS_READ, &index);
    if (archive->status == SURFSIM_OK)
        archive->status = ss_buffer_map(ctx, &field->bricks, SS_READ, &bricks);
    if (archive->status == SURFSIM_OK)
        write_field(archive, field, index, bricks, numbers, numbers + field->brick_count);
    ss_buffer_unmap(ctx, &field->index, index);
    ss_buffer_unmap(ctx, &field->bricks, bricks);
    free(numbers);
}

static bool is_sound(const ss_distance_builder *field)
{
    bool sound = true;
    for (size_t place = 0; place < ss_extent_places(&field->extent); place++)
        sound &= field->index[place] < field->brick_count;
    const int16_t *voxels = field->bricks;
    for (size_t at = 0; at < VOXEL_BRICK_SIZE; at++)
        sound &= voxels[at] == DISTANCE_BAND && voxels[VOXEL_BRICK_SIZE + at] == -DISTANCE_BAND;
    for (size_t at = 0; at < (size_t)field->brick_count * VOXEL_BRICK_SIZE; at++)
        sound &= voxels[at] != 0 && abs(voxels[at]) <= DISTANCE_BAND;
    return sound;
}

static void load_field(ss_archive *archive, const ss_grid *grid, ss_distance *field)
{
    ss_distance_builder read = {.ctx = archive->ctx, .extent = ss_extent_over(grid, 0, 0)};
    if (!archive_size(archive, &read.extent, &read.brick_count))
        return;
    read.index = ss_archive_array(archive, NULL, ss_extent_places(&read.extent), sizeof(uint32_t));
    read.bricks = ss_archive_array(archive, NULL, read.brick_count, BRICK_BYTES);
    if (archive->status == SURFSIM_OK && ss_archive_require(archive, is_sound(&read), "a field"))
        archive->status = ss_builder_finish(&read, field);
    ss_builder_release(&read);
}

void ss_archive_field(ss_archive *archive, const ss_grid *grid, ss_distance *field)
{
    if (archive->status != SURFSIM_OK)
        return;
    if (archive->read)
        load_field(archive, grid, field);
    else
        save_field(archive, field);
}
