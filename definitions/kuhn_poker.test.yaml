game: kuhn_poker.yaml
examples:
  - name: two checks go to a showdown for the stakes
    play: [deal queen, deal jack, check, check]
    winner: opener
    expect: stake[dealer] == 1
  - name: a bet must be called or folded to
    play: [deal queen, deal jack, check, bet]
    legal: [call, fold]
    illegal: [check, bet]
  - name: a called bet doubles both stakes
    play: [deal queen, deal king, bet, call]
    winner: dealer
    expect: stake[opener] == 2 and stake[dealer] == 2
  - name: the worst card wins if the other folds
    play: [deal jack, deal king, bet, fold]
    winner: opener
  - name: a card is dealt once
    play: [deal jack]
    illegal: [deal jack]
