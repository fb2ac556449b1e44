package findings.planted;

public class Tag {
    private final int code;

    public Tag(int code) {
        this.code = code;
    }

    @Override
    public boolean equals(Object other) {
        return other.getClass() == getClass() && code == ((Tag) other).code;
    }

    @Override
    public int hashCode() {
        return code;
    }
}
