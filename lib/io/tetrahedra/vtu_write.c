#include "io/tetrahedra/vtu_write.h"

#include "io/tetrahedra/vtu_file.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    BLOCK_BYTES = 1 << 18,
    SAMPLE_BYTES = 1 << 13,
    ENCODED_BYTES = 3 << 20, /* at a time; base64 takes them in threes */
    HEADER_WORDS = 3         /* before the packed size of each block */
};

/* Makes the bytes of `count` numbers from number `first` on. */
typedef void fill_fn(const void *data, size_t first, size_t count, void *out);

typedef struct encoding {
    const char *type;
    size_t bytes;
    fill_fn *fill; /* NULL: the data as they are */
} encoding;

static void fill_singles(const void *data, size_t first, size_t count, void *out)
{
    for (size_t i = 0; i < count; i++)
        ((float *)out)[i] = (float)((const double *)data)[first + i];
}

static void fill_offsets(const void *data, size_t first, size_t count, void *out)
{
    (void)data;
    for (size_t i = 0; i < count; i++)
        ((int32_t *)out)[i] = (int32_t)(4 * (first + i + 1));
}

static void fill_types(const void *data, size_t first, size_t count, void *out)
{
    (void)data;
    (void)first;
    memset(out, SSIO_VTK_TETRA, count);
}

static const encoding doubles = {"Float64", 8, NULL}, singles = {"Float32", 4, fill_singles},
                      integers = {"Int32", 4, NULL}, offsets = {"Int32", 4, fill_offsets},
                      types = {"UInt8", 1, fill_types};

static void put_base64(FILE *file, const unsigned char *bytes, size_t count)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char text[4096];
    size_t used = 0;
    for (size_t i = 0; i < count; i += 3) {
        uint32_t group = 0;
        for (size_t k = 0; k < 3; k++)
            group = group << 8 | (i + k < count ? bytes[i + k] : 0);
        for (size_t k = 0; k < 4; k++)
            text[used++] = (char)(i + k <= count ? digits[group >> (18 - 6 * k) & 63] : '=');
        if (used == sizeof text || i + 3 >= count) {
            fwrite(text, 1, used, file);
            used = 0;
        }
    }
}

/* A frame is the end of the stage that led to it. */
static surfsim_status report(const ssio_vtu_writer *out)
{
    return surfsim_context_progress(out->ctx, 1);
}

typedef struct packing {
    uint32_t *header;
    unsigned char *block, *packed;
} packing;

/* The low digits of a computed field are noise, on which zlib is slow and gains little. So a block
 * is only stored if a sample of it shrinks by less than a seventh. */
static int level_for(const unsigned char *block, size_t bytes, unsigned char *room)
{
    uLongf size = compressBound(SAMPLE_BYTES);
    const bool is_noise =
        bytes >= 4 * SAMPLE_BYTES &&
        compress2(room, &size, block + bytes / 2, SAMPLE_BYTES, Z_BEST_SPEED) == Z_OK &&
        size > SAMPLE_BYTES - SAMPLE_BYTES / 7;
    return is_noise ? Z_NO_COMPRESSION : Z_BEST_SPEED;
}

