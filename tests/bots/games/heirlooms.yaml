name: Heirlooms
about: Heirlooms are dealt at the start, and shown one by one, with many hidden rolls in between.
players: [ann, bob]
options: {logged: {default: 0, range: 0..1}}
state:
  box: {type: set of 1..20, start: 1..20, seen_by: nobody}
  heirlooms: {type: list of 1..20, max: 4, per: player, seen_by: owner}
  cup: {type: 1..6, per: player, seen_by: owner}
  shown: 1..20
  lifted: 1..6
  score: {type: int, per: player}
actions:
  bequeath: {with: h in box, seen_by: me, do: [box -= h, "heirlooms[me] += h"]}
  roll: {with: d in 1..6, seen_by: me, do: "cup[me] = d"}
  go: {with: n in 1..2, do: "score[me] += n"}
setup: [{chance: bequeath, by: players, times: 4}]
turn:
  - do: lifted = cup[me]
  - chance: roll
  - choose: go
  - {when: turns % 25 == 24, do: "shown = heirlooms[me][turns // 50]"}
end:
  - {when: turns == 160, winner: "best(score[p] for p in players)"}
  - {when: "logged and repeats(score, cup) > 1", winner: draw}
