name: Mancala
about: The seeds are counted in an array, and sown by a `while` loop. Each store follows its six houses.
players: [south, north]
tables:
  base: {south: 0, north: 7}
state:
  pit: {type: 0..48, per: 0..13}
define:
  store(p): base[p] + 6
  left(p): sum(pit[base[p] + h] for h in 0..5)
actions:
  sow:
    with: house in 0..5 if pit[base[me] + house] > 0
    do: |
      let at = base[me] + house
      let seeds = pit[at]
      pit[at] = 0
      while seeds > 0:
        at = (at + 1) % 14
        if at != store(other):
          pit[at] += 1
          seeds -= 1
      if at == store(me):
        next = me
      elif at >= base[me] and at < store(me) and pit[at] == 1 and pit[12 - at] > 0:
        pit[store(me)] += pit[12 - at] + 1
        pit[at] = 0
        pit[12 - at] = 0
setup:
  - do: |
      for p in players:
        for h in 0..5:
          pit[base[p] + h] = 4
turn: [{choose: sow}]
end:
  - when: any(left(p) == 0 for p in players)
    winner: best(left(p) + pit[store(p)] for p in players)
