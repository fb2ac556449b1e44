package shop;

/** Only its callee changes. */
public class Invoice {
    public int gross(int net) {
        return net + Tax.on(net);
    }

    public String title() {
        return "Invoice";
    }
}
