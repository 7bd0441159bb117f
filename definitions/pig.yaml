name: Pig
about: Throw the die as often as you dare, and bank your points before a 1 wipes them out.
players: {names: [red, blue, green, yellow, purple, orange], count: 2..6}

rules:
  Goal: Be the first to bank {target} {"point" if target == 1 else "points"}. Everyone starts with none.
  Your turn: >
    Red begins, and then you take turns. Each turn starts with an empty pot. You choose, again and again, whether to
    throw or to hold.

    If you throw, you roll one die, numbered 1 to {sides}. {"A 2" if sides == 2 else "Any number but 1"} is added to
    the pot, and you choose again. A 1 empties the pot and ends your turn. The points that you banked before are safe.

    If you hold, you bank the pot: it is added to your score, and your turn ends. You may hold even before your first
    throw. Once the pot is enough for you to win, you must hold.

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
    about: Throw the die. A 1 loses the pot, and any other number adds to it.
    says: "{me} throws the die."
    when: score[me] + pot < target
  hold:
    about: Bank the pot and end your turn.
    says: >
      {me} holds{", and banks {pot} {'point' if pot == 1 else 'points'}, for a score of {score[me] + pot}" if pot else
      " with nothing to bank"}.
    do: score[me] += pot
  roll:
    about: The die is rolled.
    says: >
      It shows {face}, {"so the pot is now {pot + face}" if face != 1 else
      "so {me} loses the pot of {pot}, and the turn ends" if pot else "so {me}'s turn ends with no points"}.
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
    about: You win as soon as your banked score reaches the target. The others get no last turn.
    says: >
      {me} is the first to reach {target} {"point" if target == 1 else "points"}.
    when: score[me] >= target
    winner: me

measures:
  score: score[me]

display:
  show:
    last throw: thrown
    pot: {value: "0 if played(hold) else pot"}
    target: target
  show_each:
    score: score[me]
