name: Mancala
about: >
  The game of Kalah. Lift all the seeds from one of your houses and sow them one by one, counterclockwise, into the
  houses and your own store. If the last seed falls in your store, you play again. If it falls in an empty house of yours
  and the house opposite holds seeds, they and that seed go to your store. When either player's houses are all empty
  the game ends, and whoever has more seeds in their store and houses wins.
players: [south, north]
options:
  houses: {default: 6, range: 1..6, about: The houses in use on each side.}
  seeds: {default: 4, range: 1..12, about: The seeds in each house at the start.}

board:
  grid: square
  map: |
    N . . . . . . S
    N . . . . . . S
  legend:
    N: {name: north_store}
    S: {name: south_store}
  shared: cells
components: {neutral: [seed]}

tables:
  side: {south: "b1..cell(houses + 1, 1)", north: "cell(houses + 1, 2)..b2"}  # in the order of sowing
  store: {south: south_store, north: north_store}

define:
  facing(house): cell(house.column, 3 - house.row)
  total(p): sum(count(c.pile) for c in side[p] + store[p])
  bank(house): |
    for s in house.pile:
      move(house, store[me], s)

actions:
  sow:
    about: Sow the seeds of one of your houses.
    with: from in side[me] & occupied
    do: |
      let circuit = side[me] + store[me] + side[other]
      let at = index(circuit, from)
      for s in from.pile:
        at = (at + 1) % count(circuit)
        move(from, circuit[at], s)
      let end = circuit[at]
      if end == store[me]:
        next = me
      elif end in side[me] and count(end.pile) == 1 and facing(end) in occupied:
        bank(end)
        bank(facing(end))

setup:
  - {times: seeds, do: "put(seed, side[south] | side[north])"}

turn:
  - choose: sow

end:
  - name: a side is empty
    when: any(not side[p] & occupied for p in players)
    winner: best(total(p) for p in players)

display:
  style: pits
  cells:
    not in use: {where: "cells - side[south] - side[north] - {south_store, north_store}", color: stone}
  show_each:
    store: count(store[me].pile)
