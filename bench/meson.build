executable('mesh', 'mesh.c', dependencies: surfsim_dep)
