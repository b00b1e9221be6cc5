oclgrind_tests += {
  'reconstruct-kernels': executable(
    'test_kernels',
    ['test_kernels.c', 'plain.c'],
    dependencies: mesh_support,
  ),
}
foreach name : ['shapes', 'input']
  host_tests += {
    'reconstruct-' + name: executable(
      'test_' + name,
      ['test_' + name + '.c', 'clouds.c'],
      dependencies: mesh_support,
    ),
  }
endforeach

test(
  'reconstruct-command',
  python,
  args: ['-B', files('test_command.py')],
  env: {
    'PYTHONPATH': meson.current_source_dir() / '../io',
    'SURFSIM': surfsim_tool.full_path(),
    'SCAN_TO_SOLID': scan_to_solid_example.full_path(),
  },
  depends: [surfsim_tool, scan_to_solid_example],
  suite: 'host',
  timeout: 600,
)
