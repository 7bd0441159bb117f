"""Generates a definition's `setup`, `turn` and `routines`, once it has its actions."""

from tests.native.generator.expressions import Local, kind_of
from tests.native.generator.trees import Block, Phrase

MAX_ROUTINES = 5  # that are run by name
SORTS_THAT_RUN = ("deed", "deed", "colour", "coin", "suit", "team", "player", "direction")


class Phases:
    def __init__(self, phrases):
        self.phrases, self.world, self.rng, self.chance = phrases, phrases.world, phrases.rng, phrases.chance
        self.actions = self.world.section("actions")
        self.chosen = set()  # the actions that a player is offered
        self._unoffered = list(self.actions)
        self._runs = self.rng.choice([0, 0, 2, 4])  # how likely a `run` is
        self._routines = {}  # those that are complete, and so cannot lead back to the one being written
        self._sorts_run = {}  # for each sort whose words name routines: whether those are complete
        self._nesting = 0

    def setup(self):
        phases, literals = [], self.world.literals
        if self.world.grid and self.chance(0.9):
            most = max(1, len(literals["cell"]) // min(2 * len(literals["piece"]), 8))
            lines = [
                f"put({piece}, {{{', '.join(self.rng.sample(literals['cell'], min(most, 14)))}}})"
                for piece in self.world.some(literals["piece"], 8) + literals["piece"][:2]
            ]
            phases.append({"do": Block(Phrase("statement", line) for line in lines)})
        if self.chance(0.2):
            phases.append(self._phase(0, checks=False))
        return phases

    def turn(self):
        phases = [self._phase(1) for _ in range(self.rng.choice([1, 1, 2]) + bool(self._runs))]
        while self._unoffered:
            phases.append(self._decision())
        return phases

    def _phase(self, depth, checks=True):
        phrases, rng = self.phrases, self.rng
        kinds = ["decision"] * 5 + ["do", "together"] + ["check"] * checks + ["phases"] * 2 * depth
        kind = rng.choice(kinds + ["run"] * self._runs * max(0, 3 - self._nesting) + ["do"] * 3 * self._nesting)
        if kind == "together" and (pickable := [name for name in self.actions if "ensure" not in self.actions[name]]):
            offered = self._offer(self.world.some(pickable, 2))
            self.chosen.update(offered)
            when = Phrase("bool", " or ".join(f"can({name})" for name in offered))
            return {"by": self._who(), "when": when, "choose": offered, "together": True}
        if kind == "do":
            phase = {"do": phrases.effect(1 if self._nesting else rng.choice([1, 2]))}
        elif kind == "check":
            phase = {"check": rng.choice(["end", "sudden"])}
        elif kind == "phases":
            phase = {"phases": [self._phase(depth - 1, checks) for _ in range(2)]}
        elif kind == "run":
            phase = {"run": self._run_by_word(checks) if self.chance(0.4) else self._run_by_name(checks)}
        else:
            phase = self._decision()
        return self._with_conditions(phase)

    def _with_conditions(self, phase):
        phrases, extra = self.phrases, {}
        parameter = self.rng.choice([local.name for local in phrases.locals] or [""])
        if self.chance(0.25):
            extra["by"] = self._who()
        if self.chance(0.2):
            extra["when"] = phrases.likely(parameter)
        if self.chance(0.15):
            extra["times"] = phrases.about(parameter, "fit -1 3", 1)
        elif self.chance(0.12):
            name = phrases.fresh("rounds")
            self.world.section("state")[name] = {"type": "0..3", "lasts": "turn"}
            extra["while"] = Phrase("bool", f"{name} < 3 and `0`", [phrases.likely(parameter)])
            count = {"do": f"{name} = min(3, {name} + 1)"}
            if self._runs and not phrases.locals and self.chance(0.5):  # so that one phase has `while` and `run`
                self.world.section("routines")[routine := phrases.fresh("round")] = [phase, count]
                phase = {"run": routine}
            else:
                phase = {"phases": [phase, count]}
        return extra | ({"phases": [phase]} if extra and "when" in phase else phase)

    def _who(self):
        if self.world.absent and self.chance(0.2):
            return f"{{{self.world.absent[0]}, me}}"
        if "team" in self.world.sorts and self.chance(0.4):
            return self.phrases.hole("some team", 1)
        return "players" if self.chance(0.4) else self.phrases.hole("some player", 1)

    def _offer(self, names):
        self._unoffered = [name for name in self._unoffered if name not in names]
        return names

    def _decision(self):
        offered = self._offer(self.world.some(self._unoffered or [*self.actions], 3))
        kind, able = "chance" if self.chance(0.3) else "choose", " or ".join(f"can({name})" for name in offered)
        if kind == "choose":
            self.chosen.update(offered)
        if self.chance(self.phrases.risk):
            return {kind: offered}
        if self.chance(0.35):
            return {"when": Phrase("bool", able), kind: offered}
        name = self.phrases.fresh("pass")
        self.actions[name] = {"when": Phrase("bool", f"not ({able})")} if self.chance(0.4) else {}
        return {kind: [*offered, name]}

    # Routines

    def _routine(self, name, takes, checks):
        phrases = self.phrases
        parameters = [Local(phrases.fresh("given"), kind) for kind in takes]
        self._nesting += 1
        with phrases.scope(locals=parameters):
            body = [self._phase(0, checks) for _ in range(self.rng.choice([1, 1, 2]))]
            # Each of these leaves a trace, so that a wrong `me`, argument or way back is sure to be noticed.
            traces = [f"{self.rng.randint(1, 9)} if me == {self.world.literals['player'][0]} else 10"]
            traces += [f"11 if {each.name} == {phrases.hole(f'lit {each.kind.sort}', 0)} else 0" for each in parameters]
            trace = {"do": f"tally = (tally % 1009 * 3 + {' + '.join(f'({text})' for text in traces)}) % 5003"}
            body.insert(self.rng.randint(0, len(body)), trace)
        self._nesting -= 1
        signature = name + f"({', '.join(each.name for each in parameters)})" * bool(parameters)
        self.world.section("routines")[signature] = body
        self._routines[name] = takes

    def _run_by_name(self, checks):
        phrases, rng = self.phrases, self.rng
        if self._routines and (len(self._routines) >= MAX_ROUTINES or self.chance(0.4)):
            name = rng.choice(list(self._routines))
        else:
            sorts = [rng.choice(["num", "bool", phrases.any_sort()]) for _ in range(rng.choice([0, 1, 1, 2, 3]))]
            takes = [kind_of(sort + "?" * (sort != "bool" and self.chance(0.3))) for sort in sorts]
            self._routine(name := phrases.fresh("routine"), takes, checks)
        arguments = [phrases.value(kind, rng.choice([0, 1])) for kind in self._routines[name]]
        holes = ", ".join(f"`{at}`" for at in range(len(arguments)))
        return Phrase("run", f"{name}({holes})" if arguments else name, arguments)

    def _run_by_word(self, checks):
        """Only a game that takes risks lets a word lead back to a routine that is running."""
        sorts = [sort for sort in SORTS_THAT_RUN if sort in self.world.sorts]
        sorts = [sort for sort in sorts if self._sorts_run.get(sort, True) or self.phrases.risk]
        if not sorts:
            return self._run_by_name(checks)
        if (sort := self.rng.choice(sorts)) not in self._sorts_run:
            self._sorts_run[sort] = False
            for word in self.world.some(self.world.literals[sort], 3):
                self._routine(word, [], checks)
            self._sorts_run[sort] = True
        word = self.phrases.hole(f"{sort}?", 1)
        is_bare = str(word) in self.world.literals[sort]  # which would have to name a routine
        return Phrase("run", "`0` if turns % 3 else none" if is_bare else "`0`", [word])
