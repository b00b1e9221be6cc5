tool_sources = files('calibrate.c', 'devices.c', 'fit.c', 'main.c', 'progress.c', 'recipe_command.c', 'run.c')
tool_sources += files('reconstruct.c', 'reconstruct_options.c')
tool_sources += files('cluster.c', 'sweep.c')
tool_sources += files('compare.c')
tool_sources += files('pass.c')
subdir('self_test')

mpi = dependency('ompi-c', required: get_option('mpi'), include_type: 'system')
tool_c_args = ['-D_GNU_SOURCE'] # for sched_getaffinity
if mpi.found()
  tool_c_args += '-DSURFSIM_HAS_MPI'
endif
