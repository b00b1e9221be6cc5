/* libpng's writer. Its info struct is made as a reader's is, in wrap_formats.c. */
#include "faults/inject.h"

WRAPPER(void *, png_create_write_struct, const char *version, void *user, void *fail, void *warn)
{
    if (inject_fails(FAULT_MEMORY, "png_create_write_struct"))
        return NULL;
    return ledger_hold("png_create_write_struct",
                       real_png_create_write_struct(version, user, fail, warn), 0);
}

WRAPPER(void, png_destroy_write_struct, void **png, void **info)
{
    ledger_return("png_create_write_struct", *png, NULL);
    ledger_return("png_create_info_struct", *info, NULL);
    real_png_destroy_write_struct(png, info);
}
