package varied;

public enum Size {
    SMALL,
    LARGE;

    public static Size of(String code) {
        switch (code) {
            case "s":
                return SMALL;
            default:
                return LARGE;
        }
    }
}
