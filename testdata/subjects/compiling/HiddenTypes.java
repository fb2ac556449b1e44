package compiling;

import compiling.other.Factory;
import java.util.ArrayList;
import java.util.List;

/** Results, parameters and exceptions of types that a test cannot name. */
public class HiddenTypes {
    private static class Secret {
        @Override
        public String toString() {
            return "secret";
        }
    }

    private static class Refusal extends IllegalStateException {}

    private static class Checked extends Exception {}

    private static class Always implements java.util.function.IntPredicate {
        @Override
        public boolean test(int value) {
            return value > 0;
        }
    }

    static class Local {}

    public static final Always POSITIVE = new Always();

    public Secret whenever() {
        return new Secret[] {new Secret(), null}[(int) (System.nanoTime() & 1)];
    }

    public Secret secret(boolean present) {
        return present ? new Secret() : null;
    }

    public Secret[] secrets(boolean any) {
        return any ? new Secret[] {new Secret()} : new Secret[0];
    }

    public List<Secret> list(boolean any) {
        List<Secret> list = new ArrayList<>();
        if (any) {
            list.add(new Secret());
        }
        return list;
    }

    public Local local(boolean present) {
        return present ? new Local() : null;
    }

    public boolean isMissing(Secret secret) {
        return java.util.Objects.isNull(secret);
    }

    public void refuse(int code) throws Checked {
        if (code == 1) {
            throw new Refusal();
        } else if (code == 2) {
            throw new Checked();
        }
    }

    public Object foreign(boolean fail) {
        if (fail) {
            return Factory.fail();
        }
        return Factory.make();
    }

    public Class<?> type(boolean hidden) {
        return hidden ? Secret.class : Local.class;
    }
}
