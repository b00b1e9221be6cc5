io_sources = files(
  'bitmap.c',
  'decimal.c',
  'file.c',
  'folder.c',
  'input.c',
  'json.c',
  'layout.c',
  'pace.c',
  'png_mask.c',
  'report.c',
  'results.c',
  'shapes.c',
  'text.c',
  'tiff.c',
  'typed.c',
  'words.c',
)

subdir('checkpoint')
subdir('dxf')
subdir('etchant')
subdir('fit')
subdir('gds')
subdir('gis')
subdir('hazard')
subdir('lava')
subdir('mesh')
subdir('pass')
subdir('picture')
subdir('recipe')
subdir('runner')
subdir('sweep')
subdir('table')
subdir('tectonics')
subdir('tetrahedra')
subdir('wafer')

io_dependencies = [
  dependency('yaml-0.1'),
  dependency('libpng'),
  dependency('cminpack'),
  libm,
  dependency('threads'),
] + gis_dependencies + vtu_dependencies
# Of lib/, sources here may include "io/..." and the helpers that tests/checks/includes.py names.
io_include = [public_include, include_directories('..')]

surfsim_io_objects = static_library(
  'surfsim-io-objects',
  io_sources,
  c_args: '-D_XOPEN_SOURCE=700', # for realpath
  include_directories: io_include,
  dependencies: io_dependencies,
  gnu_symbol_visibility: 'hidden',
  pic: true,
  override_options: object_options,
)
# Tests link this to reach the hidden ssio_ functions.
surfsim_io_internal_dep = declare_dependency(
  link_with: surfsim_io_objects,
  include_directories: io_include,
  dependencies: [io_dependencies, surfsim_internal_dep],
)

libraries += {
  'name': 'surfsim-io',
  'description': 'File formats and recipes for libsurfsim',
  'objects': surfsim_io_objects,
  'dependencies': io_dependencies,
}
