tectonic_runs = declare_dependency(
  link_with: static_library('test-tectonics', 'models.c', 'running.c', dependencies: test_support),
  dependencies: test_support,
)

host_tests += {
  'tectonics-reference': executable(
    'test_reference',
    'test_reference.c',
    c_args: '-DDEFAULT_DATA="@0@/../shared/data"'.format(meson.project_source_root()),
    dependencies: tectonic_runs,
  ),
}
