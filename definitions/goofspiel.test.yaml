game: goofspiel.yaml
examples:
  - name: the highest bid scores the prize, and both cards are spent
    play: [reveal 9, bid 4, bid 5]
    expect:
      - points[red] == 0 and points[blue] == 9
      - 4 not in hand[red] and 5 not in hand[blue]
    illegal: [reveal 9]
  - name: a tie for the highest bid scores for nobody
    players: 3
    play: [reveal 9, bid 7, bid 2, bid 7]
    expect: not any(points[p] for p in players)
  - name: the most points win, not the most prizes
    options: {ranks: 4}
    play: [reveal 4, bid 4, bid 1, reveal 1, bid 1, bid 2, reveal 2, bid 2, bid 4, reveal 3, bid 3, bid 3]
    expect: points[red] == 4 and points[blue] == 3
    winner: red
  - name: equal points draw
    options: {ranks: 2}
    play: [reveal 1, bid 1, bid 1, reveal 2, bid 2, bid 2]
    winner: draw
