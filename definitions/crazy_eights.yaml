name: Crazy eights
about: >
  Be the first to play all your cards. Play one that matches the suit or the rank of the card on top of the pile, or
  play an eight, at any time, and name the suit that must follow it. You may draw cards first, and may pass once you
  can draw no more. Each card left in your hand at the end costs you points: 50 for an eight, 10 for a jack, queen or
  king, 1 for an ace, and its number for any other. If the stock is gone and play is blocked, the cheapest hand wins.
players: {names: [red, blue, green, yellow, purple], count: 2..5, default: 5}

options:
  draws: {default: 5, range: 1..52, about: The most cards that a player may draw in one turn.}

components:
  cards:
    card: {rank: [ace, 2..10, jack, queen, king], suit: [clubs, diamonds, hearts, spades]}

tables:
  cost: {ace: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 6, 7: 7, 8: 50, 9: 9, 10: 10, jack: 10, queen: 10, king: 10}

state:
  stock: {type: set of card, start: card, seen_by: nobody}
  hand: {type: set of card, per: player, seen_by: owner}
  upcard: card
  wanted: suit
  drawn: {type: 0..draws, lasts: turn}
  passes: 0..count(players) + 1  # in a row, with the stock gone

define:
  may_draw: stock and drawn < draws
  penalty(p): sum(cost[c.rank] for c in hand[p])
  lay(c): |
    upcard = c
    wanted = c.suit
    passes = 0

actions:
  deal:
    with: c in stock
    seen_by: me
    do: |
      stock -= c
      hand[me] += c
  turn_up:
    with: c in stock if c.rank != 8
    do: |
      stock -= c
      lay(c)
  play:
    about: Play an eight, a card of the wanted suit, or one of the same rank as the top card.
    with: c in hand[me] if c.rank == 8 or c.suit == wanted or c.rank == upcard.rank
    do: |
      hand[me] -= c
      lay(c)
  draw:
    about: Take a card from the stock, even if you could play.
    when: may_draw
    do: drawn += 1
  pass:
    about: End your turn without playing, once you can draw no more.
    when: not may_draw
    do: passes += 0 if stock else 1
  name:
    about: After your eight, say which suit must follow.
    with: s in suit
    do: wanted = s

setup:
  - times: 7 if count(players) == 2 else 5
    phases:
      - {chance: deal, by: players}
  - chance: turn_up

turn:
  - while: not played(play) and not played(pass)
    phases:
      - choose: [play, draw, pass]
      - {when: played(draw), chance: deal}
  - name: name a suit
    when: played(play) and upcard.rank == 8 and hand[me]
    choose: name

end:
  - name: last card played
    when: not hand[me]
    winner: me
  - name: blocked
    when: passes > count(players)
    winner: best(-penalty(p) for p in players)

payoff: -penalty(me)

display:
  looks: {ace: A, jack: J, queen: Q, king: K}
  show:
    stock: {value: stock, as: pile}
    pile: upcard
    suit wanted: {value: wanted, when: upcard.rank == 8}
    draws left: {value: "min(draws - drawn, count(stock))", when: drawn > 0}
  show_each:
    hand: hand[me]
