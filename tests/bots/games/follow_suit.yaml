name: Follow suit
about: Tricks of thirteen-card hands. Who cannot follow suit shows that they hold none of it.
players: [ann, bob, cy, di]
components:
  cards: {card: {rank: 2..14, suit: [clubs, diamonds, hearts, spades]}}
state:
  deck: {type: set of card, start: card, seen_by: nobody}
  hand: {type: set of card, per: player, seen_by: owner}
  best_card: {type: card, lasts: turn}
  tricks: {type: 0..13, per: player}
define:
  following: set(c for c in hand[me] if c.suit == best_card.suit)
actions:
  deal:
    with: c in deck
    seen_by: me
    do: |
      deck -= c
      hand[me] += c
  play:
    with: c in (following if following else hand[me])
    do: |
      hand[me] -= c
      if not best_card or c.suit == best_card.suit and c.rank > best_card.rank:
        best_card = c
        next = me
setup:
  - {by: players, times: 13, chance: deal}
turn:
  - {by: players, choose: play}
  - do: tricks[next] += 1
end:
  - {when: "not hand[me]", winner: "best(tricks[p] for p in players)"}
