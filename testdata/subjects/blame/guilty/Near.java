package blame.guilty;

/** Real bugs, each close to a failure that is none. */
public class Near implements AutoCloseable {
    @interface Autowired {}

    public interface Stock {
        String name();

        int count();
    }

    public static class Reel {
        public Reel(String name) {
            this(name, 0);
        }

        public Reel(String name, int size) {
            assert size > 0;
        }
    }

    @Autowired private Runnable audit;
    private StringBuilder log = new StringBuilder();

    public int beforeInjected(int parts) {
        int share = 100 / parts;
        audit.run();
        return share;
    }

    public static int perItem(Stock stock) {
        return 100 / stock.count();
    }

    @Override
    public void close() {
        log.setLength(0);
        log = null;
    }
}
