package varied;

/** Every kind of number, arrays, handlers and a superclass. */
public class Scale extends Meter {
    public static final String UNIT = "kg";
    static final long LIMIT = 1L << 40;
    private static final int[][] STEPS = new int[2][3];
    private final byte[] log = new byte[4];
    private double tare;

    public float weigh(Object load, double factor) {
        try {
            log[count & 3] = (byte) ((Item) load).weight();
            return (float) (factor * log[0] - tare);
        } catch (ClassCastException | NullPointerException wrong) {
            return load instanceof char[] chars ? chars.length : -1f;
        } finally {
            count++;
        }
    }

    @Deprecated
    public long step(int kind, long amount) throws java.io.IOException {
        synchronized (this) {
            switch (kind) {
                case 0 -> tare = amount;
                case 1 -> STEPS[1][2] += kind;
                case 2 -> throw new java.io.IOException(UNIT);
                default -> amount >>= kind;
            }
        }
        return amount > LIMIT ? reading() : amount / kind;
    }
}
