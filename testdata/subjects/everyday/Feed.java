package everyday;

import java.io.StringReader;
import javax.xml.parsers.DocumentBuilderFactory;
import org.w3c.dom.Element;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;

public class Feed {
    public String version(String xml) throws Exception {
        if (xml.isBlank()) return "empty";
        DocumentBuilderFactory factory = DocumentBuilderFactory.newInstance();
        factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
        Element root;
        try {
            root = factory.newDocumentBuilder().parse(new InputSource(new StringReader(xml))).getDocumentElement();
        } catch (SAXException e) {
            return "malformed";
        }
        if (!root.getTagName().equals("feed")) return "foreign";
        return root.hasAttribute("v") ? root.getAttribute("v") : "1";
    }

    public int weight(Element item) {
        return "high".equals(item.getAttribute("priority")) ? 2 : 1;
    }
}
