io_sources += files(
  'cursor.c',
  'gmsh.c',
  'gmsh_data.c',
  'tetgen.c',
  'tetrahedra.c',
  'vtu_array.c',
  'vtu_read.c',
  'vtu_write.c',
  'vtu_xml.c',
)
# VTK compresses with zlib, LZ4 or LZMA.
vtu_dependencies = [dependency('expat'), dependency('liblz4'), dependency('liblzma')]
