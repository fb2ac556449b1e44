package boardgame;

/** The explorer can push it sideways onto a free square. */
public class Boulder extends Piece {
    @Override
    public char symbol() {
        return 'O';
    }

    @Override
    Move.Outcome meet(Piece visitor, Direction direction, Board board) {
        Position behind = position().step(direction);
        if (visitor instanceof Explorer && direction.isHorizontal() && board.isFree(behind)) {
            board.relocate(this, behind);
            return Move.Outcome.PUSHED;
        }
        return Move.Outcome.BLOCKED;
    }
}
