"""Learns a game's `Value` by self-play, and finds by a trial how far the search's playouts should then go."""

import os
import struct
from math import sqrt
from random import Random
from statistics import fmean
from typing import Any, cast

from gamedef.bots.budget import SLICE_WORK, UNLIMITED
from gamedef.bots.lessons import Progress, lesson
from gamedef.bots.search.features import FeatureTable
from gamedef.bots.search.hosts.native import NativeHost
from gamedef.bots.search.hosts.scores import compile_score, find_score, teams_by_seat
from gamedef.bots.search.kernel.learner import Example, Learner, RowStats
from gamedef.bots.search.kernel.playouts import TO_THE_DEAL, TO_THE_END, TO_THE_TURN
from gamedef.bots.search.kernel.subset import LANES, Vector
from gamedef.bots.search.kernel.trial import AT_RANDOM, BY_PLAYOUTS, BY_VALUE, Trial
from gamedef.bots.search.kernel.value import NO_SCORE, PAYOFF, SCORE, Value
from gamedef.bots.search.model import SearchModel
from gamedef.bots.search.simulator import Simulator
from gamedef.bots.search.training import _new_playouts
from gamedef.dsl.program import Decide
from gamedef.runtime.game import LoadedGame

E=lambda k,d: float(os.environ.get(k,d))
LEARNING_WORK = int(E("W",4)*1e9)
TRIAL_WORK = int(E("T",1)*1e9)
HEADER = struct.Struct("<qd")

class Network:
    def __init__(self, model: SearchModel) -> None:
        program = model.program
        self.table = FeatureTable(model.layout, engine=True)
        self.lead_input = len(self.table.keys)
        waits = [at for at, step in enumerate(program.steps) if isinstance(step, Decide)]
        numbers = {at: self.lead_input + 1 + number for number, at in enumerate(waits)}
        self.step_inputs = [numbers.get(at, self.lead_input + 1 + len(waits)) for at in range(len(program.steps))]
        self.inputs = self.lead_input + 2 + len(waits)
        self.rows = self.inputs + 2 + len(program.players)
        seats = range(len(program.players))
        self.turned = [row for seat in seats for row in (*self.table.turned(seat), *range(self.lead_input, self.inputs))]
        score = find_score(program)
        self.code = score and compile_score(model.layout, score)
        self.reach, self.scale, self.weights = TO_THE_END, 1.0, b""

    def value(self, simulator: Simulator) -> Value:
        host, rules, program = simulator.host, simulator.rules, simulator.model.program
        value = host.new(Value)
        value.rules, value.features, value.has_payoff = rules, self.table.on(host), program.has_payoff
        value.inputs, value.lead_input, value.scale = self.inputs, self.lead_input, self.scale
        value.step_inputs, value.turned = simulator.int64s(self.step_inputs), simulator.int64s(self.turned)
        value.weights, value.hidden = host.array(Vector, self.rows), host.array(Vector, 2)
        memoryview(cast(Any, value.weights)).cast("B")[: len(self.weights)] = self.weights
        value.sides, value.scores = simulator.int64s(teams_by_seat(program)), host.array(int, rules.players)
        value.leads, value.values = host.array(float, rules.players), host.array(float, rules.players)
        value.by_move = host.array(float, rules.list_capacity)
        value.saved, value.remembered = host.array(int, rules.size), host.array(int, rules.size)
        if self.code:
            value.read_score = cast(NativeHost, host).link(*self.code, "scores")
            value.scoring = PAYOFF if program.has_payoff else SCORE
        return value


def learn_value(game: LoadedGame, simulator: Simulator) -> None:
    model = simulator.model
    if "value" not in model.training:
        n = model.training["value"] = Network(model)
        import pickle,time
        f = f"/tmp/v_{game.name}{game.identity[1:]}.pk"
        if os.environ.get("KEEP") and os.path.exists(f):
            n.reach,n.scale,n.weights=pickle.load(open(f,"rb"))
        else:
            _learn(Simulator(game, simulator.native), n)
            pickle.dump((n.reach,n.scale,n.weights),open(f,"wb"))
        n.reach=int(E("REACH",n.reach))


def _learn(simulator, network):
    import time
    host, rules, model = simulator.host, simulator.rules, simulator.model
    simulator.reserve_moves(4096)
    trial = host.new(Trial)
    trial.rules, trial.value, trial.playouts = rules, (value := network.value(simulator)), _new_playouts(simulator)
    trial.start, trial.work_limit = simulator.int64s(model.start), UNLIMITED
    def play(n,a,b): return simulator.attempt(lambda: simulator.call(Trial.play, trial, n%rules.players,a,b), n)
    squares, width, choices, deals = [], 0, 0,0
    for n in range(100):
        if play(n,AT_RANDOM,AT_RANDOM):
            squares += [x*x for x in value.values[:rules.players]]
        width=max(width,trial.most_features); choices+=trial.choices; deals+=trial.deals
    if value.scoring==SCORE or model.program.has_payoff:
        value.scale=network.scale=max(1.0,sqrt(fmean(squares or [0])))
    rng=Random(0)
    w=value.weights
    for r in range(network.inputs): w[r][:]=[0]*LANES
    w[network.inputs][:]=[rng.uniform(-.1,.1)+E("B",0) for _ in range(LANES)]
    w[network.inputs+1][:]=[-1e30]*4+[0]*(LANES-4)
    for k in range(rules.players): w[network.inputs+2+k][:]=[rng.uniform(-1,1)*E("O",.1) for _ in range(LANES)]
    L=host.new(Learner); L.rules,L.value,L.start=rules,value,trial.start
    L.gradients,L.stats=host.array(Vector,network.rows),host.array(RowStats,network.rows)
    size=1<<int(E("RING",14)); L.mask=size-1; L.width=width+width//4+8
    L.examples,L.rows,L.amounts=host.array(Example,size),host.array(int,size*L.width),host.array(float,size*L.width)
    L.leads,L.targets,L.returns=host.array(float,size*rules.players),host.array(float,size*rules.players),host.array(float,rules.players)
    t=time.process_time(); done=0; n=0
    while done<LEARNING_WORK:
        share=done/LEARNING_WORK; n+=1
        L.rate=E("R",.015)*(1.02-share); L.exploration=E("X",.1)*(1.2-share)
        simulator.attempt(lambda: simulator.call(Learner.learn,L,SLICE_WORK),n<<32); done+=rules.work
    network.weights=bytes(memoryview(w).cast("B")[:network.rows*LANES*4])
    print(f"[inputs {network.inputs} active {width} choices {choices/100} deals {deals/100} scoring {value.scoring} scale {value.scale:.1f} games {L.games} ex {L.example_count} {time.process_time()-t:.1f}s]")
    t=time.process_time(); out=[]
    for way in (BY_VALUE,AT_RANDOM,BY_PLAYOUTS):
        rs=[];done=0;ch=0;sc=[]
        for n in range(400):
            if done>(TRIAL_WORK if way==BY_PLAYOUTS else TRIAL_WORK//10): break
            if play(n,way,BY_VALUE): rs.append(rules.state[rules.returns_at+n%rules.players]); sc.append(value.scores[0])
            done+=rules.work; ch+=trial.choices
        if way==BY_VALUE: trial.choice_work=int(TRIAL_WORK/32/(ch/n/len(set(teams_by_seat(model.program))))); 
        out.append(f"{fmean(rs or [0]):.2f} of {len(rs)}/{n} score {fmean(sc or [0]):.1f} len {ch/n:.0f}")
    print("[",out,f"{time.process_time()-t:.1f}s]",flush=True)
    network.reach=TO_THE_TURN
