package basics;

/** A discount needs the destination, then the weight, then the code that belongs to both. */
public class Shipment {
    private final int orderNumber;
    private int zone;
    private int weight;

    public Shipment(int orderNumber) {
        this.orderNumber = orderNumber;
    }

    /** A parcel must be weighed again for a new destination. */
    public void setZone(int zone) {
        this.zone = zone;
        weight = 0;
    }

    public void setWeight(int weight) {
        this.weight = weight;
    }

    public boolean qualifiesForDiscount(int code) {
        return zone > 3 && weight > 500 && code == orderNumber + 1009 * zone + 7 * weight;
    }
}
