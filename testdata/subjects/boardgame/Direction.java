package boardgame;

public enum Direction {
    NORTH(0, -1),
    EAST(1, 0),
    SOUTH(0, 1),
    WEST(-1, 0);

    final int dx;
    final int dy;

    Direction(int dx, int dy) {
        this.dx = dx;
        this.dy = dy;
    }

    public Direction opposite() {
        return values()[(ordinal() + 2) % 4];
    }

    public boolean isHorizontal() {
        return dy == 0;
    }
}
