package boardgame;

/** Watches games, and awards a medal for a win. */
public class Statistics implements Observer {
    private int steps;
    private int fights;
    private boolean won;

    @Override
    public void moved(Move move) {
        if (move.outcome() == Move.Outcome.FOUGHT) {
            fights++;
        } else if (move.piece() instanceof Explorer && move.outcome() != Move.Outcome.BLOCKED) {
            steps++;
        }
    }

    @Override
    public void stateChanged(Engine.State state) {
        won = state == Engine.State.WON;
    }

    public int steps() {
        return steps;
    }

    public String medal() {
        if (!won) {
            return "none";
        }
        return fights == 0 ? "gold" : "silver";
    }
}
