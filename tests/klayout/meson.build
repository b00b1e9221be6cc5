plug_in_path = {'PYTHONPATH': meson.project_source_root() / 'tools/klayout/python'}
test(
  'klayout-binding',
  python,
  args: ['-B', files('test_binding.py'), meson.project_version(), cc.cmd_array()],
  env: plug_in_path,
  suite: 'interface',
  timeout: 120,
)
test(
  'klayout-parts',
  python,
  args: ['-B', files('test_parts.py')],
  env: plug_in_path,
  suite: 'host',
  timeout: 120,
)
if get_option('default_library') != 'static'
  test(
    'klayout-dialog',
    find_program('in_klayout.sh'),
    args: files('test_dialog.py'),
    env: test_environment + {'SURFSIM_LIBRARY_PATH': meson.project_build_root() / 'lib'},
    depends: [surfsim_tool, test_locale],
    suite: 'host',
    timeout: 600,
  )
endif
