package app;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

public class Members {
    private final Connection connection;

    public Members(Connection connection) {
        this.connection = connection;
    }

    public List<String> adults(int limit) throws SQLException {
        List<String> names = new ArrayList<>();
        try (PreparedStatement statement = connection.prepareStatement("select * from member limit ?")) {
            statement.setInt(1, limit);
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    if (rows.getInt("age") >= 18) {
                        names.add(rows.getString("name"));
                    }
                }
            }
        }
        return names;
    }
}
