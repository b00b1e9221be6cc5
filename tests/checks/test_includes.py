"""The tree keeps the rules of includes.py, and a planted breach of each is found."""

import unittest

from includes import faults_in, read_tree

TREE = read_tree()

BREACHES = [
    ("lib/core/a.c", '#include "parallel/sort.h"', "parallel is above core"),
    ("lib/parallel/a.c", '#include "geometry/vec3.h"', "geometry is above parallel"),
    ("lib/geometry/a.c", "#include <surfsim/wafer.h>", "wafer is above geometry"),
    ("lib/geometry/a.c", '#include "cl/lava/layout.h"', "lava is above geometry"),
    ("lib/wafer/a.c", "#include <io/file.h>", "io is above wafer"),
    ("lib/io/a.c", '#include "../../tools/surfsim/commands.h"', "tools is above io"),
    ("cl/geometry/a.cl", '#include "wafer/distance.h"', "wafer is above geometry"),
    ("cl/lava/a.cl", '#include "tectonics/pack.h"', "lava and tectonics must not"),
    ("lib/lava/a.c", ' #  include "../wafer/state.h"', "lava and wafer must not"),
    ("lib/bsp/a.c", "#include <surfsim/lava.h>", "bsp and lava must not"),
    ("lib/wafer/wet/a.c", '#include "wafer/drie/step.h"', "wet and drie must not"),
    ("lib/io/a.c", '#include "core/error.h"', "private to core"),
    ("lib/io/a.c", '#include "cl/lava/layout.h"', "private to lava"),
    ("tools/surfsim/a.c", '#include "io/file.h"', "private to io"),
    ("examples/a.c", '#include "core/basics.h"', "private to core"),
    ("lib/core/memory.h", '#include "core/error.h"', "a helper may include only"),
    ("include/surfsim/lava.h", '#include "core/basics.h"', "a public header may"),
    ("lib/lava/a.c", '#include "../../tests/support/support.h"', "none of the parts"),
    ("lib/bsp/a.c", "#include <CL/cl.h>", "only lib/core uses OpenCL"),
    ("tools/surfsim/a.c", "if (c == '\"') clFinish (queue); /* \" */", "calls clFinish"),
    ("lib/core/clock.h", "clFinish(queue);", "calls clFinish"),
    ("lib/glacier/a.c", "", "give it a part"),
    ("include/surfsim/glacier.h", "", "give it a part"),
]


class IncludesTest(unittest.TestCase):
    maxDiff = None

    def test_the_tree_keeps_the_rules(self):
        self.assertEqual([fault for path in TREE for fault in faults_in(path, TREE)], [])

    def test_each_breach_is_found(self):
        for path, text, reason in BREACHES:
            with self.subTest(f"{path}: {text}"):
                (fault,) = faults_in(path, {**TREE, path: text})
                self.assertIn(reason, fault)


if __name__ == "__main__":
    unittest.main()