static surfsim_status pack_and_put(const ssio_vtu_writer *out, encoding as, const void *data,
                                   size_t count, packing *work)
{
    const size_t per_block = BLOCK_BYTES / as.bytes, blocks = (count + per_block - 1) / per_block;
    SS_TRY(SSIO_ALLOC(out->ctx, work->header, HEADER_WORDS + blocks));
    SS_TRY(SSIO_ALLOC(out->ctx, work->block, BLOCK_BYTES));
    SS_TRY(SSIO_ALLOC(out->ctx, work->packed, blocks * compressBound(BLOCK_BYTES)));
    work->header[0] = (uint32_t)blocks;
    work->header[1] = BLOCK_BYTES;
    work->header[2] = (uint32_t)(count % per_block * as.bytes);
    size_t packed_bytes = 0;
    for (size_t i = 0; i < blocks; i++) {
        const size_t first = i * per_block, part = i + 1 < blocks ? per_block : count - first;
        const unsigned char *block = work->block;
        if (as.fill)
            as.fill(data, first, part, work->block);
        else
            block = (const unsigned char *)data + first * as.bytes;
        uLongf size = compressBound(BLOCK_BYTES);
        unsigned char *packed = work->packed + packed_bytes;
        const size_t bytes = part * as.bytes;
        if (compress2(packed, &size, block, bytes, level_for(block, bytes, packed)) != Z_OK)
            return ssio_fail(out->ctx, SURFSIM_ERR_MEMORY, "out of memory compressing a frame");
        work->header[HEADER_WORDS + i] = (uint32_t)size;
        packed_bytes += size;
        SS_TRY(report(out));
    }
    put_base64(out->file, (const unsigned char *)work->header,
               (HEADER_WORDS + blocks) * sizeof *work->header);
    for (size_t done = 0; done < packed_bytes; done += ENCODED_BYTES) {
        const size_t left = packed_bytes - done;
        put_base64(out->file, work->packed + done, left < ENCODED_BYTES ? left : ENCODED_BYTES);
        if (left > ENCODED_BYTES)
            SS_TRY(report(out));
    }
    return SURFSIM_OK;
}

static surfsim_status put_array(const ssio_vtu_writer *out, const char *name, encoding as,
                                const void *data, int64_t items, int32_t components)
{
    fprintf(out->file, "<DataArray type=\"%s\" Name=\"%s\"", as.type, name);
    if (components > 1)
        fprintf(out->file, " NumberOfComponents=\"%d\"", components);
    fputs(" format=\"binary\">\n", out->file);
    packing work = {0};
    const surfsim_status status =
        pack_and_put(out, as, data, (size_t)items * (size_t)components, &work);
    free(work.header);
    free(work.block);
    free(work.packed);
    fputs("\n</DataArray>\n", out->file);
    return status;
}

surfsim_status ssio_vtu_begin(const ssio_vtu_writer *out, const surfsim_view *positions,
                              const surfsim_view *corners, const ssio_vtu_number *numbers,
                              size_t number_count)
{
    const int64_t point_count = positions->shape[0], cell_count = corners->shape[0];
    fprintf(out->file,
            "<?xml version=\"1.0\"?>\n<VTKFile type=\"UnstructuredGrid\" version=\"1.0\" "
            "byte_order=\"%sEndian\" header_type=\"UInt32\" compressor=\"vtkZLibDataCompressor\">\n"
            "<UnstructuredGrid>\n<FieldData>\n",
            ssio_host_is_big_endian() ? "Big" : "Little");
    for (size_t i = 0; i < number_count; i++)
        fprintf(out->file,
                "<DataArray type=\"Float64\" Name=\"%s\" NumberOfTuples=\"1\" "
                "format=\"ascii\">%.17g</DataArray>\n",
                numbers[i].name, numbers[i].value);
    fprintf(out->file,
            "</FieldData>\n<Piece NumberOfPoints=\"%lld\" NumberOfCells=\"%lld\">\n<Points>\n",
            (long long)point_count, (long long)cell_count);
    SS_TRY(put_array(out, "Points", doubles, positions->data, point_count, 3));
    fputs("</Points>\n<Cells>\n", out->file);
    SS_TRY(put_array(out, "connectivity", integers, corners->data, 4 * cell_count, 1));
    SS_TRY(put_array(out, "offsets", offsets, NULL, cell_count, 1));
    SS_TRY(put_array(out, "types", types, NULL, cell_count, 1));
    fputs("</Cells>\n<PointData>\n", out->file);
    return SURFSIM_OK;
}

void ssio_vtu_turn_to_cells(const ssio_vtu_writer *out)
{
    fputs("</PointData>\n<CellData>\n", out->file);
}

surfsim_status ssio_vtu_put_field(const ssio_vtu_writer *out, const char *name,
                                  const surfsim_view *field)
{
    const encoding reals = out->rounds_to_single ? singles : doubles;
    return put_array(out, name, field->type == SURFSIM_UINT32 ? integers : reals, field->data,
                     field->shape[0], field->components);
}

void ssio_vtu_end(const ssio_vtu_writer *out)
{
    fputs("</CellData>\n</Piece>\n</UnstructuredGrid>\n</VTKFile>\n", out->file);
}
