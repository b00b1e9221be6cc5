/* The encodings of a VTK array: text, or bytes that may be compressed, in base64 or raw. */
#include "io/file.h"
#include "io/tetrahedra/vtu_file.h"

#include <lz4.h>
#include <lzma.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    MOST_COMPRESSION = 8192, /* beyond what any of the three compressors reaches */
    LZMA_MEMORY_BYTES = 1 << 28,
    PART_BYTES = 1 << 16
};

typedef struct number_type {
    const char *name;
    size_t bytes;
    char kind; /* 'i', 'u' or 'f' */
} number_type;

static const number_type number_types[] = {
    {"Int8", 1, 'i'},    {"UInt8", 1, 'u'},  {"Int16", 2, 'i'}, {"UInt16", 2, 'u'},
    {"Int32", 4, 'i'},   {"UInt32", 4, 'u'}, {"Int64", 8, 'i'}, {"UInt64", 8, 'u'},
    {"Float32", 4, 'f'}, {"Float64", 8, 'f'}};

typedef struct source {
    const ssio_vtu_file *file;
    const ssio_vtu_array *array;
    const char *at, *end;
    bool is_raw;
    uint32_t bits; /* of base64, not yet handed out */
    int bit_count;
} source;

static surfsim_status fail(const source *in, const char *fault)
{
    return ssio_fail(in->file->ctx, SURFSIM_ERR_ARGUMENT, "%s:%zu: the array \"%s\" %s",
                     in->file->path, in->array->line, in->array->name, fault);
}

static surfsim_status fail_short(const source *in)
{
    return fail(in, "is damaged or cut off");
}

static surfsim_status fail_count(const source *in, size_t found, size_t count)
{
    char fault[96];
    ssio_format(fault, sizeof fault, "has %zu numbers where the mesh needs %zu", found, count);
    return fail(in, fault);
}

static int base64_digit(char letter)
{
    if (letter >= 'A' && letter <= 'Z')
        return letter - 'A';
    if (letter >= 'a' && letter <= 'z')
        return letter - 'a' + 26;
    if (letter >= '0' && letter <= '9')
        return letter - '0' + 52;
    return letter == '+' ? 62 : letter == '/' ? 63 : -1;
}

/* Some writers encode the header and the data apart, so padding may come anywhere. */
static surfsim_status take(source *in, unsigned char *bytes, size_t count)
{
    if ((size_t)(in->end - in->at) < count)
        return fail_short(in);
    if (in->is_raw) {
        memcpy(bytes, in->at, count);
        in->at += count;
        return SURFSIM_OK;
    }
    for (size_t done = 0; done < count;) {
        if (in->at == in->end)
            return fail_short(in);
        const char letter = *in->at++;
        const int digit = base64_digit(letter);
        if (digit >= 0) {
            in->bits = in->bits << 6 | (uint32_t)digit;
            in->bit_count += 6;
        } else if (letter == '=') {
            in->bit_count = 0;
        } else if (!letter || !strchr(" \t\r\n", letter)) {
            return fail_short(in);
        }
        if (in->bit_count >= 8) {
            in->bit_count -= 8;
            bytes[done++] = (unsigned char)(in->bits >> in->bit_count);
        }
    }
    return SURFSIM_OK;
}

static surfsim_status take_long(source *in, unsigned char *bytes, size_t count)
{
    for (size_t done = 0, part; done < count; done += part) {
        part = count - done < PART_BYTES ? count - done : PART_BYTES;
        SS_TRY(take(in, bytes + done, part));
        SS_TRY(ssio_pace_steps(in->file->pace, part));
    }
    return SURFSIM_OK;
}

static uint64_t word_at(const unsigned char *bytes, size_t count, bool is_big_endian)
{
    uint64_t word = 0;
    for (size_t i = 0; i < count; i++)
        word = word << 8 | bytes[is_big_endian ? i : count - 1 - i];
    return word;
}

static surfsim_status take_header_word(source *in, uint64_t *word)
{
    unsigned char bytes[8];
    const size_t count = in->file->has_wide_headers ? 8 : 4;
    SS_TRY(take(in, bytes, count));
    *word = word_at(bytes, count, in->file->is_big_endian);
    return SURFSIM_OK;
}

static surfsim_status unpack(const source *in, const unsigned char *packed, size_t packed_bytes,
                             unsigned char *out, size_t bytes)
{
    const char *compressor = in->file->compressor;
    bool is_whole;
    if (strcmp(compressor, "vtkZLibDataCompressor") == 0) {
        uLongf made = bytes;
        is_whole = uncompress(out, &made, packed, packed_bytes) == Z_OK && made == bytes;
    } else if (strcmp(compressor, "vtkLZ4DataCompressor") == 0) {
        is_whole = packed_bytes <= INT32_MAX && bytes <= INT32_MAX &&
                   LZ4_decompress_safe((const char *)packed, (char *)out, (int)packed_bytes,
                                       (int)bytes) == (int)bytes;
    } else if (strcmp(compressor, "vtkLZMADataCompressor") == 0) {
        uint64_t memory_bytes = LZMA_MEMORY_BYTES;
        size_t used = 0, made = 0;
        is_whole = lzma_stream_buffer_decode(&memory_bytes, 0, NULL, packed, &used, packed_bytes,
                                             out, &made, bytes) == LZMA_OK &&
                   made == bytes;
    } else {
        return fail(in, "has an unknown compressor; it must be VTK's ZLib, LZ4 or LZMA");
    }
    return is_whole ? SURFSIM_OK : fail_short(in);
}

