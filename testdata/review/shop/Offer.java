package shop;

import java.util.Date;
import java.util.HashSet;
import java.util.Set;

/** It is stamped with the time of its making. */
public class Offer {
    public interface Stock {
        void reserve(char[] code, int offset, int length);
    }

    private final Set<String> barred = new HashSet<>(Set.of("abroad"));
    private Date start = new Date();
    private Date end;
    private Date reminder;

    public void setStart(Date start) {
        this.start = start;
    }

    public void setEnd(Date end) {
        if (start.after(end)) {
            throw new IllegalArgumentException();
        }
        this.end = end;
    }

    public Date getEnd() {
        return end;
    }

    public void setReminder(Date reminder) {
        this.reminder = reminder;
    }

    public Date getReminder() {
        return reminder;
    }

    public void withdraw() {
        reminder = null;
    }

    public void setExportable(boolean exportable) {
        if (exportable) {
            barred.remove("abroad");
        } else {
            barred.add("abroad");
        }
    }

    public Set<String> getBarred() {
        return barred;
    }

    public void reserve(Stock stock, char[] code, int offset, int length) {
        stock.reserve(code, offset, length);
    }
}
