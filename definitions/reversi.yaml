name: Reversi
about: Trap the other player's discs between your own to turn them over, and finish with the most discs.
players: [black, white]

rules:
  Goal: Have more discs of your colour on the board than the other player when the game ends.
  Setting up: >
    The board has {size} rows of {size} cells. Four discs start in a square {"near" if size % 2 else "in"} the middle,
    two black and two white, crosswise. Black begins, and then you take turns.
  Your turn: >
    Put a disc on an empty cell where it traps at least one of the other player's discs. Discs are trapped when they lie
    in a straight line, with no gap, between your new disc and another of yours. The line may run along a row, a column
    or a diagonal.

    Every trapped disc turns to your colour, in all directions at once. Only the new disc traps: those that turn over do
    not trap any more. Discs never move or leave the board.

    If you can trap anything, you must. If you cannot, you pass.

options:
  size: {default: 8, range: 4..16, about: The cells along each side of the board.}

board: {grid: square, size: [size, size]}
components: {pieces: [disc]}

define:
  middle: cell(size // 2, size // 2)
  flipped(at, d): |
    let run = slide(at, d, theirs)
    return run if step(run, d) & mine else {}

actions:
  place:
    about: Place a disc, and turn over every disc that it traps.
    asks: {to: "Where do you put a disc?"}
    says: "{me} puts a disc on {to}, and turns over {union(flipped(to, d) for d in directions)}."
    with: to in empty & hop(mine, directions, theirs)
    do: put(disc(me), to | union(flipped(to, d) for d in directions))
  pass:
    about: Allowed only when there is nowhere to place a disc.
    says: "{me} cannot trap any disc, and passes."
    when: not can(place)

setup:
  - do: |
      put(disc(white), middle | step(middle, northeast))
      put(disc(black), step(middle, {north, east}))

turn:
  - choose: [place, pass]

end:
  - name: no moves left
    about: When neither player can place a disc, the one with more discs wins. Equal numbers are a draw.
    says: >
      {"The board is full" if full else "Neither player can trap a disc"}.
    when: not any(can(place, p) for p in players)
    winner: best(count(holding(p)) for p in players)

measures:
  score: count(mine)

display:
  color: green
  won: union(holding(p) for p in winners)
  show_each:
    discs: count(mine)
