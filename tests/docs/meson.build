load_recipe = executable('load_recipe', 'load_recipe.c', dependencies: surfsim_io_dep)
docs_env = {
  'SURFSIM': surfsim_tool.full_path(),
  'LOAD_RECIPE': load_recipe.full_path(),
  'BUILD': meson.project_build_root(),
  'CC': ' '.join(cc.cmd_array()),
  'PYTHONPATH': meson.project_source_root() / 'packaging',
}
# Debian's numpy is installed for Debian's interpreter, which need not be the first on the path.
numpy_python = find_program('/usr/bin/python3', 'python3')
foreach name, suite : {'pages': 'interface', 'follow': 'slow'}
  test(
    'docs-' + name,
    numpy_python,
    args: ['-B', files(f'test_@name@.py')],
    env: docs_env,
    depends: [surfsim_tool, load_recipe],
    suite: suite,
    timeout: 3600,
  )
endforeach
