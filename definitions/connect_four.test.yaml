game: connect_four.yaml
examples:
  - name: a disc falls to the lowest empty cell
    play: [drop d1]
    legal: [drop d2, drop c1]
    illegal: [drop d1, drop d3, drop c2]
  - name: a full column takes no more
    play: [drop a1, drop a2, drop a3, drop a4, drop a5, drop a6]
    expect: not landings & column(1)
  - name: four up a column win
    play: [drop a1, drop b1, drop a2, drop b2, drop a3, drop b3, drop a4]
    winner: red
  - name: four on a diagonal win
    given: |
      put(disc(red), {a1, b2, c3, d1})
      put(disc(yellow), {b1, c1, c2, d2, d3})
    play: [drop d4]
    winner: red
  - name: a line does not wrap round the edge
    given: put(disc(red), {f1, g1, a1, a2})
    play: [drop e1]
    legal: [drop d1]
  - name: a full frame is a draw
    options: {columns: 2, rows: 2}
    play: [drop a1, drop a2, drop b1, drop b2]
    winner: draw
