"""The statistics of Arunachalam and Sarkar (2013): affinity, key terms and topics."""

import numpy as np
from scipy import sparse

from bot.arrays import Flags, Floats, Ints
from bot.claims.vectors import unit

TOPICS, ROUNDS = 10, 40
MIN_TEXTS = 5  # that share a word before it can shape a topic, and a hotword before it can start one
SEED_WEIGHT = 0.5  # of a hotword group, beside a text's words


def affinity(concepts: Flags, hotwords: Flags) -> Floats:
    """Concepts x hotwords, from each text's flags: the signed root of chi-square, positive where they go together."""
    texts, both = len(concepts), concepts.T.astype(float) @ hotwords
    left, right = concepts.sum(axis=0, dtype=float)[:, None], hotwords.sum(axis=0, dtype=float)
    spread = left * (texts - left) * right * (texts - right)
    return np.asarray((both * texts - left * right) * np.sqrt(texts / spread.clip(1)))


def key_terms(counts: sparse.csr_array, chosen: Flags) -> Ints:
    """The columns that two or more chosen texts use, and use more than the rest do, the most telling first."""
    here, there = counts.T @ chosen, counts.T @ ~chosen
    ours, theirs = (np.log((each + 0.5) / (each.sum() - each + 0.5)) for each in (here, there))
    score = (ours - theirs) / np.sqrt(1 / (here + 0.5) + 1 / (there + 0.5))
    order = np.argsort(-score, kind="stable")
    return np.asarray(order[((here >= 2) & (score > 0))[order]])


def topics(counts: sparse.csr_array, hotwords: Flags) -> tuple[Ints, Floats]:
    """Each text's topic or -1, and topics x terms. Common hotwords start topics, then the weightiest words do."""
    texts = np.bincount(counts.indices, minlength=counts.shape[1])
    words = counts.copy()
    users = texts[words.indices]
    words.data = np.log1p(words.data) * np.log(counts.shape[0] / users) * (users >= MIN_TEXTS)
    words.eliminate_zeros()
    words = unit(words)
    uses = hotwords.sum(axis=0)
    seeds = hotwords[:, np.argsort(-uses, kind="stable")[: min(TOPICS, (uses >= MIN_TEXTS).sum())]]
    unseeded = words.T @ ~seeds.any(axis=1)
    fillers = np.argsort(-unseeded, kind="stable")[: min(TOPICS - seeds.shape[1], (unseeded > 0).sum())]
    in_text = np.hstack([seeds, words[:, fillers].toarray() > 0]).astype(float)
    matrix = sparse.hstack([words, sparse.csr_array(SEED_WEIGHT * seeds)], "csr")
    in_topic = np.zeros((matrix.shape[1], in_text.shape[1]))
    for _ in range(ROUNDS):
        _improve(in_topic, in_text, matrix.T)
        _improve(in_text, in_topic, matrix)
    strength = np.column_stack([np.zeros(len(in_text)), in_text * np.linalg.norm(in_topic, axis=0)])
    return strength.argmax(axis=1) - 1, in_topic[: counts.shape[1]].T


def _improve(factor: Floats, other: Floats, matrix: sparse.csr_array) -> None:
    """One round of coordinate descent on a non-negative factor, so that factor @ other.T nears the matrix."""
    wanted, overlap = matrix @ other, other.T @ other
    for k in np.flatnonzero(overlap.diagonal()):
        factor[:, k] = (factor[:, k] + (wanted[:, k] - factor @ overlap[:, k]) / overlap[k, k]).clip(0)
