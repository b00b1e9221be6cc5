test(
  'tool-hazard',
  python,
  args: ['-B', files('test_hazard.py'), 'Maps', 'BadInput', 'Resuming', rank_cases],
  env: runner_test_environment,
  depends: surfsim_tool,
  suite: 'host',
  timeout: 600,
)
