host_tests += {
  'sweep-table': executable(
    'test_table',
    'test_table.c',
    dependencies: [test_support, surfsim_io_internal_dep],
  ),
}

test(
  'tool-sweep',
  python,
  args: ['-B', files('test_command.py'), 'Wafer', 'Lava', rank_cases],
  env: runner_test_environment,
  depends: surfsim_tool,
  suite: 'host',
  timeout: 600,
)
