package large;

public class Trees {
    public static boolean hasGrown(Node node) {
        return node.getClass().getEnclosingClass() == Node.class && node.size() == 2;
    }
}
