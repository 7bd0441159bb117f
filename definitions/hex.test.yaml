game: hex.yaml
examples:
  - name: black joins the bottom to the top
    options: {size: 3}
    play: [place c1, place a1, place b2, place b1, place a3]
    winner: black
  - name: white joins the left to the right
    options: {size: 3}
    play: [place a1, place a2, place b1, place b2, place a3, place c2]
    winner: white
  - name: the other player's sides do not count
    options: {size: 3}
    play: [place a1, place a3, place b1, place b3, place c1]
    legal: [place b2]
  - name: cells on the long diagonal do not touch
    options: {size: 3}
    play: [place a1, place c1, place b2, place a3, place c3]
    legal: [place a2]
  - name: there is no swap unless it is asked for
    play: [place c2]
    illegal: [swap]
  - name: a swap mirrors the first stone, and happens once
    options: {swap_rule: true}
    play: [place c2, swap c2]
    expect: ["occupied == {b3}", b3.owner == white, me == black]
    illegal: [swap]
