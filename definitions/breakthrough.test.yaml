game: breakthrough.yaml
examples:
  - name: a pawn steps one cell forward, straight or diagonally
    expect: [count(mine) == 16, count(theirs) == 16]
    legal: [move d2 c3, move d2 d3, move d2 e3]
    illegal: [move d2 d4, move d1, move d7]
  - name: only a diagonal step captures
    given: |
      put(pawn(white), d4)
      put(pawn(black), {d5, e5, c3})
    legal: [move d4 e5, move d4 c5]
    illegal: [move d4 d5, move d4 c3, move d4 e4]
  - name: reaching the far row wins
    given: |
      put(pawn(white), a2)
      put(pawn(black), h2)
    play: [move a2 a3, move h2 g1]
    winner: black
  - name: capturing the last pawn wins
    given: |
      put(pawn(white), d4)
      put(pawn(black), e5)
    play: [move d4 e5]
    winner: white
