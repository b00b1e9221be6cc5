io_sources = files('file.c', 'report.c', 'text.c')
io_sources += files('bitmap.c', 'pace.c', 'png_mask.c', 'shapes.c')
io_sources += files('decimal.c', 'input.c', 'typed.c')
io_sources += files(
  'gds/cells.c',
  'gds/flatten.c',
  'gds/layers.c',
  'gds/parse.c',
  'gds/path.c',
  'gds/read.c',
)

io_sources += files('folder.c')
subdir('checkpoint')
subdir('table')
subdir('dxf')
subdir('etchant')
io_sources += files('json.c', 'layout.c', 'results.c', 'tiff.c', 'words.c')
subdir('fit')
subdir('gis')
subdir('lava')
subdir('mesh')
subdir('pass')
subdir('picture')
subdir('recipe')
subdir('runner')
subdir('hazard')
subdir('sweep')
subdir('tectonics')
subdir('tetrahedra')
subdir('wafer')

io_dependencies = [dependency('yaml-0.1'), dependency('libpng'), dependency('cminpack'), libm]
io_dependencies += dependency('threads')
io_dependencies += gis_dependencies + vtu_dependencies
# Sources here see the public headers and "io/...", and must include nothing else under lib/.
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
