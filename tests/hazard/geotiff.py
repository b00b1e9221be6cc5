"""Reads the GeoTIFFs that the tool writes, if they are one tile of float64."""

import struct
import zlib


def read_grid(path):
    data = path.read_bytes()
    (start,) = struct.unpack_from("<I", data, 4)
    end = start + 2 + 12 * struct.unpack_from("<H", data, start)[0]
    tags = {entry[0]: entry[3] for entry in struct.iter_unpack("<HHII", data[start + 2 : end])}
    columns, rows, side = tags[256], tags[257], tags[322]
    assert tags[258] == 64 and max(columns, rows) <= side
    tile = memoryview(zlib.decompress(data[tags[324] :][: tags[325]])).cast("d")
    return [tile[row * side + column] for row in range(rows) for column in range(columns)]
