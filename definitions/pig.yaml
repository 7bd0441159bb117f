name: Pig
about: >
  Throw the die as often as you dare, adding each throw to the pot. Hold to bank the pot and end your turn. Throw a 1,
  and the turn ends with the pot lost. The first to bank the target wins.
players: {names: [red, blue, green, yellow, purple, orange], count: 2..6}

options:
  target: {default: 100, range: 1..1000, about: The score that wins.}
  sides: {default: 6, range: 2..20, about: How many faces the die has.}

components:
  dice: {die: 1..sides}

state:
  score: {type: 0..target + sides, per: player}
  pot: {type: 0..target + sides, lasts: turn}
  thrown: die

actions:
  throw:
    about: Risk the pot on another throw.
    when: score[me] + pot < target
  hold:
    about: Bank the pot and end your turn.
    do: score[me] += pot
  roll:
    with: face in die
    do: |
      thrown = face
      pot = 0 if face == 1 else pot + face

turn:
  - while: not played(hold) and last.face != 1
    phases:
      - choose: [throw, hold]
      - {when: played(throw), chance: roll}

end:
  - name: target reached
    when: score[me] >= target
    winner: me

display:
  show:
    last throw: thrown
    pot: {value: "0 if played(hold) else pot"}
    target: target
  show_each:
    score: score[me]
