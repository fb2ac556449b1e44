package app;

import java.util.ArrayList;
import java.util.List;

/** The recipients of a newsletter. */
public final class MailingList {
    private final List<String> members = new ArrayList<>();

    public synchronized boolean subscribe(String address) {
        return !members.contains(address) && members.add(address);
    }

    public synchronized boolean unsubscribe(String address) {
        return members.remove(address);
    }

    public synchronized int size() {
        return members.size();
    }

    public String header() {
        StringBuilder text = new StringBuilder("To:");
        for (String member : members) {
            text.append(' ').append(member);
        }
        return text.toString();
    }
}
