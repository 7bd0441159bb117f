# A small game with routines, teams, selections, audiences, cards with data and placeholders, for tests to change.
name: Market
players: {names: [ann, bob, cat, dan], teams: {us: [ann, cat], them: [bob, dan]}}
rules:
  Goal: Reach {goal} points with your partner. There are {count(card)} cards.
options: {goal: 9}
types: {gem: [ruby, jade]}
components:
  cards:
    card:
      copper: {copies: 6, worth: 1, ruby: 1}
      smithy: {copies: 2, worth: 2, jade: 1, about: Draw two cards.}
      spy: {copies: 2, sort: trick}
state:
  deck: {type: bag of card, per: player, start: [copper x3, smithy, spy x2], seen_by: nobody}
  hand: {type: bag of card, per: player, seen_by: owner.team}
  pile: {type: list of card, max: 3, seen_by: players if turns > 2 else active}
  score: {type: int, per: team}
actions:
  deal:
    with: drawn in some(deck[me], 1..2)
    seen_by: me.team
    says: "{me} draws {count(drawn)} {'card' if count(drawn) == 1 else 'cards'}."
    do: ["deck[me] -= drawn", "hand[me] += drawn"]
  play:
    with: c in hand[me]
    says: "{me} plays {c}, worth {c.worth}, for {me.team}."
    do: ["hand[me] -= c", "score[me.team] += c.worth + sum(c[g] for g in gem)", "pile = without(pile, 0) + c"]
  give:
    with: to in players - me, cards in some(hand[me], 0..2) if spy not in cards
    seen_by: {cards: "{me, to}"}
    says: "{me} gives {to} {cards}."
    do: ["hand[me] -= cards", "hand[to] += cards", pile = list(cards)]
  wait: {do: "reset(deck, pile)"}
routines:
  draw(n):
    - {times: n, says: "{me} may draw {n}.", phases: [{when: "deck[me]", chance: deal}]}
  smithy: {run: draw(2)}
  spy: [{by: other.team, choose: give}, {check: end}]
setup:
  - {by: players, run: draw(1)}
turn:
  - choose: [play, wait]
  - {when: played(play), run: last.c}
  - {choose: give, by: me.team, together: true}
end:
  - name: goal
    when: score[me.team] >= goal or turns >= 30
    winner: best(score[t] for t in team)
    says: "{winners} won, with {score[t] for t in team}."
