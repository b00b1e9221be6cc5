executable('mesh', 'mesh.c', dependencies: surfsim_dep)
executable('bench_wet_etch', 'wet_etch.c', dependencies: surfsim_internal_dep)
