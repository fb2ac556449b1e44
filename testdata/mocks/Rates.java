package app;

public interface Rates {
    int of(String currency);

    int nextTicket();

    void report(int amount);

    void open();

    void close();
}
