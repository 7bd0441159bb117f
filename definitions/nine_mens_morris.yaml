name: Nine Men's Morris
about: >
  Take turns to place your nine men on empty points, and after that to slide one along a line to the next point.
  Three of your men along one line are a mill. Whenever you close a mill, remove one of the other player's men:
  not one in a mill, unless all are. With only three men left you may fly to any empty point.
  You lose with two men, or with no move. The same position for the third time, or fifty moves each with no mill, is a draw.
players: [white, black]
options:
  men: {default: 9, range: 3..11, about: The men that each player has.}
  flying: {default: true, about: A player with three men may move to any empty point.}

board:
  grid: graph
  map: |
    . - - . - - .
    - . - . - . -
    - - . . . - -
    . . . - . . .
    - - . . . - -
    - . - . - . -
    . - - . - - .
  links:
    - a1-d1-g1-g4-g7-d7-a7-a4-a1
    - b2-d2-f2-f4-f6-d6-b6-b4-b2
    - c3-d3-e3-e4-e5-d5-c5-c4-c3
    - a4-b4-c4
    - e4-f4-g4
    - d1-d2-d3
    - d5-d6-d7
components: {pieces: [man]}

tables:
  mills:
    outer: {1: a1..g1, 2: g1..g7, 3: a7..g7, 4: a1..a7}
    middle: {1: b2..f2, 2: f2..f6, 3: b6..f6, 4: b2..b6}
    inner: {1: c3..e3, 2: e3..e5, 3: c5..e5, 4: c3..c5}
    across: {1: d1..d3, 2: e4..g4, 3: d5..d7, 4: a4..c4}

state:
  in_hand: {type: 0..men, per: player, start: men}
  quiet_turns: 0..100  # slides since the last mill

define:
  men_left(p): in_hand[p] + count(holding(p))
  in_mills(p): union(set(mills[m][n]) for m in mills for n in 1..4 if not set(mills[m][n]) - holding(p))
  removable: (theirs - in_mills(other)) if theirs - in_mills(other) else theirs

actions:
  place:
    about: Place a man from your hand on an empty point.
    when: in_hand[me] > 0
    with: to in empty
    do: ["in_hand[me] -= 1", "put(man(me), to)"]
  move:
    about: Once all your men are placed, slide one to the next point, or fly anywhere if you have only three.
    when: in_hand[me] == 0
    with: from in mine, to in (empty if flying and count(mine) == 3 else around(from) & empty)
    do: [quiet_turns += 1, "move(from, to)"]
  remove:
    about: After closing a mill, take one of the other player's men off the board.
    with: at in removable
    do: [quiet_turns = 0, clear(at)]

turn:
  - choose: [place, move]
  - name: mill
    when: last.to in in_mills(me)
    choose: remove

end:
  - {name: two men left, when: men_left(other) < 3, winner: me}
  - {name: blocked, when: "not can(place, other) and not can(move, other)", winner: me}
  - {name: fifty moves, when: quiet_turns >= 100, winner: draw}
  - {name: threefold repetition, when: repeats(in_hand) >= 2, winner: draw}

display:
  show_each:
    in hand: {value: "in_hand[me]", as: tokens}
