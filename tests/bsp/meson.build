bsp_harness = static_library(
  'bsp-harness',
  ['harness.c', 'random_pass.c'],
  c_args: '-DPASS_FOLDER="@0@"'.format(meson.current_source_dir()),
  dependencies: test_support,
)
bsp_tests = {}
foreach name : ['checked', 'language']
  bsp_tests += {
    name: executable(
      f'test_pass_@name@',
      f'test_@name@.c',
      link_with: bsp_harness,
      dependencies: test_support,
    ),
  }
endforeach
oclgrind_tests += {'pass-checked': bsp_tests['checked'], 'pass-language': bsp_tests['language']}
