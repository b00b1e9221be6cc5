# Debian's meshio is installed for Debian's interpreter, which need not be the first on the path.
meshio_python = find_program('/usr/bin/python3', 'python3')
print_mesh = executable('print_mesh', 'print_mesh.c', dependencies: surfsim_io_internal_dep)

foreach name : ['meshes', 'cfg', 'recipes', 'examples']
  test(
    'tectonic-' + name,
    meshio_python,
    args: ['-B', files('test_' + name + '.py')],
    env: runner_test_environment + {'PRINT_MESH': print_mesh.full_path()},
    depends: [surfsim_tool, print_mesh],
    suite: 'host',
    timeout: 600,
  )
endforeach
