etch_mask_example = executable('etch_mask', 'etch_mask.c', dependencies: surfsim_io_dep)
