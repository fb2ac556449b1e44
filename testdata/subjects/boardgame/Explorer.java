package boardgame;

public class Explorer extends Piece {
    private int lives;
    private long score;

    public Explorer(int lives) {
        assert lives > 0;
        this.lives = lives;
    }

    public boolean isAlive() {
        return lives > 0;
    }

    public long score() {
        return score;
    }

    void collect(int value) {
        assert isAlive();
        score += value;
    }

    void hurt() {
        assert isAlive();
        lives--;
    }

    @Override
    public char symbol() {
        return isAlive() ? '@' : 'x';
    }

    @Override
    Move.Outcome meet(Piece visitor, Direction direction, Board board) {
        if (visitor instanceof Monster) {
            hurt();
            return Move.Outcome.FOUGHT;
        }
        return Move.Outcome.BLOCKED;
    }
}
