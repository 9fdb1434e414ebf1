"""The state of a search among candidates: the answers proved, and the race for the next."""

import math

from cpmodels.tetromino.candidates import Candidates, Indices
from cpmodels.tetromino.verdict import Findings


class Standings:
    """Keeps `findings` up to date, so that the search may stop at any moment."""

    def __init__(self, candidates: Candidates, findings: Findings) -> None:
        self.candidates, self._findings = candidates, findings
        self.proved: list[Indices] = []
        """The best answers, in order. The rest of the fields are about all the others."""
        self.leader: Indices | None = None
        self.gain: float = -math.inf
        """The leader's gain. Like the ceiling, it is an exact integer unless it is infinite."""
        self.ceiling: float = math.inf

    @property
    def is_settled(self) -> bool:
        """Whether the leader cannot be beaten; with no leader, whether no answer is left."""
        return self.gain >= self.ceiling

    def offer(self, chosen: Indices | None) -> None:
        """Let an answer take the lead if it is better."""
        if chosen is not None and (gain := int(self.candidates.gain[chosen].sum())) > self.gain:
            self._findings.record(len(self.proved), self.candidates[chosen].placements())
            self.leader, self.gain = chosen, gain

    def lower_ceiling(self, ceiling: float) -> None:
        """Take note of a proof that no answer still in the race gains more."""
        self.ceiling = min(self.ceiling, ceiling)
        if not self.proved and isinstance(self.ceiling, int):
            self._findings.tighten(self.candidates.total_for(self.ceiling))

    def retire_leader(self) -> None:
        """Count the settled leader as proved, and open the race for the next place."""
        assert self.leader is not None
        self.proved.append(self.leader)
        self.leader, self.gain, self.ceiling = None, -math.inf, self.gain
