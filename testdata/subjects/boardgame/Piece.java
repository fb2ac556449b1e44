package boardgame;

public abstract class Piece {
    private Position position;

    public boolean isOnBoard() {
        return position != null;
    }

    public Position position() {
        assert isOnBoard();
        return position;
    }

    void setPosition(Position position) {
        this.position = position;
    }

    public abstract char symbol();

    /** Reacts to a piece that wants this square. The visitor gets it if this piece leaves. */
    abstract Move.Outcome meet(Piece visitor, Direction direction, Board board);
}
