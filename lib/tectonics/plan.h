/* How a mesh is laid out on the device; cl/tectonics/layout.h describes that. */
#ifndef SS_TECTONICS_PLAN_H
#define SS_TECTONICS_PLAN_H

#include "cl/tectonics/layout.h"
#include "tectonics/setting.h"
#include "tectonics/snapshot.h"

enum {
    SS_FILLER_NODES = 4 /* numbered after the caller's */
};

typedef struct ss_index_list {
    uint32_t *items;
    size_t count;
} ss_index_list;

typedef struct ss_mesh_plan {
    uint32_t padded_count, chunk_count;
    ss_index_list element_at, slot_of;
    ss_index_list node_at, kinds; /* by slot */
    ss_index_list corners, chunks, share_starts, shares, faces, top_slots, top_packs, fan_starts,
        fans;
} ss_mesh_plan;

/* `mesh` has its nodes at home. Release `out` even after a failure. */
surfsim_status ss_mesh_plan_make(surfsim_context *ctx, const surfsim_tectonics_model *model,
                                 const ss_snapshot *mesh, bool merged, bool keeps_order,
                                 ss_mesh_plan *out);
void ss_mesh_plan_release(ss_mesh_plan *plan);

/* plan_top.c. For the merged form: lists the packs at the top, and gives each chunk its own copy of
 * the top's nodes that it needs. */
surfsim_status ss_give_tops_to_chunks(surfsim_context *ctx, ss_mesh_plan *plan);

#endif
