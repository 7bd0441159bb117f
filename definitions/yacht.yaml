name: Yacht
about: >
  Throw five dice, up to three times, each time picking up only those that you want to throw again. Then score them in
  a box of your sheet that is still open, even if that gives nothing. Ones to sixes score the dice of that face. Choice
  scores all the dice, and so do four of a kind and a full house (three alike and two alike) if you have them. The
  little straight, 1 to 5, and the big one, 2 to 6, score 30. A yacht, five alike, scores 50. When the sheets are full,
  the highest total wins.
players: {names: [red, blue, green, yellow, purple, orange], count: 2..6}

options:
  throws: {default: 3, range: 1..9, about: The most throws in one turn.}

types:
  box: [ones, twos, threes, fours, fives, sixes, choice, four_of_a_kind, full_house, little_straight, big_straight, yacht]

components:
  dice: {die: 1..6}

tables:
  face_of: {ones: 1, twos: 2, threes: 3, fours: 4, fives: 5, sixes: 6}

state:
  dice: {type: bag of die, lasts: turn}
  in_cup: {type: 0..5, start: 5, lasts: turn}
  throws_left: {type: 0..throws, start: throws - 1, lasts: turn}
  open: {type: set of box, per: player, start: box}
  sheet: {type: 0..50, per: [player, box]}

define:
  most_alike: max(count(dice, face) for face in die)
  total(p): sum(sheet[p, b] for b in box)
  worth(b): |
    if b in face_of:
      return face_of[b] * count(dice, face_of[b])
    elif b == four_of_a_kind:
      return sum(dice) if most_alike >= 4 else 0
    elif b == full_house:
      return sum(dice) if count(set(dice)) <= 2 and most_alike != 4 else 0
    elif b == little_straight:
      return 30 if most_alike == 1 and 6 not in dice else 0
    elif b == big_straight:
      return 30 if most_alike == 1 and 1 not in dice else 0
    elif b == yacht:
      return 50 if most_alike == 5 else 0
    return sum(dice)

actions:
  roll:
    with: face in die
    do: |
      in_cup -= 1
      dice += face
  pick:
    about: Put a die that shows this face back in the cup.
    with: face in set(dice)
    when: throws_left > 0
    do: |
      dice -= face
      in_cup += 1
  throw:
    about: Throw the dice that you have picked up.
    when: in_cup > 0
    do: throws_left -= 1
  score:
    about: Fill a box of your sheet, which ends your turn.
    with: b in open[me]
    when: in_cup == 0
    do: |
      open[me] -= b
      sheet[me, b] = worth(b)

turn:
  - while: not played(score)
    phases:
      - {when: not played(pick), times: in_cup, chance: roll}
      - choose: [pick, throw, score]

end:
  - name: sheets full
    when: not open[next]
    winner: best(total(p) for p in players)

display:
  show:
    dice: dice
    in the cup: {value: in_cup, glyph: cube, when: in_cup > 0}
    throws left: throws_left
  show_each:
    sheet: {with: b in box, value: "none if b in open[me] else sheet[me, b]"}
    total: total(me)
