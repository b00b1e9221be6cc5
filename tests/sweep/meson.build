host_tests += {
  'sweep-table': executable(
    'test_table',
    ['test_table.c', '../io/scratch.c'],
    dependencies: [test_support, surfsim_io_internal_dep],
  ),
}

test(
  'tool-sweep',
  python,
  args: ['-B', files('test_command.py')],
  env: {'SURFSIM': surfsim_tool.full_path(), 'PYTHONPATH': meson.current_source_dir() / '../io'},
  depends: surfsim_tool,
  suite: 'host',
  timeout: 600,
)
