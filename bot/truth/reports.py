"""What every truth discovery method reads, and what it returns."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from bot.arrays import Flags, Floats, Ints


@dataclass(frozen=True)
class Reports:
    """The paper's SM as two sources x claims matrices of 0 and 1, which never overlap."""

    moody: csr_array
    neutral: csr_array

    @classmethod
    def from_posts(cls, source: Ints, claim: Ints, moody: Flags, shape: tuple[int, int]) -> "Reports":
        """Take one entry a post, in time order. Only a source's first post in a claim counts."""
        _, first = np.unique(np.ravel_multi_index((source, claim), shape), return_index=True)

        def matrix(posts: Ints) -> csr_array:
            return csr_array((np.ones(len(posts)), (source[posts], claim[posts])), shape=shape)

        return cls(moody=matrix(first[moody[first]]), neutral=matrix(first[~moody[first]]))

    @property
    def said(self) -> csr_array:
        """The paper's SC: who reported what, in either mood."""
        return self.moody + self.neutral

    @property
    def neutral_share(self) -> Floats:
        """The share of each claim's sources that wrote it in a neutral way; one half if it has none."""
        neutral = self.neutral.sum(axis=0)
        total = neutral + self.moody.sum(axis=0)
        return np.where(total > 0, neutral / np.maximum(total, 1), 0.5)


@dataclass(frozen=True)
class Estimate:
    """A method's beliefs about each claim and, for the EM methods, about each source."""

    neutral: Floats  # per claim, 0..1
    credibility: Floats  # per claim, 0..1
    score: Floats  # ranking key, higher first; still tells claims apart once credibility rounds to 1
    sensitivity: Floats | None = None  # per source: P(claim is moody | source wrote it in a moody way)
    reliability: Floats | None = None  # per source: P(claim is true | source reported it)
    objective: tuple[float, ...] = ()  # log-likelihood after each step
    steps: int = 0  # of EM, in all
    converged: bool = True
