name: Stacked
about: The pack is shuffled once, and drawn from the top. Match the pile, and draw only if you cannot.
players: [red, blue, green]
components:
  cards: {card: {rank: 1..13, suit: [clubs, diamonds, hearts, spades]}}
state:
  loose: {type: set of card, start: card, seen_by: nobody}
  deck: {type: list of card, seen_by: nobody}
  hand: {type: set of card, per: player, seen_by: owner}
  pile: card
define:
  take_top: |
    hand[me] += top(deck)
    deck -= top(deck)
actions:
  shuffle:
    with: c in loose
    seen_by: nobody
    do: [loose -= c, deck += c]
  play:
    with: c in hand[me] if not pile or c.suit == pile.suit or c.rank == pile.rank
    do: ["hand[me] -= c", pile = c]
  draw:
    when: not can(play)
    do: take_top
setup:
  - {chance: shuffle, times: 52}
  - {by: players, times: 7, do: take_top}
turn:
  - choose: [play, draw]
end:
  - {when: "not hand[me]", winner: me}
  - {when: not deck, winner: draw}
