name: Goofspiel
about: Everyone holds the same cards, and bids them in secret for one prize after another.
players: {names: [red, blue, green, yellow, purple, orange], count: 2..6}

rules:
  Goal: Win the most points in prizes.
  Setting up: >
    Each player holds {ranks} cards, numbered 1 to {ranks}. Another {ranks} cards, with the same numbers, are shuffled
    to make the prizes. A prize is worth its number in points. Everyone can see which cards each player still holds,
    and which prizes are still to come, but not in what order.
  A round: >
    A prize is turned up. Each player secretly picks one card from their hand as a bid. When all have picked, the bids
    are shown together, and the highest wins the prize. If the highest bid is tied, the prize is thrown away, and nobody
    scores it.

    Every card that was bid is gone, whether it won or not, so spend your high cards with care. There are {ranks}
    rounds, one for each prize.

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
    about: The next prize is turned up.
    says: >
      The {"last" if count(prizes) == 1 else "next" if prize else "first"} prize is worth {c}
      {"point" if c == 1 else "points"}.
    with: c in prizes
    do: |
      prizes -= c
      prize = c
  bid:
    about: Spend a card on the prize. Nobody sees it until all have bid.
    asks: {c: "Which card do you bid?"}
    says: "{me} bids {c}."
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
    says: >
      {best(offer[p] for p in players)}
      {"tie for the highest bid, so nobody wins the prize" if count(best(offer[p] for p in players)) > 1 else
      "wins the prize, and now has {points[first(best(offer[p] for p in players))] + prize}
      {'point' if points[first(best(offer[p] for p in players))] + prize == 1 else 'points'}"}.

end:
  - name: no prizes left
    about: >
      After the last prize, the most points win. Players who tie for the most share the win, but if everyone ties, the
      game is a draw.
    says: >
      The prizes are gone, and {"everyone has the same score" if winners == players else
      "{winners} {'has' if count(winners) == 1 else 'have'} the most points"}.
    when: not prizes
    winner: best(points[p] for p in players)

measures:
  score: points[me]

display:
  show:
    prize: prize
    still to come: {value: prizes, when: prizes}
  show_each:
    points: points[me]
    last bid: offer[me]
    hand: hand[me]
