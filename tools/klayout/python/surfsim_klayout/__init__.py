"""Wet etching in KLayout, through libsurfsim.

The dialog lives in KLayout's process and uses pya. The libraries are called from a worker process,
which uses the standard library alone: an OpenCL driver replaces signal handlers, brings its own
LLVM and may crash, and none of that may reach an unsaved layout.
"""
