package explain;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;

/** Declares preconditions in each way that a class file can hold them. A breach returns -1. */
public final class Order {
    @Retention(RetentionPolicy.CLASS)
    @Target(ElementType.PARAMETER)
    @interface NotNull {}

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    @interface NonNull {}

    @Retention(RetentionPolicy.CLASS)
    @Target(ElementType.TYPE_USE)
    @interface Range {
        long from();

        long to();
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.PARAMETER)
    @interface Size {
        int min() default 0;

        int max() default Integer.MAX_VALUE;
    }

    private Order() {}

    public static int price(@NotNull String item, @Range(from = 1000, to = 1009) int count) {
        if (item == null || count < 1000 || count > 1009) {
            return -1;
        }
        return count > 1004 ? 2 : 3;
    }

    public static int pack(int @NonNull [] weights, @Size(min = 2, max = 3) String code) {
        if (weights == null || (code != null && (code.length() < 2 || code.length() > 3))) {
            return -1;
        }
        return code == null ? 0 : 1;
    }

    /** The annotation is on the elements, so the list may be null. */
    public static int count(List<@NonNull String> items) {
        return items == null ? 0 : 1;
    }
}
