package everyday;

import java.math.BigDecimal;

public class ColumnTypes {
    public static String sql(Class<?> type) {
        if (type.isPrimitive()) return "NOT NULL";
        if (type == String.class || type == Character.class) return "TEXT";
        if (type == BigDecimal.class) return "NUMERIC";
        if (type == java.util.Date.class || type == java.sql.Date.class) return "DATE";
        if (type.isEnum()) return "ENUM";
        if (type.isArray()) return "BLOB";
        if (java.util.Collection.class.isAssignableFrom(type)) return "JSON";
        return null;
    }
}
