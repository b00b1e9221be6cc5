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
oclgrind_tests += {'pass-language': bsp_tests['language']}
foreach name : ['checked', 'compiler', 'driver']
  host_tests += {f'pass-@name@': bsp_tests[name]}
endforeach
# PoCL takes a tenth of a second for each kernel, so the rest is left to Oclgrind and to `slow`.
foreach name, form : {'checked': 'gpu', 'random': 'cpu'}
  test(
    f'pass-@name@-@form@',
    find_program('../checks/oclgrind.sh'),
    args: bsp_tests[name],
    env: {'SURFSIM_KERNELS': form},
    suite: 'oclgrind',
    timeout: 600,
  )
  test(
    f'pass-@name@-@form@-form',
    bsp_tests[name],
    env: {'SURFSIM_KERNELS': form},
    suite: 'slow',
    timeout: 600,
  )
endforeach
compile_generated = find_program('compile_generated.sh')
test(
  'generated-passes',
  compile_generated,
  args: [bsp_tests['compiler'], 'amdgcn', 'nvptx64', 'spir64'],
  suite: 'compile',
  timeout: 300,
)
