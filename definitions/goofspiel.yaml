name: Goofspiel
about: >
  Everyone holds the same cards, and one more suit is shuffled to make the prizes. A prize is turned up, and all bid
  for it at once with a card from their hand. The highest bid scores the prize's number; if it is tied, nobody does.
  Bids are spent whether they win or not. When the prizes are gone, the most points win.
players: {names: [red, blue, green, yellow, purple, orange], count: 2..6}

options:
  ranks: {default: 13, range: 2..13, about: How many cards there are in each hand and in the prizes.}

components:
  cards: {card: 1..ranks}

state:
  prizes: {type: set of card, start: card}
  prize: card
  hand: {type: set of card, per: player, start: card}
  offer: {type: card, per: player}
  points: {type: 0..ranks * (ranks + 1) // 2, per: player}

actions:
  reveal:
    with: c in prizes
    do: |
      prizes -= c
      prize = c
  bid:
    about: Spend a card on the prize. Nobody sees it until all have bid.
    with: c in hand[me]
    do: |
      hand[me] -= c
      offer[me] = c

turn:
  - chance: reveal
  - choose: bid
    by: players
    together: true
  - do: |
      let highest = best(offer[p] for p in players)
      if count(highest) == 1:
        points[first(highest)] += prize
      next = me  # a turn is a whole round, so the seats always pick in the same order

end:
  - name: no prizes left
    when: not prizes
    winner: best(points[p] for p in players)

display:
  show:
    prize: prize
    still to come: {value: prizes, when: prizes}
  show_each:
    points: points[me]
    last bid: offer[me]
    hand: hand[me]
