name: Oware
players: [lower, upper]
tables:
  home: {lower: 0..5, upper: 6..11}
state:
  seeds: {type: 0..48, per: 0..11, start: 4}
  won: {type: 0..48, per: player}
define:
  total(p): sum(seeds[i] for i in home[p])
  sow(i): |
    let n = seeds[i]
    let j = i
    seeds[i] = 0
    while n > 0:
      j = (j + 1) % 12
      if j != i:
        seeds[j] += 1
        n -= 1
    return j
actions:
  sow:
    with: i in home[me]
    when: seeds[i] > 0 and (total(other) > 0 or i % 6 + seeds[i] > 5)
    do: |
      let j = sow(i)
      let k = j
      let loot = 0
      while k in home[other] and seeds[k] in {2, 3}:
        loot += seeds[k]
        k -= 1
      if loot < total(other):
        won[me] += loot
        for m in k + 1..j:
          seeds[m] = 0
turn:
  - choose: sow
  - when: not can(sow, other) or turns >= 300
    by: players
    do: |
      for i in home[me]:
        won[me] += seeds[i]
        seeds[i] = 0
end:
  - when: won[me] > 24 or won[lower] + won[upper] == 48
    winner: best(won[p] for p in players)
