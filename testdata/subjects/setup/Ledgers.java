package setup;

public final class Ledgers {
    private Ledgers() {}

    public static Ledger opened() {
        Ledger ledger = new Ledger();
        long digest = 1;
        for (int i = 0; i < 500; i++) {
            ledger.append(digest);
            digest = digest * 6364136223846793005L + i;
        }
        return ledger;
    }
}
