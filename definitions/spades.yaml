name: Spades
about: Bid how many tricks you will take, and take them with your partner. Spades are always trumps.
players:
  names: [north, east, south, west]
  teams: {north_south: [north, south], east_west: [east, west]}

rules:
  Goal: >
    North and south are partners against east and west. Have the higher score when a team reaches {target} points or
    sinks to -{floor}{"" if deals == 0 else ", or after one deal" if deals == 1 else ", or after {deals} deals"}.
  The deal: >
    Each player is dealt 13 cards from a pack of 52, and hides them even from their partner. North bids and leads first
    in the first deal, east in the second, and so on round the table.
  Bidding: >
    Each player in turn says, once, how many of the 13 tricks they expect to take. A bid need not beat the one before.
    Partners' bids add up to their team's contract, which cannot be more than 13. A bid of 0 is nil: a promise that you
    yourself will take no trick at all.
  A trick: >
    One player leads a card, and each of the others adds one. You must follow suit: play a card of the suit that was
    led, if you have one. If you have none, play any card. The highest spade takes the trick, or if there is none, the
    highest card of the suit that was led. Aces are high. Whoever takes a trick leads the next.

    You may not lead a spade until one has been played in this deal, unless you hold nothing else.
  Scoring: >
    A team that takes as many tricks as its contract scores 10 points for each trick that it bid. A team that falls
    short loses 10 points for each trick that it bid.

    Each trick beyond the contract is a bag, and scores 1 point. Bags are kept from deal to deal, and every tenth bag
    costs the team 100 points.

    Nil wins the team 100 points if its bidder takes no trick, and otherwise loses 100. That player's tricks are bags,
    and do not help the partner, whose own bid is scored as usual.

    Your payoff is your team's final score less the other team's.

options:
  target: {default: 500, range: 50..1000, about: The game ends after a deal in which a team reaches this score.}
  floor: {default: 200, range: 50..1000, about: It also ends when a team is this many points below zero.}
  deals: {default: 0, range: 0..20, about: "The most deals that are played. With 0, there is no limit."}

components:
  cards:
    card: {rank: [2..10, jack, queen, king, ace], suit: [diamonds, clubs, hearts, spades]}

state:
  deck: {type: set of card, start: card, seen_by: nobody}
  hand: {type: set of card, per: player, seen_by: owner}
  table: {type: card, per: player}
  last_trick: set of card
  broken: bool
  bidders: set of player
  bid: {type: 0..13, per: player}
  tricks: {type: 0..13, per: player}
  score: {type: int, per: team}
  bags: {type: int, per: team}
  deals_played: int

define:
  led: table[active].suit
  winning_suit: spades if any(table[p].suit == spades for p in players) else led
  taker: first(best(table[p].rank for p in players if table[p].suit == winning_suit))
  contract(t): sum(bid[p] for p in t.members)
  made(t): sum(tricks[p] for p in t.members if bid[p] > 0) >= contract(t)
  new_bags(t): sum(tricks[p] - bid[p] for p in t.members if made(t) or bid[p] == 0)
  nil_points(t): sum(-100 if tricks[p] else 100 for p in t.members if bid[p] == 0)
  penalty(t): (bags[t] + new_bags(t)) // 10 * 100
  points(t): (10 if made(t) else -10) * contract(t) + nil_points(t) + new_bags(t) - penalty(t)

actions:
  deal:
    about: A card goes from the deck to a player's hand.
    says: '{"Deal {deals_played + 1}: each player gets 13 cards." if count(deck) == 1 else ""}'
    with: c in deck
    seen_by: me
    do: [deck -= c, "hand[me] += c"]
  bid:
    about: Promise a number of tricks. A bid of 0 is nil, a promise to take none.
    asks: {n: "How many tricks will you take?"}
    says: >
      {me} bids {"{n}" if n else "nil"}{
      ", so the team needs {contract(me.team) + n}" if bidders & me.team.members else ""}.
    with: n in 0..13
    when: contract(me.team) + n <= 13
    do: ["bid[me] = n", bidders += me]
  play:
    about: Play a card to the trick. Follow suit if you can.
    asks: {c: "Which card do you play?"}
    says: >
      {me} {"plays" if led else "leads"} the {c.rank} of
      {c.suit}{", which breaks spades" if c.suit == spades and not broken else ""}.
    with: c in hand[me]
    when:
      - c.suit == led or not any(held.suit == led for held in hand[me])
      - led or broken or c.suit != spades or all(held.suit == spades for held in hand[me])
    do: |
      hand[me] -= c
      table[me] = c
      broken = broken or c.suit == spades

turn:
  - name: new deal
    about: When the hands are empty, the cards are dealt and each player bids.
    when: not hand[me]
    phases:
      - do: reset(deck, last_trick, broken, bidders, bid, tricks)
      - {times: 13, phases: [{chance: deal, by: players}]}
      - {name: bidding, choose: bid, by: players}
  - {name: trick, about: "Each player plays a card, starting with the leader.", choose: play, by: players}
  - says: "{taker} takes the trick{', and loses the nil' if bid[taker] == 0 and tricks[taker] == 0 else ''}."
  - do: |
      next = taker
      tricks[next] += 1
      last_trick = set(table[p] for p in players)
      reset(table)
  - name: scoring
    about: After the thirteenth trick, each team scores.
    when: not hand[me]
    phases:
      - by: "{north, east}"  # one of each team
        says: >
          {me.team.members} bid {contract(me.team)} and took {sum(tricks[p] for p in me.team.members)}{
          "" if made(me.team) else ", so the contract fails"}. They score {points(me.team)}{
          ", counting {nil_points(me.team)} for nil" if nil_points(me.team) else ""}{
          ", after losing {penalty(me.team)} for bags" if penalty(me.team) else ""}, and have
          {score[me.team] + points(me.team)}.
        do: |
          score[me.team] += points(me.team)
          bags[me.team] = (bags[me.team] + new_bags(me.team)) % 10
      - do: |
          deals_played += 1
          next = list(players)[deals_played % 4]

end:
  - name: last deal played
    about: After the last deal, the team with the higher score wins. Equal scores are a draw.
    says: >
      The game took {"one deal" if deals_played == 1 else "{deals_played} deals"}.
    when: any(score[t] >= target or score[t] <= -floor for t in team) or deals and deals_played == deals
    winner: best(score[t] for t in team)

payoff: score[me.team] - score[other.team]

measures:
  score: score[me.team]
  deals: deals_played

display:
  looks: {ace: A, jack: J, queen: Q, king: K}
  show:
    score: {with: t in team, value: "score[t]"}
    bags: {with: t in team, value: "bags[t]"}
    trick:
      with: p in list(p for p in players if p >= active) + list(p for p in players if p < active)
      value: table[p]
      when: table[p]
    last trick: {value: last_trick, when: last_trick and not led}
    spades broken: broken
  show_each:
    bid: bid[me] if me in bidders else none
    tricks: tricks[me]
    hand: {value: "list(c for s in suit for c in hand[me] if c.suit == s)", as: cards}
