package findings.twins;

public class Priority implements Comparable<Priority> {
    private final int level;

    public Priority(int level) {
        this.level = level;
    }

    @Override
    public int compareTo(Priority other) {
        return Integer.compare(level, other.level);
    }
}
