"""The two Bosch cases that surfsim and ViennaPS both etch. Lengths are in µm and times in s."""

from dataclasses import dataclass


@dataclass
class Opening:
    """A hole's axis or a trench's middle lies at x = 0, and every side of the window mirrors."""

    window_um: tuple[float, float, float, float]
    cycles: int
    is_round: bool
    allowance_percent: float  # between the two programs' depths
    peer_rays: int  # for each point of its surface


OPENINGS = {
    "hole": Opening((0, 0, 2, 2), cycles=10, is_round=True, allowance_percent=6, peer_rays=30),
    # Not timed. With 30 rays the peer's depth on so few points varies by 1.7 % from run to run.
    "trench": Opening((0, 0, 2, 0.4), cycles=5, is_round=False, allowance_percent=2, peer_rays=200),
}
HALF_WIDTH_UM = 1.0
MASK_UM = 0.6

# surfsim's default cycle, written out so that both programs take it from here.
ION_EXPONENT = 1000
PASSIVATE_S = 4
PASSIVATE = {"neutral": 0.0025, "ion": 0, "sticking": 0.01}
ETCH_S = 7
ETCH = {
    "film": {"neutral": 0.001, "ion": 0.004, "sticking": 0.02},
    "silicon": {"neutral": 0.054, "ion": 0.006, "sticking": 0.2},
    "resist": {"neutral": 0.0002, "ion": 0.0006, "sticking": 0.02},
}
