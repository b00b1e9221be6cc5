project(
  'libsurfsim',
  'c',
  version: '0.1.0',
  license: 'Apache-2.0',
  meson_version: '>=1.0.0',
  default_options: ['c_std=c11', 'buildtype=debugoptimized', 'warning_level=2'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_POSIX_C_SOURCE=200809L',
  '-DSURFSIM_VERSION="@0@"'.format(meson.project_version()),
  # Contraction would make host results depend on the compiler and the processor.
  cc.get_supported_arguments('-ffp-contract=off', '-Wshadow', '-Wvla', '-Wmissing-prototypes'),
  language: 'c',
)

python = find_program('python3')
libm = cc.find_library('m', required: false)
public_include = include_directories('include')
# Headers under cl/ that hold only constants and structs are shared by host and kernels.
private_include = include_directories('lib', '.')

subdir('lib')
subdir('tools/surfsim')
# Declared here so that it is built as build/surfsim.
surfsim_tool = executable(
  'surfsim',
  tool_sources,
  c_args: tool_c_args,
  dependencies: [surfsim_io_dep, libm, mpi],
)
subdir('examples')
subdir('bench')
subdir('tests')
