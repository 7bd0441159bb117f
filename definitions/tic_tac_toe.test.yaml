game: tic_tac_toe.yaml
examples:
  - name: a marked cell cannot be marked again
    play: [place b2]
    expect: [b2.piece == mark(cross), me == nought]
    legal: [place a1]
    illegal: [place b2]
  - name: a diagonal wins
    play: [place a1, place a2, place b2, place a3, place c3]
    winner: cross
  - name: the second player can win
    play: [place a1, place b1, place a2, place b2, place c3, place b3]
    winner: nought
  - name: a full board with no line is a draw
    play: [place b2, place a1, place a3, place c1, place b1, place b3, place a2, place c2, place c3]
    winner: draw
  - name: a line made on the last cell wins
    play: [place a1, place b1, place c1, place a2, place b2, place a3, place c2, place b3, place c3]
    winner: cross
  - name: a larger board needs a longer line
    options: {size: 4}
    play: [place a1, place a2, place b1, place b2, place c1, place c2, place d1]
    winner: cross
