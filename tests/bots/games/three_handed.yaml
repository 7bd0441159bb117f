name: Three-handed Kuhn poker
about: Once somebody bets, each of the others may bet too, or pass and drop out.
players: [ann, bob, cat]
components: {cards: {card: 1..4}}
state:
  deck: {type: set of card, start: card, seen_by: nobody}
  hand: {type: card, per: player, seen_by: owner}
  bettors: set of player
  answers: 0..3
actions:
  deal: {with: c in deck, seen_by: me, do: [deck -= c, "hand[me] = c"]}
  pass: {do: answers += 1 if bettors else 0}
  bet: {do: [bettors += me, answers += 1]}
setup: [{chance: deal, by: players}]
turn: [{choose: [pass, bet]}]
end:
  - when: answers == 3 or turns == 3 and not bettors
    winner: best(hand[p] for p in players if p in bettors or not bettors)
payoff: (3 + count(bettors) if me in winners else 0) - (2 if me in bettors else 1)
