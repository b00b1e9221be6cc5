executable('write_bath_sites', 'write_bath_sites.c', dependencies: surfsim_internal_dep)

foreach name : ['wave', 'fit', 'presets']
  host_tests += {
    'etchant-' + name: executable(
      'test_' + name,
      ['test_' + name + '.c', 'reference.c'],
      dependencies: test_support,
    ),
  }
endforeach

host_tests += {
  'etchant-files': executable(
    'test_files',
    ['test_files.c', 'reference.c'],
    c_args: '-DTEST_DATA="@0@"'.format(meson.current_source_dir() / 'data'),
    dependencies: [test_support, surfsim_io_internal_dep],
  ),
}

test(
  'tool-calibrate',
  python,
  args: ['-B', files('test_calibrate.py')],
  env: tool_environment,
  depends: surfsim_tool,
  suite: 'host',
)
