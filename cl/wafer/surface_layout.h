/* How a distance field becomes the samples of an iso-surface; shared by host and kernels.
 *
 * Along x and y, sample 0 is padding, sample 1 lies on the window's side, and the voxels' centres
 * follow; the far side ends likewise. Along z the samples start as far below the field's k0. */
#ifndef SS_CL_SURFACE_LAYOUT_H
#define SS_CL_SURFACE_LAYOUT_H

#define SURFACE_FIRST_VOXEL 2
/* The blocks that cover so many voxels and two more samples at each end. */
#define SURFACE_BLOCKS(voxels) (((voxels) + 2 * SURFACE_FIRST_VOXEL - 1 + 7) / 8)

#endif
