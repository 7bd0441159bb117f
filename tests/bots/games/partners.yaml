name: Partners
about: Pass cards to your partner, then play tricks. Whoever leads a 1 sees two cards of the next hand.
players: {names: [ann, bob, cat, dan], teams: {odd: [ann, cat], even: [bob, dan]}}
components:
  cards: {card: [1 x4, 2 x4, 3 x4, 4 x3, 5 x3, 6 x2]}
state:
  deck: {type: bag of card, start: card, seen_by: nobody}
  hand: {type: bag of card, per: player, seen_by: "players if count(table) == 3 and turns == 4 else owner"}
  gift: {type: bag of card, per: player, seen_by: owner.team}
  motto: {type: 0..2, per: team, seen_by: owner}
  table: {type: list of card, max: 4}
  power: {type: 0..60, per: team}
actions:
  deal: {with: "cards in some(deck, 2)", seen_by: me, do: [deck -= cards, "hand[me] += cards"]}
  give:
    with: n in 1..2, cards in some(hand[me], 0..2)
    seen_by: {n: me.team, cards: me.team}
    do: ["motto[me.team] = n", "hand[me] -= cards", "gift[me] = cards"]
  lay: {with: "c in hand[me]", do: ["hand[me] -= c", table += c, "power[me.team] += c * turns // 4"]}
  peek: {with: "who in {after(me)}, cards in some(hand[who], min(2, count(hand[who])))", seen_by: {cards: "{me, who}"}}
routines:
  deal(rounds): {chance: deal, by: players, times: rounds}
setup:
  - run: deal(2)
  - {choose: give, by: players, together: true}
  - {by: players, do: "hand[after(after(me))] += gift[me]"}
turn:
  - do: reset(table)
  - by: players
    when: hand[me]
    phases:
      - choose: lay
      - {when: last.c == 1 and count(table) == 1, chance: peek}
end:
  - {when: turns == 4, winner: "best(power[t] for t in team)"}
