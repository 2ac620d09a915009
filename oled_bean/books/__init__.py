"""Operations on the books, each a typed function that every front calls."""
