"""MATLAB's random numbers after `rng(seed)`: `randn`, then `rand`.

`randn` feeds the Mersenne Twister to Marsaglia and Tsang's ziggurat, a rejection sampler: 256 rectangular
layers of equal area cover the normal density, and a random point of a random layer is accepted if it lies
under the density.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

TAIL_START = 3.6541528853610088
DEFAULT_SEED = 5489  # what MATLAB's seed 0 stands for


def _compute_density(x: float) -> float:
    return math.exp(-x * x / 2)


def _compute_layer_edges() -> np.ndarray:
    """The right edges of the layers, from the top layer down, (257,)."""
    tail_area = math.sqrt(math.pi / 2) * math.erfc(TAIL_START / math.sqrt(2))
    area = TAIL_START * _compute_density(TAIL_START) + tail_area
    edges = [area / _compute_density(TAIL_START), TAIL_START]
    while len(edges) < 256:
        edges.append(math.sqrt(-2 * math.log(area / edges[-1] + _compute_density(edges[-1]))))
    return np.array([0.0, *reversed(edges)])


EDGES = _compute_layer_edges()


class _MatlabGenerator(np.random.RandomState):
    """A Mersenne Twister whose `uniform` is MATLAB's `rand`, and whose `randint(n)` is floor(n · rand)."""

    def randint(self, n: int) -> Any:  # type: ignore[override]
        return int(n * self.uniform())


def _run_ziggurat(seed: int, count: int) -> tuple[np.ndarray, int]:
    """The first `count` normal numbers, (count,), and the number of 32-bit word pairs that they consume."""
    pair_count = count + count // 10 + 1000  # about 2% of the pairs yield no value
    twister = np.random.RandomState(seed or DEFAULT_SEED)
    a, b = twister.randint(2**32, size=(pair_count, 2), dtype=np.uint32).astype(np.int64).T

    # Decode every pair both as a candidate and as a uniform number.
    layer = b >> 24
    z = (((a >> 3) << 24 | b & 0xFFFFFF) * 2.0**-52 - 1) * EDGES[layer + 1]
    uniform = ((a >> 5) << 26 | b >> 6) * 2.0**-53
    is_accepted = np.abs(z) <= EDGES[layer]

    # A candidate outside its layer's inner rectangle consumes the following pairs as uniform numbers.
    cursor, ends = 0, {}
    for i in np.flatnonzero(~is_accepted[:-100]).tolist():
        if i < cursor:
            continue
        cursor = i + 1
        if layer[i] < 255:
            top, bottom = _compute_density(EDGES[layer[i]]), _compute_density(EDGES[layer[i] + 1])
            is_accepted[i] = bottom + uniform[cursor] * (top - bottom) < _compute_density(z[i])
            cursor += 1
        else:
            while not is_accepted[i]:
                step = math.log(uniform[cursor]) / TAIL_START
                is_accepted[i] = -2 * math.log(uniform[cursor + 1]) > step**2
                cursor += 2
            z[i] = math.copysign(TAIL_START - step, z[i])
        is_accepted[i + 1 : cursor], ends[i] = False, cursor
    indices = np.flatnonzero(is_accepted)[:count]
    last = int(indices.max(initial=-1))
    return z[indices], ends.get(last, last + 1)


def draw_matlab_normals(seed: int, count: int) -> np.ndarray:
    """The result of `rng(seed); randn(count, 1)`, (count,)."""
    return _run_ziggurat(seed, count)[0]


@dataclass(frozen=True)
class MatlabStream:
    """A `random_state`: MATLAB's stream after `rng(seed); randn(normal_count, 1); rand(offset, 1)`."""

    seed: int = 0
    normal_count: int = 0
    offset: int = 0

    def create_rng(self) -> np.random.RandomState:
        """A new generator at this position, so that every fit draws the same numbers."""
        rng = _MatlabGenerator(self.seed or DEFAULT_SEED)
        rng.uniform(size=_run_ziggurat(self.seed, self.normal_count)[1] + self.offset)
        return rng
