"""The teacher on the card. It scores the candidates' boards."""

from collections.abc import Mapping

import numpy as np

from card import Array, Card

INPUTS_PER_KING = 11 * 64
ROW_BYTES = 256
SUMS_BYTES = 16 * 4
BLOCK = 512
# Enough to pay for loading a tile, and few enough that the last blocks leave little of the card idle.
VIEWS_IN_BLOCK = 8192


def constants(kit: Mapping[str, Array]) -> dict[str, int]:
    return {
        "INPUTS_PER_KING": INPUTS_PER_KING,
        "TEACHER_TILES": len(kit["teacher_biases"]),
        "TEACHER_BLOCK": BLOCK,
        "VIEWS_IN_BLOCK": VIEWS_IN_BLOCK,
    }


def paired(factors: Array) -> Array:
    """Each two numbers in one word, in such a way that words can be added."""
    words = factors.view("<i4")
    sums: Array = words - ((words & 0x8000) << 1)
    return sums


class Teacher:
    def __init__(self, card: Card, kit: Mapping[str, Array], candidates: int) -> None:
        self._card = card
        self._candidates = candidates
        self._tiles = len(kit["teacher_biases"])
        arrays = {name: values for name, values in kit.items() if name.startswith("teacher_")}
        arrays.update({name: paired(kit[name]) for name in ("teacher_biases", "teacher_rows")})
        arrays["teacher_rows"][::INPUTS_PER_KING] = 0
        for name, values in arrays.items():
            card.put(name, values)

    def score_candidates(self) -> None:
        card = self._card
        views = 2 * self._candidates
        card.launch("count_views", views)
        card.launch("place_bins", 1)
        card.launch("sort_views", views)
        card.clear("view_sums", views * SUMS_BYTES)
        blocks = -(-views // VIEWS_IN_BLOCK) * self._tiles
        card.launch("add_tiles", blocks * BLOCK, block=BLOCK, shared=INPUTS_PER_KING * ROW_BYTES)
        card.launch("finish_scores", self._candidates)

    def scores(self, boards: Array) -> Array:
        """For at most as many boards as there are candidates."""
        self._card.put("candidate_boards", np.resize(boards, (self._candidates, boards.shape[1])))
        self.score_candidates()
        return self._card.get("candidate_scores", len(boards), np.int16)
