text_args = libtiff.found() ? ['-DWITH_LIBTIFF'] : []
text_locales = []
if 'LOCPATH' in test_environment
  text_args += '-DLOCALE_FOLDER="@0@"'.format(meson.current_build_dir())
  text_locales += custom_target(
    output: 'tr_TR.ISO-8859-9',
    command: [localedef, '--inputfile=tr_TR', '--charmap=ISO-8859-9', '@OUTPUT@'],
  )
endif

foreach name : ['saved', 'limits']
  host_tests += {
    'text-' + name: executable(
      'test_' + name,
      ['test_' + name + '.c', 'readers.c', '../fuzz/no_fit.c'],
      link_args: '-Wl,--wrap=surfsim_etchant_create',
      c_args: text_args,
      link_depends: text_locales,
      dependencies: [test_support, surfsim_io_internal_dep],
    ),
  }
endforeach
