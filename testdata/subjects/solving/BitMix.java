package solving;

/** Each step can be undone, so exactly one key opens the lock. */
public final class BitMix {
    private static final long FINGERPRINT = 0x1234_5678_9ABC_DEF0L;

    private BitMix() {}

    public static boolean opens(long key) {
        long mixed = key ^ (key >>> 31);
        mixed *= 0x9E37_79B9_7F4A_7C15L;
        mixed ^= mixed << 17;
        mixed ^= mixed >>> 29;
        return mixed == FINGERPRINT;
    }
}
