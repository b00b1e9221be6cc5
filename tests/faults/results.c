/* What a round has produced. */
#include "faults/round.h"

uint64_t noted_digest;

static unsigned char *kept;
static size_t kept_room, kept_bytes, cursor;

void note(const void *data, size_t bytes)
{
    noted_digest = hash_bytes(noted_digest, data, bytes);
}

bool note_saved(void *user, const void *data, size_t bytes)
{
    (void)user;
    note(data, bytes);
    return true;
}

void note_view(const surfsim_view *view)
{
    static const size_t type_bytes[] = {
        [SURFSIM_INT8] = 1,    [SURFSIM_UINT8] = 1, [SURFSIM_INT16] = 2,  [SURFSIM_UINT16] = 2,
        [SURFSIM_FLOAT32] = 4, [SURFSIM_INT32] = 4, [SURFSIM_UINT32] = 4, [SURFSIM_FLOAT64] = 8,
        [SURFSIM_INT64] = 8,   [SURFSIM_UINT64] = 8};
    const int64_t numbers = view->shape[0] * view->shape[1] * view->shape[2] * view->components;
    note(view->data, (size_t)numbers * type_bytes[view->type]);
}

void note_mesh(const surfsim_mesh *mesh)
{
    size_t count;
    const double *xyz = surfsim_mesh_vertices(mesh, &count);
    note(xyz, 3 * count * sizeof *xyz);
    const uint32_t *corners = surfsim_mesh_triangles(mesh, &count);
    note(corners, 3 * count * sizeof *corners);
}

void rewind_kept(void)
{
    cursor = 0;
}

bool keep_saved(void *user, const void *data, size_t bytes)
{
    if (cursor + bytes >= kept_room) {
        kept_room = 2 * (cursor + bytes) + 1;
        kept = real_realloc(kept, kept_room);
    }
    if (bytes > 0)
        memcpy(kept + cursor, data, bytes);
    kept_bytes = cursor += bytes;
    return note_saved(user, data, bytes);
}

bool read_kept(void *user, void *data, size_t bytes)
{
    (void)user;
    if (bytes > kept_bytes - cursor)
        return false;
    if (bytes > 0)
        memcpy(data, kept + cursor, bytes);
    cursor += bytes;
    return true;
}
