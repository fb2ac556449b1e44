import java.awt.Color;
import javax.xml.parsers.DocumentBuilderFactory;

/** What code asks of its surroundings, where the class path or the JDK knows the answer. */
public class Questions {
    public static Object parserSettings() {
        return DocumentBuilderFactory.newInstance().isNamespaceAware();
    }

    public static Object colours() {
        return Color.ORANGE.darker().getRGB();
    }
}
