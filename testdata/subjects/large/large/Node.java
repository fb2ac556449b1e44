package large;

/** It has too many implementations for each to be read. */
public interface Node {
    void addChild(Node child);

    int size();

    abstract class Base implements Node {
        private int children;

        @Override
        public void addChild(Node child) {
            children++;
        }

        @Override
        public int size() {
            return children;
        }
    }

    class Kind0 extends Base {}
    class Kind1 extends Base {}
    class Kind2 extends Base {}
    class Kind3 extends Base {}
    class Kind4 extends Base {}
    class Kind5 extends Base {}
    class Kind6 extends Base {}
    class Kind7 extends Base {}
    class Kind8 extends Base {}
    class Kind9 extends Base {}
    class Kind10 extends Base {}
    class Kind11 extends Base {}
    class Kind12 extends Base {}
    class Kind13 extends Base {}
    class Kind14 extends Base {}
    class Kind15 extends Base {}
    class Kind16 extends Base {}
    class Kind17 extends Base {}
    class Kind18 extends Base {}
    class Kind19 extends Base {}
}
