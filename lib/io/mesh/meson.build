io_sources += files(
  'cursor.c',
  'obj.c',
  'ply.c',
  'ply_header.c',
  'polygon.c',
  'read.c',
  'soup.c',
  'stl.c',
  'write.c',
  'xyz.c',
  'xyz_columns.c',
  'xyz_row.c',
)
