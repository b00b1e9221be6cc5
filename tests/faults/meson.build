# The linker sends our own code's calls of these functions to the wrappers.
fault_wrapped = '''
  malloc calloc aligned_alloc realloc free strdup strndup realpath tsearch newlocale freelocale
  iconv_open iconv_close fopen64 fdopen fmemopen open_memstream fclose pthread_create pthread_join
  ss_warn

  XML_ParserCreate XML_ParserFree json_loads json_delete gzopen64 gzclose compress2 uncompress
  png_create_read_struct png_create_info_struct png_destroy_read_struct yaml_parser_initialize
  yaml_parser_parse yaml_parser_delete yaml_emitter_initialize yaml_emitter_delete
  TIFFOpenOptionsAlloc TIFFOpenOptionsFree TIFFOpenExt TIFFClose
  png_create_write_struct png_destroy_write_struct

  clGetPlatformIDs clGetPlatformInfo clGetDeviceIDs clGetDeviceInfo clCreateContext
  clGetContextInfo clRetainContext clReleaseContext clCreateCommandQueue clGetCommandQueueInfo
  clRetainCommandQueue clReleaseCommandQueue clFinish clFlush clCreateBuffer clGetMemObjectInfo
  clRetainMemObject clReleaseMemObject clEnqueueCopyBuffer clEnqueueFillBuffer clEnqueueReadBuffer
  clEnqueueWriteBuffer clEnqueueMapBuffer clEnqueueUnmapMemObject clCreateProgramWithSource
  clBuildProgram clGetProgramBuildInfo clReleaseProgram clCreateKernel clReleaseKernel
  clSetKernelArg clEnqueueNDRangeKernel
'''.split()

if cc.has_link_argument('-Wl,--wrap=malloc') and cc.has_header('execinfo.h')
  fault_harness = declare_dependency(
    link_whole: static_library(
      'test-faults',
      files(
        'folder.c',
        'inject.c',
        'ledger.c',
        'models.c',
        'results.c',
        'round.c',
        'sweep.c',
        'trace.c',
        'wrap_formats.c',
        'wrap_host.c',
        'wrap_opencl.c',
        'wrap_png_writer.c',
        'wrap_programs.c',
      ),
      c_args: [
        '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()),
        libtiff.found() ? '-DHAS_TIFF' : [],
      ],
      dependencies: [test_support, io_dependencies],
    ),
    link_args: '-Wl,--wrap=' + ',--wrap='.join(fault_wrapped),
    dependencies: [test_support, surfsim_io_internal_dep, cc.find_library('dl', required: false)],
  )

  test(
    'faults-wrap-all',
    find_program('all_wrapped.sh'),
    args: [' '.join(fault_wrapped), surfsim_objects, surfsim_io_objects],
    suite: 'interface',
  )

  # With one thread the driver answers sooner.
  fault_environment = {'POCL_MAX_PTHREAD_COUNT': '1'}
  foreach name : ['harness', 'core', 'wafer', 'lava', 'tectonics', 'geometry', 'passes', 'files', 'recipes']
    program = executable('test_' + name, 'test_' + name + '.c', dependencies: fault_harness)
    test('faults-' + name, program, suite: 'host', env: fault_environment, timeout: 600)
    if name != 'harness'
      every = fault_environment + {'FAULTS': 'every'}
      test('faults-every-' + name, program, suite: 'slow', env: every, timeout: 3600)
    endif
  endforeach
endif

if cc.has_function('mallinfo2')
  fault_cycles = executable('test_cycles', 'test_cycles.c', 'models.c', 'owned.c', dependencies: test_support)
  host_tests += {'faults-cycles': fault_cycles}
  test('faults-cycles', fault_cycles, suite: 'slow', env: {'CYCLES': '1000'}, timeout: 1800)
endif
