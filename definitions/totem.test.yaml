game: totem.yaml
examples:
  - name: two play by default, and their four pawns are placed unasked
    play: flip sun
    expect:
      - players == {red, yellow} and me == red and face_up == sun
      - holding(red) == set(d1..g1) and holding(yellow) == set(d10..g10)

  - name: chance turns up any of the four tiles
    legal: [flip sun, flip leaf, flip wave, flip flame]

  - name: a special cell has no symbol
    expect: special == {f9, d8, i7, b4, g3, e2} and not any(c.symbol for c in special) and a10.symbol == leaf

  - name: of three, red and then yellow place three pawns, and blue has four
    players: 3
    play: [flip sun, place d1, place g1, place e1, place d10, place e10]
    expect: me == yellow and holding(blue) == set(a4..a7) and count(holding(red)) == 3
    legal: [place f10, place g10]
    illegal: [place d10, place f1, place h10]

  - name: of four, each places two in seat order
    players: 4
    play: [flip sun, place d1, place e1, place a4, place a7, place d10, place g10, place j4, place j5]
    expect: me == red and turns == 1 and all(count(holding(p)) == 2 for p in players)

  - name: a pawn slides along a row or a column, short of the face-up symbol
    given: ["put(pawn(red), e5)", "put(pawn(yellow), j9)", face_up = flame]
    legal: [move e5 e6, move e5 f5, move e5 a5, move e5 e1]
    illegal: [move e5 e7, move e5 e8, move e5 g5, move e5 h5, move e5 f6]

  - name: another player's pawn is neither crossed nor landed on
    given: ["put(pawn(red), e5)", "put(pawn(yellow), c5)", face_up = flame]
    legal: move e5 d5
    illegal: [move e5 c5, move e5 b5]

  - name: its own pawns are crossed, but not landed on
    given: ["put(pawn(red), {e5, c5})", face_up = flame]
    legal: move e5 b5
    illegal: move e5 c5

  - name: with own_pawns_block they are not crossed
    options: {own_pawns_block: true}
    given: ["put(pawn(red), {e5, c5})", face_up = flame]
    legal: move e5 d5
    illegal: move e5 b5

  - name: a pawn may leave the face-up symbol
    given: ["put(pawn(red), d5)", face_up = sun]
    expect: d5.symbol == sun
    legal: move d5 e5

  - name: a pawn on its finishing line never moves again
    given: ["put(pawn(red), {a10, e5})", face_up = sun]
    illegal: move a10

  - name: and it still blocks
    given: ["put(pawn(red), b1)", "put(pawn(yellow), {d1, j9})", face_up = wave]
    legal: move b1 c1
    illegal: [move b1 d1, move b1 f1]

  - name: all pawns across wins at once
    given: ["put(pawn(red), {a10, b8})", "put(pawn(yellow), j9)", face_up = leaf]
    play: move b8 b10
    winner: red

  - name: blue finishes on column j, yellow on row 1 and green on column a
    players: 4
    expect: set(finish[blue]) == column(10) and set(finish[yellow]) == row(1) and set(finish[green]) == column(1)

  - name: from an ordinary cell to a special one, the player may reveal a face-down tile
    given: ["put(pawn(red), e1)", "put(pawn(yellow), j9)", face_up = sun]
    play: move e1 e2
    legal: [reveal leaf, reveal wave, reveal flame, keep]
    illegal: reveal sun

  - name: the revealed tile is then face up
    given: ["put(pawn(red), e1)", "put(pawn(yellow), j9)", face_up = sun]
    play: [move e1 e2, reveal wave]
    expect: face_up == wave and me == yellow

  - name: or keep the tile
    given: ["put(pawn(red), e1)", "put(pawn(yellow), j9)", face_up = sun]
    play: [move e1 e2, keep]
    expect: face_up == sun and me == yellow

  - name: leaving a special cell changes no tile
    given: ["put(pawn(red), e2)", "put(pawn(yellow), j9)", face_up = sun]
    play: move e2 e1
    expect: me == yellow

  - name: a player with no move is skipped, and the turn counts
    given: ["put(pawn(red), a1)", "put(pawn(yellow), a2)", face_up = leaf]
    expect: me == yellow and turns == 2

  - name: it is a draw when nobody has a move
    given: ["put(pawn(red), {j1, b10})", "put(pawn(yellow), {a10, i1})", face_up = flame]
    winner: draw

  - name: it is a draw after the turn limit
    options: {turn_limit: 2}
    play: [flip sun, move e1 e2, keep, move d10 c10]
    winner: draw
