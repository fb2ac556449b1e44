package findings.planted;

/** Holds a number or a text. */
public class Cell {
    private Object content = 0;

    public void setText(String text) {
        content = text.trim();
    }

    public int number() {
        return (Integer) content;
    }
}
