/* One source for CPUs and GPUs. A work-group has LANES work-items: 1 in the CPU form, where the
 * loops below are plain loops and barriers and group atomics vanish, and 64 in the GPU form. */
#ifndef SS_CL_LANES_H
#define SS_CL_LANES_H

#pragma OPENCL FP_CONTRACT OFF

/* Intel's compiler for CPUs would vectorise across work-items, which the CPU form has no use for.
 * That is slow, crashes or hangs it on the flux solver, and spoils what kd_to_one_triangle returns.
 */
#ifdef cl_intel_vec_len_hint
#pragma OPENCL EXTENSION cl_intel_vec_len_hint : enable
#define KERNEL kernel __attribute__((reqd_work_group_size(LANES, 1, 1), intel_vec_len_hint(1))) void
/* It would also vectorise a floating-point sum, in another order, and no option forbids that. A
 * `while` cannot be covered so, and must not hold such a sum. */
#define for _Pragma("clang loop vectorize(disable)") for
#define do _Pragma("clang loop vectorize(disable)") do
#else
#define KERNEL kernel __attribute__((reqd_work_group_size(LANES, 1, 1))) void
#endif

/* Embedding puts this first in every KERNEL. PoCL 7 adds barriers to a loop that it knows all lanes
 * to run, and if that is under a condition, a group of one then runs parts of the kernel twice, and
 * a larger one loses lanes' work. After a return that it cannot see through, it adds none. PoCL 7
 * is known only by its Clang. */
#if defined(POCL_DEVICE_ADDRESS_BITS) && __clang_major__ >= 17 &&                                  \
    (LANES == 1 || defined(__x86_64__) || defined(__aarch64__))
#define START_KERNEL                                                                               \
    uint ss_never = 0;                                                                             \
    __asm__("" : "+r"(ss_never));                                                                  \
    if (ss_never)                                                                                  \
    return
#else
#define START_KERNEL (void)0
#endif

#ifdef NO_FORCED_INLINING
#define INLINE static inline
#else
#define INLINE static inline __attribute__((always_inline))
#endif
/* For large functions off the hot path: each inlined copy adds to the first run's compile time. */
#define OUT_OF_LINE static __attribute__((noinline, unused))

/* Where part `part` of `count` items starts, when they are split evenly among the groups. */
INLINE uint share_start(uint count, size_t part)
{
    return (uint)((ulong)count * part / get_num_groups(0));
}

/* Shares `count` items among the groups; all lanes of a group take each of its items together. */
#define FOR_GROUP_ITEMS(i, count)                                                                  \
    for (uint i = share_start(count, get_group_id(0)),                                             \
              i##_end = share_start(count, get_group_id(0) + 1);                                   \
         i < i##_end; i++)

/* Shares `count` items among the lanes of this group. */
#define FOR_LANES(i, count) for (uint i = LANE, i##_end = (count); i < i##_end; i += LANES)

/* FOR_ITEMS shares `count` items among all work-items. SYNC is a barrier. The GROUP_ operations
 * act on memory that only this group uses, such as SHARED variables; those that give a value give
 * the old one. GROUP_APPEND adds `value` to a list if `wanted`; the list needs one spare entry. */
#if LANES == 1

#define LANE 0u
#define FOR_ITEMS(i, count) FOR_GROUP_ITEMS (i, count)
#define SYNC() ((void)0)
#define SHARED private
#define GROUP_APPEND(list, count, value, wanted) ((list)[count] = (value), (count) += (wanted))
#define GROUP_INC(pointer) ((*(pointer))++)
#define GROUP_ADD(pointer, value) ((void)(*(pointer) += (value)))
#define GROUP_OR(pointer, value) ((void)(*(pointer) |= (value)))
#define GROUP_MIN(pointer, value) ((void)(*(pointer) = min(*(pointer), value)))

#else

#ifdef POCL_DEVICE_ADDRESS_BITS
/* PoCL 3.1 and 7 lose lanes' work once the optimiser has merged tests of the lane across barriers.
 * Hiding the number from the optimiser prevents that. */
INLINE uint hidden_lane(void)
{
    const volatile uint lane = (uint)get_local_id(0);
    return lane;
}
#define LANE hidden_lane()
#else
#define LANE ((uint)get_local_id(0))
#endif
#define FOR_ITEMS(i, count)                                                                        \
    for (uint i = (uint)get_global_id(0); i < (count); i += (uint)get_global_size(0))
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define SHARED local
#define GROUP_APPEND(list, count, value, wanted)                                                   \
    ((wanted) ? (void)((list)[atomic_inc(&(count))] = (value)) : (void)0)
#define GROUP_INC(pointer) atomic_inc(pointer)
#define GROUP_ADD(pointer, value) ((void)atomic_add(pointer, value))
#define GROUP_OR(pointer, value) ((void)atomic_or(pointer, value))
#define GROUP_MIN(pointer, value) ((void)atomic_min(pointer, value))

#endif
#endif
