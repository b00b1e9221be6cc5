host_tests += {
  'runner': executable(
    'test_runner',
    ['test_runner.c', 'campaign.c', '../io/scratch.c'],
    dependencies: [test_support, surfsim_io_internal_dep],
  ),
}
