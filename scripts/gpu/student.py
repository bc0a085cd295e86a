"""The network in training on the card."""

from collections.abc import Mapping

import numpy as np

import network_file
from card import LANES, Array, Card
from network_file import HEAD, HEADS, INPUTS, TAIL_WEIGHTS, WIDTH

ACTIVATION_ONE = 181
SPARSE_WEIGHT_ONE = 128.0
# Added to a signed byte, so that several can be summed in one word.
BYTE_BIAS = 128
CENTIPAWNS_PER_OUTPUT = 200.0
SHARPNESS = 1.4
# The scale and the mean square of a unit's blames, until they have been measured.
FIRST_GAUGE = (50, 50, 0, 0, 0, 0)
TALLY = np.dtype([(name, "f4") for name in ("samples", "loss", "error", "gradient", "curvature")])
TOTALS_BYTES = 8


def count_families(kit: Mapping[str, Array]) -> int:
    return int(kit["family_of"].view("<u2").max()) + 1


def constants(kit: Mapping[str, Array], batch: int) -> dict[str, float]:
    return {
        "WIDTH": WIDTH,
        "INPUTS": INPUTS,
        "HEADS": HEADS,
        "FAMILIES": count_families(kit),
        "BATCH": batch,
        "ACTIVATION_ONE": ACTIVATION_ONE,
        "SPARSE_WEIGHT_ONE": SPARSE_WEIGHT_ONE,
        "BYTE_BIAS": BYTE_BIAS,
        "CENTIPAWNS_PER_OUTPUT": CENTIPAWNS_PER_OUTPUT,
        "SHARPNESS": SHARPNESS,
    }


def chance(outputs: Array) -> Array:
    chances: Array = 1 / (1 + np.exp(-SHARPNESS * outputs))
    return chances


class Student:
    def __init__(self, card: Card, kit: Mapping[str, Array], batch: int) -> None:
        self._card = card
        self._batch = batch
        self._families = count_families(kit)
        self._family_of = kit["family_of"].view("<u2").ravel()
        card.put("family_of", self._family_of)
        card.put("couple_numbers", kit["couple_numbers"])
        card.put("gauges", np.tile(np.array(FIRST_GAUGE, np.float32), WIDTH))

    def load(self, network: Array) -> None:
        """What the rows of a family have in common is shared again, or their decay would wear it away."""
        card = self._card
        rows = network["rows"].astype(np.float32) / ACTIVATION_ONE
        is_met = np.count_nonzero(network["rows"], axis=1) > 0
        firsts = np.flatnonzero(np.diff(self._family_of, prepend=-1))
        members = np.add.reduceat(is_met.astype(np.float32), firsts)
        families = np.add.reduceat(rows, firsts) / np.maximum(members, 1)[:, None]
        card.put("is_met", is_met)
        card.put("family_weights", families)
        card.put("own_weights", (rows - families[self._family_of]) * is_met[:, None])
        card.put("quantised_rows", network["rows"].view(np.uint8) ^ BYTE_BIAS)
        card.put("first_bias", network["bias"].astype(np.float32) / ACTIVATION_ONE)
        card.put("quantised_sparse", network["heads"]["sparse"])
        card.put("sparse_weights", network["heads"]["sparse"].astype(np.float32) / SPARSE_WEIGHT_ONE)
        card.put("tails", network["heads"]["tail"])

    def network(self) -> Array:
        card = self._card
        card.launch("round_weights", self._batch * LANES)
        network = np.zeros((), network_file.BODY)
        network["rows"] = (card.get("quantised_rows", (INPUTS, WIDTH), np.uint8) ^ BYTE_BIAS).view(np.int8)
        network["bias"] = np.rint(card.get("first_bias", WIDTH, np.float32) * ACTIVATION_ONE)
        network["heads"]["sparse"] = card.get("quantised_sparse", (HEADS, *HEAD["sparse"].shape), np.int8)
        network["heads"]["tail"] = card.get("tails", (HEADS, TAIL_WEIGHTS), np.float32)
        return network

    def _run_forward(self) -> None:
        self._card.launch("run_first_layer", self._batch * LANES)
        self._card.launch("run_heads", self._batch * LANES)

    def outputs(self, boards: Array) -> Array:
        self._card.launch("round_weights", self._batch * LANES)
        parts = []
        for first in range(0, len(boards), self._batch):
            part = boards[first : first + self._batch]
            self._card.put("batch_boards", np.resize(part, (self._batch, boards.shape[1])))
            self._run_forward()
            parts.append(self._card.get("outputs", len(part), np.float32))
        return np.concatenate(parts)

    def loss(self, boards: Array, scores: Array) -> float:
        return float(np.mean((chance(self.outputs(boards)) - chance(scores / CENTIPAWNS_PER_OUTPUT)) ** 2))

    def last_batch_loss(self) -> float:
        return float(self._card.get("tallies", HEADS, TALLY)["loss"].sum() / self._batch)

    def learn(self, rate: float, snap: float) -> None:
        """Takes a step on a batch from the window. `kernels/descend.cu` explains `snap`."""
        card = self._card
        samples = self._batch
        warps = samples * LANES
        card.clear("tallies", HEADS * TALLY.itemsize)
        card.clear("totals", TOTALS_BYTES)
        card.launch("draw_batch", samples, card.seed())
        self._run_forward()
        card.launch("judge_outputs", samples)

        card.launch("pass_back_tails", samples, card.seed())
        card.launch("pass_back_products", samples)
        card.launch("count_uses", warps)
        card.launch("plan_runs", INPUTS)
        card.launch("sort_uses", warps)
        card.launch("sum_runs", warps)

        step = np.float32(rate), np.float32(snap)
        card.launch("descend_biases", WIDTH, np.float32(rate))
        # A family that moved would pull its rows off their bytes.
        card.launch("descend_families", self._families * LANES, np.float32(0 if snap else rate))
        card.launch("descend_rows", warps, card.seed(), *step)
        card.launch("descend_sparse", HEADS * WIDTH * LANES, card.seed(), *step)
        card.launch("descend_tails", HEADS * TAIL_WEIGHTS, np.float32(rate))
