/* The widest digit of the radix sort in each form. Shared by the host and the kernels. */
#ifndef SS_CL_SORT_LAYOUT_H
#define SS_CL_SORT_LAYOUT_H

#define SS_SORT_CPU_BITS 11
#define SS_SORT_GPU_BITS 8

#endif
