package shop;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

public class Banner {
    private final List<String> lines = new ArrayList<>();
    private String prefix = "";
    private String colour;

    public void setPrefix(String prefix) { this.prefix = prefix; }
    public String getColour() { return colour; }
    public List<String> getLines() { return lines; }

    public void add(String line) {
        if (!line.isEmpty()) {
            lines.add(prefix + line);
        }
    }

    public Map<String, Double> measure(double width, double height) {
        Map<String, Double> sizes = new TreeMap<>();
        sizes.put("area", width * height);
        sizes.put("ratio", width / height);
        return sizes;
    }

    public static String size(int code) {
        switch (code) {
            case 10: return "small";
            case 20: return "medium, or so";
            case 30: return "large";
            default: throw new IllegalArgumentException("code");
        }
    }
}
