# Names that every definition may use. They are written in the language itself, and see only the built-in names.
define:
  mine: holding(me)
  theirs: union(holding(p) for p in players - me)
  full: not empty

  row(n): set(c for c in cells if c.row == n)
  column(n): set(c for c in cells if c.column == n)
  edge(d): set(c for c in cells if not step(c, d))

  without(items, at): list(items[i] for i in 0..count(items) - 1 if i != at)

  move(from, to, piece = from.piece): |
    take(piece, from)
    put(piece, to)

  slide(from, dirs, through): |
    let reached = {}
    for d in set(dirs):
      let run = {}
      let front = step(set(from), d) & through
      while front:
        run |= front
        front = (step(front, d) & through) - run
      reached |= run
    return reached

  hop(from, dirs, over): union(step(slide(from, d, over), d) for d in set(dirs))

  line(cells, n, dirs = directions): |
    let among = set(cells)
    for d in set(dirs):
      let ends = among
      let length = 1
      while ends and length < n:
        ends = step(ends, d) & among
        length += 1
      if ends and n <= longest_line(d):
        return true
    return n < 1

  flood(seed, within): |
    let joined = seed & within
    let front = joined
    while front:
      front = (around(front) & within) - joined
      joined |= front
    return joined

  push(piece, path): |
    let carried = piece
    for c in path:
      let displaced = c.piece
      put(carried, c)
      carried = displaced
      if not carried:
        break
    return carried

  rotate(path): |
    let carried = top(path).piece
    for c in path:
      let displaced = c.piece
      put(carried, c)
      carried = displaced

# What each argument must be, so that a wrong one is reported at the author's call. `cells` and `directions` are one or a set.
takes:
  row: [number]
  column: [number]
  edge: [directions]
  without: [list, number]
  move: [cell, cell, piece]
  slide: [cells, directions, cells]
  hop: [cells, directions, cells]
  line: [cells, number, directions]
  flood: [cells, cells]
  push: [piece, path]
  rotate: [path]
