package boardgame;

public interface Observer {
    void moved(Move move);

    void stateChanged(Engine.State state);
}
