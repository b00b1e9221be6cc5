remesh_meshes = declare_dependency(
  link_with: static_library(
    'test-remesh',
    ['meshes.c', 'runs.c', '../../bench/rift_case.c'],
    dependencies: test_support,
  ),
  dependencies: test_support,
)

oclgrind_tests += {
  'remesh-quality': executable('test_quality', 'test_quality.c', dependencies: remesh_meshes),
}
foreach name : ['new_mesh', 'transfer', 'runs']
  host_tests += {
    'remesh-' + name: executable('test_' + name, 'test_' + name + '.c', dependencies: remesh_meshes),
  }
endforeach
test(
  'remesh',
  find_program('../tree/same_digest.sh'),
  args: executable('remesh_digest', 'digest.c', dependencies: remesh_meshes),
  suite: 'same-bits',
  timeout: 600,
)
