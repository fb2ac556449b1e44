package lacking;

/** No amount of time covers these. */
public class Lacks {
    @interface Bound {}

    private static final class Secret {}

    public interface Members {
        Token token();
    }

    @Bound private Members members;
    @Bound private int cap;
    private final Token token;

    public Lacks(Token token) {
        this.token = token;
    }

    public boolean injected() {
        return members.token() == null;
    }

    public boolean configured() {
        return cap > 5;
    }

    public static boolean answer(Members members) {
        return members.token().points() > 3;
    }

    public boolean stored() {
        return token.points() > 3;
    }

    public static boolean literal(Class<?> type) {
        return type == Secret.class;
    }
}
