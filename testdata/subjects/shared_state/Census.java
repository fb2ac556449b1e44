package shared;

/** Every test would change what another can read. */
public class Census {
    private static int born;

    public Census() {
        born++;
    }

    public int born() {
        return born;
    }
}
