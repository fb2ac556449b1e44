import java.io.File;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.transform.stream.StreamSource;
import javax.xml.validation.SchemaFactory;
import javax.xml.xpath.XPathFactory;
import org.w3c.dom.Document;

/** Checks the XML and the page in a report's folder, then prints the value of some XPaths. */
public final class Validate {
    private Validate() {}

    /** Takes the folder, then pairs of a file in it and an XPath. */
    public static void main(String[] arguments) throws Exception {
        File folder = new File(arguments[0]);
        SchemaFactory.newInstance(XMLConstants.W3C_XML_SCHEMA_NS_URI)
                .newSchema(new File(folder, "report.xsd"))
                .newValidator()
                .validate(new StreamSource(new File(folder, "report.xml")));
        parse(new File(folder, "index.html"));
        PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        for (int at = 1; at < arguments.length; at += 2) {
            Document document = parse(new File(folder, arguments[at]));
            out.println(XPathFactory.newInstance().newXPath().evaluate(arguments[at + 1], document));
        }
    }

    private static Document parse(File file) throws Exception {
        return DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(file);
    }
}
