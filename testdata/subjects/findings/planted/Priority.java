package findings.planted;

public class Priority implements Comparable<Priority> {
    private final int level;

    public Priority(int level) {
        this.level = level;
    }

    @Override
    public int compareTo(Priority other) {
        return level < other.level ? -1 : 1;
    }
}
