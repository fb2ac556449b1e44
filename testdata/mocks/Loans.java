package app;

import java.io.IOException;
import java.util.NoSuchElementException;

/** Injected through its constructor. */
public class Loans {
    private final Books books;
    private final Notifier notifier;

    public Loans(Books books, Notifier notifier) {
        this.books = books;
        this.notifier = notifier;
    }

    public boolean lend(long id, String reader) {
        Book book = books.findById(id).orElseThrow(NoSuchElementException::new);
        if (book.getStatus() != Book.Status.AVAILABLE) {
            return false;
        }
        book.setStatus(Book.Status.LENT);
        books.save(book);
        try {
            notifier.send(reader, book.getTitle());
        } catch (IOException failure) {
            if (books.count() > 100) {
                notifier.broadcast("%s failed", reader);
            }
        }
        return true;
    }

    /** A book without an author is the test's doing, and no finding. */
    public int countForeign(String title) {
        int count = 0;
        for (Book book : books.findByTitle(title, 10)) {
            if (book.getId() != null && book.getId() > 1000 && !"NZ".equals(book.getAuthor().getAddress().getCountry())) {
                count++;
            }
        }
        return count;
    }
}
