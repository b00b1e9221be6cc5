tool_sources = files(
  'calibrate.c',
  'cluster.c',
  'compare.c',
  'devices.c',
  'fit.c',
  'main.c',
  'pass.c',
  'progress.c',
  'recipe_command.c',
  'reconstruct.c',
  'reconstruct_options.c',
  'run.c',
  'sweep.c',
)
subdir('self_test')

mpi = dependency('ompi-c', required: get_option('mpi'), include_type: 'system')
tool_c_args = ['-D_GNU_SOURCE'] # for sched_getaffinity
if mpi.found()
  tool_c_args += '-DSURFSIM_HAS_MPI'
endif
