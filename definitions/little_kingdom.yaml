name: Little Kingdom
about: Buy cards for your own pack, draw them again, and end with the most land.
players: {names: [red, blue, green, yellow], count: 2..4}

rules:
  Goal: >
    Have the most points in your pack when the game ends, which is after round {rounds} at the latest. Only land gives
    points, and it is of no use until then.
  Your pack: >
    You start with a deck of seven coppers and three farms, and draw five of them as your hand. Whenever you must draw
    and your deck is empty, your discards are shuffled to make a new one. If you have none, you draw no more. The supply
    holds a pile of each card, from which everyone buys. Red begins.
  Deeds: >
    First you may play one deed from your hand, and do what it says. Some deeds let you play more. If you cannot do all
    that a deed says, do as much as you can.
  Buying: >
    Then lay your whole hand face up. Your coins are the worth of the money in it, and any that your deeds gave you. You
    may buy one card from the supply, or more if your deeds gave you more purchases, and pay its cost in coins. Coins
    that you do not spend are lost. A card that you buy or gain goes to your discards.
  The end of your turn: Discard all the cards that you played or laid down, and draw five.
  Burning: A card that you burn leaves the game. Everyone sees what you gain, burn and discard.
  Walls: >
    When another player plays a raid or a hex and you have a wall in your hand, you show it, keep it, and are not
    harmed. If the blights run short, a hex gives them out in the order of play.

options: {rounds: {default: 60, range: 1..200, about: The most turns that each player gets.}}

components: {cards: {card: little_kingdom.csv}}

state:
  supply: {type: bag of card, start: card}
  pack: {type: bag of card, per: player, start: [copper x7, farm x3]}  # no secret, as all see each card come and go
  deck: {type: bag of card, per: player, start: [copper x7, farm x3], seen_by: nobody}
  hand: {type: bag of card, per: player, seen_by: owner}
  discards: {type: bag of card, per: player}
  in_play: bag of card
  victims: {type: set of player, lasts: turn}
  deeds: {type: int, start: 1, lasts: turn}
  purchases: {type: int, start: 1, lasts: turn}
  coins: {type: int, lasts: turn}

define:
  owned(p): pack[p]
  points(p): sum(c.points for c in owned(p))
  acquire(c): [supply -= c, "pack[me] += c", "discards[me] += c"]

actions:
  deal:
    about: A card goes from a player's deck to their hand.
    says: "{me} draws {drawn ? a card}."
    with: drawn in deck[me]
    seen_by: me
    do: ["deck[me] -= drawn", "hand[me] += drawn"]
  play:
    about: Play a deed from your hand, and do what it says.
    asks: {c: "Which deed do you play?"}
    says: "{me} plays {c}."
    with: c in hand[me] if c.sort == deed
    do: ["hand[me] -= c", in_play += c, deeds -= 1]
  double:
    about: After a royal decree, pick the deed that is played twice.
    asks: {c: "Which deed do you play twice?"}
    says: "{me} plays {c} twice."
    with: c in hand[me] if c.sort == deed and c != royal_decree
    do: ["hand[me] -= c", in_play += c]
  drop:
    about: After a raid, discard down to three cards.
    asks: {cards: "You are raided. Which cards do you discard?"}
    says: "{me} discards {cards}."
    with: cards in some(hand[me], min(2, count(hand[me]) - 3))
    do: ["hand[me] -= cards", "discards[me] += cards"]
  burn:
    about: After a bonfire, burn up to four cards from your hand.
    asks: {cards: "Which cards do you burn, if any?"}
    says: "{me} burns {cards}."
    with: cards in some(hand[me], 0..4)
    do: ["hand[me] -= cards", "pack[me] -= cards"]
  trade:
    about: After a barter, burn a card from your hand, and gain one that costs up to two more.
    asks: {old: "Which card do you burn?", c: "Which card do you gain for it?"}
    says: "{me} burns {old}, and gains {c}."
    with: old in hand[me], c in supply if c.cost <= old.cost + 2
    do: ["hand[me] -= old", "pack[me] -= old", acquire(c)]
  buy:
    about: Buy a card from the supply. It goes to your discards.
    asks: {c: "Which card do you buy?"}
    says: "{me} buys {'the last ' if count(supply, c) == 1 else ''}{c}."
    with: c in supply if c.cost <= coins
    do: [acquire(c), coins -= c.cost, purchases -= 1]
  no_deed: {do: deeds = 0, about: Play no more deeds., says: ""}
  no_purchase: {do: purchases = 0, about: End your turn., says: "{me} buys {'no more' if played(buy) else 'nothing'}."}

routines:
  draw(n): {times: n, phases: [{run: shuffle}, {when: "deck[me]", chance: deal}]}
  shuffle:
    says: "{me} shuffles their discards to make a new deck."
    when: discards[me] and not deck[me]
    do: ["deck[me] = discards[me]", "discards[me] = {}"]
  one_deed: [{name: deeds, choose: [play, no_deed]}, {when: played(play), run: last.c}]
  attack:
    - do: victims = set(p for p in players - me if wall not in hand[p])
    - {by: players - me - victims, says: "{me} shows a Wall, and is not harmed."}

  hamlet: [{run: draw(1)}, {do: deeds += 2}]
  forge: {run: draw(3)}
  fair: [{run: draw(1)}, {do: [deeds += 1, purchases += 1, coins += 1]}]
  raid: [{do: coins += 2}, {run: attack}, {by: victims, while: "count(hand[me]) > 3", choose: drop}]
  wall: {run: draw(2)}
  bonfire: {choose: burn}
  hex: [{run: draw(2)}, {run: attack}, {by: victims, when: blight in supply, do: acquire(blight),
    says: "{me} gains a Blight."}]
  barter: {when: can(trade), choose: trade}
  royal_decree: [{when: can(double), choose: double}, {when: played(double), run: last.c, times: 2}]

setup: [{by: players, run: draw(5)}]

turn:
  - while: deeds > 0  # this shows a hand that has no deed, but the hand is laid down next
    phases: [{when: not can(play), do: deeds = 0}, {when: deeds > 0, run: one_deed}]
  - do: ["coins += sum(c.worth for c in hand[me])", "in_play += hand[me]", "hand[me] = {}"]
  - says: "{me} has {coins} {'coin' if coins == 1 else 'coins'} to spend."
  - {name: buying, while: purchases > 0, choose: [buy, no_purchase]}
  - do: ["discards[me] += in_play", "in_play = {}"]
  - run: draw(5)

end:
  - name: the shires or three piles are gone
    about: >
      The game ends after a turn that leaves the supply with no shires, or with any three piles empty. The most points
      win. Players who tie share the win, but if all tie, it is a draw.
    says: The supply has no more {set(card) - supply}.
    when: shire not in supply or count(set(card) - supply) >= 3
    winner: best(points(p) for p in players)
  - {name: last round, when: turns == rounds * count(players), winner: "best(points(p) for p in players)"}

measures:
  score: points(me)
  pack_size: count(owned(me))
  owns: {with: c in card, value: c in owned(me)}

display:
  show:
    supply: supply
    in play: {value: in_play, when: in_play}
    deeds: {value: deeds, when: deeds}
    purchases: {value: purchases, when: purchases}
    coins: {value: coins, when: purchases}
  show_each:
    hand: {value: "hand[me]", when: "hand[me]"}
    deck: {value: "deck[me]", as: pile}
    discards: count(discards[me])
    points: points(me)