static surfsim_status take_block(source *in, uint64_t packed_bytes, unsigned char *out,
                                 size_t bytes)
{
    if (packed_bytes > (uint64_t)(in->end - in->at))
        return fail_short(in);
    unsigned char *packed;
    SS_TRY(SSIO_ALLOC(in->file->ctx, packed, packed_bytes));
    surfsim_status status = take_long(in, packed, packed_bytes);
    if (status == SURFSIM_OK)
        status = unpack(in, packed, packed_bytes, out, bytes);
    free(packed);
    return status;
}

/* The header: the count of blocks, a block's size, the last one's (or 0), then each as packed. */
static surfsim_status take_blocks(source *in, unsigned char *out, size_t count, size_t item_bytes)
{
    uint64_t blocks, block_bytes, last_bytes, packed_bytes;
    SS_TRY(take_header_word(in, &blocks));
    SS_TRY(take_header_word(in, &block_bytes));
    SS_TRY(take_header_word(in, &last_bytes));
    last_bytes = last_bytes ? last_bytes : block_bytes;
    if (blocks > in->file->bytes || last_bytes > block_bytes ||
        (double)blocks * (double)block_bytes > 0x1p50)
        return fail_short(in);
    const uint64_t total = blocks ? (blocks - 1) * block_bytes + last_bytes : 0;
    if (total != count * item_bytes)
        return fail_count(in, total / item_bytes, count);
    source sizes = *in;
    for (uint64_t i = 0; i < blocks; i++)
        SS_TRY(take_header_word(in, &packed_bytes));
    for (uint64_t i = 0; i < blocks; i++) {
        SS_TRY(take_header_word(&sizes, &packed_bytes));
        SS_TRY(take_block(in, packed_bytes, out + i * block_bytes,
                          i + 1 < blocks ? block_bytes : last_bytes));
        SS_TRY(ssio_pace_steps(in->file->pace, block_bytes));
    }
    return SURFSIM_OK;
}

static double number_at(const unsigned char *bytes, number_type type, bool is_big_endian)
{
    const uint64_t word = word_at(bytes, type.bytes, is_big_endian);
    if (type.kind != 'f') {
        const uint64_t sign = type.kind == 'i' ? UINT64_C(1) << (8 * type.bytes - 1) : 0;
        return word & sign ? -(double)((sign << 1) - word) : (double)word;
    }
    const uint32_t half_word = (uint32_t)word;
    float narrow;
    double wide;
    memcpy(&narrow, &half_word, sizeof narrow);
    memcpy(&wide, &word, sizeof wide);
    return type.bytes == sizeof narrow ? narrow : wide;
}

static surfsim_status read_binary(source *in, size_t count, double *values)
{
    size_t i = 0;
    while (i < SS_COUNT(number_types) && strcmp(in->array->type, number_types[i].name) != 0)
        i++;
    if (i == SS_COUNT(number_types))
        return fail(in, "must have a type of number, such as Float64 or Int32");
    const number_type type = number_types[i];
    unsigned char *bytes = (unsigned char *)values;
    if (in->file->compressor[0]) {
        SS_TRY(take_blocks(in, bytes, count, type.bytes));
    } else {
        uint64_t total;
        SS_TRY(take_header_word(in, &total));
        if (total != count * type.bytes)
            return fail_count(in, total / type.bytes, count);
        SS_TRY(take_long(in, bytes, total));
    }
    /* From the end, so that a wider number overwrites only those already done. */
    for (i = count; i-- > 0;) {
        values[i] = number_at(bytes + i * type.bytes, type, in->file->is_big_endian);
        SS_TRY(ssio_pace_steps(in->file->pace, 1));
    }
    return SURFSIM_OK;
}

static surfsim_status read_text(source *in, size_t count, double *values)
{
    static const char blanks[] = " \t\r\n";
    size_t found = 0;
    for (const char *word = in->at, *end; *(word += strspn(word, blanks)); word = end, found++) {
        double value;
        if (!ssio_parse_number(word, &end, &value) || !strchr(blanks, *end)) {
            char fault[96];
            ssio_format(fault, sizeof fault, "holds \"%.*s\", which is not a finite number",
                        (int)fmin((double)strcspn(word, blanks), 40), word);
            return fail(in, fault);
        }
        if (found < count)
            values[found] = value;
        SS_TRY(ssio_pace_items(in->file->pace, 1));
    }
    return found == count ? SURFSIM_OK : fail_count(in, found, count);
}

surfsim_status ssio_vtu_decode(const ssio_vtu_file *file, const ssio_vtu_array *array, size_t count,
                               double **values)
{
    const char *text = array->text ? array->text : "", *file_end = file->data + file->bytes;
    source in = {.file = file, .array = array, .at = text, .end = text + array->text_bytes};
    *values = NULL;
    if (count / (file->compressor[0] ? MOST_COMPRESSION : 1) > file->bytes)
        return fail(&in, "is too short for the counts that the file gives");
    SS_TRY(SSIO_ALLOC(file->ctx, *values, count));
    if (strcmp(array->format, "ascii") == 0)
        return read_text(&in, count, *values);
    if (strcmp(array->format, "appended") == 0) {
        if (!file->appended || array->offset > (size_t)(file_end - file->appended))
            return fail_short(&in);
        in.at = file->appended + array->offset;
        in.end = file_end;
        in.is_raw = file->appended_is_raw;
    } else if (strcmp(array->format, "binary") != 0) {
        return fail(&in, "must have the format ascii, binary or appended");
    }
    return read_binary(&in, count, *values);
}
