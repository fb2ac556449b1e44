package boardgame;

public record Position(int x, int y) {
    public Position step(Direction direction) {
        return new Position(x + direction.dx, y + direction.dy);
    }

    /** The direction in which the target is furthest away. */
    public Direction toward(Position target) {
        assert !equals(target);
        int dx = target.x - x;
        int dy = target.y - y;
        if (Math.abs(dx) >= Math.abs(dy)) {
            return dx > 0 ? Direction.EAST : Direction.WEST;
        }
        return dy > 0 ? Direction.SOUTH : Direction.NORTH;
    }
}
