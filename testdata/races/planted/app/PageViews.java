package app;

/** Counts the views of one page. */
public final class PageViews {
    private final int pageId;
    private volatile long views;
    private String label;

    public PageViews(int pageId) {
        this.pageId = pageId;
    }

    public void record() {
        views++;
    }

    public long total() {
        return views;
    }

    /** Returns the count and starts a new period. */
    public synchronized long drain() {
        long seen = views;
        views = 0;
        return seen;
    }

    public String label() {
        String text = label;
        if (text == null) {
            text = "page-" + pageId;
            label = text;
        }
        return text;
    }
}
