name: Liar's dice
about: >
  Everyone rolls dice under a cup, and looks only at their own. A bid claims that all the cups together hold at least
  so many of a face, and the highest face is wild. In turn, bid more dice, or as many of a higher face, or challenge
  the last bid. Then the cups are lifted: whoever was wrong loses a die, and opens the next round. The last player with
  a die wins. One die each makes a single round; at a table it is usual to start with five.
players: {names: [red, blue, green, yellow, purple, orange], count: 2..6}

options:
  dice: {default: 1, range: 1..6, about: How many dice each player starts with.}
  sides: {default: 6, range: 2..12, about: How many faces a die has. The highest is wild.}

components:
  dice: {die: 1..sides}

state:
  left: {type: 0..dice, per: player, start: dice}
  cup: {type: bag of die, per: player, seen_by: owner}
  shown: {type: bag of die, per: player}  # at the latest challenge
  bidder: player
  quantity: 0..all_dice
  face: die

define:
  all_dice: dice * count(players)
  in_play: sum(left[p] for p in players)
  found: count(d for p in players for d in cup[p] if d == face or d == sides)

actions:
  roll:
    with: d in die
    seen_by: me
    do: cup[me] += d
  bid:
    about: Claim that there are at least this many dice of this face, wild ones included.
    with: n in 1..all_dice if n <= in_play, d in die
    when: not bidder or n > quantity or n == quantity and d > face
    do: |
      bidder = me
      quantity = n
      face = d
  challenge:
    about: Lift the cups. If the bid was true you lose a die, and otherwise the bidder does.
    when: bidder
    do: |
      let loser = me if found >= quantity else bidder
      left[loser] -= 1
      next = loser
      bidder = none
      for p in players:
        shown[p] = cup[p]
        cup[p] = {}

turn:
  - when: not bidder
    by: players
    while: count(cup[me]) < left[me]
    chance: roll
  - when: left[me] > 0
    choose: [bid, challenge]

end:
  - name: last player with dice
    when: count(p for p in players if left[p] > 0) == 1
    winner: best(left[p] for p in players)

display:
  show:
    dice in play: in_play
    wild: {value: sides, as: dice}
    bid: {value: "bag(face for n in 1..quantity)", as: dice, when: bidder}
    bid by: {value: bidder, when: bidder}
  show_each:
    cup: {value: "cup[me]", when: "cup[me]"}
    last shown: {value: "shown[me]", when: "shown[me]"}
