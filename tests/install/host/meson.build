# The standard is older than the library's own, as a host's may be.
project('host', 'c', default_options: ['c_std=c99', 'buildtype=plain'])
foreach kind : ['shared', 'static']
  surfsim = dependency('surfsim', static: kind == 'static', default_options: 'io=disabled')
  executable('etch_' + kind, 'etch.c', dependencies: surfsim)
endforeach
