name: Gem Traders
about: Take gems, buy cards that make later cards cheaper, and attract nobles.
players: {names: [ann, bob, cat, dan], count: 2..4}

rules:
  Goal: Be the first to {goal} points, from the cards that you buy and the nobles who visit you.
  The table: >
    The bank has {supply[count(players)]} gems of each of five colours, and 5 gold. The market shows three cards of each
    of three tiers. A card that leaves it is replaced by another of its tier, while any are left. Ann begins.
  Your turn: >
    Do one of four things. Take up to three gems of different colours. Or take a pair of one colour, if the bank has at
    least four of it. Or reserve a card from the market, so that only you can buy it, and take a gold if there is one.
    You may hold three reserved cards. Or buy a card, from the market or from those that you have reserved.

    You pass only if you can do none of these. If you then have more than {limit} gems and gold together, give gems back
    until you have {limit}.
  Buying: >
    A card shows its cost in each colour. Every card that you own takes one gem of its bonus colour off the cost of all
    that you buy later. Pay the rest to the bank in gems, and in gold for each gem that you lack.
  Nobles: >
    A noble shows how many cards of each bonus colour you must own. At the end of your turn, a noble whom you satisfy
    visits you for good, at no cost. If there are several, you pick one.
  The end: >
    However the game ends, the most points win, and a tie goes to the player who owns the fewest cards. Players who
    still tie share the win, but if all do, it is a draw.

options:
  goal: {default: 12, range: 5..20, about: The points that end the game.}
  limit: {default: 10, range: 6..12, about: The most gems and gold that a player may keep.}
  rounds: {default: 60, range: 1..200, about: The most turns that each player gets.}

types:
  gem: [white, blue, green, red, black]

components:
  cards:
    card: gem_traders.csv
    noble:
      duke: {points: 3, white: 3, blue: 3, about: Needs these bonuses.}
      queen: {points: 3, green: 3, red: 3, about: Needs these bonuses.}
      abbot: {points: 3, white: 3, black: 3, about: Needs these bonuses.}

tables:
  supply: {2: 4, 3: 5, 4: 7}  # gems of each colour, by the number of players

state:
  deck: {type: set of card, start: card}  # no secret: it has no order, and every other card is face up
  market: set of card
  nobles: {type: set of noble, start: noble}
  bank: {type: bag of gem, start: "bag(g for g in gem for i in 1..supply[count(players)])"}
  purse: {type: bag of gem, per: player}
  gold: {type: 0..5, per: player}
  owned: {type: set of card, per: player}
  reserved: {type: set of card, per: player}
  guests: {type: set of noble, per: player}

define:
  discount(g): count(c for c in owned[me] if c.bonus == g)
  price(c, g): max(0, c[g] - discount(g))
  payment(c): bag(g for g in gem for i in 1..min(price(c, g), count(purse[me], g)))
  short(c): sum(max(0, price(c, g) - count(purse[me], g)) for g in gem)
  score(p): sum(c.points for c in owned[p]) + sum(n.points for n in guests[p])
  leaders: best(100 * score(p) - count(owned[p]) for p in players)
  stocked: set(bank)
  bank_gold: 5 - sum(gold[p] for p in players)
  excess: count(purse[me]) + gold[me] - limit
  stuck(p): not (can(take, p) or can(reserve, p) or can(buy, p))
  gain(gems): [bank -= gems, "purse[me] += gems"]
  repay(gems): [bank += gems, "purse[me] -= gems"]

