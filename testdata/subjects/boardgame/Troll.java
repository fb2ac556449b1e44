package boardgame;

/** Walks toward the explorer. */
public class Troll extends Monster {
    @Override
    public char symbol() {
        return 'T';
    }

    @Override
    Direction plan(Board board, Explorer explorer) {
        return position().toward(explorer.position());
    }
}
