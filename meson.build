project(
  'libsurfsim',
  'c',
  version: '0.1.0',
  license: 'Apache-2.0',
  meson_version: '>=1.0.0',
  default_options: [
    'c_std=c11',
    'buildtype=debugoptimized',
    'warning_level=2',
    'default_library=both',
  ],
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

# Left on auto, these parts are built unless this is a subproject or what they need is off.
has_io = get_option('io').allowed()
builds = {}
foreach part : ['tool', 'examples', 'benchmarks', 'tests']
  option = get_option(part).disable_auto_if(meson.is_subproject())
  option = option.require(has_io, error_message: 'it needs libsurfsim-io (-Dio=enabled)')
  if part == 'tests'
    option = option.require(
      builds['tool'] and builds['examples'],
      error_message: 'they need the tool and the examples',
    )
  endif
  builds += {part: option.allowed()}
endforeach

# From each installed folder to another, so that the installed tree can be moved.
prefix = get_option('prefix')
libdir = prefix / get_option('libdir')
cmake_dir = get_option('libdir') / 'cmake/surfsim'
relative = {}
foreach name, ends : {
  'bin_to_lib': [prefix / get_option('bindir'), libdir],
  'cmake_to_include': [prefix / cmake_dir, prefix / get_option('includedir')],
}
  script = 'import os, sys; print(os.path.relpath(sys.argv[2], sys.argv[1]), end="")'
  relative += {name: run_command(python, '-c', script, ends, check: true).stdout()}
endforeach
# The loader looks under /usr by itself, and distributions forbid a run path there.
needs_run_path = prefix != '/usr'

subdir('lib')
if builds['tool']
  subdir('tools/surfsim')
  # Declared here so that it is built as build/surfsim.
  surfsim_tool = executable(
    'surfsim',
    tool_sources,
    c_args: tool_c_args,
    include_directories: include_directories('lib'),
    dependencies: [surfsim_io_dep, libm, mpi],
    override_options: 'c_std=c11',
    install: true,
    install_rpath: needs_run_path ? '$ORIGIN' / relative['bin_to_lib'] : '',
  )
  meson.override_find_program('surfsim', surfsim_tool)
endif
subdir('packaging')
if has_io and 'shared' in kinds
  subdir('tools/klayout')
endif
if builds['examples']
  subdir('examples')
endif
if builds['benchmarks']
  subdir('bench')
endif
if builds['tests']
  subdir('tests')
endif

summary({'libraries': get_option('default_library'), 'io': has_io} + builds, bool_yn: true)
