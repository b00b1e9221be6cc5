foreach name : ['formats', 'limits', 'points']
  host_tests += {
    'meshes-' + name: executable(
      'test_' + name,
      ['test_' + name + '.c', 'reading.c'],
      link_with: effort_support,
      dependencies: [test_support, surfsim_io_internal_dep],
    ),
  }
endforeach

oclgrind_tests += {
  'deviation': executable('test_deviation', 'test_deviation.c', dependencies: mesh_support),
}

test(
  'tool-compare',
  python,
  args: ['-B', files('test_command.py')],
  env: tool_environment,
  depends: surfsim_tool,
  suite: 'host',
  timeout: 300,
)
