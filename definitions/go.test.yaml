game: go.yaml
examples:
  - name: a group with no liberty is captured
    given: ["put(stone(white), {a1, b1})", "put(stone(black), {a2, b2})"]
    play: [place c1]
    expect: not holding(white)
    legal: [place a1, place b1]
  - name: suicide is not allowed, of one stone or of several
    given: ["put(stone(white), {a2, b1, g9, h8, i8})", "put(stone(black), i9)"]
    illegal: [place a1, place h9]
  - name: a stone that captures is no suicide, and the ko cannot be retaken at once
    given: ["put(stone(white), {a2, b1})", "put(stone(black), {b2, c1})"]
    play: [place a1]
    expect: not b1.piece
    illegal: [place b1]
  - name: the ko can be retaken after a move elsewhere
    given: ["put(stone(white), {a2, b1})", "put(stone(black), {b2, c1})"]
    play: [place a1, place e5, place f5, place b1]
    expect: not a1.piece
    illegal: [place a1]
  - name: a snapback is no ko
    given: ["put(stone(white), {a1, a3, b3, c2, c1})", "put(stone(black), {b2, b1})"]
    play: [place a2, place a1]
    expect: not holding(black)
  - name: one pass does not end the game
    play: [pass, place e5, pass]
    legal: [pass]
  - name: stones and the points that they surround score, and shared points do not
    options: {size: 5, komi_halves: 9}
    given: ["put(stone(black), column(3))", "put(stone(white), {d5, d4, e4})"]
    play: [pass, pass]
    expect: [count(area(black)) == 15, count(area(white)) == 4]
    winner: black
  - name: komi decides an even game
    play: [pass, pass]
    winner: white
  - name: a whole komi allows a draw
    options: {size: 3, komi_halves: 18}
    play: [place b2, pass, pass]
    winner: draw
  - name: a stone that brings back an earlier position is refused
    options: {size: 2}
    play: [place a1, place b2, place b1, place a2, place a1, place b1]
    illegal: [place a1]
    legal: [pass]
