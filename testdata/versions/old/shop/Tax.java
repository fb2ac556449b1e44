package shop;

class Tax {
    static int on(int net) {
        return net / 5;
    }
}
