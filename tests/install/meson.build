faulty_tool = executable(
  'faulty_surfsim',
  'faulty_driver.c',
  objects: surfsim_tool.extract_all_objects(recursive: false),
  c_args: '-D_GNU_SOURCE', # for RTLD_NEXT
  dependencies: [surfsim_io_dep, core_dependencies, mpi, dependency('dl')],
)
install_tests_env = {
  'SURFSIM': surfsim_tool.full_path(),
  'FAULTY_SURFSIM': faulty_tool.full_path(),
  'PYTHONPATH': meson.current_source_dir() / '../io',
  'BUILD': meson.project_build_root(),
}
test(
  'self-test',
  python,
  args: ['-B', files('test_self_test.py')],
  env: install_tests_env,
  depends: [surfsim_tool, faulty_tool],
  suite: 'host',
  timeout: 600,
)
if not meson.is_cross_build()
  foreach name, suite : {'help': 'interface', 'staged': 'interface', 'sources': 'slow'}
    test(
      'install-' + name,
      python,
      args: ['-B', files(f'test_@name@.py')],
      env: install_tests_env,
      depends: [surfsim_tool, command_help, installed_libraries],
      suite: suite,
      timeout: 1800,
    )
  endforeach
endif
