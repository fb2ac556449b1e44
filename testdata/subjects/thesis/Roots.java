package thesis;

/** Its state lies outside the receiver: in a static field, and in the results of earlier calls. */
public class Roots {
    private static int visits;

    public static final class Token {
        private boolean spent;

        private Token() {
        }
    }

    public boolean visit() {
        return ++visits == 3;
    }

    public Token issue() {
        return new Token();
    }

    public boolean spend(Token token) {
        if (token.spent) {
            return false;
        }
        token.spent = true;
        return true;
    }

    public Object label() {
        return "label " + visits;
    }

    public boolean isSelf(Object other) {
        return other == this;
    }
}
