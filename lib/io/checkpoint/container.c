#include "io/checkpoint/container.h"

#include "io/file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

static const char SIGNATURE[8] = {'S', 'S', 'C', 'H', 'E', 'C', 'K', '\n'};

enum {
    FORMAT_VERSION = 1,
    HEAD_BYTES = sizeof SIGNATURE + sizeof(uint32_t),
    ENTRY_BYTES = SSIO_TAG_BYTES + sizeof(uint64_t),
    TAIL_BYTES = 2 * sizeof(uint32_t),
    BLOCK_BYTES = 1 << 14
};

bool ssio_container_require(ssio_container *file, bool valid, const char *what)
{
    if (file->status == SURFSIM_OK && !valid)
        file->status = ssio_fail(file->ctx, SURFSIM_ERR_ARGUMENT,
                                 "%s is cut off or damaged: %s is wrong", file->path, what);
    return file->status == SURFSIM_OK;
}

static void put_bytes(ssio_container *file, const void *data, size_t bytes)
{
    if (fwrite(data, 1, bytes, file->file) != bytes)
        file->status = ssio_fail_with_errno(file->ctx, SURFSIM_ERR_IO, "write", file->path);
    file->crc = (uint32_t)crc32_z(file->crc, data, bytes);
    if (file->section_count > 0)
        file->sections[file->section_count - 1].bytes += bytes;
}

static void get_bytes(ssio_container *file, void *data, size_t bytes)
{
    const bool is_read = bytes <= file->left && fread(data, 1, bytes, file->file) == bytes;
    if (ferror(file->file))
        file->status = ssio_fail_with_errno(file->ctx, SURFSIM_ERR_ARGUMENT, "read", file->path);
    if (ssio_container_require(file, is_read, "a length"))
        file->left -= bytes;
}

void ssio_container_bytes(ssio_container *file, void *data, size_t bytes)
{
    if (file->status != SURFSIM_OK || bytes == 0)
        return;
    if (file->is_reading)
        get_bytes(file, data, bytes);
    else
        put_bytes(file, data, bytes);
}

typedef struct filling {
    const char *path;
    ssio_fill_fn *fill;
    const void *content;
} filling;

static surfsim_status print_container(surfsim_context *ctx, FILE *stream, const void *content)
{
    const filling *wanted = content;
    ssio_container file = {.ctx = ctx, .path = wanted->path, .file = stream};
    put_bytes(&file, SIGNATURE, sizeof SIGNATURE);
    SSIO_STORE(&file, (uint32_t){FORMAT_VERSION});
    wanted->fill(&file, wanted->content);
    uint32_t count = file.section_count;
    file.section_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        SSIO_STORE(&file, file.sections[i].tag);
        SSIO_STORE(&file, file.sections[i].bytes);
    }
    SSIO_STORE(&file, count);
    SSIO_STORE(&file, (uint32_t){file.crc});
    return file.status;
}

surfsim_status ssio_container_write(surfsim_context *ctx, const char *path, ssio_fill_fn *fill,
                                    const void *content)
{
    return ssio_write_file_durably(ctx, path, print_container, &(filling){path, fill, content});
}

static void go_to(ssio_container *file, uint64_t start, uint64_t bytes)
{
    file->left = bytes;
    if (file->status == SURFSIM_OK && fseeko(file->file, (off_t)start, SEEK_SET) != 0)
        file->status = ssio_fail_with_errno(file->ctx, SURFSIM_ERR_ARGUMENT, "read", file->path);
}

static void check_sum(ssio_container *file, uint64_t size)
{
    uint32_t expected = 0, found = 0;
    go_to(file, 0, size);
    while (file->status == SURFSIM_OK && file->left > sizeof found) {
        unsigned char block[BLOCK_BYTES];
        const uint64_t rest = file->left - sizeof found;
        const size_t bytes = rest < sizeof block ? (size_t)rest : sizeof block;
        get_bytes(file, block, bytes);
        if (file->status == SURFSIM_OK)
            expected = (uint32_t)crc32_z(expected, block, bytes);
    }
    SSIO_STORE(file, found);
    ssio_container_require(file, found == expected, "its checksum");
}

static const ssio_section *find(const ssio_container *file, const char *tag)
{
    for (uint32_t i = 0; i < file->section_count; i++)
        if (memcmp(file->sections[i].tag, tag, SSIO_TAG_BYTES) == 0)
            return &file->sections[i];
    return NULL;
}

