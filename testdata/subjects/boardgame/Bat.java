package boardgame;

/** Flies straight on, and turns round before anything but the explorer. */
public class Bat extends Monster {
    private Direction heading;

    public Bat(Direction heading) {
        assert heading != null;
        this.heading = heading;
    }

    @Override
    public char symbol() {
        return 'b';
    }

    @Override
    Direction plan(Board board, Explorer explorer) {
        Position ahead = position().step(heading);
        if (!board.isFree(ahead) && !ahead.equals(explorer.position())) {
            heading = heading.opposite();
        }
        return heading;
    }
}
