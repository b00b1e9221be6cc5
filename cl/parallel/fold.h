/* What the `fold` kernel makes of a part. Shared by the host and the kernels. */
#ifndef SS_CL_FOLD_H
#define SS_CL_FOLD_H

enum ss_fold {
    SS_FOLD_SUM,
    SS_FOLD_MIN,
    SS_FOLD_MAX,
    SS_FOLD_COUNT_WANTED
};

#endif
