package depth;

/** A protocol of seven steps. Each needs an argument that fits those before it. */
public class Upload {
    public enum Stage {
        NEW,
        CONNECTED,
        GREETED,
        AUTHENTICATED,
        RESERVED,
        SENT,
        VERIFIED,
        COMMITTED
    }

    private Stage stage = Stage.NEW;
    private int nonce;
    private int blocks;
    private int checksum;

    public void connect(int port) {
        advance(Stage.NEW, port > 50_000 && port % 1000 == 443);
        nonce = port * 7919;
    }

    public void greet(String greeting) {
        advance(Stage.CONNECTED, greeting.startsWith("HELLO ") && greeting.length() > 6);
        nonce += greeting.length();
    }

    public void authenticate(int response) {
        advance(Stage.GREETED, (response ^ 0x5A5A_5A5A) == nonce);
    }

    public void reserve(int bytes) {
        advance(Stage.AUTHENTICATED, bytes > 4096 && bytes % 512 == 0);
        blocks = bytes / 512;
    }

    public void send(int firstBlock, int lastBlock) {
        advance(Stage.RESERVED, firstBlock > 0 && lastBlock - firstBlock + 1 == blocks);
        checksum = 31 * firstBlock + lastBlock + nonce;
    }

    public void verify(int claimedChecksum) {
        advance(Stage.SENT, claimedChecksum == checksum);
    }

    public void commit(long receipt) {
        advance(Stage.VERIFIED, (int) (receipt >>> 32) == blocks && (int) receipt == checksum);
    }

    public boolean isComplete() {
        return stage == Stage.COMMITTED;
    }

    public Stage stage() {
        return stage;
    }

    private void advance(Stage from, boolean acceptable) {
        if (stage != from) {
            throw new IllegalStateException("expected stage " + from + " but is at " + stage);
        }
        if (!acceptable) {
            throw new IllegalArgumentException("refused at stage " + stage);
        }
        stage = Stage.values()[stage.ordinal() + 1];
    }
}
