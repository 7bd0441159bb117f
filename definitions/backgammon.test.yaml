game: backgammon.yaml
examples:
  - name: the higher die of the opening roll starts, and plays both
    play: [opening_roll 1 3, move p17 p20, move p19 p20]
    expect: count(p20.pile) == 2 and me == white
  - name: the opening roll is never a double
    illegal: [opening_roll 4 4]
  - name: two checkers hold a point
    play: [opening_roll 5 1]
    legal: [move p13 p8, move p24 p23]
    illegal: [move p24 p19, move p13 p12]
  - name: a double is played four times
    given:
      - put(checker(white), p24)
      - put(checker(black), p1)
    play: [roll 3 3, move p24 p21, move p21 p18, move p18 p15, move p15 p12]
    expect: me == black
  - name: a lone checker is hit, and must enter before any other moves
    given:
      - put(checker(white), p24)
      - put(checker(black), {p1, p20})
    play: [roll 4 1, move p24 p20, move p20 p19, roll 2 6]
    expect: bar.piece == checker(black)
    legal: [move bar p2, move bar p6]
    illegal: [move p1]
  - name: a roll that cannot be played is passed
    given: |
      put(checker(white), {bar, p10})
      for n in 1..2:
        put(checker(black), {p19, p20})
    play: [roll 5 6]
    legal: [pass]
    illegal: [move]
  - name: a move that would strand the other die is not allowed
    given: |
      put(checker(white), {p24, p10})
      for n in 1..2:
        put(checker(black), {p18, p17, p3})
    play: [roll 6 1]
    legal: [move p24 p23, move p10 p4]
    illegal: [move p10 p9]
  - name: if only one die can be played, it is the higher
    given: |
      put(checker(white), p24)
      for n in 1..2:
        put(checker(black), p15)
    play: [roll 3 6]
    legal: [move p24 p18]
    illegal: [move p24 p21]
  - name: nothing is borne off until all are home
    given:
      - put(checker(white), {p7, p2})
      - put(checker(black), p24)
    play: [roll 2 1]
    illegal: [move p2 off]
  - name: a die that is too high bears off only the rearmost checker
    given:
      - put(checker(white), {p4, p3, p2})
      - put(checker(black), p24)
    play: [roll 6 2]
    legal: [move p4 off, move p2 off]
    illegal: [move p3 off]
  - name: bearing off the last checker wins
    given:
      - put(checker(white), {p1, p2})
      - put(checker(black), p24)
    play: [roll 6 6, move p2 off, move p1 off]
    winner: white
  - name: the last checker may go straight off with the six of a 6-1
    given: |
      put(checker(white), p2)
      for n in 1..14:
        put(checker(white), off)
      for n in 1..15:
        put(checker(black), p24)
    play: [roll 6 1, move p2 off]
    winner: white
