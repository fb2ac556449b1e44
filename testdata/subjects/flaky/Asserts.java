package flaky;

/** Behaves differently with and without {@code -ea}. */
public class Asserts {
    public static int half(int even) {
        assert even % 2 == 0;
        return even < 0 ? -1 : 21;
    }

    public static int unstableChecks(boolean doubled) {
        int checks = 0;
        assert ++checks > 0;
        return doubled ? 2 * checks : checks;
    }
}
