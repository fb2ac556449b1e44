package boardgame;

public class Wall extends Piece {
    @Override
    public char symbol() {
        return '#';
    }

    @Override
    Move.Outcome meet(Piece visitor, Direction direction, Board board) {
        return Move.Outcome.BLOCKED;
    }
}
