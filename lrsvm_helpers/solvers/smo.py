"""Sequential minimal optimisation (SMO): climb the SVM's dual by changing two alphas at a time.

With signed = alpha * s, the dual is

    maximise  s.signed - 1/2 signed' K signed   where   sum(signed) = 0,   low <= signed <= high.

A row of class 1 has (low, high) = (0, C), and a row of class 0 has (-C, 0). The dual's gradient is

    wanted = s - K @ signed,

which is also the bias that would put each row exactly on its edge of the street. Raising signed[i]
and lowering signed[j] by the same amount keeps the sum at 0, and gains if wanted[i] > wanted[j].
When no pair can gain, the rows agree on a bias, and that is the optimum.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(eq=False)
class Dual:
    """Where the climb has got to. Each array has shape (m,)."""

    signed: np.ndarray
    wanted: np.ndarray
    low: np.ndarray
    high: np.ndarray

    @staticmethod
    def start(y: np.ndarray, C: np.ndarray | float) -> "Dual":
        """Every alpha at 0."""
        return Dual(np.zeros(len(y)), 2.0 * y - 1, C * (y - 1.0), C * (y + 0.0))

    def part(self, rows: np.ndarray) -> "Dual":
        """A copy that holds only these rows."""
        return Dual(self.signed[rows], self.wanted[rows], self.low[rows], self.high[rows])

    def rising(self) -> np.ndarray:
        """The bias wanted by each row that has room to rise: b must be at least this."""
        return np.where(self.signed < self.high, self.wanted, -np.inf)

    def falling(self) -> np.ndarray:
        """The bias wanted by each row that has room to fall: b must be at most this."""
        return np.where(self.signed > self.low, self.wanted, np.inf)

    def disagreement(self) -> float:
        """How far the rows are from agreeing on a bias. At the optimum it is 0 or less."""
        return float(self.rising().max() - self.falling().min())

    def free(self) -> np.ndarray:
        """True where 0 < alpha < C."""
        return (self.low < self.signed) & (self.signed < self.high)

    def bias(self) -> float:
        """What the free rows want, or failing those the middle of the disagreement."""
        if len(wishes := self.wanted[self.free()]):
            return float(wishes.sum() / len(wishes))
        return float(self.rising().max() + self.falling().min()) / 2

    def highest(self, values: np.ndarray) -> Any:
        """The row with the highest value. `compare` swaps this to run many fits side by side."""
        return values.argmax()


def smo(K: np.ndarray, dual: Dual, tolerance: float = 1e-9) -> Iterator[tuple[int, int]]:
    """Improve one pair after another, and yield each, until the rows agree on a bias."""
    signed, wanted, low, high = dual.signed, dual.wanted, dual.low, dual.high
    own, zero = np.array(K.diagonal()), np.zeros_like(wanted)
    twins = np.full_like(own, 1e-30)  # equal rows have no bend, and we divide by it
    # A row with no room in one direction carries a handicap, so that it is never chosen.
    vast = np.finfo(wanted.dtype).max
    no_rise, no_fall = vast * (signed >= high), vast * (signed <= low)
    while True:
        i = dual.highest(wanted - no_rise)
        K_i = K[i]
        # Moving t from row j to row i gains t * slope[j] - t^2 * bend[j] / 2.
        slope = np.maximum(wanted[i] - wanted - no_fall, zero)
        if slope.max() <= tolerance:
            return
        bend = np.maximum(own[i] + own - 2 * K_i, twins)
        j = dual.highest(slope * slope / bend)
        room = np.minimum(high[i] - signed[i], signed[j] - low[j])
        t = np.minimum(slope[j] / bend[j], room)
        signed[i] += t
        signed[j] -= t
        wanted -= t * (K_i - K[j])
        no_rise[i], no_fall[i] = vast * (signed[i] >= high[i]), 0
        no_fall[j], no_rise[j] = vast * (signed[j] <= low[j]), 0
        yield i, j
