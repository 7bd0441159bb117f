game: leduc_poker.yaml
examples:
  - name: a round allows two raises
    play: [deal jack-hearts, deal king-hearts, raise, raise]
    expect: stake[opener] == 3 and stake[dealer] == 5
    legal: [call, fold]
    illegal: [raise, check]
  - name: the opener starts the second round, in which a raise is four chips
    play: [deal jack-hearts, deal king-hearts, check, raise, call, reveal queen-spades, raise]
    expect: stake[opener] == 7 and me == dealer
  - name: a pair beats a higher card
    play: [deal jack-hearts, deal king-hearts, check, check, reveal jack-spades, check, check]
    winner: opener
  - name: without a pair the higher card wins
    play: [deal jack-hearts, deal king-hearts, check, check, reveal queen-spades, raise, call]
    winner: dealer
  - name: equal ranks split the pot
    play: [deal king-spades, deal king-hearts, raise, call, reveal queen-spades, check, check]
    winner: draw
  - name: nobody folds when checking is free
    play: [deal king-spades, deal king-hearts]
    illegal: [fold, call]
