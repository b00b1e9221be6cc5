cmocka = dependency('cmocka', required: false, disabler: true)

test_support = declare_dependency(
  link_with: static_library(
    'test-support',
    'support/support.c',
    dependencies: [surfsim_internal_dep, cmocka],
  ),
  include_directories: include_directories('.'),
  dependencies: [surfsim_internal_dep, cmocka],
)

# Each folder adds {name: executable} to these.
# Run once: tests that launch no kernel of their own concern.
host_tests = {}
# Run in the CPU form and in the GPU form.
kernel_tests = {}
# Run in both forms under Oclgrind too, where test_is_simulated() tells them to stay tiny.
oclgrind_tests = {}

subdir('core')
subdir('parallel')
subdir('geometry')
subdir('etchant')
subdir('masks')
subdir('wafer')
subdir('io')

foreach name, program : host_tests
  test(name, program, suite: 'host', timeout: 300)
endforeach
foreach form : ['cpu', 'gpu']
  foreach name, program : kernel_tests + oclgrind_tests
    test(name, program, suite: form + '-form', env: {'SURFSIM_KERNELS': form}, timeout: 600)
  endforeach
endforeach
