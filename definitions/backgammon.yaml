name: Backgammon
about: Race your fifteen checkers round the board by the dice, and be the first to bear them all off.
players: [white, black]

rules:
  Goal: Bring all fifteen of your checkers home, and then bear them off the board before the other player does.
  The board: >
    There are 24 points. White moves from p24 down to p1, and white's home is p1 to p6. Black moves from p1 up to p24,
    and black's home is p19 to p24. "Pips to go" is how far a player's checkers still have to move, all added up.
  Your turn: >
    Roll two dice. Each die moves one checker that many points: two checkers, or the same one twice. A double gives four
    moves of that number.

    A checker may not land on a point that holds two or more of the other player's checkers.

    You must play as much of the roll as you can. If you can play either die but not both, play the higher. If you can
    play neither, you pass.
  Hitting: >
    Land on a point with just one of the other player's checkers, and you hit it: it goes to the bar.

    While you have a checker on the bar, you may move no other. It enters in the other player's home: with a 1, white
    enters on p24 and black on p1; with a 2, on p23 and p2; and so on.
  Bearing off: >
    While all your checkers on the board are home, a die may bear one off from exactly that many points from the end.
    A die that is too high for any of them bears off the one that is farthest back. Your last checker may go straight
    off, even if that leaves a die unplayed.
  Scoring: >
    A win counts 1.
    {"" if scoring == single else "It counts 2, a gammon, if the loser has borne off no checker."}
    {"It counts 3, a backgammon, if the loser also has a checker on the bar or in the winner's home."
    if scoring == backgammons else ""}
    There is no doubling cube.
  Typing a move: >
    Give the two points for each die, as in 13/11, bar/22 or 6/off. Several moves may share a line: 13/11 6/5, 24/18/13,
    8/5(2). Black may use the numbers on the board, as in 12/14, or count from black's own side as books do, so that
    13/11 is the same move.

options:
  scoring:
    default: single
    values: [single, gammons, backgammons]
    about: >
      With gammons, a win counts double if the loser has borne nothing off. With backgammons, such a win counts triple
      if the loser is also still on the bar or in the winner's home.

board:
  grid: square
  map: |
    p13 p14 p15 p16 p17 p18 B p19 p20 p21 p22 p23 p24 O
    p12 p11 p10 p9  p8  p7  B p6  p5  p4  p3  p2  p1  O
  legend: {
    p1: {name: p1}, p2: {name: p2}, p3: {name: p3}, p4: {name: p4}, p5: {name: p5}, p6: {name: p6},
    p7: {name: p7}, p8: {name: p8}, p9: {name: p9}, p10: {name: p10}, p11: {name: p11}, p12: {name: p12},
    p13: {name: p13}, p14: {name: p14}, p15: {name: p15}, p16: {name: p16}, p17: {name: p17}, p18: {name: p18},
    p19: {name: p19}, p20: {name: p20}, p21: {name: p21}, p22: {name: p22}, p23: {name: p23}, p24: {name: p24},
    B: {name: bar}, O: {name: off}}
  shared: cells

components:
  pieces: [checker]
  dice: {die: 1..6}

tables:
  track:  # by the pips still to go
    white: [off, p1..p6, p7..p12, p13..p18, p19..p24, bar]
    black: [off, p24..p19, p18..p13, p12..p7, p6..p1, bar]
  layout: {24: 2, 13: 5, 8: 3, 6: 5}

state:
  dice: bag of die
  both: {type: bool, lasts: turn}  # two different dice can both be played, so they must be

define:
  pips(c): index(track[me], c)
  rearmost: max(pips(c) for c in mine)
  movable: mine & bar if bar in mine else mine - off
  target(from, d): |
    if d < pips(from):
      let to = track[me][pips(from) - d]
      return to if count(to.pile, checker(other)) < 2 else none
    return off if rearmost <= 6 and (d == pips(from) or pips(from) == rearmost) else none
  playable(d): any(target(from, d) for from in movable)
  stuck: not any(playable(d) for d in dice)
  advance(from, to): |
    dice -= min(d for d in dice if d >= pips(from) - pips(to))
    if to != off and to in theirs:
      move(to, bar, checker(other))
    move(from, to, checker(me))
  stakes: |
    let loser = first(players - winners)
    if scoring == single or off in holding(loser):
      return 1
    return 3 if scoring == backgammons and any(index(track[loser], c) > 18 for c in holding(loser)) else 2

actions:
  opening_roll:
    about: White and black throw one die each. The higher starts, and plays both.
    says: >
      white throws {a} and black throws {b}, so {"white" if a > b else "black"} starts, and plays both dice.
    with: a in die, b in die if a != b
    do: |
      dice = [a, b]
      next = white if a > b else black
  roll:
    says: >
      {me} rolls {"a double {a}, which gives four moves" if a == b else "{a} and {b}"}.
    with: a in die, b in die
    do: dice = [a, a, a, a] if a == b else [a, b]
  move:
    about: Move a checker by one die.
    asks: {from: "Which checker do you move?", to: "Where to?"}
    says: >
      {me} {"bears a checker off from {from}" if to == off else "enters a checker from the bar on {to}" if from == bar
      else "moves a checker from {from} to {to}"}{", and hits {other}'s checker, which goes to the bar"
      if to != off and to in theirs else ""}.
    with: from in movable, to in set(target(from, d) for d in dice)
    do: advance(from, to)
    ensure: not (both and dice and stuck and mine - off)  # the last checker may leave a die unplayed
  first_of_two:  # only tried, never chosen
    with: from in movable, to in set(target(from, d) for d in dice)
    do: advance(from, to)
    ensure: not stuck
  pass:
    about: Give up a roll of which no die can be played.
    says: "{me} cannot play the roll, and passes."

setup:
  - by: players
    do: |
      for n in layout:
        for each in 1..layout[n]:
          put(checker(me), track[me][n])
  - about: Each player throws one die, until they differ. The higher starts, and plays those two dice.
    chance: opening_roll

turn:
  - {when: not dice, chance: roll}
  - when: count(dice) == 2
    says: >
      {"{me} can play only one die, and must play the {max(dice)}."
      if playable(max(dice)) and count(off.pile, checker(me)) < 14 and not can(first_of_two)
      else ""}
    do: |
      both = can(first_of_two)
      if not both and playable(max(dice)):
        dice -= min(dice)
  - {when: stuck, choose: pass}
  - {while: not stuck, choose: move}
  - says: '{"{me} cannot play the rest of the roll." if dice and played(move) and mine - off else ""}'
    do: dice = {}

end:
  - name: all borne off
    about: The first player to bear off all their checkers wins.
    says: >
      {winners} has borne off every checker, and {other} has borne off
      {"{count(off.pile, checker(other))}" if off in theirs else "none"}.
      {"That is a gammon, which counts double." if stakes == 2 else
      "That is a backgammon, which counts triple." if stakes == 3 else ""}
    when: not mine - off
    winner: me

payoff: stakes if me in winners else -stakes

display:
  style: stacks
  won: off
  show:
    to play: {value: dice, when: dice}
  show_each:
    pips to go: sum(pips(c) * count(c.pile, checker(me)) for c in mine)
  spellings:
    move:
      - '{"bar" if from == bar else "{pips(from)}"}/{"off" if to == off else "{pips(to)}"}'  # from the mover's side
      - >  # as the board is drawn. Black's numbers then rise, so they cannot be taken for the first kind
        {"bar" if from == bar else "{index(track[white], from)}"}/{"off" if to == off else "{index(track[white], to)}"}
