package shop;

public class Basket {
    private int items;
    private int cents;

    public void add(int price) {
        if (price <= 0) {
            throw new IllegalArgumentException("no price");
        }
        items++;
        cents += price;
    }

    public int averagePrice() {
        return cents / items;
    }

    public int shipping(boolean express) {
        if (express) {
            return 900;
        }
        if (isLarge()) {
            return express ? 500 : 0;
        }
        return 400;
    }

    private boolean isLarge() {
        return cents >= 5000;
    }
}
