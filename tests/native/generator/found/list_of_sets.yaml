# host, stepping: folding a constant `list` of sets took each set for a list
state: {s: set of 1..3}
actions:
  go:
    with: n in 1..2
    do: s = union(list({1, x} for x in [n, 3])) - n
