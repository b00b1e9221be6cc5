/* Letter case by ASCII's rules. strcasecmp follows the host's locale, and in a Turkish one
 * "NITRIDE" is not "nitride". */
#ifndef SS_CORE_ASCII_H
#define SS_CORE_ASCII_H

#include <stdbool.h>
#include <string.h>

static inline int ss_lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static inline bool ss_starts_alike(const char *text, const char *start)
{
    for (; *start; text++, start++)
        if (ss_lower(*text) != ss_lower(*start))
            return false;
    return true;
}

static inline bool ss_alike(const char *one, const char *other)
{
    return ss_starts_alike(one, other) && one[strlen(other)] == '\0';
}

#endif
