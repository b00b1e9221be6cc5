host_tests += {
  'runner': executable(
    'test_runner',
    ['test_runner.c', 'campaign.c'],
    dependencies: [test_support, surfsim_io_internal_dep],
  ),
}

# For the tests of the commands that use the runner. Their class Ranks needs MPI.
runner_test_environment = {
  'SURFSIM': surfsim_tool.full_path(),
  'PYTHONPATH': ':'.join([meson.current_source_dir(), meson.current_source_dir() / '../io']),
}
rank_cases = mpi.found() and find_program('mpirun', required: false).found() ? ['Ranks'] : []
