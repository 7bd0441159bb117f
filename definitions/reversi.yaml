name: Reversi
about: >
  Place a disc so that a straight run of the other player's discs lies between it and one of yours. Every such run
  turns to your colour. Whoever cannot place a disc passes. When neither can, the player with more discs wins.
players: [black, white]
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
    about: Place a disc, and turn every run that it outflanks.
    with: to in empty & hop(mine, directions, theirs)
    do: put(disc(me), to | union(flipped(to, d) for d in directions))
  pass:
    about: Allowed only when there is nowhere to place a disc.
    when: not can(place)

setup:
  - do: |
      put(disc(white), middle | step(middle, northeast))
      put(disc(black), step(middle, {north, east}))

turn:
  - choose: [place, pass]

end:
  - name: no moves left
    when: not any(can(place, p) for p in players)
    winner: best(count(holding(p)) for p in players)

display:
  color: green
  show_each:
    discs: count(mine)
