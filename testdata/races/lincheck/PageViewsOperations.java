import app.PageViews;
import org.jetbrains.lincheck.datastructures.Operation;

public class PageViewsOperations {
    private final PageViews subject = new PageViews(1);

    @Operation
    public void record() {
        subject.record();
    }

    @Operation
    public long total() {
        return subject.total();
    }

    @Operation
    public long drain() {
        return subject.drain();
    }

    @Operation
    public String label() {
        return subject.label();
    }
}
