package boardgame;

public abstract class Monster extends Piece {
    /** Decides where to go on this turn. */
    abstract Direction plan(Board board, Explorer explorer);

    @Override
    Move.Outcome meet(Piece visitor, Direction direction, Board board) {
        if (visitor instanceof Explorer explorer) {
            explorer.hurt();
            return Move.Outcome.FOUGHT;
        }
        return Move.Outcome.BLOCKED;
    }
}
