name: Yacht
about: >
  Throw five dice for alike faces and straights, and fill the twelve boxes of your score sheet for the highest total.
players: {names: [red, blue, green, yellow, purple, orange], count: 2..6}

rules:
  Goal: >
    Have the highest total when every sheet is full. A sheet has twelve boxes, and you fill one in each turn.
  Your turn: >
    Red begins. All five dice are thrown for you.
    {"There is no second throw." if throws == 1 else
    "You may throw again {'once' if throws == 2 else 'twice' if throws == 3 else '{throws - 1} times'}."}
    {"" if throws == 1 else "To do so, pick up the dice that you do not want, one at a time, and then throw them."}
    {"" if throws == 1 else "A die that you have picked up must be thrown."}
    {"" if throws < 3 else "One that you kept before may be picked up later."}

    {"Then score" if throws == 1 else "After any throw you may stop, and after the last you must. Score"} the dice in
    one of your open boxes. Any open box will do, but it scores 0 if the dice do not fit it. A box is filled only once.
  The boxes: >
    Ones, twos, threes, fours, fives and sixes: the sum of the dice that show that face.

    Choice: the sum of all five dice, whatever they show.

    Four of a kind: at least four dice alike. It scores the sum of
    {"four of them, and never the fifth die" if scoring == traditional else "all five dice"}.

    Full house: three of one face and two of another. It scores the sum of all five dice. Five alike
    {"do not count" if scoring == traditional else "also count"} as a full house.

    Little straight: 1, 2, 3, 4 and 5. It scores 30.

    Big straight: 2, 3, 4, 5 and 6. It scores 30.

    Yacht: all five dice alike. It scores 50.

options:
  throws: {default: 3, range: 1..9, about: The most throws in one turn.}
  scoring:
    default: generous
    values: [generous, traditional]
    about: In traditional scoring, four of a kind counts only four dice, and five alike are no full house.

types:
  box: [ones, twos, threes, fours, fives, sixes,
        choice, four_of_a_kind, full_house, little_straight, big_straight, yacht]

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
    elif b == four_of_a_kind and scoring == traditional:
      return sum(4 * face for face in set(dice) if count(dice, face) >= 4)
    elif b == full_house and scoring == traditional and most_alike == 5:
      return 0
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
    about: One die from the cup is rolled.
    says: "{me} rolls {face}."
    with: face in die
    do: |
      in_cup -= 1
      dice += face
  pick:
    about: Put a die that shows this face back in the cup, to throw it again.
    asks: {face: "Which die do you pick up?"}
    says: "{me} picks up a {face}."
    with: face in set(dice)
    when: throws_left > 0
    do: |
      dice -= face
      in_cup += 1
  throw:
    about: Throw the dice that you have picked up.
    says: >
      {me} throws {"one die" if in_cup == 1 else "{in_cup} dice"} again{", and keeps the {dice}" if dice else ""}.
    when: in_cup > 0
    do: throws_left -= 1
  score:
    about: Fill a box of your sheet, which ends your turn.
    asks: {b: "Which box do you fill?"}
    says: "{me} scores {worth(b)} in {b}, for a total of {total(me) + worth(b)}."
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
    about: When every box is filled, the highest total wins. A tie shares the win, or is a draw if everyone ties.
    when: not open[next]
    winner: best(total(p) for p in players)

measures:
  score: total(me)
  box: {with: b in box, value: "sheet[me, b]"}

display:
  show:
    dice: dice
    in the cup: {value: in_cup, glyph: cube, when: in_cup > 0}
    throws left: throws_left
  show_each:
    sheet: {with: b in box, value: "none if b in open[me] else sheet[me, b]"}
    total: total(me)
