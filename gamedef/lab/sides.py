"""Who wins together, and how a game's point is shared."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from gamedef.dsl.program import Program, is_cooperative
from gamedef.lab.counting.counts import CUT_OFF
from gamedef.lab.totals import GameOutcome

MIN_GAMES_FOR_TEAMS = 20  # with a winner. In fewer, rivals might have tied in every one


@dataclass(frozen=True)
class Sides:
    """The teams, or each player alone. A co-operative game has one side."""

    members: dict[str, tuple[int, ...]]  # the seats of each, by its name

    def __len__(self) -> int:
        return len(self.members)

    @property
    def are_teams(self) -> bool:
        return any(len(seats) > 1 for seats in self.members.values())

    @property
    def noun(self) -> str:
        return "team" if self.are_teams else "player"

    def of(self, seat: int) -> tuple[int, ...]:
        return next(seats for seats in self.members.values() if seat in seats)

    def winning(self, outcome: GameOutcome) -> list[str]:
        return [name for name, seats in self.members.items() if any(outcome.winners >> seat & 1 for seat in seats)]

    def rotation(self) -> list[int]:
        """A round of seats in which every side comes equally often."""
        rounds = range(max(map(len, self.members.values())))
        return [seats[at % len(seats)] for at in rounds for seats in self.members.values()]

    def points(self, outcomes: Mapping[GameOutcome, int]) -> Counter[float]:
        """Finished games, by the part of their one point that went to the focal seat's side.

        The sides that won split it. If none did, all do, unless there is only one.
        """
        points = Counter[float]()
        for outcome, games in outcomes.items():
            if outcome.rule == CUT_OFF:
                continue
            if len(self) == 1:
                points[bool(outcome.winners)] += games
            else:
                sharers = self.winning(outcome) or list(self.members)
                points[any(outcome.focal_seat in self.members[name] for name in sharers) / len(sharers)] += games
        return points


def sides_of(program: Program, outcomes: Mapping[GameOutcome, int]) -> Sides:
    """If no teams are declared, players who won together and never apart in those games are one."""
    players, seats = program.players, range(len(program.players))
    teams = {name: members for name, members in program.teams.items() if members}
    if len(players) > 1 and len(teams) != 1 and is_cooperative(program):
        return Sides({"everyone": tuple(seats)})
    if teams:
        return Sides(teams)
    winners = sorted({outcome.winners for outcome in outcomes} - {0})
    groups: dict[object, list[int]] = {}
    for seat in seats:
        groups.setdefault(tuple(each for each in winners if each >> seat & 1) or seat, []).append(seat)
    if len(groups) == 1 or sum(games for each, games in outcomes.items() if each.winners) < MIN_GAMES_FOR_TEAMS:
        groups = {seat: [seat] for seat in seats}
    return Sides({" & ".join(players[seat] for seat in group): tuple(group) for group in groups.values()})
