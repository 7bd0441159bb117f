game: totem_app.yaml
examples:
  - name: on a special cell, chance turns up one of the three other tiles
    play: [flip sun, move e1 e2]
    legal: [flip leaf, flip wave, flip flame]
    illegal: flip sun

  - name: and the turn passes
    play: [flip sun, move e1 e2, flip wave]
    expect: face_up == wave and me == yellow
