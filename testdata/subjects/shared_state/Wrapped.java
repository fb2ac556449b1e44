package shared;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** Each field looks like a cache. All but the last three keep a caller's value, in some wrapper. */
public class Wrapped {
    private static final ThreadLocal<AtomicReference<String>> USER = new ThreadLocal<>();
    private static final AtomicReference<Optional<String>> TENANT = new AtomicReference<>();
    private static final Map<String, StringBuilder> LABELS = new HashMap<>();
    private static final Map<String, Supplier<String>> SOURCES = new HashMap<>();
    private static final Map<String, List<String>> TOPICS = new HashMap<>();
    private static final Map<String, List<String>> QUEUES = new HashMap<>();
    private static final Map<String, Object> SEEN = new HashMap<>();
    private static final Map<String, String> SIGNED = new HashMap<>();
    private static StringBuilder banner;

    private static final Map<String, String> SHOUTED = new HashMap<>();
    private static final Map<String, Map<Integer, String>> PADDED = new HashMap<>();
    private static StringBuilder lastQuoted;

    private String signature = "";

    public void setUser(String user) {
        AtomicReference<String> old = USER.get();
        if (old != null) {
            old.set(null);
        }
        if (user == null && old != null) {
            USER.remove();
        } else {
            USER.set(new AtomicReference<>(user));
        }
    }

    public String getUser() {
        AtomicReference<String> user = USER.get();
        return user != null ? user.get() : null;
    }

    public static String forbiddenTenant(String tenant) {
        TENANT.compareAndSet(null, Optional.ofNullable(tenant));
        return TENANT.get().orElse("none");
    }

    public static String forbiddenLabel(String key, String text) {
        if (!LABELS.containsKey(key)) {
            LABELS.put(key, new StringBuilder().append(text));
        }
        return LABELS.get(key).toString();
    }

    public static String forbiddenSource(String key, String text) {
        return SOURCES.computeIfAbsent(key, absent -> () -> text).get();
    }

    public static String forbiddenSubscription(String topic, String reader) {
        TOPICS.computeIfAbsent(topic, absent -> new ArrayList<>()).add(reader);
        return topic;
    }

    public static String forbiddenJob(String queue, String job) {
        List<String> jobs = QUEUES.get(queue);
        if (jobs == null) {
            jobs = new ArrayList<>();
            QUEUES.put(queue, jobs);
        }
        jobs.add(job);
        return queue;
    }

    public static void forbiddenSighting(int id) {
        SEEN.putIfAbsent("#" + id, new Object());
    }

    public static boolean unstableWasSeen(int id) {
        return SEEN.containsKey("#" + id);
    }

    public static String forbiddenBanner(String text) {
        if (banner == null) {
            banner = new StringBuilder().append(text);
        }
        return banner.toString();
    }

    public String forbiddenSigning(String text, String name) {
        signature = name;
        return SIGNED.computeIfAbsent(text, this::sign);
    }

    private String sign(String text) {
        return text + signature;
    }

    public String shout(String word) {
        return SHOUTED.computeIfAbsent(word, this::exclaim);
    }

    private String exclaim(String word) {
        return word + "!";
    }

    public static String pad(String word, int width) {
        return PADDED.computeIfAbsent(word, absent -> new HashMap<>())
                .computeIfAbsent(width, absent -> word + "/" + width);
    }

    public static String quote(String word) {
        StringBuilder quoted = lastQuoted;
        if (quoted == null || !word.contentEquals(quoted)) {
            quoted = new StringBuilder(word);
            lastQuoted = quoted;
        }
        return "'" + quoted + "'";
    }
}
