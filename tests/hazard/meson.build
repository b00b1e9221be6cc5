hazard_cases = ['Maps', 'BadInput', 'Resuming']
if mpi.found() and find_program('mpirun', required: false).found()
  hazard_cases += 'Ranks'
endif

test(
  'tool-hazard',
  python,
  args: ['-B', files('test_hazard.py'), hazard_cases],
  env: {'SURFSIM': surfsim_tool.full_path(), 'PYTHONPATH': meson.current_source_dir() / '../io'},
  depends: surfsim_tool,
  suite: 'host',
  timeout: 600,
)
