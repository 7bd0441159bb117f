game: liars_dice.yaml
examples:
  - name: there is nothing to challenge before the first bid
    play: [roll 2, roll 5]
    illegal: [challenge]
  - name: a bid has more dice, or as many of a higher face
    play: [roll 2, roll 5, bid 1 4]
    legal: [bid 1 5, bid 2 1, challenge]
    illegal: [bid 1 4, bid 1 3]
  - name: sixes are wild
    play: [roll 2, roll 6, bid 2 2, challenge]
    winner: red
  - name: a six counts once towards a bid of sixes
    play: [roll 2, roll 6, bid 2 6, challenge]
    winner: blue
  - name: the loser gives up a die and opens the next round
    options: {dice: 2}
    play: [roll 1, roll 2, roll 3, roll 4, bid 2 1, challenge, roll 5, roll 5, roll 3]
    expect: left[red] == 1 and count(cup[blue]) == 2 and me == red
    legal: [bid 1 1, bid 3 6]
    illegal: [bid 4, challenge]
  - name: a player with no dice is passed over
    players: 3
    play: [roll 1, roll 2, roll 3, bid 3 1, challenge, roll 4, roll 5, bid 1 1, bid 1 2]
    expect: left[red] == 0 and me == blue
