package boardgame;

public class Gem extends Piece {
    private final int value;

    public Gem(int value) {
        assert value > 0;
        this.value = value;
    }

    @Override
    public char symbol() {
        return value >= 10 ? '$' : '*';
    }

    @Override
    Move.Outcome meet(Piece visitor, Direction direction, Board board) {
        if (!(visitor instanceof Explorer explorer)) {
            return Move.Outcome.BLOCKED;
        }
        explorer.collect(value);
        board.remove(this);
        return Move.Outcome.COLLECTED;
    }
}
