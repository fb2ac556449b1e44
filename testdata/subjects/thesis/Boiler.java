package thesis;

/** It overheats only after four calls: the constructor, power, heat, and the question itself. */
public class Boiler {
    private boolean powered;
    private int degrees;

    public void power(boolean on) {
        powered = on;
    }

    public void heat(int target) {
        if (powered) {
            degrees = target;
        }
    }

    public int degrees() {
        return degrees;
    }

    public boolean isOverheated() {
        return degrees() > 95;
    }
}
