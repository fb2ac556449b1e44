package app;

public class Book {
    public enum Status { AVAILABLE, LENT, LOST }

    @GeneratedValue private Long id;
    private String title;
    private Status status = Status.AVAILABLE;
    private Author author;

    public Long getId() { return id; }
    public String getTitle() { return title; }
    public void setTitle(String title) { this.title = title; }
    public Status getStatus() { return status; }
    public void setStatus(Status status) { this.status = status; }
    public Author getAuthor() { return author; }
    public void setAuthor(Author author) { this.author = author; }

    public static class Author {
        private Address address;

        public Address getAddress() { return address; }
        public void setAddress(Address address) { this.address = address; }
    }

    public static class Address {
        private String country;

        public String getCountry() { return country; }
        public void setCountry(String country) { this.country = country; }
    }
}
