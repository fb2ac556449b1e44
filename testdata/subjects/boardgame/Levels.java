package boardgame;

/** Reads and draws boards, with a character for each square. */
public final class Levels {
    private static final int LIVES = 2;

    private Levels() {}

    public static Board parse(String... rows) {
        if (rows.length == 0) {
            throw new IllegalArgumentException("a level has at least one row");
        }
        Board board = new Board(rows[0].length(), rows.length);
        for (int y = 0; y < rows.length; y++) {
            if (rows[y].length() != board.width()) {
                throw new IllegalArgumentException("the rows differ in length");
            }
            for (int x = 0; x < board.width(); x++) {
                char symbol = rows[y].charAt(x);
                if (symbol != '.') {
                    board.place(pieceFor(symbol), new Position(x, y));
                }
            }
        }
        return board;
    }

    public static String draw(Board board) {
        StringBuilder picture = new StringBuilder();
        for (int y = 0; y < board.height(); y++) {
            for (int x = 0; x < board.width(); x++) {
                Piece piece = board.pieceAt(new Position(x, y));
                picture.append(piece == null ? '.' : piece.symbol());
            }
            picture.append('\n');
        }
        return picture.toString();
    }

    private static Piece pieceFor(char symbol) {
        return switch (symbol) {
            case '#' -> new Wall();
            case '*' -> new Gem(1);
            case '$' -> new Gem(10);
            case 'O' -> new Boulder();
            case '@' -> new Explorer(LIVES);
            case 'b' -> new Bat(Direction.EAST);
            case 'T' -> new Troll();
            default -> throw new IllegalArgumentException("no such piece: " + symbol);
        };
    }
}