static void read_directory(ssio_container *file, uint64_t size)
{
    uint32_t count = 0;
    go_to(file, size - TAIL_BYTES, TAIL_BYTES);
    SSIO_STORE(file, count);
    const uint64_t own_bytes = (uint64_t)count * ENTRY_BYTES + TAIL_BYTES;
    if (!ssio_container_require(file, count <= SSIO_MAX_SECTIONS && HEAD_BYTES + own_bytes <= size,
                                "its directory"))
        return;
    const uint64_t end = size - own_bytes;
    uint64_t start = HEAD_BYTES;
    go_to(file, end, own_bytes);
    while (file->section_count < count) {
        ssio_section section = {.start = start};
        SSIO_STORE(file, section.tag);
        SSIO_STORE(file, section.bytes);
        if (!ssio_container_require(file, section.bytes <= end - start && !find(file, section.tag),
                                    "its directory"))
            return;
        file->sections[file->section_count++] = section;
        start += section.bytes;
    }
    ssio_container_require(file, start == end, "its directory");
}

static surfsim_status check_file(ssio_container *file, uint64_t size)
{
    char signature[sizeof SIGNATURE];
    uint32_t version = 0;
    const size_t present = size < sizeof signature ? (size_t)size : sizeof signature;
    file->left = size;
    ssio_container_bytes(file, signature, present);
    SS_TRY(file->status);
    if (memcmp(signature, SIGNATURE, present) != 0)
        return ssio_fail(file->ctx, SURFSIM_ERR_ARGUMENT, "%s is no checkpoint, or is damaged",
                         file->path);
    ssio_container_require(file, size >= HEAD_BYTES + TAIL_BYTES, "its length");
    SSIO_STORE(file, version);
    check_sum(file, size);
    if (ssio_container_require(file, version > 0, "its version") && version > FORMAT_VERSION)
        return ssio_fail(file->ctx, SURFSIM_ERR_ARGUMENT,
                         "%s has format %u, and this library reads up to %d; use a newer one",
                         file->path, version, FORMAT_VERSION);
    read_directory(file, size);
    return file->status;
}

surfsim_status ssio_container_open(surfsim_context *ctx, const char *path, ssio_container *out)
{
    *out = (ssio_container){.ctx = ctx, .path = path, .is_reading = true};
    struct stat facts;
    /* Opening a pipe would wait for a writer. */
    if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode))
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "%s is no plain file", path);
    out->file = fopen(path, "rbe");
    if (!out->file || fstat(fileno(out->file), &facts) != 0)
        return ssio_fail_with_errno(ctx, SURFSIM_ERR_ARGUMENT, "read", path);
    return check_file(out, (uint64_t)facts.st_size);
}

void ssio_container_close(ssio_container *file)
{
    if (file->file)
        fclose(file->file);
    file->file = NULL;
}

bool ssio_container_has(const ssio_container *file, const char *tag)
{
    return find(file, tag) != NULL;
}

void ssio_container_section(ssio_container *file, const char *tag)
{
    if (!file->is_reading) {
        memcpy(file->sections[file->section_count++].tag, tag, SSIO_TAG_BYTES);
        return;
    }
    const ssio_section *section = find(file, tag);
    if (ssio_container_require(file, section != NULL, "its directory") && section)
        go_to(file, section->start, section->bytes);
}

void ssio_container_flag(ssio_container *file, bool *flag)
{
    uint8_t byte = *flag;
    SSIO_STORE(file, byte);
    *flag = byte != 0;
}

void ssio_container_size(ssio_container *file, size_t *size)
{
    uint64_t wide = *size;
    SSIO_STORE(file, wide);
    *size = (size_t)wide;
}

void *ssio_container_list(ssio_container *file, void *items, size_t *count, size_t item_bytes,
                          size_t stored_bytes)
{
    ssio_container_size(file, count);
    if (!file->is_reading)
        return items;
    items = NULL;
    if (ssio_container_require(file, *count <= file->left / stored_bytes, "a count")) {
        items = ssio_alloc(file->ctx, *count + 1, item_bytes);
        file->status = items ? SURFSIM_OK : SURFSIM_ERR_MEMORY;
    }
    if (!items)
        *count = 0;
    return items;
}

void *ssio_container_array(ssio_container *file, void *items, size_t *count, size_t item_bytes)
{
    items = ssio_container_list(file, items, count, item_bytes, item_bytes);
    if (items)
        ssio_container_bytes(file, items, *count * item_bytes);
    return items;
}

void ssio_container_text(ssio_container *file, char **text)
{
    size_t length = file->is_reading ? 0 : strlen(*text);
    *text = ssio_container_array(file, *text, &length, 1);
    ssio_container_require(file, *text && strlen(*text) == length, "a text");
}

void ssio_container_json(ssio_container *file, ssio_json *json, int depth)
{
    if (json->out_of_memory && file->status == SURFSIM_OK)
        file->status = ssio_fail(file->ctx, SURFSIM_ERR_MEMORY, "out of memory for the summary");
    if (file->is_reading) {
        free(json->text);
        *json = (ssio_json){.depth = depth};
    }
    json->text = ssio_container_array(file, json->text, &json->length, 1);
    ssio_container_flag(file, &json->needs_comma);
    if (!file->is_reading)
        return;
    json->capacity = json->text ? json->length + 1 : 0;
    ssio_container_require(file, json->text && strlen(json->text) == json->length, "a text");
}
