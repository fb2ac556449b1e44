package everyday;

import java.awt.Color;
import java.awt.Dimension;
import java.awt.Point;
import java.awt.Rectangle;

public class Swatch {
    public static Color ink(Color paper) {
        return paper.getRed() + paper.getGreen() + paper.getBlue() > 380 ? Color.BLACK : Color.WHITE;
    }

    public static boolean hit(Rectangle box, Point at) {
        return !box.isEmpty() && box.contains(at);
    }

    public static Dimension fit(Dimension size, int max) {
        return size.width > max ? new Dimension(max, size.height) : size;
    }
}
