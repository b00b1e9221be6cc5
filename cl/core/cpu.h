/* What a CPU offers beyond OpenCL C. Without it each of these is only slower.
 * A test defines AS_ON_OTHER_CPUS to get the code that runs without AVX. */
#ifndef SS_CL_CPU_H
#define SS_CL_CPU_H

#include "core/lanes.h"

#if LANES == 1 && defined(POCL_DEVICE_ADDRESS_BITS)
#define IS_POCL_CPU
#endif

/* These two ask for a cache line that will soon be needed. PoCL's prefetch() does nothing. */
INLINE void fetch_to_read(global const void *line)
{
#ifdef IS_POCL_CPU
    __builtin_prefetch((const void *)(size_t)line);
#endif
}

INLINE void fetch_to_write(global const void *line)
{
#if defined(IS_POCL_CPU) && defined(__x86_64__)
    /* PoCL's targets hide this instruction. */
    __asm__ volatile("prefetchw (%0)" : : "r"((size_t)line));
#elif defined(IS_POCL_CPU)
    __builtin_prefetch((const void *)(size_t)line, 1);
#endif
}

#if LANES == 1

/* These two give a bit for each negative element, such as a comparison that held. */
INLINE uint signs_of_eight(int8 flags)
{
#if defined(__AVX__) && !defined(AS_ON_OTHER_CPUS)
    return (uint)__builtin_ia32_movmskps256(as_float8(flags));
#else
    flags = flags >> 31 & (int8)(1, 2, 4, 8, 16, 32, 64, 128);
    const int4 four = flags.lo | flags.hi;
    return (uint)(four.x | four.y | four.z | four.w);
#endif
}

INLINE uint signs_of_four(long4 flags)
{
#if defined(__AVX__) && !defined(AS_ON_OTHER_CPUS)
    return (uint)__builtin_ia32_movmskpd256(as_double4(flags));
#else
    flags = flags >> 63 & (long4)(1, 2, 4, 8);
    return (uint)(flags.x | flags.y | flags.z | flags.w);
#endif
}

/* Gives the same one of `count` seats to all the groups that a thread runs, so that their data can
 * stay in its core's cache. OpenCL does not say which thread that is, but the address of any local
 * variable, `anchor`, does. Threads may come to share a seat, so no result may depend on it. The
 * seats are words that lie `spacing` apart, and start as 0. */
INLINE uint seat_of_thread(global uint *seats, uint spacing, uint count, local const uint *anchor)
{
    const uint thread = (uint)((size_t)anchor >> 12) | 1u << 31;
    const uint first = (thread * 0x9E3779B1u >> 16) % count;
    for (uint n = 0; n < count; n++) {
        const uint seat = (first + n) % count;
        /* Reading first leaves the line in the other cores' caches. */
        uint holder = atomic_or(seats + spacing * seat, 0u);
        holder = holder ? holder : atomic_cmpxchg(seats + spacing * seat, 0u, thread);
        if (holder == 0 || holder == thread)
            return seat;
    }
    return (uint)get_group_id(0) % count;
}

#endif
#endif
