cmocka = dependency('cmocka', required: false, disabler: true)

test_support = declare_dependency(
  link_with: static_library(
    'test-support',
    'support/field_from_function.c',
    'support/scratch.c',
    'support/support.c',
    dependencies: [surfsim_internal_dep, cmocka],
  ),
  include_directories: include_directories('.'),
  dependencies: [surfsim_internal_dep, cmocka],
)

# A locale with decimal commas, de_DE.UTF-8, for the tests that switch to it.
test_environment = {}
test_locale = []
localedef = find_program('localedef', required: false)
if localedef.found() and import('fs').exists('/usr/share/i18n/locales/de_DE')
  test_environment += {'LOCPATH': meson.current_build_dir()}
  test_locale = custom_target(
    output: 'de_DE.UTF-8',
    command: [localedef, '--inputfile=de_DE', '--charmap=UTF-8', '@OUTPUT@'],
  )
endif

# For Python tests that run the command through io/harness.py.
tool_environment = {
  'SURFSIM': surfsim_tool.full_path(),
  'PYTHONPATH': meson.current_source_dir() / 'io',
}

# Each folder adds {name: executable} to these.
# Run once: tests that launch no kernel of their own concern.
host_tests = {}
# Run in the CPU form and in the GPU form.
kernel_tests = {}
# Long runs against known answers. Their GPU form is left to `--setup thorough`.
accuracy_tests = {}
# Run in both forms under Oclgrind too, where test_is_simulated() tells them to stay tiny.
oclgrind_tests = {}

subdir('core')
subdir('parallel')
subdir('geometry')
subdir('tree')
subdir('bsp')
subdir('reconstruct')
subdir('render')
subdir('etchant')
subdir('masks')
subdir('meshes')
subdir('wafer')
subdir('drie')
subdir('lava')
subdir('tectonics')
subdir('remesh')
subdir('profile')
subdir('flows')
subdir('io')
subdir('runner')
subdir('gis')
subdir('lava_recipe')
subdir('hazard')
subdir('fit')
subdir('sweep')
subdir('pass_use')
subdir('tectonic_files')
subdir('klayout')
subdir('install')
subdir('abi')
subdir('checkpoint')
subdir('docs')
subdir('text')
subdir('fuzz')
subdir('faults')
subdir('gpu')
subdir('bench')

foreach name, program : host_tests
  test(name, program, suite: 'host', env: test_environment, depends: test_locale, timeout: 300)
endforeach
# The GPU form runs on a driver that forgives as little as a graphics card's.
strict_driver = shared_module(
  'strict_driver',
  'checks/strict_driver.c',
  dependencies: [dependency('OpenCL'), dependency('threads'), dependency('dl')],
)
form_environment = {'cpu': {}, 'gpu': {'LD_PRELOAD': strict_driver.full_path(), 'STRICT_DRIVER': '1'}}
foreach form : ['cpu', 'gpu']
  foreach name, program : kernel_tests + oclgrind_tests + accuracy_tests
    test(
      name,
      program,
      suite: form == 'gpu' and name in accuracy_tests ? 'slow' : form + '-form',
      env: test_environment + form_environment[form] + {'SURFSIM_KERNELS': form},
      depends: [test_locale, strict_driver],
      timeout: 600,
    )
  endforeach
endforeach

subdir('checks')

# In the GPU form, PoCL 7 would load a value again after a barrier, when it may have changed.
driver_environment = {'POCL_PREGION_VALUE_REMAT': '0'}
if get_option('b_sanitize') != 'none'
  driver_environment += {
    # The strict driver and Oclgrind are preloaded, and LLVM replaces a thread's signal stack.
    'ASAN_OPTIONS': 'verify_asan_link_order=0:use_sigaltstack=0:allocator_may_return_null=1',
    'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'checks/leaks.supp',
    'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  }
endif
add_test_setup('usual', exclude_suites: 'slow', is_default: true, env: driver_environment)
add_test_setup('thorough', env: driver_environment)
