# Checks on the whole tree. A script whose tool is missing skips; tools/check allows no skips.
oclgrind = find_program('oclgrind.sh')
test(
  'finds-faults',
  find_program('oclgrind_finds_faults.sh'),
  args: executable('faulty_kernel', 'faulty_kernel.c', dependencies: surfsim_internal_dep),
  env: {'SURFSIM_KERNELS': 'cpu'},
  suite: 'oclgrind',
  timeout: 300,
)
# Races show in the GPU form alone, so these leave their CPU form to a thorough run.
long_under_oclgrind = ['drie-small_etch', 'tectonics-kernels', 'wafer-distance', 'wafer-small_etch']
foreach form : ['cpu', 'gpu']
  foreach name, program : oclgrind_tests
    is_wet_etch = name == 'wafer-small_etch'
    is_long = is_wet_etch or name == 'lava-spread'
    test(
      f'@name@-@form@',
      oclgrind,
      args: program,
      env: test_environment + {'SURFSIM_KERNELS': form},
      suite: is_long or (form == 'cpu' and name in long_under_oclgrind) ? 'slow' : 'oclgrind',
      timeout: 600,
    )
    if is_wet_etch and form == 'gpu'
      test(
        'wafer-brief_etch-gpu',
        oclgrind,
        args: program,
        env: {'SURFSIM_KERNELS': form, 'TEST_FILTER': 'brief*'},
        suite: 'oclgrind',
        timeout: 600,
      )
    endif
  endforeach
endforeach

compile_kernels = find_program('compile_kernels.sh')
foreach target : [['amdgcn', '64'], ['nvptx64', '64'], ['spir64', '64'], ['spir64', '1']]
  test('-lanes-'.join(target), compile_kernels, args: target, suite: 'compile', timeout: 300)
endforeach
finds_spills = find_program('compile_finds_spills.sh')
test('finds-spills', finds_spills, args: 'amdgcn', suite: 'compile', timeout: 300)
ptxas = find_program('ptxas', '/usr/local/cuda/bin/ptxas', required: false)
if ptxas.found()
  foreach name, command : {
    'sm_80-lanes-64': [compile_kernels, ['sm_80', '64']],
    'generated-passes-sm_80': [compile_generated, [bsp_tests['compiler'], 'sm_80']],
    'finds-spills-sm_80': [finds_spills, ['sm_80']],
  }
    test(
      name,
      command[0],
      args: command[1],
      env: {'PTXAS': ptxas.full_path()},
      suite: 'slow',
      timeout: 600,
    )
  endforeach
endif

if cc.has_header('CL/cl_layer.h')
  shared_module(
    'program_cache',
    'program_cache.c',
    dependencies: [dependency('OpenCL').partial_dependency(compile_args: true), dependency('threads')],
  )
endif

test('headers', find_program('headers.sh'), suite: 'interface', timeout: 120)
test('includes', python, args: ['-B', files('test_includes.py')], suite: 'interface', timeout: 120)
if get_option('default_library') != 'static'
  test('exports', find_program('exports.sh'), args: [surfsim, surfsim_io], suite: 'interface')
endif

same_bits = find_program('same_bits.sh')
foreach example, cell_um : {'accelerometer': 10, 'cantilever': 5, 'trenches_110': 2}
  recipe = files(f'../../examples/@example@.yaml')
  test(
    example,
    same_bits,
    args: [surfsim_tool, recipe, '--set', f'wafer.resolution=@cell_um@', '--set=output.cutaway=false'],
    suite: 'same-bits',
    timeout: 600,
  )
endforeach
test(
  'mixed_flow',
  same_bits,
  args: [surfsim_tool, files('mixed_flow.yaml')],
  suite: 'same-bits',
  timeout: 600,
)
test(
  'lava_diversion',
  same_bits,
  args: [surfsim_tool, files('../../examples/lava/diversion.yaml'), '--set', 'end=1d'],
  suite: 'same-bits',
  timeout: 600,
)
