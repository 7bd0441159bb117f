name: Liar's dice
about: Bid on the dice that are hidden under everyone's cups, and catch the others bluffing.
players: {names: [red, blue, green, yellow, purple, orange], count: 2..6}

rules:
  Goal: Be the last player who still has a die.
  A round: >
    Each player starts with {"one die" if dice == 1 else "{dice} dice"}, numbered 1 to {sides}.
    {"(At a table it is usual to start with five.)" if dice == 1 else ""}
    At the start of each round, everyone rolls all that they have under a cup, and looks only at their own. Red opens
    the first round with a bid. Then you take turns, and each must either bid higher or challenge.
  Bids: >
    A bid is a number of dice and a face. It claims that at least so many dice show that face, under all the cups
    together. The {sides}s are wild: they count as whichever face was bid. For a bid on {sides}s, only {sides}s count.

    A higher bid names more dice, of any face, or as many dice of a higher face. You may bid what you do not believe,
    but never more dice than are in play.
  A challenge: >
    If you doubt the last bid, challenge it. All the cups are lifted, and the dice of that face are counted, with the
    wild ones. If there are at least as many as were bid, you lose a die. If there are fewer, the bidder loses one.

    A player with no dice is out. {"With one die each, the first challenge decides the game."
    if dice == 1 and count(players) == 2 else
    "If the game goes on, whoever lost the die opens the next round{
    '' if count(players) == 2 else ', or if they are out, the next player who is still in'}."}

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
    about: A die is rolled under the cup.
    says: "{me} rolls {d ? a die}."
    with: d in die
    seen_by: me
    do: cup[me] += d
  bid:
    about: Claim that there are at least this many dice of this face, wild ones included.
    asks: {n: "At least how many dice do you bid?", d: "Showing which face?"}
    says: >
      {me} bids at least {n} {"die" if n == 1 else "dice"} showing {d}.
    with: n in 1..all_dice if n <= in_play, d in die
    when: not bidder or n > quantity or n == quantity and d > face
    do: |
      bidder = me
      quantity = n
      face = d
  challenge:
    about: Lift the cups. If the bid was true you lose a die, and otherwise the bidder does.
    says: >
      {me} challenges {bidder}'s bid of {quantity} {"die" if quantity == 1 else "dice"} showing {face}.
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
  - says: '{"" if left[me] else "{me} has no dice, and sits out."}'
  - when: left[me] > 0
    choose: [bid, challenge]
  # Only a challenge leaves every cup empty.
  - says: >
      {"" if any(count(cup[p]) for p in players) else
      "The cups are lifted: {'{p} shows {shown[p]}' for p in players if shown[p]}."}
  - says: >
      {"" if any(count(cup[p]) for p in players) else
      "That makes {count(d for p in players for d in shown[p] if d == face or d == sides)}
      {'die' if count(d for p in players for d in shown[p] if d == face or d == sides) == 1 else 'dice'}
      showing {face}{'' if face == sides else ' or a wild {sides}'}. The bid of {quantity} was
      {'true' if count(d for p in players for d in shown[p] if d == face or d == sides) >= quantity else 'false'},
      so {next} loses a die, and {'has {left[next]} left' if left[next] else 'is out'}."}

end:
  - name: last player with dice
    about: When only one player has any dice left, that player wins.
    says: >
      Only {winners} is still in, with {in_play} {"die" if in_play == 1 else "dice"} left.
    when: count(p for p in players if left[p] > 0) == 1
    winner: best(left[p] for p in players)

measures:
  dice_left: left[me]

display:
  show:
    dice in play: in_play
    wild: {value: sides, as: dice}
    bid: {value: "bag(face for n in 1..quantity)", as: dice, when: bidder}
    bid by: {value: bidder, when: bidder}
  show_each:
    cup: {value: "cup[me]", when: "cup[me]"}
    last shown: {value: "shown[me]", when: "shown[me]"}