actions:
  refill:
    about: A card is turned up, of a tier that has fewer than three in the market.
    says: The market gets {c}.
    with: c in deck if count(m for m in market if m.tier == c.tier) < 3
    do: [deck -= c, market += c]
  take:
    about: Take one, two or three gems of different colours.
    asks: {gems: "Which gems do you take?"}
    says: "{me} takes {gems}."
    with: gems in some(stocked, 1..3)
    do: gain(gems)
  pair:
    about: Take two gems of a colour of which the bank has at least four.
    asks: {a: "Which colour do you take two of?"}
    says: "{me} takes two {a} gems."
    with: a in gem if count(bank, a) >= 4
    do: gain([a, a])
  reserve:
    about: Keep a card from the market for yourself, and take a gold if there is one.
    asks: {k: "Which card do you reserve?"}
    says: "{me} reserves {k}{', and takes a gold' if bank_gold else ''}."
    with: k in market
    when: count(reserved[me]) < 3
    do: [market -= k, "reserved[me] += k", "gold[me] += min(1, bank_gold)"]
  buy:
    about: Buy a card from the market, or one that you have reserved.
    asks: {k: "Which card do you buy?"}
    says: >
      {me} buys {k} for {"{'{count(payment(k), g)} {g}' for g in set(payment(k))}" if payment(k) else
      "" if short(k) else "nothing"}{"{', with' if payment(k) else ''} {short(k)} gold" if short(k) else ""}.
    with: k in market | reserved[me]
    when: short(k) <= gold[me]
    do: ["gold[me] -= short(k)", repay(payment(k)), market -= k, "reserved[me] -= k", "owned[me] += k"]
  give_back:
    about: Return the gems that you have over the limit.
    asks: {gems: "You have too many. Which gems do you give back?"}
    says: "{me} gives back {gems}."
    with: gems in some(purse[me], min(3, excess))
    do: repay(gems)
  visit:
    about: Receive a noble whose bonuses you own.
    asks: {n: "Which noble visits you?"}
    says: The {n} visits {me}.
    with: n in nobles if all(discount(g) >= n[g] for g in gem)
    do: [nobles -= n, "guests[me] += n"]
  pass:
    about: Do nothing, if there is nothing that you can do.
    says: "{me} can do nothing, and passes."
    when: stuck(me)

setup:
  - {chance: refill, while: can(refill)}

turn:
  - choose: [take, pair, reserve, buy, pass]
  - {name: over the limit, while: excess > 0, choose: give_back}
  - {name: a noble visits, when: can(visit), choose: visit}
  - {chance: refill, when: can(refill)}

end:
  - name: goal
    about: Once somebody has reached the goal, the round is played out, so that all have had as many turns.
    says: >
      The goal of {goal} points is reached.
      {"" if winners == best(score(p) for p in players) else "The fewest cards break the tie."}
    when: next == first(players) and any(score(p) >= goal for p in players)
    winner: leaders
  - name: stalled
    about: The game also ends if nobody can do anything but pass.
    says: >
      Nobody can take, reserve or buy.
      {"" if winners == best(score(p) for p in players) else "The fewest cards break the tie."}
    when: all(stuck(p) for p in players)
    winner: leaders
  - name: last round
    about: Otherwise it ends after the last round.
    says: >
      Round {rounds} was the last.
      {"" if winners == best(score(p) for p in players) else "The fewest cards break the tie."}
    when: turns == rounds * count(players)
    winner: leaders

measures:
  score: score(me)
  cards: count(owned[me])
  nobles: count(guests[me])
  bonuses: {with: g in gem, value: discount(g)}

display:
  looks:
    white: {glyph: disc, color: white}
    blue: {glyph: diamond, color: blue}
    green: {glyph: square, color: green}
    red: {glyph: hexagon, color: red}
    black: {glyph: triangle, color: black}
  show:
    nobles: {value: nobles, when: nobles}
    market: market
    bank: bank
    gold: {value: bank_gold, glyph: coin, color: gold}
  show_each:
    points: score(me)
    gems: purse[me]
    gold: {value: "gold[me]", when: "gold[me]", glyph: coin, color: gold}
    bonuses: {value: "bag(c.bonus for c in owned[me])", when: "owned[me]"}
    reserved: {value: "reserved[me]", when: "reserved[me]"}
    nobles: {value: "guests[me]", when: "guests[me]"}
