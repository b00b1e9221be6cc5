# What is installed beside the libraries and the tool.
io_headers = [
  'calibration.h',
  'checkpoint.h',
  'fit.h',
  'io.h',
  'layout.h',
  'mesh_file.h',
  'pass_files.h',
  'recipe.h',
  'sweep.h',
  'wafer_files.h',
]
install_subdir(
  '../include/surfsim',
  install_dir: get_option('includedir'),
  exclude_files: has_io ? [] : io_headers,
  install_tag: 'devel',
)

foreach entry : libraries
  name = entry['name']
  import('pkgconfig').generate(
    linked[name],
    description: entry['description'],
    requires: name == 'surfsim' ? [] : 'surfsim = ' + meson.project_version(),
    libraries_private: entry['dependencies'],
  )
endforeach

# Written from templates of our own, since Meson's module for them would need CMake to build.
io_modules = []
foreach needed : has_io ? io_dependencies : []
  if needed.found() and needed.type_name() == 'pkgconfig'
    io_modules += needed.name()
  endif
endforeach
foreach name : ['surfsim-config.cmake', 'surfsim-config-version.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: {
      'VERSION': meson.project_version(),
      'MAJOR': meson.project_version().split('.')[0],
      'POINTER_BYTES': cc.sizeof('void *'),
      'TO_INCLUDE': relative['cmake_to_include'],
      'IO_MODULES': ' '.join(io_modules),
    },
    install_dir: cmake_dir,
    install_tag: 'devel',
  )
endforeach

datadir = get_option('datadir')
docdir = datadir / 'doc' / meson.project_name()
install_data('../LICENSE', install_dir: docdir, install_tag: 'doc')
if builds['tool']
  install_data('../README.md', install_dir: docdir, install_tag: 'doc')
  install_subdir('../docs', install_dir: docdir, install_tag: 'doc')
  install_subdir('../examples', install_dir: docdir, exclude_files: 'meson.build', install_tag: 'doc')
endif

# These come from the tool's own help, which a cross build cannot ask for.
if builds['tool'] and not meson.is_cross_build()
  command_help = custom_target(
    output: ['surfsim.1', 'surfsim', '_surfsim', 'surfsim.fish'],
    command: [python, '-B', files('from_help.py'), surfsim_tool, '@OUTPUT@'],
    depend_files: files('command_help.py', 'completion.py', 'surfsim.1.in', 'surfsim.bash.in'),
    install: true,
    install_dir: [
      get_option('mandir') / 'man1',
      datadir / 'bash-completion/completions',
      datadir / 'zsh/site-functions',
      datadir / 'fish/vendor_completions.d',
    ],
    install_tag: ['man', 'runtime', 'runtime', 'runtime'],
  )
endif
