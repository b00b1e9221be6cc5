/* Puts the calling thread, and no other, in the C locale for a while. */
#ifndef SS_CORE_C_LOCALE_H
#define SS_CORE_C_LOCALE_H

#include <locale.h>

/* Returns what ss_c_locale_leave needs. The C locale is built in, so making it is cheap. */
static inline locale_t ss_c_locale_enter(void)
{
    const locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return c_locale ? uselocale(c_locale) : (locale_t)0;
}

static inline void ss_c_locale_leave(locale_t host_locale)
{
    if (host_locale)
        freelocale(uselocale(host_locale));
}

#endif
