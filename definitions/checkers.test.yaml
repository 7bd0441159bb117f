game: checkers.yaml
examples:
  - name: a man steps diagonally forward
    expect: [count(mine) == 12, count(theirs) == 12]
    legal: [move c3 b4, move c3 d4]
    illegal: [move c3 c4, move b2]
  - name: a jump is compulsory
    play: [move c3 d4, move f6 e5]
    legal: [jump d4 f6]
    illegal: [move]
  - name: a man neither steps nor jumps backward
    given: ["put(man(black), d4)", "put(man(white), c3)"]
    illegal: [jump, move d4 e3]
  - name: a king does both
    given: ["put(king(black), d4)", "put(man(white), {c3, h8})"]
    play: [jump d4 b2, move h8 g7]
    legal: [move b2 a1, move b2 c3]
    illegal: [move b2 d4]
  - name: the piece that jumped goes on, and no other
    given: ["put(man(black), {a1, h2})", "put(man(white), {b2, d4, g3})"]
    play: [jump a1 c3]
    expect: [me == black, not b2.piece]
    legal: [jump c3 e5]
    illegal: [jump h2, move]
  - name: the shorter of two series may be chosen
    given: ["put(man(black), {a1, h2})", "put(man(white), {b2, d4, g3})"]
    play: [jump h2 f4]
    expect: me == white
  - name: being crowned ends the turn
    given: ["put(man(black), b6)", "put(man(white), {c7, e7})"]
    play: [jump b6 d8]
    expect: [d8.piece == king(black), me == white]
  - name: taking the last piece wins
    given: ["put(man(black), c3)", "put(man(white), d4)"]
    play: [jump c3 e5]
    winner: black
  - name: a player who is blocked loses
    given: ["put(man(black), {g1, a1})", "put(man(white), h2)"]
    play: [move a1 b2]
    winner: black
  - name: the same position for the third time is a draw
    given: ["put(king(black), g1)", "put(king(white), b8)"]
    play: [move g1 h2, move b8 a7, move h2 g1, move a7 b8, move g1 h2, move b8 a7, move h2 g1, move a7 b8]
    winner: draw
  - name: forty moves each by kings alone are a draw
    given: ["put(king(black), g1)", "put(king(white), b8)", quiet_turns = 79]
    play: [move g1 h2]
    winner: draw
  - name: a man's step starts the count again
    given: ["put(man(black), g1)", "put(king(white), b8)", quiet_turns = 79]
    play: [move g1 h2]
    expect: quiet_turns == 0
