"""Climb the dual on one working set: SMO takes turns with Newton's method.

SMO soon finds which alphas belong at 0 or C, but closes in slowly on the free ones between. Among
those the dual is a plain quadratic, whose top Newton's method reaches in a step.
"""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from .gram import MOST_BYTES, Gram, among, rounding, times
from .leaps import leap
from .smo import Dual, smo
from .walks import walk

MANY = 150  # rows, above which a leap can be quicker than a walk


@dataclass(frozen=True, eq=False)
class Climb:
    """These rows of the Gram matrix, which make K, are to disagree by no more than `enough`."""

    gram: Gram
    rows: np.ndarray
    K: np.ndarray
    dual: Dual
    enough: float

    def run(self, alike: bool) -> bool:
        """Improve `dual`. Return whether the rows are too `alike` for leaps, as they may be now."""
        K, dual, spare = self.K, self.dual, 60
        most_walked = np.sqrt((MOST_BYTES - K.nbytes) / 18)
        if 3 * MANY < len(K) == len(self.gram.U) and not dual.signed.any():
            list(islice(smo(K, dual), 40))
            if _unlike(among(K, np.flatnonzero(dual.signed))):
                self._leaps()  # which move at once the many alphas that SMO would take in pairs
        # A large ridge is steadier. A small one gets further where the dual is all but flat.
        for ridge in [1e-8, 1e-8, 1e-8, 1e-11] * 100:
            if not self._pairs(spare, 3 if alike and dual.free().sum() <= most_walked else 2):
                break
            if len(free := np.flatnonzero(dual.free())) > (most_walked if alike else MANY):
                alike |= not self._leaps()
            elif len(free) > 1:
                self._walk(free, ridge)
                spare = 10
        return alike

    def _tolerance(self) -> float:
        return max(self.enough, 1e-10 + rounding(self.K.diagonal(), self.dual.signed))

    def _pairs(self, spare: int, power: int) -> bool:
        """SMO, until a Newton step would have cost no more. Return whether work is left.

        That cost is `spare` steps, and more with this `power` of the number of free rows.
        """
        dual, tolerance = self.dual, self._tolerance()
        if (disagreement := dual.disagreement()) <= tolerance:
            return False
        power = power if disagreement > 0.03 else 2  # by then SMO gains little
        for steps, _ in enumerate(smo(self.K, dual, max(min(0.03, disagreement / 5), tolerance))):
            if steps % 10 == 9 and steps + 1 >= spare + 75 * (dual.free().sum() / 300) ** power:
                return True
        return dual.disagreement() > tolerance

    def _leaps(self) -> bool:
        """Leap ever more boldly. Return whether that finished the job."""
        caution, guesses = 0.1, 3
        while (left := self.dual.disagreement()) > (tolerance := self._tolerance()):
            # While the guesses still change, it is not worth solving any of them well.
            share = 0.05 if guesses > 2 else np.clip(tolerance / left / 2, 1e-3, 0.2)
            signed, guesses = leap(self.K, self.dual, caution, share)
            if not self._take(signed):
                return False
            caution *= 0.1 if guesses <= 4 else 0.3
        return True

    def _walk(self, free: np.ndarray, ridge: float) -> None:
        # Single precision is too rough to factorise.
        Q = among(self.K, free) if self.K.dtype == float else self.gram.matrix(self.rows[free])
        signed = self.dual.signed.copy()
        signed[free] = walk(Q, self.dual.part(free), ridge)
        self._take(signed)

    def _take(self, signed: np.ndarray) -> bool:
        """Go to these values if they are a gain, and say whether they were."""
        dual, change = self.dual, signed - self.dual.signed
        push = times(self.K, change)
        if gains := bool(change @ (dual.wanted - dual.bias() - push / 2) > 0):
            dual.signed[:] = signed
            dual.wanted -= push
        return gains


def _unlike(Q: np.ndarray) -> bool:
    """Do the other rows leave a good share of the last rows' lifted features unexplained?"""
    if len(Q) < 20:
        return False
    own = Q.diagonal() + 1e-100
    left = np.linalg.cholesky(Q + 1e-6 * own.max() * np.eye(len(Q))).diagonal() ** 2
    return bool(np.mean((left / own)[-20:]) > 0.25)
