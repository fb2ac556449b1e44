package solving;

public final class BodyMass {
    public enum Category {
        UNDERWEIGHT,
        NORMAL,
        BORDERLINE,
        OVERWEIGHT
    }

    private BodyMass() {}

    public static Category classify(double kilograms, double metres) {
        if (!(kilograms > 0 && metres > 0)) {
            throw new IllegalArgumentException("mass and height must be positive");
        }
        double index = kilograms / (metres * metres);
        if (index < 18.5) {
            return Category.UNDERWEIGHT;
        }
        if (index < 24.99) {
            return Category.NORMAL;
        }
        return index < 25 ? Category.BORDERLINE : Category.OVERWEIGHT;
    }
}
