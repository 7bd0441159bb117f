game: chess.yaml
examples:
  - name: pawns and knights open
    legal: [move e2 e3, move e2 e4, move g1 f3]
    illegal: [move e2 e5, move e2 d3, move f1, move e1, castle]
  - name: fool's mate
    play: [move f2 f3, move e7 e5, move g2 g4, move d8 h4]
    winner: black
  - name: a pinned piece stays
    play: [move e2 e4, move e7 e5, move f1 b5]
    illegal: [move d7]
  - name: castling moves the king and the rook
    given: clear({b1, c1, d1, f1, g1, b8, c8, d8})
    play: [castle e1 g1, castle e8 c8]
    expect: [g1.kind == king, f1.kind == rook, not h1.piece, c8.kind == king, d8.kind == rook, not castling]
  - name: a king that has moved cannot castle
    given: clear({f1, g1})
    play: [move e1 f1, move a7 a6, move f1 e1, move a6 a5]
    illegal: [castle]
  - name: a rook that has moved cannot castle, but the other can
    given: clear({b1, c1, d1, f1, g1})
    play: [move h1 g1, move a7 a6, move g1 h1, move a6 a5]
    legal: [castle e1 c1]
    illegal: [castle e1 g1]
  - name: the king cannot castle through an attack, but the rook can
    given: ["clear({b1, c1, d1, f1, g1, b2, f2})", "put(rook(black), {b5, f5})"]
    legal: [castle e1 c1]
    illegal: [castle e1 g1]
  - name: the king cannot castle out of check
    given: ["clear({f1, g1, e2})", "put(rook(black), e5)"]
    illegal: [castle]
  - name: en passant captures the pawn that ran past
    play: [move e2 e4, move a7 a6, move e4 e5, move d7 d5, en_passant e5 d6]
    expect: [d6.piece == pawn(white), not d5.piece]
  - name: en passant is at once or never
    play: [move e2 e4, move a7 a6, move e4 e5, move d7 d5, move h2 h3, move h7 h6]
    illegal: [en_passant]
  - name: a pawn must be promoted, and not to a king
    given: put(pawn(white), b7)
    legal: [promote b7 a8 queen, promote b7 c8 knight]
    illegal: [move b7, promote b7 b8, promote b7 a8 king, promote b7 a8 pawn]
  - name: stalemate
    given: [clear(cells), "castling = {}", "put(king(white), e1)", "put(queen(white), b5)", "put(king(black), a8)"]
    play: [move b5 b6]
    winner: draw
  - name: the same position for the third time is a draw
    play: [move g1 f3, move g8 f6, move f3 g1, move f6 g8, move g1 f3, move g8 f6, move f3 g1, move f6 g8]
    winner: draw
  - name: a position with other castling rights is another position
    given: clear({g1, g8})
    play: [move h1 g1, move h8 g8, move g1 h1, move g8 h8, move h1 g1, move h8 g8, move g1 h1, move g8 h8]
    legal: [move h1 g1]
  - name: a position in which en passant is possible is another position
    given: put(pawn(black), d4)
    play: [move e2 e4, move g8 f6, move g1 f3, move f6 g8, move f3 g1, move g8 f6, move g1 f3, move f6 g8, move f3 g1]
    legal: [move g8 f6]
  - name: but not if that capture would leave the king attacked
    given: [clear(d7), "move(e8, d6)", "put(pawn(black), d4)", "put(rook(white), d2)"]
    play: [move e2 e4, move g8 f6, move g1 f3, move f6 g8, move f3 g1, move g8 f6, move g1 f3, move f6 g8, move f3 g1]
    winner: draw
  - name: fifty moves each with no capture or pawn move are a draw
    given: quiet_turns = 99
    play: [move g1 f3]
    winner: draw
  - name: checkmate on the fiftieth move still wins
    given: ["clear({f7, g7})", "move(d1, h3)", quiet_turns = 99]
    play: [move h3 h5]
    winner: white
  - name: a lone knight cannot mate
    given: ["clear(occupied - {e1, e8, b1})", "castling = {}"]
    play: [move b1 c3]
    winner: draw
  - name: nor can bishops that are all on one colour
    given: ["clear(occupied - {e1, e8, c1, f8})", "castling = {}"]
    play: [move c1 d2]
    winner: draw
  - name: bishops on both colours can
    given: ["clear(occupied - {e1, e8, c1, c8})", "castling = {}"]
    play: [move c1 d2]
    legal: [move c8 d7]
  - name: so can two knights
    given: ["clear(occupied - {e1, e8, b1, g1})", "castling = {}"]
    play: [move b1 c3]
    legal: [move e8 d7]
