package varied;

public interface Item {
    int weight();

    default boolean isHeavy() {
        return weight() > 10;
    }
}
