name: Mancala
about: >
  The game of Kalah. Sow seeds round the board, and gather more of them in your store than the other player does.
players: [south, north]

rules:
  Goal: >
    End the game with more seeds in your store than the other player has in theirs.
  The board: >
    South has the bottom row and the store on the right. North has the top row and the store on the left. Each has
    {"one house, which starts" if houses == 1 else "{houses} houses, each of which starts"} with
    {"one seed" if seeds == 1 else "{seeds} seeds"}. The stores start empty.
    {"" if houses == 6 else "The other hollows are not in use, and sowing skips them."}
  Your turn: >
    South begins. Lift all the seeds from a house of yours that has any, and sow them counterclockwise, one in each
    place: along your own row, into your store, along the other player's row, and round again if you have enough. Skip
    the other player's store, but not the house that you began from.
  The last seed: >
    If it falls in your store, you play again.

    If it falls in an empty house of yours, and the house opposite holds seeds, you capture: those seeds and your last
    one go to your store. If the house opposite is empty, your seed stays where it is.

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
    asks: {from: "Which house do you sow from?"}
    # A capture needs a whole lap, or else an empty house that faces one with seeds, counting those sown on the way.
    says: >
      {me} sows {count(from.pile)} {"seed" if count(from.pile) == 1 else "seeds"} from {from}{
      ", and the last one captures the house opposite" if count(from.pile) == 2 * houses + 1 or any(
      facing(c) in occupied or index(side[me], c) < index(side[me], from) for c in side[me] & empty
      if (index(side[me], c) - index(side[me], from)) % (2 * houses + 1) == count(from.pile)) else ""}.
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
      if any(not side[p] & occupied for p in players):
        for p in players:
          for house in side[p] & occupied:
            for s in house.pile:
              move(house, store[p], s)

setup:
  - {times: seeds, do: "put(seed, side[south] | side[north])"}

turn:
  - choose: sow
  - says: '{"The last seed falls in the store, so {me} plays again." if next == me and side[me] & occupied else ""}'

end:
  - name: a side is empty
    about: >
      The game ends as soon as either player has no seed left in their row. The other player's seeds are swept into that
      player's own store. The fuller store wins, and equal stores are a draw.
    says: >
      One side ran out of seeds, and any left on the other side went to their owner's store.
    when: any(not side[p] & occupied for p in players)
    winner: best(total(p) for p in players)

measures:
  score: total(me)

display:
  style: pits
  won: set(store[p] for p in winners)
  cells:
    not in use: {where: "cells - side[south] - side[north] - {south_store, north_store}", color: stone}
  show_each:
    store: count(store[me].pile)
