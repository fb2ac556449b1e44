import static java.nio.charset.StandardCharsets.UTF_8;

import java.awt.Color;
import java.awt.Rectangle;
import java.awt.geom.AffineTransform;
import java.io.*;
import java.lang.invoke.MethodHandles;
import java.nio.*;
import java.security.*;
import java.util.*;
import java.util.zip.*;
import javax.crypto.*;
import javax.crypto.spec.*;
import javax.xml.parsers.*;
import javax.xml.stream.*;
import javax.xml.transform.*;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import org.w3c.dom.Document;
import org.xml.sax.*;
import org.xml.sax.helpers.DefaultHandler;

/** XML, compression, cryptography, serialisation and direct buffers, all in memory. */
public class Formats {
    private static final String XML = "<feed v='2'><item>a &amp; b</item><item/></feed>";
    private static final byte[] DATA = "to be or not to be, ".repeat(60).getBytes(UTF_8);

    private static Document parsed(String xml) throws Exception {
        DocumentBuilder builder = DocumentBuilderFactory.newInstance().newDocumentBuilder();
        builder.setErrorHandler(new DefaultHandler());
        return builder.parse(new InputSource(new StringReader(xml)));
    }

    public static Object dom() throws Exception {
        var root = parsed(XML).getDocumentElement();
        try {
            return parsed("<a><b></a>");
        } catch (SAXParseException e) {
            return List.of(root.getAttribute("v"), root.getElementsByTagName("item").getLength(), root.getTextContent(), e.getColumnNumber());
        }
    }

    public static Object saxAndStax() throws Exception {
        List<String> names = new ArrayList<>();
        SAXParserFactory.newInstance().newSAXParser().parse(new ByteArrayInputStream(XML.getBytes(UTF_8)), new DefaultHandler() {
            @Override public void startElement(String uri, String local, String name, Attributes attributes) { names.add(name); }
        });
        XMLStreamReader reader = XMLInputFactory.newInstance().createXMLStreamReader(new StringReader(XML));
        while (reader.hasNext()) if (reader.next() == XMLStreamConstants.END_ELEMENT) names.add(reader.getLocalName());
        return names;
    }

    public static Object transformer() throws Exception {
        StringWriter out = new StringWriter();
        Transformer transformer = TransformerFactory.newInstance().newTransformer();
        transformer.setOutputProperty(OutputKeys.OMIT_XML_DECLARATION, "yes");
        transformer.transform(new DOMSource(parsed(XML)), new StreamResult(out));
        return out;
    }

    public static Object xpath() throws Exception {
        return javax.xml.xpath.XPathFactory.newInstance().newXPath().evaluate("/feed/item[1]", parsed(XML));
    }

