package findings.twins;

public class Tag {
    private final int code;

    public Tag(int code) {
        this.code = code;
    }

    @Override
    public boolean equals(Object other) {
        return other != null && other.getClass() == getClass() && code == ((Tag) other).code;
    }

    @Override
    public int hashCode() {
        return code;
    }
}
