package shapes;

/** A circle line needs a ring of seven, and no branch rewards a part of one. */
public class Station {
    public static class Depot extends Station {}

    private Station next;
    private int platforms;

    public void continueTo(Station station) {
        next = station;
    }

    public void setPlatforms(int platforms) {
        this.platforms = platforms;
    }

    public String line() {
        Station halfway = next.next.next;
        if (halfway.next.next.next.next != this || next == this) {
            return "other";
        }
        if (halfway instanceof Depot && halfway.platforms * 31 == 3813) {
            return "circle with a large depot";
        }
        return "circle";
    }
}
