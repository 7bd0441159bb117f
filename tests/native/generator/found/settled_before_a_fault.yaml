# quick, playouts: a table was made over an operand that may fault, though a constant before it settles the result
state: {seen: {type: 0..3, per: 1..1}, hits: int}
actions:
  go:
    do: |
      if me == blue and seen[(turns + 1) % 2] < 2:
        hits += 1
payoff: hits
