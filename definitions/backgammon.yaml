name: Backgammon
about: >
  Race your fifteen checkers home and bear them off. White runs from p24 down to p1, and black the other way; the last
  six points are home. Each die moves one checker that far, and a double gives four moves. You may not land on two or
  more of the other's checkers. Land on a lone one, and it goes to the bar, from where it must enter again before its
  owner moves any other. Play both dice if you can, and if only one or the other, the higher. With all your checkers
  home, a die bears one off from exactly that far, or your rearmost if the die is more than it needs.
  There is no doubling cube.
players: [white, black]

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
    with: a in die, b in die if a != b
    do: |
      dice = [a, b]
      next = white if a > b else black
  roll:
    with: a in die, b in die
    do: dice = [a, a, a, a] if a == b else [a, b]
  move:
    about: Move a checker by one die.
    with: from in movable, to in set(target(from, d) for d in dice)
    do: advance(from, to)
    ensure: not (both and dice and stuck)
  first_of_two:  # only tried, never chosen
    with: from in movable, to in set(target(from, d) for d in dice)
    do: advance(from, to)
    ensure: not stuck
  pass:
    about: Give up a roll of which no die can be played.

setup:
  - by: players
    do: |
      for n in layout:
        for each in 1..layout[n]:
          put(checker(me), track[me][n])
  - chance: opening_roll

turn:
  - {when: not dice, chance: roll}
  - when: count(dice) == 2
    do: |
      both = can(first_of_two)
      if not both and playable(max(dice)):
        dice -= min(dice)
  - {when: stuck, choose: pass}
  - {while: not stuck, choose: move}
  - do: dice = {}

end:
  - name: all borne off
    when: not mine - off
    winner: me

payoff: stakes if me in winners else -stakes

display:
  style: stacks
  show:
    to play: {value: dice, when: dice}
  show_each:
    pips to go: sum(pips(c) * count(c.pile, checker(me)) for c in mine)
