/* The allocators of the libraries that read and write files. Their handles are opaque here. */
#include "faults/inject.h"

#include <errno.h>
#include <yaml.h>
#include <zlib.h>

#define MAKES(kind, name, ...)                                                                     \
    (inject_fails(kind, #name) ? errno = ENOMEM,                                                   \
     NULL                      : ledger_hold(#name, real_##name(__VA_ARGS__), 0))

#define WRAP_RELEASE(name, maker)                                                                  \
    WRAPPER(void, name, void *handle)                                                              \
    {                                                                                              \
        ledger_return(#maker, handle, NULL);                                                       \
        real_##name(handle);                                                                       \
    }

WRAPPER(void *, XML_ParserCreate, const char *encoding)
{
    return MAKES(FAULT_MEMORY, XML_ParserCreate, encoding);
}
WRAP_RELEASE(XML_ParserFree, XML_ParserCreate)

WRAPPER(void *, json_loads, const char *text, size_t flags, void *error)
{
    /* Jansson describes its errors itself, so this one is only counted. */
    return ledger_hold("json_loads", real_json_loads(text, flags, error), 0);
}
WRAP_RELEASE(json_delete, json_loads)

WRAPPER(void *, gzopen64, const char *path, const char *mode)
{
    return MAKES(FAULT_RESOURCE, gzopen64, path, mode);
}

WRAPPER(int, gzclose, void *file)
{
    ledger_return("gzopen64", file, NULL);
    return real_gzclose(file);
}

WRAPPER(int, compress2, Bytef *to, uLongf *room, const Bytef *from, uLong bytes, int level)
{
    if (inject_fails(FAULT_MEMORY, "compress2"))
        return Z_MEM_ERROR;
    return real_compress2(to, room, from, bytes, level);
}

WRAPPER(int, uncompress, Bytef *to, uLongf *room, const Bytef *from, uLong bytes)
{
    if (inject_fails(FAULT_RESOURCE, "uncompress"))
        return Z_MEM_ERROR;
    return real_uncompress(to, room, from, bytes);
}

WRAPPER(void *, png_create_read_struct, const char *version, void *user, void *fail, void *warn)
{
    return MAKES(FAULT_MEMORY, png_create_read_struct, version, user, fail, warn);
}

WRAPPER(void *, png_create_info_struct, void *png)
{
    return png ? MAKES(FAULT_MEMORY, png_create_info_struct, png) : NULL;
}

WRAPPER(void, png_destroy_read_struct, void **png, void **info, void **end)
{
    ledger_return("png_create_read_struct", *png, NULL);
    ledger_return("png_create_info_struct", info ? *info : NULL, NULL);
    real_png_destroy_read_struct(png, info, end);
}

WRAPPER(int, yaml_parser_initialize, yaml_parser_t *parser)
{
    *parser = (yaml_parser_t){.error = YAML_MEMORY_ERROR};
    return !inject_fails(FAULT_MEMORY, "yaml_parser_initialize") &&
           real_yaml_parser_initialize(parser) && ledger_hold("yaml_parser", parser, 0);
}
WRAP_RELEASE(yaml_parser_delete, yaml_parser)

WRAPPER(int, yaml_emitter_initialize, yaml_emitter_t *emitter)
{
    *emitter = (yaml_emitter_t){.error = YAML_MEMORY_ERROR};
    return !inject_fails(FAULT_MEMORY, "yaml_emitter_initialize") &&
           real_yaml_emitter_initialize(emitter) && ledger_hold("yaml_emitter", emitter, 0);
}
WRAP_RELEASE(yaml_emitter_delete, yaml_emitter)

WRAPPER(int, yaml_parser_parse, yaml_parser_t *parser, yaml_event_t *event)
{
    if (!inject_fails(FAULT_MEMORY, "yaml_parser_parse"))
        return real_yaml_parser_parse(parser, event);
    *event = (yaml_event_t){0};
    parser->error = YAML_MEMORY_ERROR;
    return 0;
}

#ifdef HAS_TIFF
WRAPPER(void *, TIFFOpenOptionsAlloc, void)
{
    return MAKES(FAULT_MEMORY, TIFFOpenOptionsAlloc, );
}
WRAP_RELEASE(TIFFOpenOptionsFree, TIFFOpenOptionsAlloc)

WRAPPER(void *, TIFFOpenExt, const char *path, const char *mode, void *options)
{
    return MAKES(FAULT_RESOURCE, TIFFOpenExt, path, mode, options);
}
WRAP_RELEASE(TIFFClose, TIFFOpenExt)
#endif
