package shop;

public class Receipt {
    public interface SlipBuilder {
        void footer(String text);
    }

    public interface Alarm {
        void ring();
    }

    public String greeting(Form form) {
        String buyer = form.get("buyer");
        return buyer == null ? "Hello" : "Dear " + buyer;
    }

    public void print(SlipBuilder slip) {
        slip.footer("Thank you");
    }

    public void close(boolean isPaid, SlipBuilder slip, Alarm alarm) {
        if (isPaid) {
            slip.footer("Paid");
        } else {
            alarm.ring();
        }
    }

    public int refund(boolean isClosed, int cents) {
        if (isClosed && cents >= 0) {
            throw new IllegalStateException("The till can't refund");
        }
        return cents;
    }
}
