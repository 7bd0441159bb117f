name: Nine Men's Morris
about: Line up three of your men to take one of the other player's, until they have too few or cannot move.
players: [white, black]

rules:
  Goal: Leave the other player with only two men, or with no move.
  Placing: >
    The board has 24 points, joined by lines, and starts empty. Each player has {men} men in hand. White begins, and
    then you take turns. While you have a man in hand, you must put one on any empty point.
  Moving: >
    Once all your men are placed, your turn is to slide one along a line to the next point, which must be empty. You may
    not pass.
    {"If you have just three men, they can fly: move one to any empty point, however far." if flying else
    "Men never jump, however few are left."}
  Mills: >
    Three of your men along one straight line of the board are a mill. There are no diagonal mills, and no line crosses
    the middle of the board.

    Whenever the man that you place or move makes a mill, you must take one of the other player's men off the board, for
    good. You take only one, even if you made two mills at once. You may not take a man that is in a mill, unless all
    their men on the board are in mills.

    You may move a man out of a mill, and move it back on a later turn to make the mill again.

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
    asks: {to: "Where do you put a man?"}
    says: >
      {me} puts {"their last man" if in_hand[me] == 1 else "a man"} on {to}.
    when: in_hand[me] > 0
    with: to in empty
    do: ["in_hand[me] -= 1", "put(man(me), to)"]
  move:
    about: Once all your men are placed, move one to an empty point.
    asks: {from: "Which man do you move?", to: "Where to?"}
    says: >
      {me} {"slides" if to in around(from) else "flies"} a man from {from} to {to}.
    when: in_hand[me] == 0
    with: from in mine, to in (empty if flying and count(mine) == 3 else around(from) & empty)
    do: [quiet_turns += 1, "move(from, to)"]
  remove:
    about: After making a mill, take one of the other player's men off the board.
    asks: {at: "Which of the other player's men do you take?"}
    says: "{me} takes the man on {at}, which leaves {other} with {men_left(other) - 1}."
    with: at in removable
    do: [quiet_turns = 0, clear(at)]

turn:
  - choose: [place, move]
  - name: mill
    says: "{me} has made a mill."
    when: last.to in in_mills(me)
    choose: remove

end:
  - name: two men left
    about: You lose when you are down to two men, counting any in your hand.
    says: "{other} is down to two men, which is too few for a mill. {me} still has {men_left(me)}."
    when: men_left(other) < 3
    winner: me
  - name: blocked
    about: You lose if it is your turn and you have no move.
    says: All {men_left(other)} of {other}'s men are hemmed in, so {other} cannot move.
    when: not can(place, other) and not can(move, other)
    winner: me
  - name: fifty moves
    about: The game is a draw if each player makes fifty moves in a row with no mill. Placing a man does not count.
    says: "Each player has moved fifty times with no mill. Men left: white {men_left(white)}, black {men_left(black)}."
    when: quiet_turns >= 100
    winner: draw
  - name: threefold repetition
    about: The game is a draw when the same position comes up for the third time, with the same player to move.
    says: "The same position has come up three times. Men left: white {men_left(white)}, black {men_left(black)}."
    when: repeats(in_hand) >= 2
    winner: draw

display:
  won: union(in_mills(p) if men_left(after(p)) < 3 else holding(p) & around(holding(after(p))) for p in winners)
  show_each:
    in hand: {value: "in_hand[me]", as: tokens}
