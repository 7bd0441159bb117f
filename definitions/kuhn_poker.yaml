name: Kuhn poker
about: >
  The smallest poker in which bluffing pays. Each player stakes one chip and is dealt one of three cards, unseen by
  the other. Check, or bet a second chip. Facing a bet, call it or fold and give up your stake. After a call or two
  checks, the higher card takes the pot.
players: [opener, dealer]

components:
  cards: {card: [jack, queen, king]}

state:
  deck: {type: set of card, start: card, seen_by: nobody}
  hand: {type: card, per: player, seen_by: owner}
  stake: {type: 1..2, per: player}

define:
  behind: stake[me] < stake[other]

actions:
  deal:
    with: c in deck
    seen_by: me
    do: |
      deck -= c
      hand[me] = c
  check:
    about: Stay in without betting.
    when: not behind
  bet:
    about: Stake a second chip.
    when: not behind
    do: stake[me] = 2
  call:
    about: Match the bet and compare cards.
    when: behind
    do: stake[me] = 2
  fold:
    about: Give up your stake.
    when: behind

setup:
  - {chance: deal, by: players}

turn:
  - choose: [check, bet, call, fold]

end:
  - name: fold
    when: played(fold)
    winner: other
  - name: showdown
    when: played(call) or played(check) and me == dealer
    winner: best(hand[p] for p in players)

payoff: stake[other] if me in winners else -stake[me]

display:
  looks: {jack: J, queen: Q, king: K}
  show:
    deck: {value: deck, as: pile}
    pot: {value: "stake[opener] + stake[dealer]", glyph: coin, color: gold}
  show_each:
    card: hand[me]
    stake: {value: "stake[me]", glyph: coin, color: gold}