    public static Object gzip() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes, 16, true)) {
            out.write(DATA, 0, 700);
            out.flush();
            out.write(DATA, 700, DATA.length - 700);
        }
        byte[] read = new GZIPInputStream(new ByteArrayInputStream(bytes.toByteArray()), 7).readAllBytes();
        return List.of(Arrays.equals(read, DATA), bytes.size() < DATA.length / 4);
    }

    public static Object zip() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream out = new ZipOutputStream(bytes)) {
            for (String name : List.of("a", "b/c")) {
                out.putNextEntry(new ZipEntry(name));
                out.write(name.getBytes(UTF_8));
            }
        }
        List<Object> found = new ArrayList<>();
        ZipInputStream in = new ZipInputStream(new ByteArrayInputStream(bytes.toByteArray()));
        for (ZipEntry entry; (entry = in.getNextEntry()) != null; ) {
            found.addAll(List.of(entry.getName(), new String(in.readAllBytes(), UTF_8), entry.getCrc()));
        }
        return found;
    }

    public static Object inflater() throws Exception {
        Deflater deflater = new Deflater(Deflater.BEST_SPEED);
        deflater.setInput(DATA);
        deflater.finish();
        byte[] packed = new byte[200], out = new byte[DATA.length];
        int length = deflater.deflate(packed);
        Inflater inflater = new Inflater();
        inflater.setInput(packed, 0, length + 3);
        List<Object> found = new ArrayList<>(List.of(deflater.finished(), deflater.getAdler(), inflater.inflate(out, 0, 10), inflater.finished(),
            inflater.inflate(out, 10, out.length - 10), inflater.finished(), inflater.getRemaining(), inflater.getAdler(), Arrays.equals(out, DATA)));
        inflater.reset();
        inflater.setInput(DATA);
        try { inflater.inflate(out); } catch (DataFormatException e) { found.add(e.getMessage()); }
        inflater.end();
        try { inflater.reset(); } catch (RuntimeException e) { found.add(e.getClass()); }
        return found;
    }

    private static String text(byte[] bytes) { return Base64.getEncoder().encodeToString(bytes); }

    public static Object macsAndDigests() throws Exception {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(DATA, 0, 9, "HmacSHA256"));
        List<Object> found = new ArrayList<>(List.of(text(mac.doFinal(new byte[3])), text(MessageDigest.getInstance("SHA3-256").digest()),
            text(MessageDigest.getInstance("SHA1", "SUN").digest()), MessageDigest.getInstance("MD5").getProvider().getName()));
        try { Mac.getInstance("absent"); } catch (NoSuchAlgorithmException e) { found.add("no mac"); }
        try { MessageDigest.getInstance("M-D5"); } catch (NoSuchAlgorithmException e) { found.add("no digest"); }
        return found;
    }

    public static Object ciphers() throws Exception {
        List<Object> found = new ArrayList<>();
        for (String mode : List.of("AES/CBC/PKCS5Padding", "AES/GCM/NoPadding")) {
            var parameters = mode.contains("GCM") ? new GCMParameterSpec(128, new byte[12]) : new IvParameterSpec(new byte[16]);
            Cipher cipher = Cipher.getInstance(mode);
            cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(DATA, 0, 32, "AES"), parameters);
            byte[] secret = cipher.doFinal(DATA, 0, 20);
            cipher.init(Cipher.DECRYPT_MODE, new SecretKeySpec(DATA, 0, 32, "AES"), parameters);
            found.addAll(List.of(text(secret), new String(cipher.doFinal(secret), UTF_8)));
        }
        try { Cipher.getInstance("AES").init(Cipher.ENCRYPT_MODE, new SecretKeySpec(DATA, 0, 5, "AES")); } catch (InvalidKeyException e) { found.add("bad key"); }
        return found;
    }

    static class Plain { int inherited = 7; }
    static class Node extends Plain implements Serializable {
        transient int restored;
        float[] weights = {1.5f, -2};
        double[] sums = {0.25};
        Map<String, Object> values = new TreeMap<>(Map.of("day", java.time.DayOfWeek.MONDAY, "list", new ArrayList<>(List.of(1L))));
        Node self = this;
        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            restored = 3;
        }
    }

    static Object copy(Object object) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) { out.writeObject(object); }
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    public static Object serialisation() throws Exception {
        Node node = new Node();
        node.inherited = 8;
        Node copy = (Node) copy(node);
        try {
            return copy(new Plain());
        } catch (NotSerializableException e) {
            return List.of(copy.inherited, copy.restored, copy.weights[1], copy.sums[0], copy.values, copy.self == copy,
                ObjectStreamClass.lookup(Node.class).getSerialVersionUID(), copy(List.of("replaced")));
        }
    }

    public static Object directBuffers() {
        ByteBuffer buffer = ByteBuffer.allocateDirect(32);
        buffer.putInt(-2).putDouble(1.5).put(DATA, 0, 12).order(ByteOrder.LITTLE_ENDIAN).putShort((short) 258).flip();
        byte[] bytes = new byte[26];
        buffer.duplicate().get(bytes);
        int[] ints = new int[5];
        buffer.asIntBuffer().get(ints);
        ByteBuffer slice = buffer.position(4).slice();
        slice.put(0, (byte) 64);
        int viewed = (int) MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN).get(slice, 1);
        return List.of(buffer.isDirect(), buffer.hasArray(), Arrays.toString(bytes), Arrays.toString(ints), slice.getDouble(), viewed,
            ByteBuffer.wrap(bytes).equals(buffer), UTF_8.decode(slice.limit(12)), buffer);
    }

    public static Object values() {
        var moved = AffineTransform.getScaleInstance(2, 3).createTransformedShape(new Rectangle(1, 2, 3, 4));
        return List.of(Color.ORANGE.darker(), moved.getBounds(), new java.sql.SQLException("a", "b", 3).getErrorCode(),
            java.sql.Timestamp.valueOf("2020-01-02 03:04:05.6").getNanos());
    }
}
