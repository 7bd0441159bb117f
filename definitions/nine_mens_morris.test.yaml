game: nine_mens_morris.yaml
examples:
  - name: men are placed before any moves
    play: [place a1, place g7]
    expect: in_hand[white] == 8
    illegal: [move, place a1]
  - name: closing a mill removes a man
    play: [place a1, place b2, place d1, place d2, place g1, remove d2]
    expect: ["holding(black) == {b2}", me == black]
  - name: a row across the middle is no mill
    play: [place b4, place a1, place c4, place a7, place e4]
    illegal: [remove]
  - name: a man in a mill is safe while others are not
    given: ["put(man(white), {a1, d1})", "put(man(black), {a7, d7, g7, b4})"]
    play: [place g1]
    legal: [remove b4]
    illegal: [remove a7]
  - name: when all are in mills, any may go
    given: ["put(man(white), {a1, d1})", "put(man(black), {a7, d7, g7})"]
    play: [place g1]
    legal: [remove a7]
  - name: two mills at once remove one man
    given: ["put(man(white), {d1, g1, a4, a7})", "put(man(black), {b2, d2, f4})"]
    play: [place a1, remove b2]
    expect: me == black
  - name: a man slides along a line, and three men fly
    given: |
      put(man(white), {a1, d2, c5, f6})
      put(man(black), {g7, e3, b6})
      for p in players:
        in_hand[p] = 0
    play: [move a1 a4]
    legal: [move g7 a1]
  - name: without flying, three men still slide
    options: {flying: false}
    given: ["put(man(white), {a1, d2, c5})", "in_hand[white] = 0"]
    legal: [move a1 a4]
    illegal: [move a1 g7, move a1 b2]
  - name: two men lose
    given: ["put(man(white), {a1, d1})", "put(man(black), {a7, b4, f4})", "in_hand[black] = 0"]
    play: [place g1, remove a7]
    winner: white
  - name: a player who cannot move loses
    given: ["put(man(white), {d1, a4, g4})", "put(man(black), {a1, a7, g1, g7})", "in_hand[black] = 0"]
    play: [place d7]
    winner: white
  - name: the same position for the third time is a draw
    given: |
      put(man(white), {a1, d2, c5, f6})
      put(man(black), {g7, e3, b6, c3})
      for p in players:
        in_hand[p] = 0
    play: [move a1 a4, move g7 g4, move a4 a1, move g4 g7, move a1 a4, move g7 g4, move a4 a1, move g4 g7]
    winner: draw
  - name: fifty moves each with no mill are a draw
    given: ["put(man(white), {a1, d2, c5, f6})", "in_hand[white] = 0", quiet_turns = 99]
    play: [move a1 a4]
    winner: draw
