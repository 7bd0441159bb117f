name: Court Letter
about: Draw a card, play a card. Hold the highest card, or be the last one in, to win the round.
players: {names: [ann, bob, cat, dan], count: 2..4, default: 3}

rules:
  Goal: >
    Be the first to win {"a round" if goal == 1 else "{goal} rounds"}. The card in your hand is the courtier who carries
    your letter, and the highest gets it through.
  A round: >
    The pack has {count(card)} cards. One is put aside unseen, and each player is dealt one, which they keep hidden. Ann
    begins the first round, and the winner of a round begins the next.
  Your turn: >
    Draw a card. Then play one of your two cards face up, and do what it says, even if that hurts you.

    A guard, a priest, a baron or a king is aimed at another player who is still in, and is not safe behind a maid. If
    there is no such player, it does nothing. A prince is aimed in the same way, or at yourself, so it always has a
    target.
  Going out: A player who is out discards their card face up, without its effect, and has no more turns in that round.
  Winning a round: >
    A round ends after a turn that leaves only one player in, or the deck empty. Those who are still in show their
    cards, and the highest wins a token. A tie goes to the player whose discards add up to most. If those tie too, each
    gets a token, and the first of them in seat order begins the next round.

options:
  goal: {default: 4, range: 1..7, about: How many tokens win the game.}

components:
  cards:
    card:
      guard: {value: 1, copies: 5, about: "Name a card other than a guard. If your target holds it, they are out."}
      priest: {value: 2, copies: 2, about: Look at your target's card.}
      baron: {value: 3, copies: 2, about: Compare cards with your target in secret. The lower is out.}
      maid: {value: 4, copies: 2, about: Nobody can aim at you until your next turn.}
      prince: {value: 5, copies: 2, about: "Your target, who may be you, discards their card and draws another."}
      king: {value: 6, about: Trade cards with your target.}
      countess: {value: 7, about: "If you also hold a king or a prince, you must play her."}
      princess: {value: 8, about: "If you play or discard her, you are out."}

state:
  deck: {type: bag of card, start: card, seen_by: nobody}
  burnt: {type: card, seen_by: nobody}
  hand: {type: bag of card, per: player, seen_by: players if won else owner}
  discards: {type: list of card, per: player}
  safe: set of player
  out: set of player
  fallen: {type: player, lasts: turn}
  won: set of player  # empty until the round is over
  tokens: {type: 0..goal, per: player}

define:
  alive: players - out
  held(p): first(hand[p])
  shed(p): ["discards[p] += held(p)", "hand[p] = {}"]
  knock_out(p): [out += p, fallen = p, shed(p)]

actions:
  burn:
    about: All the cards are gathered for a new round, and one is put aside unseen.
    says: A new round begins, and one card is put aside.
    with: drawn in card
    seen_by: nobody
    do: ["reset(deck, hand, discards, safe, out, won)", deck -= drawn, burnt = drawn]
  draw:
    about: A card goes from the deck to a player's hand.
    says: "{me} draws {'the {drawn}' ? a card}."
    with: drawn in deck
    seen_by: me
    do: [deck -= drawn, "hand[me] += drawn"]
  play:
    about: Play one of your two cards. With the countess in your hand, you may not play a king or a prince.
    asks: {c: "Which card do you play?"}
    says: "{me} plays the {c}."
    with: c in hand[me] if not (c in {king, prince} and countess in hand[me])
    do: ["hand[me] -= c", "discards[me] += c"]
  aim:
    about: Pick the target of the card that you have played.
    asks: {who: "Who is your target?"}
    says: "{me} aims it at {'their own hand' if who == me else '{who}'}."
    with: who in alive - safe if who != me or last.c == prince
  guess:
    about: After your guard, name the card that you think your target holds.
    asks: {named: "Which card do you think they hold?"}
    says: "{me} guesses that {last.who} holds the {named}."
    with: named in set(card) - guard
  look:
    about: A priest shows the target's card to whoever played it.
    says: "{last.who} shows {me} {'the {seen}' ? a card}."
    with: seen in hand[last.who]
    seen_by: "{me, last.who}"
  compare:
    about: A baron shows two players each other's cards.
    says: "{me} and {last.who} compare {'the {own} with the {seen}' ? their cards}."
    with: own in hand[me], seen in hand[last.who]
    seen_by: "{me, last.who}"

routines:
  new_round: [{chance: burn}, {by: players, chance: draw}]
  guard: [{choose: guess}, {when: "last.named in hand[last.who]", do: knock_out(last.who)}]
  priest: {chance: look}
  baron:
    - chance: compare
    - {when: last.own.value != last.seen.value, do: knock_out(me if last.own.value < last.seen.value else last.who)}
    - says: "{'' if fallen else 'It is a tie, so both stay in.'}"
  maid: {do: safe += me, says: "{me} is safe until their next turn."}
  prince:
    - {when: "princess in hand[last.who]", do: knock_out(last.who)}
    - {when: not fallen, do: shed(last.who)}
    - says: "{'' if fallen else '{last.who} discards the {top(discards[last.who])}.'}"
    - {when: not fallen and not deck, do: "hand[last.who] += burnt", says: "{last.who} takes the card put aside."}
    - {when: not fallen and deck, by: last.who, chance: draw}
  king:
    says: "{me} and {last.who} trade cards."
    do: ["let kept = hand[me]", "hand[me] = hand[last.who]", "hand[last.who] = kept"]
  princess: {do: knock_out(me)}

setup: [{run: new_round}]

turn:
  - {when: won, run: new_round}
  - do: safe -= me
  - chance: draw
  - choose: play
  - {when: "last.c in {guard, priest, baron, prince, king} and can(aim)", choose: aim}
  - says: "{'' if last.who or last.c in {maid, countess, princess} else 'Everyone else is safe, so it does nothing.'}"
  - {when: "last.who or last.c in {maid, princess}", run: last.c}
  - says: >
      {"{fallen} discards the {top(discards[fallen])}, and is out." if fallen else
      "The guess is wrong." if played(guess) else ""}
  - {while: next in out, do: next = after(next)}
  - name: end of the round
    about: With one player left, or the deck empty, the highest card wins a token.
    when: count(alive) == 1 or not deck
    do: ["won = best(100 * held(p).value + sum(c.value for c in discards[p]) for p in alive)", next = first(won)]
  - says: >
      {"" if not won else "Only {alive} is still in." if count(alive) == 1 else
      "The deck is empty: {'{p} shows the {held(p)}' for p in alive}."}
      {"Their discards decide." if won and any(held(p).value == held(next).value for p in alive - won) else ""}
  - {by: won, do: "tokens[me] += 1", says: "{me} wins a token, and has {tokens[me] + 1}."}

end:
  - name: enough tokens
    about: >
      The first player with enough tokens wins. Players who get there together share the win, but if all do, it is a
      draw.
    says: >
      {winners} {"has" if count(winners) == 1 else "have"} enough tokens.
    when: any(tokens[p] == goal for p in players)
    winner: best(tokens[p] for p in players)

measures:
  score: tokens[me]
  ends_in_a_showdown: count(alive) > 1
  wins_last_round: {with: c in card, value: "any(c in hand[p] for p in won)"}

display:
  show:
    deck: {value: deck, as: pile}
  show_each:
    hand: {value: "hand[me]", when: me in alive}
    discards: {value: "bag(discards[me])", when: "discards[me]"}
    safe: {value: me in safe, when: me in safe, glyph: castle}
    out: {value: me in out, when: me in out, glyph: cross}
    tokens: {value: "tokens[me]", glyph: heart, color: red}
