name: Kuhn poker
about: The smallest poker in which bluffing pays, with three cards and one bet.
players: [opener, dealer]

rules:
  Goal: Win the other player's chips, by holding the higher card or by making them give up. A game is a single hand.
  The deal: >
    There are three cards. The jack is the lowest, then comes the queen, and the king is the highest. Each player puts
    one chip into the pot as their stake, and is dealt one card, which the other cannot see. Nobody sees the third card.
  Betting: >
    The opener goes first, and may check, which costs nothing, or bet a second chip. After a check, the dealer has the
    same choice.

    When the other player bets, you must either call, by putting in a second chip too, or fold, which gives up the pot.
    There is no raising. You may bet with any card, so a bet can be a bluff.
  The showdown: >
    After a call, or when both players check, the cards are turned up, and the higher one takes the pot. After a fold
    they stay face down.

    Your payoff is the number of chips that you won from the other player, or lost to them.

components:
  cards: {card: [jack, queen, king]}

state:
  deck: {type: set of card, start: card, seen_by: nobody}
  hand:
    type: card
    per: player
    # A game that ends with equal stakes has come to a showdown.
    seen_by: players if winners and all(stake[p] == stake[owner] for p in players) else owner
  stake: {type: 1..2, per: player}

define:
  behind: stake[me] < stake[other]

actions:
  deal:
    about: A card is dealt face down.
    says: >
      {me} is dealt {"the {c}" ? a card}.
    with: c in deck
    seen_by: me
    do: |
      deck -= c
      hand[me] = c
  check:
    about: Stay in without betting.
    says: "{me} checks."
    when: not behind
  bet:
    about: Stake a second chip.
    says: "{me} bets a second chip."
    when: not behind
    do: stake[me] = 2
  call:
    about: Match the bet and compare cards.
    says: "{me} calls, and puts in a second chip too."
    when: behind
    do: stake[me] = 2
  fold:
    about: Give up your stake.
    says: "{me} folds."
    when: behind

setup:
  - {chance: deal, by: players}

turn:
  - choose: [check, bet, call, fold]

end:
  - name: fold
    about: If you fold, the other player takes the pot, whatever the cards are.
    says: >
      {me} folded{" with the {hand[me]}" ? }, so {other} takes the pot of {stake[me] + stake[other]}
      chips{" with the {hand[other]}" ? }.
    when: played(fold)
    winner: other
  - name: showdown
    about: After a call or two checks, the cards are turned up, and the higher one takes the pot.
    says: >
      {winners}'s {hand[first(winners)]} is higher than {players - winners}'s {hand[first(players - winners)]}, and
      takes the pot of {stake[me] + stake[other]} chips.
    when: played(call) or played(check) and me == dealer
    winner: best(hand[p] for p in players)

payoff: stake[other] if me in winners else -stake[me]

measures:
  pot: sum(stake[p] for p in players)
  wins_with: {with: "c in card if hand[me] == c", value: me in winners}

display:
  looks: {jack: J, queen: Q, king: K}
  show:
    deck: {value: deck, as: pile}
    pot: {value: "stake[opener] + stake[dealer]", glyph: coin, color: gold}
  show_each:
    card: hand[me]
    stake: {value: "stake[me]", glyph: coin, color: gold}
