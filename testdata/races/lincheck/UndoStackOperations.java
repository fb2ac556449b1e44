import app.UndoStack;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;

@Param(name = "edit", gen = IntGen.class, conf = "1:5")
public class UndoStackOperations {
    private final UndoStack subject = new UndoStack();

    @Operation
    public void push(@Param(name = "edit") int edit) {
        subject.push(edit);
    }

    @Operation
    public Integer pop() {
        return subject.pop();
    }

    @Operation
    public boolean isEmpty() {
        return subject.isEmpty();
    }
}
