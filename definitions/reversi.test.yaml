game: reversi.yaml
examples:
  - name: black has four ways to open
    legal: [place d3, place c4, place f5, place e6]
    illegal: [place c3, place e3, pass]
  - name: every outflanked run turns, and no other
    given: |
      put(disc(black), {a4, d1})
      put(disc(white), {a2, a3, b1, c1, b2})
    play: [place a1]
    expect: "holding(white) == {b2}"
  - name: a turned disc turns no others
    given: |
      put(disc(black), {c1, b3})
      put(disc(white), {b1, b2})
    play: [place a1]
    expect: "holding(white) == {b2}"
  - name: a player who cannot place passes
    given: |
      put(disc(white), a1)
      put(disc(black), b1)
    illegal: [place]
    legal: [pass]
  - name: the game ends when neither can place, though the board is not full
    play: [place e6, place f4, place e3, place f6, place g5, place d6, place e7, place f5, place c5]
    expect: count(holding(black)) == 13
    winner: black
  - name: equal counts draw
    given: |
      put(disc(black), a1)
      put(disc(white), {b1, f8, g8, h8})
    play: [place c1]
    winner: draw
