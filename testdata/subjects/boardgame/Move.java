package boardgame;

/** One piece's attempt to take one step. */
public class Move {
    public enum Outcome {
        WALKED,
        COLLECTED,
        PUSHED,
        FOUGHT,
        BLOCKED
    }

    private final Piece piece;
    private final Direction direction;
    private Outcome outcome;

    public Move(Piece piece, Direction direction) {
        assert piece != null && direction != null;
        this.piece = piece;
        this.direction = direction;
    }

    public void apply(Board board) {
        if (outcome != null) {
            throw new IllegalStateException("the move was made already");
        }
        Position target = piece.position().step(direction);
        if (!board.contains(target)) {
            outcome = Outcome.BLOCKED;
            return;
        }
        Piece occupant = board.pieceAt(target);
        outcome = occupant == null ? Outcome.WALKED : occupant.meet(piece, direction, board);
        if (board.isFree(target)) {
            board.relocate(piece, target);
        }
        assert piece.isOnBoard();
    }

    public Piece piece() {
        return piece;
    }

    public Outcome outcome() {
        assert outcome != null;
        return outcome;
    }
}
