# These read the command line, and tests/fuzz links them too.
command_sources = files(
  'calibrate.c',
  'commands.c',
  'compare.c',
  'devices.c',
  'fit.c',
  'pass.c',
  'progress.c',
  'recipe_command.c',
  'reconstruct.c',
  'reconstruct_options.c',
  'run.c',
  'sweep.c',
)
tool_sources = command_sources + files('cluster.c', 'main.c')
subdir('self_test')

mpi = dependency('ompi-c', required: get_option('mpi'), include_type: 'system')
tool_c_args = ['-D_GNU_SOURCE'] # for sched_getaffinity
if mpi.found()
  tool_c_args += '-DSURFSIM_HAS_MPI'
endif
