game: mancala.yaml
examples:
  - name: seeds are sown counterclockwise, through your own store
    play: [sow f1]
    expect:
      - not f1.pile
      - all(count(c.pile) == 5 for c in {g1, g2, f2})
      - count(south_store.pile) == 1
      - me == north
    illegal: [sow b1]
  - name: ending in your store gives another turn
    play: [sow d1]
    expect: me == south
    illegal: [sow d1]
  - name: sowing skips the other store
    given: |
      put(seed, c1)
      for n in 1..8:
        put(seed, g1)
    play: [sow g1]
    expect: [not north_store.pile, count(south_store.pile) == 3, not b1.pile]
  - name: ending in an empty house of yours captures the house opposite
    given: put(seed, {b1, g1, c2, g2})
    play: [sow b1]
    expect: [count(south_store.pile) == 2, not c1.pile, not c2.pile]
  - name: nothing is captured when the house opposite is empty
    given: put(seed, {b1, g2})
    play: [sow b1]
    expect: [not south_store.pile, count(c1.pile) == 1]
  - name: thirteen seeds come back to the house that they left, and capture
    given: |
      for n in 1..13:
        put(seed, b1)
    play: [sow b1]
    expect: [count(south_store.pile) == 3, not b1.pile, not b2.pile]
  - name: seeds left in houses count for their owner
    given: put(seed, {g1, b2, c2})
    play: [sow g1]
    winner: north
  - name: the last seeds are swept into the store
    given: |
      put(seed, g1)
      for n in 1..22:
        put(seed, south_store)
      for n in 1..20:
        put(seed, north_store)
      for n in 1..5:
        put(seed, c2)
    play: [sow g1]
    expect: [count(north_store.pile) == 25, count(south_store.pile) == 23, not c2.pile]
    winner: north
  - name: capturing the other player's last seeds sweeps your own
    given: put(seed, {b1, g1, c2})
    play: [sow b1]
    expect: count(south_store.pile) == 3 and occupied == {south_store}
    winner: south
  - name: a shorter board has fewer houses
    options: {houses: 3, seeds: 2}
    play: [sow d1]
    expect: [count(south_store.pile) == 1, count(d2.pile) == 3, not e1.pile]
