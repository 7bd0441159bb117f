name: Fog Fleet
about: Two fleets meet in the fog. Everyone sees where the ships are, but only their owner knows what they are.
players: [white, black]

rules:
  Goal: >
    Sink the other galleon, or land on the far shore: with your galleon, or with
    {"any other ship" if landings == 1 else "{landings} of your other ships"}.
  The fleets: >
    Each player has six ships: a galleon, two sloops, two frigates and a fireship. White begins, and you take turns to
    put one on any empty cell of the two rows nearest to you. The other player sees where it goes, but not what it is.
  Your turn: >
    Either sail or attack. To sail, move a ship one step forward, straight or diagonally, to an empty cell. To attack,
    pick one of your ships and an enemy that touches it, in any of the eight directions. You may not pass.
  A battle: >
    Both ships are shown. If either is a fireship, both sink. Otherwise a frigate beats a sloop, and both beat a
    galleon. Between two of a kind, the attacker wins. The loser sinks, and an attacker that wins takes its place. A
    ship that has been shown stays in plain sight.
  Landing: A ship that reaches the far row, by sailing or by winning a battle there, is shown and leaves the board.

options:
  landings: {default: 2, range: 1..5, about: How many ships you must land to win without your galleon.}

types:
  rank: [galleon, sloop, frigate, fireship]  # the first three from the weakest up

board: {grid: square, size: [5, 6], links: directions}

components: {pieces: [ship]}

tables:
  home: {white: a1..e2, black: a5..e6}
  shore: {white: row(6), black: row(1)}
  ahead: {white: [northwest, north, northeast], black: [southwest, south, southeast]}

state:
  hull: {type: rank, per: cell, seen_by: c.owner if c in fog and not winners else players}
  fog: set of cell  # the ships that have not been shown
  dock: {type: bag of rank, per: player, start: [galleon, sloop x2, frigate x2, fireship], seen_by: owner}
  sunk: {type: bag of rank, per: player}
  landed: {type: bag of rank, per: player}

define:
  launch(p, r, c): ["put(ship(p), c)", "hull[c] = r", fog += c]
  lift(c): [clear(c), "hull[c] = none", fog -= c]
  sink(c): ["sunk[c.owner] += hull[c]", lift(c)]
  shift(from, to): |
    move(from, to)
    hull[to] = hull[from]
    if from in fog:
      fog += to
    lift(from)
  burns: fireship in {hull[last.from], hull[last.to]}
  attacker_wins: hull[last.from] >= hull[last.to]

actions:
  deploy:
    about: Put one of your ships on your two home rows. Only you see which it is.
    asks: {r: "Which ship do you put out?", at: "Where does it start?"}
    says: "{me} puts a {r ? ship} on {at}."
    with: r in dock[me], at in home[me] & empty
    seen_by: {r: me}
    do: ["dock[me] -= r", "launch(me, r, at)"]
  sail:
    about: Move a ship one step forward, straight or diagonally, to an empty cell.
    asks: {from: "Which ship sails?", to: "Where to?"}
    says: "{me} sails a {hull[from] ? ship} from {from} to {to}."
    with: from in mine, to in step(from, set(ahead[me])) & empty
    do: shift(from, to)
  attack:
    about: Fight an enemy ship that touches one of yours, in any direction. Both are shown.
    asks: {from: "Which ship attacks?", to: "Which enemy does it attack?"}
    says: "{me} attacks {to} from {from}."
    with: from in mine, to in around(from) & theirs
    do: fog -= {from, to}

setup:
  - times: 6
    phases:
      - {name: deploying, by: players, choose: deploy}

turn:
  - choose: [sail, attack]
  - name: battle
    about: After an attack, the weaker ship sinks. A fireship takes the other ship down with it.
    says: >
      {me}'s {hull[last.from]} meets {other}'s {hull[last.to]}, and
      {"both burn" if burns else "sinks it" if attacker_wins else "is sunk"}.
    when: played(attack)
    do: |
      if burns:
        sink(last.from)
        sink(last.to)
      elif attacker_wins:
        sink(last.to)
        shift(last.from, last.to)
      else:
        sink(last.from)
  - when: last.to in mine & shore[me]
    phases:
      - do: fog -= last.to
      - name: landing
        about: A ship that has reached the far row is shown, and leaves the board.
        says: "{me}'s {hull[last.to]} lands."
        do: ["landed[me] += hull[last.to]", lift(last.to)]

end:
  - name: galleon sunk
    about: A player whose galleon sinks loses.
    says: "{after(first(winners))}'s galleon has gone down."
    when: galleon in sunk[me] + sunk[other]
    winner: other if galleon in sunk[me] else me
  - name: landed
    about: You win when you land your galleon, or enough of your other ships.
    says: >
      {me} has landed {"the galleon" if galleon in landed[me] else "a ship" if landings == 1 else "{landings} ships"}.
    when: galleon in landed[me] or count(landed[me]) >= landings
    winner: me

measures:
  lost: {with: r in rank, value: "count(sunk[me], r)"}

display:
  color: water
  goals: {top: white, bottom: black}
  looks:
    galleon: {glyph: crown, color: gold}
    sloop: S
    frigate: F
    fireship: {glyph: flame, color: red}
  cells:
    in plain sight: {where: occupied - fog, color: sand}
    ships: {where: occupied, label: "hull[c]"}
  show_each:
    to put out: {value: "dock[me]", when: "dock[me]"}
    sunk: {value: "sunk[me]", when: "sunk[me]"}
    landed: {value: "landed[me]", when: "landed[me]"}
