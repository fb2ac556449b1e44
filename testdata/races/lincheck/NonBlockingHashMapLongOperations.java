import org.jctools.maps.NonBlockingHashMapLong;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;

@Param(name = "key", gen = IntGen.class, conf = "1:5")
@Param(name = "value", gen = IntGen.class, conf = "1:5")
public class NonBlockingHashMapLongOperations {
    private final NonBlockingHashMapLong<Integer> subject = new NonBlockingHashMapLong<>();

    @Operation
    public Integer get(@Param(name = "key") int key) {
        return subject.get((long) key);
    }

    @Operation
    public Integer remove(@Param(name = "key") int key) {
        return subject.remove((long) key);
    }

    @Operation
    public Integer put(@Param(name = "key") int key, @Param(name = "value") int value) {
        return subject.put((long) key, Integer.valueOf(value));
    }

    @Operation
    public Integer putIfAbsent(@Param(name = "key") int key, @Param(name = "value") int value) {
        return subject.putIfAbsent((long) key, Integer.valueOf(value));
    }

    @Operation
    public Integer replace(@Param(name = "key") int key, @Param(name = "value") int value) {
        return subject.replace((long) key, Integer.valueOf(value));
    }

    @Operation
    public boolean containsKey(@Param(name = "key") int key) {
        return subject.containsKey((long) key);
    }
}
