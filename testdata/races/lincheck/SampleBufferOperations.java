import app.SampleBuffer;
import java.util.Arrays;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;

@Param(name = "sample", gen = IntGen.class, conf = "1:5")
public class SampleBufferOperations {
    private final SampleBuffer subject = new SampleBuffer();

    @Operation
    public void add(@Param(name = "sample") int sample) {
        subject.add(sample);
    }

    @Operation
    public int size() {
        return subject.size();
    }

    @Operation
    public long sum() {
        return subject.sum();
    }

    @Operation
    public String toArray() {
        return Arrays.toString(subject.toArray());
    }
}
