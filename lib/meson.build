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

foreach program : programs
  sources += embed.process(program)
endforeach

# A host project's c_std and b_lto would apply here too, and prelinking needs machine code.
object_options = ['c_std=c11', 'b_lto=false']
core_dependencies = [dependency('OpenCL'), dependency('threads'), libm]

# Tests and benchmarks link this to reach the hidden ss_ functions.
surfsim_objects = static_library(
  'surfsim-objects',
  sources,
  include_directories: [public_include, private_include],
  dependencies: core_dependencies,
  gnu_symbol_visibility: 'hidden',
  pic: true,
  override_options: object_options,
)
surfsim_internal_dep = declare_dependency(
  link_with: surfsim_objects,
  include_directories: [public_include, private_include],
  dependencies: core_dependencies,
)

# The libraries that users link, each after the one that it stands on.
libraries = [
  {
    'name': 'surfsim',
    'description': 'Simulates etching, lava and tectonics on OpenCL devices',
    'objects': surfsim_objects,
    'dependencies': core_dependencies,
  },
]
if has_io
  subdir('io')
endif

kinds = get_option('default_library') == 'both' ? ['shared', 'static'] : [get_option('default_library')]
if 'static' in kinds
  # Hidden names are still global in an archive, where they would clash with a host's. So an archive
  # holds one prelinked object, in which they are local.
  objcopy = find_program('objcopy', 'llvm-objcopy')
  prelink = [cc.cmd_array(), '-r', '-nostdlib']
  # Helpers that the compiler shares between objects, as on i386, must not be dropped once local.
  prelink += cc.get_supported_link_arguments('-Wl,--force-group-allocation')
  prelink += cc.get_id() == 'gcc' ? '-flinker-output=nolto-rel' : []
  foreach flag : get_option('c_args')
    if flag.startswith('-m') or flag.startswith('-flto') or flag.startswith('--target=')
      prelink += flag
    endif
  endforeach
endif

installed_libraries = []
linked = {}
linked_dep = {}
foreach kind : kinds
  below = []
  foreach entry : libraries
    name = entry['name']
    if kind == 'shared'
      target = shared_library(
        name,
        link_whole: entry['objects'],
        dependencies: [entry['dependencies'], below],
        version: meson.project_version(),
        install: true,
        install_rpath: needs_run_path and name != 'surfsim' ? '$ORIGIN' : '',
      )
    else
      prelinked = custom_target(
        input: entry['objects'].extract_all_objects(recursive: false),
        output: name + '-prelinked.o',
        command: [prelink, '@INPUT@', '-o', '@OUTPUT@'],
      )
      localised = custom_target(
        input: prelinked,
        output: name + '.o',
        command: [objcopy, '--localize-hidden', '@INPUT@', '@OUTPUT@'],
      )
      target = static_library(
        name,
        localised,
        dependencies: [entry['dependencies'], below],
        link_language: 'c',
        pic: true,
        install: true,
      )
    endif
    installed_libraries += target
    below = declare_dependency(
      link_with: target,
      include_directories: public_include,
      dependencies: below,
    )
    meson.override_dependency(name, below, static: kind == 'static')
    if kind == kinds[0]
      linked += {name: target}
      linked_dep += {name: below}
    endif
  endforeach
endforeach

# What the rest of the tree links: the shared libraries, where they are built.
surfsim = linked['surfsim']
surfsim_dep = linked_dep['surfsim']
if has_io
  surfsim_io = linked['surfsim-io']
  surfsim_io_dep = linked_dep['surfsim-io']
endif
