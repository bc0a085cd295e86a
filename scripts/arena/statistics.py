"""Elo and SPRT from pairs of games. The two games of an opening are correlated, so the pair is the sample."""

import math
import statistics
from dataclasses import dataclass, field

Z_95 = 1.959964
# The log-likelihood ratio at which a test ends, for 5% errors of both kinds.
SPRT_BOUND = math.log(0.95 / 0.05)
# With fewer pairs, the variance is too uncertain for the normal approximation.
SPRT_LEAST_PAIRS = 20


def elo(score: float) -> float:
    return 400 * math.log10(score / (1 - score)) if 0 < score < 1 else math.copysign(math.inf, score - 0.5)


def expected_score(difference: float) -> float:
    return 1 / (1 + math.pow(10, -difference / 400))


@dataclass
class Tally:
    """The first engine's points in each pair of games."""

    pairs: list[tuple[float, float]] = field(default_factory=list)

    @property
    def score(self) -> float:
        return statistics.fmean(sum(pair) / 2 for pair in self.pairs)

    @property
    def standard_error(self) -> float:
        return statistics.pstdev(sum(pair) / 2 for pair in self.pairs) / math.sqrt(len(self.pairs))

    def elo_margin(self) -> float:
        """Half the width of the 95% interval."""
        low, high = self.score - Z_95 * self.standard_error, self.score + Z_95 * self.standard_error
        return (elo(high) - elo(low)) / 2 if 0 < low < high < 1 else math.inf

    def elo_in_words(self) -> str:
        if math.isfinite(margin := self.elo_margin()):
            return f"{elo(self.score):+.0f} ± {margin:.0f}"
        # Near a clean sweep, or with no variance, Wilson's interval holds, with a pair as one trial.
        weight = Z_95**2 / len(self.pairs)
        centre, reach = (
            self.score + weight / 2,
            math.sqrt(weight * self.score * (1 - self.score) + weight**2 / 4),
        )
        low, high = (elo((centre + sign * reach) / (1 + weight)) for sign in (-1, 1))
        if self.score in (0, 1):
            return f"at least {low:+.0f}" if self.score else f"at most {high:+.0f}"
        return f"from {low:+.0f} to {high:+.0f}"

    def log_likelihood_ratio(self, elo0: float, elo1: float) -> float:
        if len(self.pairs) < SPRT_LEAST_PAIRS:
            return 0.0
        score0, score1 = expected_score(elo0), expected_score(elo1)
        variance = max(self.standard_error**2, 1e-3 / len(self.pairs))
        return (score1 - score0) * (2 * self.score - score0 - score1) / (2 * variance)

    def __str__(self) -> str:
        games = [points for pair in self.pairs for points in pair]
        return (
            f"{len(games)} games, +{games.count(1)} ={games.count(0.5)} -{games.count(0)}, "
            f"{self.score:.1%}, Elo {self.elo_in_words()}"
        )


def shrunken_elos(tallies: list[Tally]) -> list[float]:
    """The Elo to believe of each of many small effects: the part that their spread shows not to be luck.

    This is empirical Bayes, with one normal prior around zero.
    """
    measured = [(elo(tally.score), (tally.elo_margin() / Z_95) ** 2) for tally in tallies]
    usable = [(value, noise) for value, noise in measured if 0 < noise < math.inf]
    if not usable:
        return [0.0] * len(tallies)
    # The variance of the true effects. The better measured ones count for more.
    excess = sum((value**2 - noise) / noise**2 for value, noise in usable)
    signal = max(0, excess / sum(1 / noise**2 for _, noise in usable))
    return [value * signal / (signal + noise) if 0 < noise < math.inf else 0 for value, noise in measured]
