package reports;

/** The tests take this off the class path. */
final class Dependency {
    static int size() {
        return 3;
    }
}
