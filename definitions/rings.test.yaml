game: rings.yaml
examples:
  - name: each has 17 pawns, the barricade is on the centre, and there are four rings of eight
    expect:
      - reserve[white] == 17 and reserve[red] == 17 and me == white
      - occupied == {centre} and centre.piece == barricade
      - count(ring) == 4 and all(count(ring[r]) == 8 for r in ring)
    legal: [insert north, insert east, insert south, insert west]
    illegal: rotate outer

  - name: inserting spends a pawn
    play: insert east
    expect: c1.piece == pawn(white) and reserve[white] == 16

  - name: touching pawns shift up to the first gap
    given:
      - put(pawn(red), {a1, a2, a4})
    play: insert north
    expect: mine == {a1} and theirs == {a2, a3, a4}

  - name: pawns shift through the centre, and the barricade with them
    given:
      - put(pawn(red), g1..g4)
      - put(barricade, centre)
    play: insert west
    expect: centre.piece == pawn(red) and c4.piece == barricade

  - name: a pawn pushed out goes back to its owner
    given:
      - put(pawn(red), entry[north])
      - reserve[red] = 8
    play: insert north
    expect: reserve[red] == 9 and count(theirs) == 8

  - name: the barricade pushed out is set aside
    given:
      - put(pawn(red), entry[south])
      - put(barricade, a1)
    play: insert south
    expect: not holding(barricade) and reserve[red] == 17 and reserve[white] == 16

  - name: three in a row on the innermost ring wins before any ring is turned
    given:
      - put(pawn(white), {h4, b4, a1, a2, a3})
    play: insert north
    winner: white

  - name: lining up the opponent's pawns wins for the opponent
    given:
      - put(pawn(red), {h4, b4, a1, a2, a3})
    play: insert north
    winner: red

  - name: when both line up, the mover's line comes first
    given:
      - put(pawn(white), {h4, b4, a1, a2, a3})
      - put(pawn(red), {a4, centre, d4, f4})
    play: insert north
    expect: lined_up(red)
    winner: white

  - name: a row on another ring does not win
    given:
      - put(pawn(white), {h1, b1})
    play: insert north
    legal: rotate outer

  - name: only a ring that holds a piece turns
    given:
      - put(barricade, b3)
    play: insert north
    legal: [rotate outer, rotate third]
    illegal: [rotate second, rotate inner, insert south]

  - name: neighbouring rings turn opposite ways, by one cell
    given:
      - put(barricade, {b2, b3, b4})
    play: [insert north, rotate outer, insert south, rotate second, insert east, rotate third, insert west, rotate inner]
    expect: holding(barricade) == {a2, c3, a4} and b1.owner == white

  - name: a player with no pawn in hand is skipped, and the turn counts
    given: reserve[red] = 0
    play: [insert north, rotate outer]
    expect: me == white and turns == 3

  - name: it is a draw when neither has a pawn in hand
    given: ["reserve[white] = 1", "reserve[red] = 0"]
    play: [insert north, rotate outer]
    winner: draw

  - name: it is a draw after the turn limit
    options: {turn_limit: 2}
    play: [insert north, rotate outer, insert north, rotate outer]
    winner: draw

  - name: the number of pawns and the length of the row are options
    options: {pawns: 5, in_a_row: 2}
    given:
      - put(pawn(white), {b4, a1, a2, a3})
    play: insert north
    expect: reserve[red] == 5
    winner: white
