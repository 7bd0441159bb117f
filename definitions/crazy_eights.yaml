name: Crazy eights
about: Match the top card by suit or rank, and be the first to play all your cards. Eights are wild.
players: {names: [red, blue, green, yellow, purple], count: 2..5, default: 5}

rules:
  Goal: Be the first to get rid of all your cards.
  The deal: >
    Each player is dealt {7 if count(players) == 2 else 5} cards from a pack of 52, and keeps them hidden. One more
    card, never an eight, is turned face up to start the pile. The rest lie face down as the stock. Red begins, and then
    you take turns.
  Your turn: >
    Play one card onto the pile. It must have the same suit or the same rank as the top card: on the 5 of hearts, you
    may play any heart or any 5.

    Before you play, you may draw {"one card" if draws == 1 else "cards, one at a time,"} from the stock, even if you
    could play without. {"" if draws == 1 else "You may draw at most {draws} in a turn."} Once you can draw no more,
    you may pass instead of playing, but not before. When the stock runs out, it is not refilled.
  Eights: >
    You may play an eight on any card. Then name any suit, unless the eight was your last card. The next card to be
    played must be of that suit, or another eight.
  Scoring: >
    When the game ends, each card left in your hand costs you points: 50 for an eight, 10 for a jack, a queen or a king,
    1 for an ace, and its number for any other. Your payoff is that cost, as a minus number, so 0 is the best.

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
    about: A card goes from the stock to a player's hand.
    # Turning up the first card tells the opening deal in one line.
    says: >
      {"It is the {c.rank} of {c.suit}." if upcard else "" ? }
    with: c in stock
    seen_by: me
    do: |
      stock -= c
      hand[me] += c
  turn_up:
    about: A card that is not an eight is turned up to start the pile.
    says: Each player is dealt {count(hand[me])} cards, and the {c.rank} of {c.suit} starts the pile.
    with: c in stock if c.rank != 8
    do: |
      stock -= c
      lay(c)
  play:
    about: Play an eight, or match the suit or rank of the top card. After an eight, follow the suit that was named.
    asks: {c: "Which card do you play?"}
    says: >
      {me} plays the {c.rank} of {c.suit}{", and has one card left" if count(hand[me]) == 2 else ""}.
    with: c in hand[me] if c.rank == 8 or c.suit == wanted or c.rank == upcard.rank
    do: |
      hand[me] -= c
      lay(c)
  draw:
    about: Take a card from the stock, even if you could play.
    says: >
      {me} draws {"the last card of the stock" if count(stock) == 1 else "another card" if drawn else "a card"}.
    when: may_draw
    do: drawn += 1
  pass:
    about: End your turn without playing, once you can draw no more.
    says: "{me} passes."
    when: not may_draw
    do: passes += 0 if stock else 1
  name:
    about: After your eight, say which suit must follow.
    asks: {s: "Which suit must follow your eight?"}
    says: "{me} calls for {s}."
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
    about: You win as soon as you play your last card.
    says: >
      {me} is the first to play every card.
      Cards left: {"{p} {count(hand[p])}{' ({hand[p]})' ? }" for p in players if hand[p]}.
      Each of them costs its owner points.
    when: not hand[me]
    winner: me
  - name: blocked
    about: >
      With the stock gone, the game ends if everyone passes in a row and the first of them passes again. The hand that
      costs least wins. Players who tie for it share the win, but if everyone ties, the game is a draw.
    says: >
      The stock is gone, and everyone has passed. {"All the hands cost the same" if winners == players else
      "{winners} {'holds the hand that costs' if count(winners) == 1 else 'hold the hands that cost'} least"}.
      Cards left: {"{p} {count(hand[p])}{' ({hand[p]})' ? }" for p in players if hand[p]}.
      Each of them costs its owner points.
    when: passes > count(players)
    winner: best(-penalty(p) for p in players)

payoff: -penalty(me)

measures:
  cards_left: count(hand[me])
  stock_left: count(stock)

display:
  looks: {ace: A, jack: J, queen: Q, king: K}
  show:
    stock: {value: stock, as: pile}
    pile: upcard
    suit wanted: {value: wanted, when: upcard.rank == 8}
    draws left: {value: "min(draws - drawn, count(stock))", when: drawn > 0}
  show_each:
    hand: hand[me]
