bsp_harness = static_library(
  'bsp-harness',
  ['harness.c', 'random_pass.c'],
  c_args: '-DPASS_FOLDER="@0@"'.format(meson.current_source_dir()),
  dependencies: test_support,
)
bsp_tests = {}
foreach name : ['checked', 'compiler', 'driver', 'language', 'random']
  bsp_tests += {
    name: executable(
      f'test_pass_@name@',
      f'test_@name@.c',
      link_with: bsp_harness,
      dependencies: test_support,
    ),
  }
endforeach
foreach name : ['checked', 'language', 'random']
  oclgrind_tests += {f'pass-@name@': bsp_tests[name]}
endforeach
host_tests += {'pass-compiler': bsp_tests['compiler'], 'pass-driver': bsp_tests['driver']}
test(
  'generated-passes',
  find_program('compile_generated.sh'),
  args: bsp_tests['compiler'],
  suite: 'compile',
  timeout: 300,
)
