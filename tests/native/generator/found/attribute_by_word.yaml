# host, stepping: a table with two keys had `none` between its rows, though its type has none
types: {gem: [ruby, jade]}
components: {cards: {deed: {mill: {jade: 8}, well: {ruby: 0}}}}
state: {n: int}
actions:
  go:
    do: |
      n += (well if n % 2 else mill)[ruby if any(6 // (n % 2 + 1 if first(p for k in {1}) == red else 0) < 3 for p in [red, red, blue]) else jade] % 1009
