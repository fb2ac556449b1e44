package shop;

/** As an older Lombok leaves it: unmarked, and all on the line of its annotation. */
public class Label {
    private String text;

    public Label() {} protected boolean canEqual(Object o) { return o instanceof Label; } public boolean equals(Object o) { return o instanceof Label && ((Label) o).canEqual(this); } public int hashCode() { return 1; }

    public String getText() { return text; }
}
