package large;

import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.w3c.dom.Element;

public class Shape {
    public static String caption(Element element) throws XPathExpressionException {
        String[] corners = element.getAttribute("box").split(";");
        if (corners.length != 4 || Float.parseFloat(corners[3]) <= Float.parseFloat(corners[1])) {
            return null;
        }
        String caption = XPathFactory.newInstance().newXPath().evaluate("name()", element);
        return "#" + caption;
    }
}
