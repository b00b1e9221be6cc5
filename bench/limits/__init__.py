"""The least work that each benchmark case needs, and the time that a machine needs for it.

A simulator's module offers `work(results: Path, build: Path) -> Work`, given the folder that
`surfsim run` wrote for the case, and the build folder.
"""
