executable('write_bath_sites', 'write_bath_sites.c', dependencies: surfsim_internal_dep)
