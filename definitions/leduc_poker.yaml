name: Leduc poker
about: >
  Poker with six cards and two rounds of betting. Each player stakes one chip and is dealt a card, unseen by the
  other. After the first round a shared card is turned up. The opener starts each round, which ends with a call or
  two checks, and allows two raises: of two chips in the first round, and four in the second. A card that pairs the
  shared one takes the pot, or else the higher card does. Equal cards split it.
players: [opener, dealer]

components:
  cards:
    card: {rank: [jack, queen, king], suit: [hearts, spades]}

state:
  deck: {type: set of card, start: card, seen_by: nobody}
  hand: {type: card, per: player, seen_by: owner}
  shared: card
  stake: {type: 1..13, per: player}
  round: 1..3
  raises: 0..2

define:
  behind: stake[me] < stake[other]
  paired: set(p for p in players if hand[p].rank == shared.rank)

actions:
  deal:
    with: c in deck
    seen_by: me
    do: |
      deck -= c
      hand[me] = c
  reveal:
    with: c in deck
    do: |
      deck -= c
      shared = c
  check:
    about: Stay in without betting.
    when: not behind
  call:
    about: Match the other stake, which ends the round.
    when: behind
    do: stake[me] = stake[other]
  raise:
    about: Top the other stake by two chips in the first round, or four in the second.
    when: raises < 2
    do: |
      stake[me] = stake[other] + 2 * round
      raises += 1
  fold:
    about: Give up your stake.
    when: behind

setup:
  - {chance: deal, by: players}

turn:
  - when: round == 2 and not shared
    chance: reveal
  - choose: [check, call, raise, fold]
  - when: played(call) or played(check) and me == dealer
    do: |
      round += 1
      raises = 0
      next = opener

end:
  - name: fold
    when: played(fold)
    winner: other
  - name: showdown
    when: round == 3
    winner: paired if paired else best(hand[p].rank for p in players)

payoff: (stake[other] if me in winners else 0) - (stake[me] if other in winners else 0)

display:
  looks: {jack: J, queen: Q, king: K}
  show:
    deck: {value: deck, as: pile}
    shared card: shared
    pot: {value: "stake[opener] + stake[dealer]", glyph: coin, color: gold}
    raises left: {value: 2 - raises, when: round < 3}
  show_each:
    card: hand[me]
    stake: {value: "stake[me]", glyph: coin, color: gold}
