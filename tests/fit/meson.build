foreach name : ['least_squares', 'depth_table', 'driver', 'evolution']
  host_tests += {
    'fit-' + name: executable(
      'test_' + name,
      'test_' + name + '.c',
      dependencies: [test_support, surfsim_io_internal_dep],
    ),
  }
endforeach

test(
  'tool-fit',
  python,
  args: ['-B', files('test_command.py')],
  env: tool_environment,
  depends: surfsim_tool,
  suite: 'host',
  timeout: 600,
)

test(
  'tool-fit-lava',
  python,
  args: ['-B', files('test_lava.py'), 'Planted', 'BadInput', 'Etna', rank_cases],
  env: runner_test_environment,
  depends: surfsim_tool,
  suite: 'host',
  timeout: 600,
)
