"""NumPy's .npy files, with the standard library alone."""

import ast
import math
import struct

LETTERS = {"f2": "e", "f4": "f", "f8": "d", "b1": "?", "i1": "b", "u1": "B", "i2": "h", "u2": "H"}
LETTERS |= {"i4": "i", "u4": "I", "i8": "q", "u8": "Q"}


def layout(descr, count):
    return f"{'>' if descr[0] == '>' else '<'}{count}{LETTERS[descr[1:]]}"


def header(text, version=1):
    length = "<H" if version == 1 else "<I"
    text += " " * (-(len(text) + 9 + struct.calcsize(length)) % 64) + "\n"
    return b"\x93NUMPY" + bytes([version, 0]) + struct.pack(length, len(text)) + text.encode()


def pack(values, descr="<f4", shape=None, fortran=False, version=1):
    """`values` are in the file's order."""
    shape = (len(values),) if shape is None else shape
    text = f"{{'descr': '{descr}', 'fortran_order': {fortran}, 'shape': {shape}, }}"
    return header(text, version) + struct.pack(layout(descr, len(values)), *values)


def load(path):
    """The numbers, the dtype and the shape."""
    data = path.read_bytes()
    start = 10 + struct.unpack_from("<H", data, 8)[0]
    assert data[:8] == b"\x93NUMPY\1\0" and start % 64 == 0 and data[start - 1] == ord("\n")
    keys = ast.literal_eval(data[10:start].decode())
    assert keys["fortran_order"] is False
    numbers = struct.unpack(layout(keys["descr"], math.prod(keys["shape"])), data[start:])
    return list(numbers), keys["descr"], keys["shape"]
