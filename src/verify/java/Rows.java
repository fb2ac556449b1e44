package suitesmith.verify;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The arguments for each run of a test. It reads tables only as suitesmith writes them. */
final class Rows {
    private static final Pattern CELL = Pattern.compile("(?:'([^']*)'|([^,]+))(?:, |$)");

    private Rows() {}

    static List<Object[]> of(Method test) {
        List<Object[]> rows = new ArrayList<>();
        ValueSource values = test.getAnnotation(ValueSource.class);
        CsvSource table = test.getAnnotation(CsvSource.class);
        if (values != null) {
            for (Object array : List.<Object>of(
                    values.strings(), values.ints(), values.longs(), values.chars(), values.doubles())) {
                for (int i = 0; i < Array.getLength(array); i++) {
                    rows.add(new Object[] {Array.get(array, i)});
                }
            }
        } else if (table != null) {
            for (String row : table.value()) {
                rows.add(cells(row, test.getParameterTypes()));
            }
        } else {
            rows.add(new Object[0]);
        }
        return rows;
    }

    private static Object[] cells(String row, Class<?>[] types) {
        Object[] cells = new Object[types.length];
        Matcher cell = CELL.matcher(row);
        for (int i = 0; i < cells.length && cell.find(); i++) {
            cells[i] = convert(cell.group(cell.group(1) == null ? 2 : 1), types[i]);
        }
        return cells;
    }

    private static Object convert(String text, Class<?> type) {
        switch (type.getName()) {
            case "boolean": return Boolean.valueOf(text);
            case "int": return Integer.valueOf(text);
            case "long": return Long.valueOf(text);
            case "double": return Double.valueOf(text);
            default: return text;
        }
    }
}
