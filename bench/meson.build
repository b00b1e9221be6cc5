executable('mesh', 'mesh.c', dependencies: surfsim_dep)
comb = files('comb.c', '../tests/support/field_from_function.c')
executable(
  'bench_dry_etch',
  ['dry_etch.c', 'dry_counts.c', 'harness.c', comb],
  dependencies: surfsim_internal_dep,
)
executable(
  'bench_wet_etch',
  ['wet_etch.c', 'wet_counts.c', 'harness.c'],
  dependencies: surfsim_internal_dep,
)
executable(
  'bench_tree',
  ['tree/main.c', 'tree/counts.c', 'tree/scenes.c', 'harness.c'],
  dependencies: [surfsim_internal_dep, dependency('dl')],
)
executable(
  'bench_tectonics',
  ['tectonics.c', 'harness.c', '../tests/tectonics/models.c'],
  dependencies: surfsim_internal_dep,
)
executable(
  'bench_rift',
  ['rift.c', 'rift_case.c', 'harness.c'],
  dependencies: surfsim_io_internal_dep,
)
executable(
  'bench_pass',
  ['pass/main.c', 'harness.c', embed.process('pass/by_hand.cl')],
  c_args: '-DBENCH_FOLDER="@0@"'.format(meson.current_source_dir() / 'pass'),
  dependencies: surfsim_internal_dep,
)
executable(
  'bench_machine',
  ['machine.c', 'harness.c', embed.process('machine.cl')],
  dependencies: surfsim_internal_dep,
)

# Each bench_cancel_NAME, from cancel_NAME.c, measures how long a cancel can wait.
cancel_meter = declare_dependency(
  link_with: static_library('cancel-meter', 'cancel.c', 'harness.c', dependencies: surfsim_internal_dep),
  dependencies: surfsim_internal_dep,
)
executable('bench_cancel_files', 'cancel_files.c', dependencies: [cancel_meter, surfsim_io_internal_dep])
executable(
  'bench_cancel_geometry',
  ['cancel_geometry.c', 'tree/scenes.c'],
  dependencies: [cancel_meter, surfsim_io_internal_dep],
)
executable(
  'bench_cancel_recipes',
  'cancel_recipes.c',
  c_args: '-DEXAMPLES="@0@"'.format(meson.project_source_root() / 'examples'),
  dependencies: [cancel_meter, surfsim_io_internal_dep],
)
executable('bench_cancel_runs', 'cancel_runs.c', 'rift_case.c', dependencies: cancel_meter)
executable('bench_cancel_wafer', ['cancel_wafer.c', comb], dependencies: cancel_meter)
