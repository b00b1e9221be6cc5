etch_mask_example = executable('etch_mask', 'etch_mask.c', dependencies: surfsim_io_dep)
lava_flow_example = executable('lava_flow', 'lava_flow.c', dependencies: surfsim_dep)
scan_to_solid_example = executable('scan_to_solid', 'scan_to_solid.c', dependencies: [surfsim_dep, libm])
own_mesh_example = executable('own_mesh', 'own_mesh.c', dependencies: surfsim_dep)
