name: Hearts
about: Follow suit, and avoid the tricks that hold hearts or the queen of spades, unless you can take them all.
players: [north, east, south, west]

rules:
  Goal: >
    Have the fewest points when somebody reaches {target}{"" if deals == 0 else ", or after one deal" if deals == 1 else
    ", or after {deals} deals"}.
  The deal: >
    Each player is dealt 13 cards from a pack of 52, and keeps them hidden. Play goes to the left: north, east, south,
    west.
  Passing: >
    Everyone picks three cards, and passes them face down before seeing those that they are given. They go to the left
    in the first deal, to the right in the second, and across the table in the third. In the fourth deal nobody passes,
    and then the cycle starts again.
  A trick: >
    One player leads a card, and each of the others adds one. You must follow suit: play a card of the suit that was
    led, if you have one. If you have none, play any card. The highest card of the suit that was led takes the trick.
    Aces are high, and there are no trumps. Whoever takes a trick leads the next.
  The first trick: >
    Whoever holds the 2 of clubs leads it. You may not play a heart or the queen of spades to this trick, unless you
    hold nothing else.
  Leading hearts: >
    You may not lead a heart until hearts are broken, unless you hold nothing else. They are broken once a heart or the
    queen of spades has been played.
  Scoring: >
    Each heart in your tricks costs you 1 point, and the queen of spades costs 13. But if you take all 26 points of a
    deal, you have shot the moon: you score nothing, and everyone else scores 26.

    Your payoff is how many points you finish below the best of the others. It is a minus number if you lose.

options:
  target: {default: 100, range: 1..500, about: The game ends after a deal in which somebody reaches this score.}
  deals: {default: 0, range: 0..20, about: "The most deals that are played. With 0, there is no limit."}

components:
  cards:
    card: {rank: [2..10, jack, queen, king, ace], suit: [clubs, diamonds, spades, hearts]}

tables:
  seats_along: {left: 1, right: 3, across: 2, hold: 0}

state:
  deck: {type: set of card, start: card, seen_by: nobody}
  hand: {type: set of card, per: player, seen_by: owner}
  received: {type: set of card, per: player, seen_by: owner}
  table: {type: card, per: player}
  last_trick: set of card
  broken: bool
  taken: {type: 0..26, per: player}  # points, in this deal
  score: {type: int, per: player}
  deals_played: int

define:
  passing: list(seats_along)[deals_played % 4]
  receiver: list(players)[(index(list(players), me) + seats_along[passing]) % 4]
  cost(c): 1 if c.suit == hearts else 13 if c == card(queen, spades) else 0
  led: table[active].suit
  taker: first(best(table[p].rank for p in players if table[p].suit == led))
  at_stake: sum(cost(table[p]) for p in players)
  shooter: first(p for p in players if taken[p] == 26)

actions:
  deal:
    about: A card goes from the deck to a player's hand.
    says: '{"Deal {deals_played + 1}: each player gets 13 cards." if count(deck) == 1 else ""}'
    with: c in deck
    seen_by: me
    do: [deck -= c, "hand[me] += c"]
  pass:
    about: Give three of your cards to another player.
    asks: {cards: "Which three cards do you pass?"}
    says: >
      {me} passes {"the {c.rank} of {c.suit}" for c in cards ? three cards} to {receiver}.
    with: cards in some(hand[me], 3)
    seen_by: "{me, receiver}"
    do: ["hand[me] -= cards", "hand[receiver] += cards", "received[receiver] = cards"]
  play:
    about: Play a card to the trick. Follow suit if you can.
    asks: {c: "Which card do you play?"}
    says: >
      {me} {"plays" if led else "leads"} the {c.rank} of
      {c.suit}{", which breaks hearts" if cost(c) and not broken else ""}.
    with: c in hand[me]
    when:
      - c == card(2, clubs) or card(2, clubs) not in hand[me]
      - c.suit == led or not any(held.suit == led for held in hand[me])
      - last_trick or not cost(c) or all(cost(held) for held in hand[me])
      - led or broken or c.suit != hearts or all(held.suit == hearts for held in hand[me])
    do: |
      hand[me] -= c
      table[me] = c
      broken = broken or cost(c) > 0

routines:
  new_deal:
    - do: reset(deck, received, last_trick, broken, taken)
    - {times: 13, phases: [{chance: deal, by: players}]}
    - {name: passing, when: passing != hold, choose: pass, by: players, together: true}
    - says: '{"Nobody passes in this deal." if passing == hold else ""}'
    - do: next = first(p for p in players if card(2, clubs) in hand[p])
  scoring:
    - says: >
        {"{shooter} shoots the moon, so everyone else scores 26." if shooter else
        "Points in this deal: {'{p} {taken[p]}' for p in players}."}
    - do: |
        for p in players:
          score[p] += 26 - taken[p] if shooter else taken[p]
        deals_played += 1
    - check: end
    - says: "Scores: {'{p} {score[p]}' for p in players}."

setup:
  - run: new_deal

turn:
  - {name: trick, about: "Each player plays a card, starting with the leader.", choose: play, by: players}
  - says: >
      {taker} takes the trick{"" if at_stake == 0 else ", and 1 point" if at_stake == 1 else ", and {at_stake} points"}.
  - do: |
      next = taker
      taken[next] += at_stake
      last_trick = set(table[p] for p in players)
      reset(table)
  - when: not hand[me]
    phases: [{run: scoring}, {run: new_deal}]

end:
  - name: last deal played
    about: >
      After the last deal, the lowest score wins. Players who tie for it share the win, but if everyone ties, the game
      is a draw.
    says: >
      {"Everyone ties" if winners == players else
      "{winners} {'has' if count(winners) == 1 else 'have'} the fewest points"}
      after {"one deal" if deals_played == 1 else "{deals_played} deals"}.
    when: any(score[p] >= target for p in players) or deals and deals_played == deals
    winner: best(-score[p] for p in players)

payoff: min(score[p] for p in players - me) - score[me]

measures:
  score: score[me]
  deals: deals_played

display:
  looks: {ace: A, jack: J, queen: Q, king: K}
  show:
    passing: {value: passing, when: not last_trick and not led}
    passed to you: {value: "received[viewer]", when: "received[viewer] and not last_trick"}
    trick:
      with: p in list(p for p in players if p >= active) + list(p for p in players if p < active)
      value: table[p]
      when: table[p]
    last trick: {value: last_trick, when: last_trick and not led}
    hearts broken: broken
  show_each:
    score: score[me]
    this deal: taken[me]
    hand: {value: "list(c for s in suit for c in hand[me] if c.suit == s)", as: cards}
