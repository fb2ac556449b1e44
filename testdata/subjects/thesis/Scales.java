package thesis;

/** Calls that define and use two fields in each of the ways that make a sequence redundant or not. */
public class Scales {
    private int left;
    private int right;

    public void setLeft(int weight) {
        left = weight;
    }

    public void setRight(int weight) {
        right = weight;
    }

    public void addLeft(int weight) {
        left += weight;
    }

    /** The graphs must assume that this defines both fields. A path defines one. */
    public void set(boolean onLeft, int weight) {
        if (onLeft) {
            left = weight;
        } else {
            right = weight;
        }
    }

    public int left() {
        return left;
    }

    public boolean tipsLeft() {
        return left > right;
    }
}
