name: Leduc poker
about: A small poker with six cards, one shared card and two rounds of betting.
players: [opener, dealer]

rules:
  Goal: Win the other player's chips, by holding the better card or by making them give up. A game is a single hand.
  The deal: >
    There are six cards: two jacks, two queens and two kings. Jacks are the lowest and kings the highest, and suits do
    not matter. Each player puts one chip into the pot as their stake, and is dealt one card, which the other cannot
    see.
  Betting: >
    There are two rounds of betting. The opener starts each of them, and then you take turns. Between the rounds, one of
    the four cards that are left is turned face up, for both players to share.

    While the stakes are equal, you may check, which costs nothing, or raise. To raise, put in enough to make your stake
    higher than the other player's: by two chips in the first round, and by four in the second. You may raise with any
    card, so a raise can be a bluff.

    When the other player raises, you may call, by making the stakes equal, or raise again, or fold, which gives up the
    pot. A round allows two raises in all. It ends with a call, or when both players check.
  The showdown: >
    After the second round, the cards are turned up. A card of the same rank as the shared one makes a pair, and takes
    the pot. With no pair, the higher card takes it, and cards of equal rank split it. After a fold, the cards stay face
    down.

    Your payoff is the number of chips that you won from the other player, or lost to them.

components:
  cards:
    card: {rank: [jack, queen, king], suit: [hearts, spades]}

state:
  deck: {type: set of card, start: card, seen_by: nobody}
  hand:
    type: card
    per: player
    # A game that ends with equal stakes has come to a showdown.
    seen_by: players if winners and all(stake[p] == stake[owner] for p in players) else owner
  shared: card
  stake: {type: 1..13, per: player}
  round: 1..3
  raises: 0..2

define:
  behind: stake[me] < stake[other]
  paired: set(p for p in players if hand[p].rank == shared.rank)

actions:
  deal:
    about: A card is dealt face down.
    says: >
      {me} is dealt {"the {c.rank} of {c.suit}" ? a card}.
    with: c in deck
    seen_by: me
    do: |
      deck -= c
      hand[me] = c
  reveal:
    about: The shared card is turned up.
    says: The shared card is the {c.rank} of {c.suit}.
    with: c in deck
    do: |
      deck -= c
      shared = c
  check:
    about: Stay in without betting.
    says: "{me} checks."
    when: not behind
  call:
    about: Match the other stake, which ends the round.
    says: "{me} calls, so each has staked {stake[other]} chips."
    when: behind
    do: stake[me] = stake[other]
  raise:
    about: Top the other stake by two chips in the first round, or four in the second.
    says: "{me} raises by {2 * round} chips, to a stake of {stake[other] + 2 * round}."
    when: raises < 2
    do: |
      stake[me] = stake[other] + 2 * round
      raises += 1
  fold:
    about: Give up your stake.
    says: "{me} folds."
    when: behind

setup:
  - {chance: deal, by: players}

turn:
  - when: round == 2 and not shared
    chance: reveal
  - choose: [check, call, raise, fold]
  - when: played(call) or played(check) and me == dealer
    says: >
      {"The first round of betting is over." if round == 1 else "The betting is over, and the cards are turned up."}
    do: |
      round += 1
      raises = 0
      next = opener

end:
  - name: fold
    about: If you fold, the other player takes the pot, whatever the cards are.
    says: >
      {me} folded{" with a {hand[me].rank}" ? }, so {other} takes the pot of {stake[me] + stake[other]}
      chips{" with a {hand[other].rank}" ? }.
    when: played(fold)
    winner: other
  - name: showdown
    about: After the second round, a pair takes the pot, or else the higher card does. Equal ranks are a draw.
    says: >
      {"opener's {hand[opener].rank} and dealer's {hand[dealer].rank} are of equal rank, so they split"
      if winners == players else
      "{winners}'s {hand[first(winners)].rank} beats {players - winners}'s
      {hand[first(players - winners)].rank}, and takes"} the pot of {stake[me] + stake[other]} chips.
      {"" if winners == players else
      "The winning card pairs the shared {shared.rank}." if hand[first(winners)].rank == shared.rank else
      "Neither card pairs the shared {shared.rank}, so the higher card wins."}
    when: round == 3
    winner: paired if paired else best(hand[p].rank for p in players)

payoff: (stake[other] if me in winners else 0) - (stake[me] if other in winners else 0)

measures:
  pot: sum(stake[p] for p in players)
  wins_with: {with: "r in rank if hand[me].rank == r", value: "winners == {me}"}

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
