tectonic_runs = declare_dependency(
  link_with: static_library(
    'test-tectonics',
    ['models.c', 'plain.c', 'plain_stress.c', 'rough.c', 'running.c'],
    dependencies: test_support,
  ),
  dependencies: test_support,
)

oclgrind_tests += {
  'tectonics-kernels': executable('test_kernels', 'test_kernels.c', dependencies: tectonic_runs),
}
kernel_tests += {
  'tectonics-state': executable('test_state', 'test_state.c', dependencies: tectonic_runs),
}
host_tests += {
  'tectonics-analytic': executable('test_analytic', 'test_analytic.c', dependencies: tectonic_runs),
  'tectonics-example': own_mesh_example,
  'tectonics-input': executable('test_input', 'test_input.c', dependencies: tectonic_runs),
  'tectonics-twins': executable('test_twins', 'test_twins.c', dependencies: tectonic_runs),
  'tectonics-reference': executable(
    'test_reference',
    'test_reference.c',
    c_args: '-DDEFAULT_DATA="@0@/../shared/data"'.format(meson.project_source_root()),
    dependencies: tectonic_runs,
  ),
}
test(
  'tectonics',
  find_program('../tree/same_digest.sh'),
  args: executable('tectonic_digest', 'digest.c', dependencies: tectonic_runs),
  suite: 'same-bits',
  timeout: 600,
)
