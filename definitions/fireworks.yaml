name: Fireworks
about: Work together to build five fireworks from 1 to 5. You see every hand but your own.
players: {names: [ann, bob, cat, dan, eve], count: 2..5, default: 3}

rules:
  Goal: >
    You are all on one side. Build a firework in each of the five colours, by playing its cards in order from 1 to 5.
    Each card that fits scores a point for everyone, so 25 is perfect.
  The cards: >
    Each colour has three 1s, two each of 2, 3 and 4, and only one 5. Each player holds {hand_size} cards facing away,
    so that you see every hand but your own. Say nothing about anyone's cards, except in a hint.

    Your cards are numbered by their place, from the left. When one leaves your hand, the rest close up, and you draw a
    new one at the right. The table keeps track of what the hints have shown about each card.
  Your turn: Ann begins. In your turn, do one of three things. You may give a hint, discard a card, or play a card.
  Giving a hint: >
    Spend a hint token. You start with {hints} between you, and with none left you cannot give a hint. Pick another
    player, and either a colour or a number that they hold. They are shown all their cards of that colour or number, and
    so also learn that their other cards are not.
  Discarding: >
    Throw a card away face up, and win back a hint token. The card is gone for good. You cannot discard while no hint
    token is spent.
  Playing: >
    Turn a card up. It fits if it is the next number in its colour, and need not be named beforehand. A 5 that fits
    finishes its firework, and wins back a hint token if any is spent. A card that does not fit is discarded, and burns
    a fuse. You have {"only one" if fuses == 1 else "{fuses}"}.
  The end: >
    If the last fuse burns, the show blows up and scores nothing. Otherwise, once the last card is drawn, everyone has
    one more turn, including whoever drew it. You win only by finishing all five fireworks, but 16 points is a good
    show, and 21 a great one.

options:
  hints: {default: 8, range: 1..12, about: How many hint tokens the players share.}
  fuses: {default: 3, range: 1..5, about: How many cards that do not fit blow up the show.}

components:
  cards: {card: {colour: [red, yellow, green, white, blue], number: [1 x3, 2 x2, 3 x2, 4 x2, 5]}}

state:
  deck: {type: bag of card, start: card, seen_by: nobody}
  hand: {type: list of card, max: hand_size, per: player, seen_by: players - owner}
  may_be: {type: set of card, per: [player, 1..hand_size], start: card}  # given the hints so far
  built: {type: 0..5, per: colour}
  discards: bag of card
  hints_left: {type: 0..hints, start: hints}
  fuses_left: {type: 0..fuses, start: fuses}
  last_turns: 0..count(players)
  shown: {type: card, lasts: turn}

define:
  hand_size: 5 if count(players) < 4 else 4
  places(p): 1..count(hand[p])
  points: sum(built[k] for k in colour)
  fits(c): c.number == built[c.colour] + 1
  turn_up(place): |
    shown = hand[me][place - 1]
    hand[me] = without(hand[me], place - 1)
    for at in place..hand_size:
      may_be[me, at] = may_be[me, at + 1] if at < hand_size else set(card)
  point_out(who, cards): |
    hints_left -= 1
    for at in places(who):
      may_be[who, at] &= cards if hand[who][at - 1] in cards else set(card) - cards
  pointed(who): set(at for at in places(who) if all(c.colour == last.k or c.number == last.n for c in may_be[who, at]))

