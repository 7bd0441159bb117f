# Beside the Bec are c2 1, d2 2, e2 5, f2 4 and g2 3.
game: mont_saint_michel_maths.yaml
examples:
  - name: two dice, the lower first, or all three add up to the number
    play: [first green, roll 1, roll 1, roll 3, omen calm, pick bec]
    legal: [pair d2 1 1, pair f2 1 3, trio e2, step g2 3]
    illegal: [pair f2 3 1, pair d2 1 3, trio c2, trio g2]

  - name: a pair spends its two dice, which leaves no trio
    play: [first green, roll 1, roll 1, roll 3, omen calm, pick bec, pair f2 1 3]
    expect: walker == f2 and dice == bag(1)
    illegal: [pair, trio]

  - name: a trio spends them all
    play: [first green, roll 1, roll 1, roll 3, omen calm, pick bec, trio e2]
    expect: me == black and e2.owner == green

  - name: with subtract, each die counts as plus or minus
    options: {subtract: true}
    play: [first green, roll 1, roll 1, roll 3, omen calm, pick bec]
    legal: [pair d2 1 3, trio c2, trio g2, trio e2]
    illegal: [trio d2, trio f2]

  - name: sums only lead onto sand
    given: "put(pilgrim(green), d11)"
    play: [roll 1, roll 1, roll 3, omen calm, pick d11]
    illegal: [pair mont, trio mont]
