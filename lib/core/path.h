/* Names of files. */
#ifndef SS_CORE_PATH_H
#define SS_CORE_PATH_H

#include <string.h>

/* What follows the last slash. */
static inline const char *ss_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

#endif
