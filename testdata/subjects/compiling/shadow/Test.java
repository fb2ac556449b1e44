package compiling.shadow;

/** It and its neighbours take names that a suite needs. */
public class Test {
    public int grade(Object own, java.lang.Object any) {
        return own == null ? 0 : any == null ? 1 : 2;
    }

    public java.lang.String text(String own) throws java.lang.Exception {
        if (own == null) {
            throw new Exception();
        }
        return "text";
    }

    public int largest(boolean own) {
        return own ? new Integer().hashCode() : java.lang.Integer.MAX_VALUE;
    }
}
