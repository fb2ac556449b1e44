package compiling;

import java.util.List;

/** An API that cannot be used without a warning. */
public class Unchecked {
    public interface Visitor {
        boolean visit(List items);

        void done();
    }

    public static int count(List<String>... lists) {
        return lists.length == 0 ? -1 : 1;
    }

    public static int walk(Visitor visitor) {
        return visitor.visit(null) ? 1 : 0;
    }

    public static int weigh(Auxiliary auxiliary) {
        return auxiliary == null ? 0 : 1;
    }
}

class Auxiliary {}
