/** A class in the default package. */
public class Unpackaged {
    public static class Part {}

    int count(Part part) {
        return part == null ? 0 : 1;
    }
}
