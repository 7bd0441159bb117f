name: Every operator on bags and lists
players: {names: [a, b, c], count: 3}
components:
  dice: {die: [1, 1, 2, 3, 3, 3]}
  cards: {card: {rank: 1..20, suit: [clubs, hearts, spades, stars], copies: 2}}
tables:
  paths: {a: [3, 1, 3, 2], b: [2], c: [1, 2, 3]}
  far: {1: 5, 1000000: 7, -400000: 9}
  grid: {1: {a: 1, b: 2, c: 3}, 2: {a: 4, b: 5, c: 6}, 3: {a: -7, b: 8, c: 9}}
state:
  deck: {type: bag of card, start: card}
  hand: {type: bag of card, per: player}
  rolled: {type: bag of die}
  wide: {type: bag of -2..9}
  queue: {type: list of die, max: 6}
  spare: {type: list of die, max: 12, per: player}
  seen: {type: set of -5..200}
  total: int
  pick: die
  lead: {type: set of player}
define:
  doubled(xs): xs + xs
  trimmed(xs, n): |
    let kept = xs
    while count(kept) > n:
      kept -= kept[0]
    return kept
  take_first: |
    let front = queue[0]
    queue -= front
    return front
actions:
  deal:
    with: c in deck if c.rank % 3 != 0
    do: |
      deck -= c
      hand[me] += c
      seen |= c.rank * 10 - 15
  roll:
    with: x in die, y in die
    do: |
      rolled += [x, y]
      wide = rolled
      wide += x - y
      queue = trimmed(queue, 4) + x + y
  lucky:
    with: x in queue, y in rolled if y <= x
    do: total += x * count(rolled, y) - grid[x][me] // 2 + grid[y][other] % -3
  tidy:
    with: x in queue + paths[me]
    when: x in paths[me] or x != pick
    do: |
      spare[me] = doubled(queue) - [x, x]
      pick = take_first
      total += sum(v * v for v in rolled) + (index(spare[me], x) if x in spare[me] else 0)
  share:
    with: p in players - me, n in 0..min(count(hand[me]), 2)
    do: |
      let given = bag(c for c in hand[me] if c.rank % 4 < n)
      hand[me] -= given
      hand[p] += given
      lead = best(count(hand[q]) for q in players)
    ensure: hand[p] != hand[me] or n == 0
  sweep:
    do: |
      for v in rolled:
        rolled -= v
        if v == top(queue) and spare[me] == spare[other]:
          break
      total += far[1000000 if total % 2 else 1] + max(seen) - min(s for s in seen)
      if hand[me]:
        total -= min(c.rank for c in hand[me])
turn:
  - chance: deal
  - chance: [roll, lucky]
    times: 2
  - choose: [tidy, share, sweep]
end:
  - when: turns == 14
    winner: lead
payoff: total % 100 - count(hand[me])
