package chains;

/** One condition reads a static field, a public field and an argument, and no two of them can meet it. */
public class Tariff {
    private static int zone;
    public int weight;

    public static void setZone(int value) {
        zone = value;
    }

    public static int getZone() {
        return zone;
    }

    public String price(int distance) {
        if (((zone ^ 7_919) | (weight - 3 * zone - 11) | (distance - 5 * weight + zone)) == 0) {
            return "special";
        }
        return "usual";
    }
}
