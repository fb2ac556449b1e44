package shared;

import java.util.Locale;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;

/** A user's test that changes everything, and puts nothing back. */
class Untidy {
    @Test
    void changesEverything() {
        Registry.count = 5;
        Defaults.setWidth(11);
        Defaults.setEncoding("EBCDIC");
        Hidden.forbiddenRaise(2);
        Hidden.forbiddenRegister("mine");
        Hidden.forbiddenFill(9);
        Hidden.forbiddenLock();
        Hidden.setHalf(21);
        Hidden.setTitle("mine");
        Context.setUser("me");
        Config.getInstance().setRetries(17);
        Plugins.register("mine");
        Plugins.call();
        Client.forbiddenHit();
        Client.forbiddenSee();
        Client.unstableSerial(true);
        new Ticket(1).label();
        Locale.setDefault(Locale.ITALY);
        Locale.setDefault(Locale.Category.FORMAT, Locale.JAPAN);
        TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
    }
}
