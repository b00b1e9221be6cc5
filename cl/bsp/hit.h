/* What a search of a tree gives a pass. */
#ifndef SS_CL_BSP_HIT_H
#define SS_CL_BSP_HIT_H

typedef struct tree_hit {
    int index; /* -1 if there is none */
    float distance;
    float3 point;
    float4 weights;
} tree_hit;

#endif
