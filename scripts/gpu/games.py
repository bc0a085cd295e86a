"""The games on the card, which fill its window with samples."""

from collections.abc import Mapping

import numpy as np

import teacher
from card import BLOCK, Array, Card
from network_file import HEADS

# For each game and round: four contenders, and then the branches.
SLOTS = 6
BOARD_BYTES = 32
SCORE_BYTES = 2
# Each head's share of a batch and of the window, from the fewest pieces to the most.
HEAD_SHARES = np.array([3, 11, 13, 14, 15, 18, 17, 9]) / 100


def constants(kit: Mapping[str, Array], games: int) -> dict[str, int]:
    real_games, plies = kit["real_moves"].view("<u2").shape
    return {
        "GAMES": games,
        "CANDIDATES": SLOTS * games,
        "REAL_GAMES": real_games,
        "LAST_PLY": plies,
        "INVENTED_STARTS": len(kit["invented_starts"]),
        **teacher.constants(kit),
    }


class Games:
    def __init__(self, card: Card, kit: Mapping[str, Array], games: int, window: int, batch: int) -> None:
        self._card = card
        self._games = games
        self.teacher = teacher.Teacher(card, kit, SLOTS * games)
        for name in ("policy_log_strengths", "real_starts", "real_moves", "invented_starts"):
            card.put(name, kit[name])
        ends = np.cumsum(HEAD_SHARES)
        buffers = [card.allocate(window * BOARD_BYTES), card.allocate(window * SCORE_BYTES)]
        starts = [0, *(min(window, int(end * window)) for end in ends)]
        card.put("window", np.array(buffers + starts, np.uint64))
        middles = (np.arange(batch // BLOCK) + 0.5) * BLOCK / batch
        card.put("head_of_block", np.searchsorted(ends, middles).astype(np.uint8))

    def play_round(self) -> None:
        card = self._card
        card.launch("offer_moves", self._games, card.seed())
        card.launch("make_candidates", SLOTS * self._games, card.seed())
        self.teacher.score_candidates()
        card.launch("keep_samples", SLOTS * self._games, card.seed())
        card.launch("pick_moves", self._games, card.seed())

    def arrivals(self) -> Array:
        """The samples that each head has had. They follow the window's two addresses and its starts."""
        return self._card.get("window", 2 + 2 * HEADS + 1, np.uint64)[-HEADS:]
