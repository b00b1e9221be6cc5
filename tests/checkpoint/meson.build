wrapped_calls = '-Wl,--wrap=fdopen,--wrap=fsync,--wrap=rename,--wrap=pwrite64'
foreach name : ['files', 'full_disk', 'stops']
  program = executable(
    'test_' + name,
    ['test_' + name + '.c', 'runs.c'],
    c_args: '-DFIXTURES="@0@"'.format(meson.current_source_dir() / 'format-1'),
    link_args: name == 'full_disk' ? wrapped_calls : [],
    dependencies: [test_support, surfsim_io_internal_dep],
  )
  host_tests += {'checkpoint-' + name: program}
  test('checkpoint-all-' + name, program, env: {'THOROUGH': '1'}, suite: 'slow', timeout: 1200)
endforeach

foreach case : [
  ['command', 'test_command.py', 'host', {}],
  ['kills', 'test_kills.py', 'host', {}],
  ['20-kills', 'test_kills.py', 'slow', {'KILLS': '20'}],
]
  test(
    'checkpoint-' + case[0],
    python,
    args: ['-B', files(case[1])],
    env: case[3] + tool_environment,
    depends: surfsim_tool,
    suite: case[2],
    timeout: 1200,
  )
endforeach
