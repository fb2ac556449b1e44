package chains;

/** Nine calls of five methods in one order. No branch tells how far a sequence has come. */
public class Handshake {
    private static final int[][] NEXT = {
        {5, 0, 0, 0, 0}, {0, 0, 0, 0, 8}, {0, 0, 0, 0, 0}, {0, 0, 0, 9, 0}, {0, 0, 2, 0, 0},
        {0, 7, 0, 0, 0}, {0, 0, 0, 4, 0}, {0, 0, 3, 0, 0}, {0, 6, 0, 0, 0}, {1, 0, 0, 0, 0},
    };
    private int state;

    public void hello() {
        state = NEXT[state][0];
    }

    public void offer() {
        state = NEXT[state][1];
    }

    public void accept() {
        state = NEXT[state][2];
    }

    public void prove() {
        state = NEXT[state][3];
    }

    public void renew() {
        state = NEXT[state][4];
    }

    public String send() {
        if (state != 2) {
            throw new IllegalStateException("not connected");
        }
        return "sent";
    }
}