actions:
  deal:
    about: A card goes from the deck to the right of a player's hand. Only the others see it.
    says: >
      {"{me} draws {'a {c.colour} {c.number}' ? a card}." if turns else
      "Each player is dealt {hand_size} cards." if count(deck) == count(card) else ""}{
      " The deck is empty, so everyone has one more turn." if count(deck) == 1 else ""}
    with: c in deck
    seen_by: players - me
    do: [deck -= c, "hand[me] += c"]
  play:
    about: Play one of your cards. If it does not fit, a fuse burns.
    asks: {place: "Which card?"}
    says: "{me} plays card {place}."
    with: place in places(me)
    do: turn_up(place)
  discard:
    about: Throw away one of your cards, and win back a hint token.
    asks: {place: "Which card?"}
    says: "{me} discards card {place}."
    with: place in places(me)
    when: hints_left < hints
    do: [turn_up(place), discards += shown, hints_left += 1]
  tell_colour:
    about: Spend a hint token to show a player their cards of one colour.
    asks: {who: "Tell whom?", k: "Which colour?"}
    says: "{me} gives {who} a hint about {k}."
    with: who in players - me, k in set(c.colour for c in hand[who])
    when: hints_left > 0
    do: point_out(who, set(c for c in card if c.colour == k))
  tell_number:
    about: Spend a hint token to show a player their cards of one number.
    asks: {who: "Tell whom?", n: "Which number?"}
    says: "{me} gives {who} a hint about {n}s."
    with: who in players - me, n in set(c.number for c in hand[who])
    when: hints_left > 0
    do: point_out(who, set(c for c in card if c.number == n))

setup: [{chance: deal, by: players, times: hand_size}]

turn:
  - {when: not deck, do: last_turns += 1}
  - choose: [play, discard, tell_colour, tell_number]
  - says: >
      {"The {shown.colour} {shown.number} is thrown away." if played(discard) else "" if shown else
      "{last.who}'s card {pointed(last.who)} is {'{last.k}' if last.k else 'a {last.n}'}."
      if count(pointed(last.who)) == 1 else
      "{last.who}'s cards {pointed(last.who)} are {'{last.k}' if last.k else '{last.n}s'}."}
  - when: played(play) and not fits(shown)
    says: The {shown.colour} {shown.number} does not fit, so a fuse burns.
    do: [discards += shown, fuses_left -= 1]
  - when: played(play) and fits(shown)
    says: The {shown.colour} {shown.number} {"finishes its firework" if shown.number == 5 else "fits"}.
    do: ["built[shown.colour] += 1", hints_left += 1 if shown.number == 5 and hints_left < hints else 0]
  - check: end
  - {when: shown and deck, chance: deal}

end:
  - name: blown up
    about: If the last fuse burns, everyone loses, with no points.
    says: The last fuse has burnt, and the show goes up in smoke.
    when: fuses_left == 0
    winner: nobody
  - name: show over
    about: >
      The show ends when all five fireworks are finished, and everyone wins; or else after the last round, with a point
      for each card in the fireworks.
    says: >
      The show is {"perfect" if points == 25 else "a great one" if points >= 21 else
      "a good one" if points >= 16 else "over"}{"" if points == 25 else ". A perfect one scores 25"}.
    when: points == 25 or last_turns == count(players)
    winner: everyone if points == 25 else nobody

payoff: points if fuses_left else 0

measures:
  score: points if fuses_left else 0
  fuses_left: fuses_left
  height: {with: k in colour, value: "built[k]"}

display:
  show:
    fireworks: {value: "list(card(k, built[k]) for k in colour if built[k])", as: cards}
    hints: {value: hints_left, glyph: coin, color: blue}
    fuses: {value: fuses_left, glyph: flame, color: red}
    cards to draw: {value: count(deck), when: count(deck) > 0}
    turns after this one: {value: count(players) - last_turns, when: last_turns > 0}
    discards:
      with: k in set(c.colour for c in discards)
      value: bag(c.number for c in discards if c.colour == k)
    your card's colour may be:
      with: at in places(viewer)
      value: set(c.colour for c in may_be[viewer, at])
      when: count(set(c.colour for c in may_be[viewer, at])) < 5
    your card's number may be:
      with: at in places(viewer)
      value: set(c.number for c in may_be[viewer, at])
      when: count(set(c.number for c in may_be[viewer, at])) < 5
  show_each:
    hand: hand[me]
    knows colour of card:
      value: set(at for at in places(me) if count(set(c.colour for c in may_be[me, at])) == 1)
      when: me != viewer and any(count(set(c.colour for c in may_be[me, at])) == 1 for at in places(me))
    knows number of card:
      value: set(at for at in places(me) if count(set(c.number for c in may_be[me, at])) == 1)
      when: me != viewer and any(count(set(c.number for c in may_be[me, at])) == 1 for at in places(me))
