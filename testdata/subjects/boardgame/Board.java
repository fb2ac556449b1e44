package boardgame;

import java.util.ArrayList;
import java.util.List;

/** A grid with at most one piece on each square. */
public class Board {
    private static final int LARGEST_SIDE = 64;

    private final Piece[][] squares;

    public Board(int width, int height) {
        if (width < 1 || height < 1 || width > LARGEST_SIDE || height > LARGEST_SIDE) {
            throw new IllegalArgumentException("a side must have 1 to 64 squares");
        }
        squares = new Piece[height][width];
    }

    public int width() {
        return squares[0].length;
    }

    public int height() {
        return squares.length;
    }

    public boolean contains(Position position) {
        return position.x() >= 0 && position.x() < width() && position.y() >= 0 && position.y() < height();
    }

    /** Returns null for an empty square. */
    public Piece pieceAt(Position position) {
        assert contains(position);
        return squares[position.y()][position.x()];
    }

    public boolean isFree(Position position) {
        return contains(position) && pieceAt(position) == null;
    }

    public void place(Piece piece, Position position) {
        assert !piece.isOnBoard();
        if (!isFree(position)) {
            throw new IllegalArgumentException("the square is not free");
        }
        squares[position.y()][position.x()] = piece;
        piece.setPosition(position);
        assert pieceAt(position) == piece;
    }

    public void remove(Piece piece) {
        assert piece.isOnBoard() && pieceAt(piece.position()) == piece;
        squares[piece.position().y()][piece.position().x()] = null;
        piece.setPosition(null);
    }

    public void relocate(Piece piece, Position target) {
        assert isFree(target);
        remove(piece);
        place(piece, target);
    }

    /** In reading order. */
    public <T extends Piece> List<T> pieces(Class<T> kind) {
        List<T> found = new ArrayList<>();
        for (Piece[] row : squares) {
            for (Piece piece : row) {
                if (kind.isInstance(piece)) {
                    found.add(kind.cast(piece));
                }
            }
        }
        return found;
    }
}
