package everyday;

public class Holder<T> {
    private T content;

    public void put(T content) { this.content = content; }

    @Override
    public String toString() { return content == this ? "(this Holder)" : "[" + content + "]"; }
}
