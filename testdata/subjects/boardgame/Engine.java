package boardgame;

import java.util.ArrayList;
import java.util.List;

/** Runs one game. In a turn the explorer moves, and then each monster. */
public class Engine {
    public enum State {
        READY,
        PLAYING,
        PAUSED,
        WON,
        LOST
    }

    private final Board board;
    private final Explorer explorer;
    private final List<Observer> observers = new ArrayList<>();
    private State state = State.READY;

    public Engine(Board board) {
        List<Explorer> explorers = board.pieces(Explorer.class);
        if (explorers.size() != 1) {
            throw new IllegalArgumentException("a game has exactly one explorer");
        }
        this.board = board;
        explorer = explorers.get(0);
    }

    public void addObserver(Observer observer) {
        assert observer != null;
        if (!observers.contains(observer)) {
            observers.add(observer);
        }
    }

    public void start() {
        if (isOver()) {
            throw new IllegalStateException("the game is over");
        }
        if (state != State.PLAYING) {
            enter(State.PLAYING);
        }
    }

    public void pause() {
        if (state == State.PLAYING) {
            enter(State.PAUSED);
        }
    }

    public void playTurn(Direction direction) {
        if (state != State.PLAYING) {
            throw new IllegalStateException("the game is " + state);
        }
        Move move = make(explorer, direction);
        if (move.outcome() == Move.Outcome.COLLECTED && board.pieces(Gem.class).isEmpty()) {
            enter(State.WON);
            return;
        }
        for (Monster monster : board.pieces(Monster.class)) {
            if (explorer.isAlive()) {
                make(monster, monster.plan(board, explorer));
            }
        }
        if (!explorer.isAlive()) {
            enter(State.LOST);
        }
        assert explorer.isAlive() == (state == State.PLAYING);
    }

    public boolean isOver() {
        return state == State.WON || state == State.LOST;
    }

    public State state() {
        return state;
    }

    public long score() {
        return explorer.score();
    }

    private Move make(Piece piece, Direction direction) {
        Move move = new Move(piece, direction);
        move.apply(board);
        for (Observer observer : observers) {
            observer.moved(move);
        }
        return move;
    }

    private void enter(State next) {
        assert next != state;
        state = next;
        for (Observer observer : observers) {
            observer.stateChanged(next);
        }
    }
}
