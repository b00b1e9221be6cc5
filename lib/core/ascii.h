/* Digits and letter case by ASCII's rules. strcasecmp follows the host's locale, and in a Turkish
 * one "NITRIDE" is not "nitride". */
#ifndef SS_CORE_ASCII_H
#define SS_CORE_ASCII_H

#include <stdbool.h>
#include <string.h>

static inline bool ss_is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static inline int ss_lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

/* The rest ignore case. This one orders as strcmp does. */
static inline int ss_compare_words(const char *one, const char *other)
{
    for (; *one && ss_lower(*one) == ss_lower(*other); one++)
        other++;
    return ss_lower(*one) - ss_lower(*other);
}

static inline bool ss_alike(const char *one, const char *other)
{
    return ss_compare_words(one, other) == 0;
}

static inline bool ss_starts_alike(const char *text, const char *start)
{
    for (; *start; text++, start++)
        if (ss_lower(*text) != ss_lower(*start))
            return false;
    return true;
}

static inline bool ss_ends_alike(const char *text, const char *end)
{
    const size_t length = strlen(text), end_length = strlen(end);
    return length >= end_length && ss_alike(text + length - end_length, end);
}

#endif
