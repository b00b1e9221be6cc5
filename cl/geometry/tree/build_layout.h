/* What the host and the kernels tell each other while they build a kd-tree. Follows layout.h. */
#ifndef SS_CL_TREE_BUILD_LAYOUT_H
#define SS_CL_TREE_BUILD_LAYOUT_H

/* A node of at most this many references is small: one work-item builds its whole subtree. Points
 * are split by one rule in both stages, so a CPU can take as many as its nearest cache holds. */
#define KD_SMALL 64u
#define KD_SMALL_POINTS_ON_CPU 2048u
/* The most nodes in a small subtree of boxes. */
#define KD_SMALL_NODES 63u
/* On a CPU, a work-item also tries the whole subtree of a medium node of boxes. It has this much
 * room for nodes, for the leaves' references and for those that wait. Its draft is that of a small
 * node, then the nodes, then a word for each reference. */
#define KD_MEDIUM 8192u
#define KD_IS_MEDIUM(task)                                                                         \
    ((task).state == KD_UNTRIED && (task).count > KD_SMALL && (task).count <= KD_MEDIUM)
#define KD_MEDIUM_NODES(count) ((count) + 2 * KD_SMALL_NODES)
#define KD_MEDIUM_KEPT(count) (4 * (count))
#define KD_MEDIUM_SCRATCH(count) (3 * (count))
#define KD_MEDIUM_NODES_AT (2 * KD_SMALL_NODES)
#define KD_MEDIUM_KEPT_AT(count) (KD_MEDIUM_NODES_AT + KD_MEDIUM_NODES(count))
/* How many references of a large node one group takes. */
#define KD_CHUNK_ON_CPU 1024u
#define KD_CHUNK_ON_GPU 256u
/* Words for each chunk and each node: its bounds, then its counts to the left and to the right. */
#define KD_COLUMNS 8u

/* The stages of a build, and whether an item of each falls to a work-item or to a group. */
#define KD_STAGES(X)                                                                               \
    X(make_references, item)                                                                       \
    X(bound_chunks, group)                                                                         \
    X(offer_planes, item)                                                                          \
    X(count_sides, group)                                                                          \
    X(decide, item)                                                                                \
    X(keep_subtrees, group)                                                                        \
    X(scatter, group)                                                                              \
    X(place_subtrees, group)
#define KD_STAGE_NUMBER(name, taker) KD_STAGE_##name,
enum kd_stage {
    KD_STAGES(KD_STAGE_NUMBER)
    /* In the CPU form only. */
    KD_STAGE_decide_alone,
    KD_STAGE_finish_medium
};

/* What came of trying a node as a medium one. The children of a crowded node are not tried. */
enum kd_state {
    KD_UNTRIED,
    KD_BUILT_WHOLE,
    KD_CROWDED
};

#define KD_CHILD_ALLOWANCE(allowance, count, in_children)                                          \
    ((allowance) * (float)(count) / (float)(in_children))

/* A node that waits to be split or finished. */
typedef struct kd_task {
    kd_box cell; /* the kernels cut empty space off it */
    unsigned first, count;
    unsigned depth;  /* becomes that of its children, or of its deepest leaf */
    float allowance; /* by what factor its references may still multiply */
    unsigned draft;  /* where its subtree is drafted, in pairs of words */
    /* From the kernels. */
    unsigned state;
    float planes[3];
    unsigned axis; /* KD_LEAF once it is finished */
    union {
        struct {
            unsigned left, right;
        } split;
        struct {
            unsigned nodes, references;
        } subtree;
    } size;
    /* From the host: where its children's references go, or the words of its subtree. */
    unsigned target;
} kd_task;

/* What a finished subtree keeps of a reference: an element's index, but a point whole, since points
 * come in any order and fetching them again would miss the cache each time. */
#define KD_KEPT_WORDS(of_points) ((of_points) ? 4u : 1u)

/* A finished subtree: its nodes at `source`, numbered from its own root, then its references. */
typedef struct kd_subtree {
    unsigned source, nodes, references;
    /* Where it goes in the tree. */
    unsigned root, second_node, first_reference;
} kd_subtree;

#endif
