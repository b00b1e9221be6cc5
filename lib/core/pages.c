/* madvise is outside POSIX. */
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier)
#include "core/error.h"

#include <sys/mman.h>

void ss_prefer_huge_pages(void *memory, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    const size_t before = -(uintptr_t)memory % SS_HUGE_PAGE_BYTES;
    if (bytes >= before + SS_HUGE_PAGE_BYTES)
        madvise((char *)memory + before, (bytes - before) / SS_HUGE_PAGE_BYTES * SS_HUGE_PAGE_BYTES,
                MADV_HUGEPAGE);
#else
    (void)memory;
    (void)bytes;
#endif
}
