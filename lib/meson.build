embed = generator(
  python,
  output: '@BASENAME@_cl.c',
  depfile: '@BASENAME@_cl.d',
  arguments: [
    meson.project_source_root() / 'tools/embed_kernels.py',
    meson.project_source_root() / 'cl',
    '@INPUT@',
    '@OUTPUT@',
    '@DEPFILE@',
  ],
)

# Each folder adds its C files to `sources` and its OpenCL programs to `programs`.
sources = []
programs = []
subdir('core')
subdir('parallel')
subdir('geometry')
subdir('wafer')
subdir('lava')
subdir('tectonics')
subdir('bsp')
subdir('bsp/fields')

foreach program : programs
  sources += embed.process(program)
endforeach

core_dependencies = [dependency('OpenCL'), dependency('threads'), libm]

# Tests and benchmarks link this to reach the hidden ss_ functions.
surfsim_objects = static_library(
  'surfsim-objects',
  sources,
  include_directories: [public_include, private_include],
  dependencies: core_dependencies,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
surfsim_internal_dep = declare_dependency(
  link_with: surfsim_objects,
  include_directories: [public_include, private_include],
  dependencies: core_dependencies,
)

surfsim = library(
  'surfsim',
  link_whole: surfsim_objects,
  dependencies: core_dependencies,
  version: meson.project_version(),
)
surfsim_dep = declare_dependency(link_with: surfsim, include_directories: public_include)

subdir('io')
