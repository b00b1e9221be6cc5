# A sample's optional fields are left out.
partial_structs = '-Wno-missing-field-initializers'
plasma = declare_dependency(
  link_with: static_library(
    'test-plasma',
    'plain.c',
    'plasma.c',
    c_args: partial_structs,
    dependencies: etching,
  ),
  dependencies: etching,
  compile_args: partial_structs,
)

foreach name : ['flux', 'motion']
  accuracy_tests += {
    'drie-' + name: executable('test_' + name, 'test_' + name + '.c', dependencies: plasma),
  }
endforeach
foreach name : ['kernels', 'steps']
  kernel_tests += {
    'drie-' + name: executable('test_' + name, 'test_' + name + '.c', dependencies: plasma),
  }
endforeach
oclgrind_tests += {
  'drie-small_etch': executable('test_small_etch', 'test_small_etch.c', dependencies: plasma),
}
