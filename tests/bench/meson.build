test(
  'bench-run-all',
  find_program('python3'),
  args: ['-B', files('test_run_all.py')],
  env: {'PYTHONPATH': meson.project_source_root() / 'bench'},
  suite: 'host',
)
